// Finds and describes what a person points at. Nothing here sends the page an event.

import { boxOf, clip, intersect, lineage, parentOf, squash, viewportBox } from "../dom/dom.js";
import { isTextField, statesOf, takeSecrets } from "../dom/field.js";
import { flow } from "../dom/flow.js";
import { nameOf } from "../dom/name.js";
import { counter, element, refOf, resume } from "../dom/refs.js";
import { roleOf } from "../dom/role.js";
import { pathOf, selectAll, selectorOf } from "../dom/selector.js";
import { frameIds } from "../dom/watch.js";
import { elementChanged, hasChanged, survey, viewChange } from "./capture.js";
import { hasTextAt, paintedAt } from "./painted.js";

/** @typedef {import("../dom/dom.js").Point} Point */

const ATTRIBUTES = [
  "id",
  "class",
  "role",
  "aria-label",
  "name",
  "type",
  "href",
  "src",
  "alt",
  "title",
  "placeholder",
  "data-testid",
];
const STYLES = (
  "display position color background-color font-family font-size font-weight line-height text-align width height " +
  "padding margin border border-radius gap flex-direction justify-content align-items opacity z-index overflow box-shadow"
).split(" ");
const UNREMARKABLE = /^(none|normal|auto|static|visible|start|row|0px|rgba\(0, 0, 0, 0\)|0px none .*)$/;

/** Visible text, without what fields and editors hold. @param {Element} scope @param {number} most @param {(text: Text) => string} [part] */
export function textOf(scope, most, part = (node) => node.data) {
  let text = "";
  flow(scope, {
    done: () => text.length > most * 8,
    text(node) {
      text += part(node).replace(/\s+/g, " ");
    },
    element(shown, _tag, style, _block, content) {
      const apart = style.display === "inline" ? "" : " ";
      text += apart;
      if (!(shown instanceof HTMLElement && shown.isContentEditable)) content();
      text += apart;
    },
  });
  return squash(text);
}

/** @param {Element} subject */
export function outline(subject) {
  const role = roleOf(subject);
  const holdsField = !isTextField(subject) && subject.querySelector("input,textarea,select") !== null;
  return {
    number: refOf(subject),
    tag: subject.localName,
    role: role || "generic",
    // A name can take in the value of a field inside it.
    name: holdsField && !subject.hasAttribute("aria-label") ? "" : nameOf(subject, role),
    selector: selectorOf(subject),
    box: boxOf(subject),
  };
}

/** @param {Element} subject */
export function details(subject) {
  const present = ATTRIBUTES.filter((name) => subject.hasAttribute(name));
  return {
    ...outline(subject),
    path: pathOf(subject),
    attributes: Object.fromEntries(present.map((name) => [name, clip(subject.getAttribute(name) ?? "", 2000)])),
    state: statesOf(subject, roleOf(subject)),
  };
}

/** @param {{next: number[], ref: number}} request */
export function describe({ next, ref }) {
  resume(next);
  const subject = element(ref);
  if (!subject) return {};
  const text = textOf(subject, 300);
  const around = [...lineage(parentOf(subject))].filter(
    (outer) => outer !== document.documentElement && outer.localName !== "slot",
  );
  const style = getComputedStyle(subject);
  const styles = STYLES.map((name) => [name, style.getPropertyValue(name)]).filter(
    ([name, value]) =>
      name === "background-color" || (value && !UNREMARKABLE.test(value) && `${name}${value}` !== "opacity1"),
  );
  const described = {
    ...details(subject),
    text,
    nearby_text: nearbyOf(subject, text),
    styles: Object.fromEntries(styles),
    ancestors: around.slice(0, 12).map(outline),
  };
  return { element: described, next: counter.next, secrets: takeSecrets() };
}

/** @param {{next: number[], capture: string, point: Point}} request */
export function at({ next, capture, point }) {
  resume(next);
  const stale = viewChange(capture);
  if (stale) return { stale };
  const spot = { ...point, width: 0.02, height: 0.02 };
  const here = survey(spot);
  const near = here.map((record) => record.element);
  const found = paintedAt(point, near);
  if (hasChanged(capture, spot, here) || elementChanged(capture, found))
    return { stale: "what lay at that point has changed" };
  return { ref: refOf(found), frame: frameIds.get(found), onText: hasTextAt(found, point), next: counter.next };
}

