// Describes an element in the terms that its source would use, for matching the two.
import { clip, squash } from "../dom/dom.js";
import { element } from "../dom/refs.js";

const COMPARED = new Set([
  ..."id type name href src alt title placeholder for role aria-label".split(" "),
  ..."value action method target rel itemprop colspan scope".split(" "),
]);
const MAX_CHAIN = 40;
/** So many elements of a chain are described with what they hold, and so many with their neighbours. */
const WITH_CONTENT = 3;
const WITH_NEIGHBOURS = 5;

const MAX_NODES = 50000;
const MAX_PAGE_TEXT = 200000;
const MAX_PAGE_NAMES = 5000;
const MAX_TEXT = 2000;
/** Rails writes `BEGIN app/views/a.html.erb`, and Drupal `BEGIN OUTPUT from 'a.html.twig'`. */
const TEMPLATE_COMMENT = /^\W*(?<edge>BEGIN|END) (?:[A-Z ]*OUTPUT from ')?(?<name>[^\s']+\.\w+)/;

/**
 * The element that holds one in the source, which is never the slot that shows it.
 * @param {Element} subject
 */
function holderOf(subject) {
  if (subject.parentNode instanceof ShadowRoot) return subject.parentNode.host;
  return subject.parentElement;
}

/**
 * An element and its siblings of the same tag.
 * @param {Element} subject
 */
function twinsOf(subject) {
  const family = [...(subject.parentNode?.children ?? [])];
  return family.filter((sibling) => sibling.localName === subject.localName);
}

/** @param {Element} subject */
function comparedAttributes(subject) {
  const compared = [...subject.attributes].filter(({ name }) => COMPARED.has(name) || name.startsWith("data-"));
  return Object.fromEntries(compared.slice(0, 30).map(({ name, value }) => [name, value.slice(0, 300)]));
}

/** @param {Element} subject */
function ownText(subject) {
  const texts = [...subject.childNodes].filter((child) => child instanceof Text);
  return clip(squash(texts.map((text) => text.data).join("")), MAX_TEXT);
}

/** @param {Element} subject */
function wholeText(subject) {
  const withSpaces = (subject.textContent ?? "").slice(0, 4 * MAX_TEXT);
  return squash(withSpaces).slice(0, MAX_TEXT);
}

/** @param {Element} subject */
function namesOf(subject) {
  return ["id", "name", "for"].flatMap((attribute) => subject.getAttribute(attribute)?.slice(0, 100) ?? []);
}

/**
 * @param {Element} subject
 * @param {boolean} withContent Whether what it holds is worth describing.
 */
function shapeOf(subject, withContent) {
  const twins = twinsOf(subject);
  const children = [...subject.children].slice(0, 8);
  const inner = withContent ? children.flatMap((child) => [child, ...[...child.children].slice(0, 4)]) : [];
  const innerClasses = new Set(inner.flatMap((child) => [...child.classList]));
  return {
    tag: subject.localName,
    classes: [...subject.classList].slice(0, 60),
    attributes: comparedAttributes(subject),
    text: ownText(subject),
    content: withContent ? wholeText(subject) : "",
    children: children.map((child) => child.localName),
    innerClasses: [...innerClasses].slice(0, 100),
    innerNames: inner.flatMap(namesOf),
    index: twins.indexOf(subject),
    twins: twins.length,
  };
}

/** @param {Element} subject */
function neighboursOf(subject) {
  const { previousElementSibling: before, nextElementSibling: after } = subject;
  return { before: before && shapeOf(before, true), after: after && shapeOf(after, true) };
}

/**
 * The element, then each of its ancestors.
 * @param {number} ref
 * @param {number} skipped How many ancestors up to begin.
 */
