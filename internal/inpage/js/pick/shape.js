// Describes an element in the terms that its source would use, for matching the two.
import { clip, squash } from "../dom/dom.js";
import { element } from "../dom/refs.js";

const COMPARED =
  "id type name href src alt title placeholder for role aria-label value action method target rel itemprop colspan scope".split(
    " ",
  );
const MAX_CHAIN = 40;
const MAX_NODES = 50000;
const MAX_TEXT = 200000;
/** Rails writes `BEGIN app/views/a.html.erb`, and Drupal `BEGIN OUTPUT from 'a.html.twig'`. */
const TEMPLATE_COMMENT = /^\W*(BEGIN|END) (?:[A-Z ]*OUTPUT from ')?([^\s']+\.\w+)/;

/** @param {Element} of */
function outer(of) {
  return of.parentElement ?? (of.parentNode instanceof ShadowRoot ? of.parentNode.host : null);
}

/** @param {Element} of */
function twinsOf(of) {
  return [...(of.parentNode?.children ?? [])].filter((sibling) => sibling.localName === of.localName);
}

/** @param {Element} of @param {boolean} near Whether what it holds is worth describing. */
function shapeOf(of, near) {
  const twins = twinsOf(of);
  const own = [...of.childNodes].filter((child) => child instanceof Text).map((text) => text.data);
  const compared = [...of.attributes].filter(({ name }) => COMPARED.includes(name) || name.startsWith("data-"));
  const children = [...of.children].slice(0, 8);
  const inner = near ? children.flatMap((child) => [child, ...[...child.children].slice(0, 4)]) : [];
  return {
    tag: of.localName,
    classes: [...of.classList].slice(0, 60),
    attributes: Object.fromEntries(compared.slice(0, 30).map(({ name, value }) => [name, value.slice(0, 300)])),
    text: clip(squash(own.join("")), 2000),
    content: near ? squash((of.textContent ?? "").slice(0, 8000)).slice(0, 2000) : "",
    children: children.map((child) => child.localName),
    innerClasses: [...new Set(inner.flatMap((child) => [...child.classList]))].slice(0, 100),
    innerNames: inner.flatMap((child) =>
      ["id", "name", "for"].flatMap((name) => child.getAttribute(name)?.slice(0, 100) ?? []),
    ),
    index: twins.indexOf(of),
    twins: twins.length,
  };
}

/** @param {Element} of */
function neighboursOf({ previousElementSibling: before, nextElementSibling: after }) {
  return { before: before && shapeOf(before, true), after: after && shapeOf(after, true) };
}

/** The element, then each of its ancestors. @param {number} ref @param {number} skipped How many ancestors up to begin. */
export function chain(ref, skipped) {
  const shapes = [];
  for (let at = relative(ref, skipped, -1); at && shapes.length < MAX_CHAIN; at = outer(at)) {
    shapes.push({ ...shapeOf(at, shapes.length < 3), ...(shapes.length < 5 ? neighboursOf(at) : {}) });
  }
  return shapes;
}

/** What the whole page shows, by which the templates that made it can be told from the others. @param {number} ref */
export function page(ref) {
  const [classes, ids] = [new Set(), new Set()];
  /** The templates that a server's comments say are open at the element. @type {string[]} */
  const templates = [];
  const subject = element(ref);
  let text = "";
  let reached = false;
  const walker = document.createTreeWalker(
    document,
    NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT | NodeFilter.SHOW_COMMENT,
  );
  for (let node = walker.nextNode(), count = 0; node && count < MAX_NODES; node = walker.nextNode(), count++) {
    reached ||= node === subject;
    if (node instanceof Element) {
      for (const name of node.classList) classes.add(name);
      ids.add(node.getAttribute("id") ?? "");
    } else if (node instanceof Text && text.length < MAX_TEXT && !node.parentElement?.matches("script, style")) {
      text += node.data.replace(/\s+/g, " ").slice(0, 2000);
    } else if (node instanceof Comment && !reached) {
      const [, edge, name] = TEMPLATE_COMMENT.exec(node.data.slice(0, 500)) ?? [];
      if (edge === "BEGIN") templates.push(name);
      if (edge === "END") templates.pop();
    }
  }
  return {
    text: squash(text),
    classes: [...classes].slice(0, 5000),
    ids: [...ids].slice(0, 5000),
    template: templates.at(-1) ?? "",
  };
}

/** The table column that holds an element, or null. Some tables keep their header in another table. @param {number} ref */
export function column(ref) {
  const cell = element(ref)?.closest("td, th, [role=cell], [role=gridcell], [role=columnheader]");
  if (!cell) return null;
  const box = cell.getBoundingClientRect();
  const middle = box.x + box.width / 2;
  let header;
  for (let at = cell.parentElement, steps = 0; at && !header && steps < 8; at = at.parentElement, steps++) {
    header = [...at.querySelectorAll("thead th, [role=columnheader]")].findLast((candidate) => {
      const { left, right } = candidate.getBoundingClientRect();
      return left <= middle && middle < right;
    });
  }
  const cells = [...(cell.parentElement?.children ?? [])];
  const keys = ["data-field", "col-id", "data-column-id"].flatMap((name) => cell.getAttribute(name) ?? []);
  return {
    header: clip(squash(header?.textContent ?? ""), 200),
    keys,
    index: cells.indexOf(cell),
    count: cells.length,
  };
}

/** An ancestor, or one of its twins unless that index is -1. @param {number} ref @param {number} steps @param {number} twin */
export function relative(ref, steps, twin) {
  let at = element(ref);
  for (let i = 0; at && i < steps; i++) at = outer(at);
  return at && twin >= 0 ? twinsOf(at)[twin] : at;
}