/** The text between two points, and the element that holds it. @param {{next: number[], from: Point, to: Point}} request */
export function selection({ next, from, to }) {
  resume(next);
  const roots = [from, to].flatMap((point) => [...lineage(paintedAt(point))].map((outer) => outer.getRootNode()));
  const shadowRoots = roots.filter((root) => root instanceof ShadowRoot);
  const [start, end] = [from, to].map((point) => document.caretPositionFromPoint(point.x, point.y, { shadowRoots }));
  if (!start || !end || [start, end].some(({ offsetNode }) => offsetNode instanceof Element && isTextField(offsetNode)))
    return {};
  const range = new Range();
  range.setStart(start.offsetNode, start.offset);
  if (
    range.isPointInRange(end.offsetNode, end.offset) ||
    start.offsetNode.getRootNode() !== end.offsetNode.getRootNode()
  )
    return {};
  if (range.comparePoint(end.offsetNode, end.offset) < 0) range.setStart(end.offsetNode, end.offset);
  else range.setEnd(end.offsetNode, end.offset);
  const common = range.commonAncestorContainer;
  const holder = common instanceof Element ? common : parentOf(common);
  if (!holder) return {};
  const text = textOf(holder, Infinity, (node) => {
    if (!range.intersectsNode(node)) return "";
    return node.data.slice(
      node === range.startContainer ? range.startOffset : 0,
      node === range.endContainer ? range.endOffset : undefined,
    );
  });
  const { x, y, width, height } = range.getBoundingClientRect();
  return {
    ref: refOf(holder),
    text: clip(text, 4000),
    box: { x, y, width, height },
    next: counter.next,
    secrets: takeSecrets(),
  };
}

/** @typedef {{selector: string, tag: string, text: string, nearby: string}} Clue */

/** Whether a pane around an element has scrolled it out of sight. @param {Element} subject */
function isScrolledAway(subject) {
  const box = boxOf(subject);
  for (const outer of lineage(subject)) {
    const { position, overflow } = getComputedStyle(outer);
    const shown = intersect(box, boxOf(outer));
    if (
      outer !== subject &&
      /auto|scroll|hidden/.test(overflow) &&
      !outer.matches("html,body") &&
      shown.width * shown.height === 0
    )
      return true;
    if (position === "fixed") break;
  }
  return false;
}

/** Where the elements of some notes are now. @param {Clue[]} wanted */
export function locate(wanted) {
  const found = wanted
    .map(findAgain)
    .map((subject) => (subject?.checkVisibility({ visibilityProperty: true }) ? subject : null));
  const hidden = found.map((subject) => subject !== null && isScrolledAway(subject));
  return { boxes: found.map((subject) => subject && boxOf(subject)), hidden, scroll: { x: scrollX, y: scrollY } };
}

/** The text of the row or card around an element. @param {Element} subject @param {string} text */
function nearbyOf(subject, text) {
  const around = [...lineage(parentOf(subject))].filter(
    (outer) => outer !== document.documentElement && outer.localName !== "slot",
  );
  for (const outer of around.slice(0, 4)) if (textOf(outer, 300) !== text) return textOf(outer, 300);
  return "";
}

/** A selector that counts siblings may have come to mean a neighbour, so the same text, in the same row, wins over it. @param {Clue} clue */
function findAgain({ selector, tag, text, nearby }) {
  try {
    const exact = selectAll(selector).filter((match) => match.localName === tag);
    if (!selector.includes(":nth-of-type")) return exact.length === 1 ? exact[0] : null;
    const begins = (/** @type {string} */ now, /** @type {string} */ then) =>
      then.endsWith("…") ? now.startsWith(then.slice(0, -1)) : now === then;
    const isSame = (/** @type {Element} */ match) => begins(textOf(match, 300), text);
    const isInRow = (/** @type {Element} */ match) => begins(nearbyOf(match, textOf(match, 300)), nearby);
    if (exact[0] && isSame(exact[0]) && isInRow(exact[0])) return exact[0];
    const alike = selectAll(selector.replace(/:nth-of-type\(\d+\)/g, ""))
      .slice(0, 500)
      .filter(isSame);
    const inRow = alike.filter(isInRow);
    if (inRow.length === 1 || (alike.length === 1 && text)) return inRow[0] ?? alike[0];
    // Among like rows, the one in its place is another record unless it still has most of the row's words.
    const words = nearby.split(" ");
    const now = exact[0] ? nearbyOf(exact[0], textOf(exact[0], 300)).split(" ") : [];
    const isKept = words.filter((word) => now.includes(word)).length >= 0.75 * words.length;
    return alike.length > 1 && isSame(exact[0] ?? document.documentElement) && !isKept ? null : (exact[0] ?? null);
  } catch {
    return null;
  }
}

/** @param {Clue & {next: number[]}} request */
export function again({ next, ...clue }) {
  resume(next);
  const found = findAgain(clue);
  return { ref: found?.checkVisibility() ? refOf(found) : 0, next: counter.next };
}

/** @param {number} ref */
export function reveal(ref) {
  const subject = element(ref);
  const shown = subject && intersect(boxOf(subject), viewportBox());
  if (subject && (isScrolledAway(subject) || shown?.height === 0))
    subject.scrollIntoView({ block: "center", behavior: "instant" });
}