export function chain(ref, skipped) {
  /** @type {(ReturnType<typeof shapeOf> & Partial<ReturnType<typeof neighboursOf>>)[]} */
  const shapes = [];
  let at = relative(ref, skipped, -1);
  while (at && shapes.length < MAX_CHAIN) {
    const shape = shapeOf(at, shapes.length < WITH_CONTENT);
    const neighbours = shapes.length < WITH_NEIGHBOURS ? neighboursOf(at) : {};
    shapes.push({ ...shape, ...neighbours });
    at = holderOf(at);
  }
  return shapes;
}

/** The page's elements, texts and comments, in order and up to a limit. */
function pageNodes() {
  const kinds = NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT | NodeFilter.SHOW_COMMENT;
  const walker = document.createTreeWalker(document, kinds);
  const nodes = [];
  while (nodes.length < MAX_NODES && walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

/** @param {Node[]} nodes */
function textAmong(nodes) {
  let text = "";
  for (const node of nodes) {
    if (text.length >= MAX_PAGE_TEXT) break;
    const isShownText = node instanceof Text && !node.parentElement?.matches("script, style");
    if (isShownText) text += node.data.replace(/\s+/g, " ").slice(0, MAX_TEXT);
  }
  return squash(text);
}

/**
 * The innermost template that a server's comments say is open at an element.
 * @param {Node[]} nodes
 * @param {Element | null} subject
 */
function templateAt(nodes, subject) {
  const open = [];
  for (const node of nodes) {
    if (node === subject) break;
    const mark = node instanceof Comment ? TEMPLATE_COMMENT.exec(node.data.slice(0, 500))?.groups : undefined;
    if (mark?.edge === "BEGIN") open.push(mark.name);
    if (mark?.edge === "END") open.pop();
  }
  return open.at(-1) ?? "";
}

/**
 * What the whole page shows, by which the templates that made it can be told from the others.
 * @param {number} ref
 */
export function page(ref) {
  const nodes = pageNodes();
  const elements = nodes.filter((node) => node instanceof Element);
  const classes = new Set(elements.flatMap((each) => [...each.classList]));
  const ids = new Set(elements.map((each) => each.getAttribute("id") ?? ""));
  return {
    text: textAmong(nodes),
    classes: [...classes].slice(0, MAX_PAGE_NAMES),
    ids: [...ids].slice(0, MAX_PAGE_NAMES),
    template: templateAt(nodes, element(ref)),
  };
}

/**
 * Some tables keep their header in another table, so it is looked for ever further out.
 * @param {Element} cell
 */
function headerOver(cell) {
  const { x, width } = cell.getBoundingClientRect();
  const middle = x + width / 2;
  const isOver = (/** @type {Element} */ header) => {
    const { left, right } = header.getBoundingClientRect();
    return left <= middle && middle < right;
  };

  const maxLevels = 8;
  let scope = cell.parentElement;
  for (let level = 0; scope && level < maxLevels; level++) {
    const header = [...scope.querySelectorAll("thead th, [role=columnheader]")].findLast(isOver);
    if (header) return header;
    scope = scope.parentElement;
  }
  return null;
}

/**
 * The table column that holds an element, or null.
 * @param {number} ref
 */
export function column(ref) {
  const cell = element(ref)?.closest("td, th, [role=cell], [role=gridcell], [role=columnheader]");
  if (!cell) return null;

  const cells = [...(cell.parentElement?.children ?? [])];
  return {
    header: clip(squash(headerOver(cell)?.textContent ?? ""), 200),
    keys: ["data-field", "col-id", "data-column-id"].flatMap((name) => cell.getAttribute(name) ?? []),
    index: cells.indexOf(cell),
    count: cells.length,
  };
}

/**
 * An ancestor of an element, or one of that ancestor's twins.
 * @param {number} ref
 * @param {number} steps How many ancestors up.
 * @param {number} twin The twin's index, or -1 for the ancestor itself.
 */
export function relative(ref, steps, twin) {
  let at = element(ref);
  for (let step = 0; at && step < steps; step++) at = holderOf(at);
  return at && twin >= 0 ? twinsOf(at)[twin] : at;
}
