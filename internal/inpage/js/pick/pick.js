// Finds and describes what a person points at. Nothing here sends the page an event.
import { boxOf, clip, lineage, parentOf, squash } from "../dom/dom.js";
import { isTextField, statesOf } from "../dom/field.js";
import { flow } from "../dom/flow.js";
import { nameOf } from "../dom/name.js";
import { element, refOf } from "../dom/refs.js";
import { roleOf } from "../dom/role.js";
import { pathOf, selectorOf } from "../dom/selector.js";
import { frameIds } from "../dom/watch.js";
import { elementChanged, hasChanged, survey, viewChange } from "./capture.js";
import { hasTextAt, paintedAt } from "./painted.js";

/** @typedef {import("../dom/dom.js").Point} Point */

const ATTRIBUTES = "id class role aria-label name type href src alt title placeholder data-testid".split(" ");
const STYLES = [
  ..."display position color background-color font-family font-size font-weight line-height text-align".split(" "),
  ..."letter-spacing text-transform width height padding margin border border-radius gap flex-direction".split(" "),
  ..."justify-content align-items opacity z-index overflow box-shadow".split(" "),
];
const UNREMARKABLE = /^(none|normal|auto|static|visible|start|row|0px|rgba\(0, 0, 0, 0\)|0px none .*|)$/;

/** Go cuts a text shorter, once it has taken the secrets out. */
const MAX_TEXT = 2400;
const MAX_SELECTED = 4000;
const MAX_ATTRIBUTE = 2000;
const MAX_ANCESTORS = 12;
/** How many ancestors are asked for the text of the row or card around an element. */
const NEARBY_LEVELS = 4;

/**
 * Visible text, without what fields and editors hold.
 * @param {Element} scope
 * @param {number} enough It stops after about so many characters.
 * @param {(text: Text) => string} [partOf] What to take of each text node.
 */
function textOf(scope, enough, partOf = (node) => node.data) {
  let text = "";
  flow(scope, {
    done: () => text.length > enough,
    text(node) {
      text += partOf(node).replace(/\s+/g, " ");
    },
    element(shown, _tag, style, _block, visitContent) {
      const separator = style.display === "inline" ? "" : " ";
      const isEditor = shown instanceof HTMLElement && shown.isContentEditable;
      text += separator;
      if (!isEditor) visitContent();
      text += separator;
    },
  });
  return squash(text);
}

/** @param {Element} subject */
function outline(subject) {
  const role = roleOf(subject);
  // A name can take in the value of a field inside it.
  const holdsField = !isTextField(subject) && subject.querySelector("input,textarea,select") !== null;
  const isNameSafe = !holdsField || subject.hasAttribute("aria-label");
  return {
    number: refOf(subject),
    tag: subject.localName,
    role: role || "generic",
    name: isNameSafe ? nameOf(subject, role) : "",
    selector: selectorOf(subject),
    box: boxOf(subject),
  };
}

/** @param {Element} subject */
function attributesOf(subject) {
  /** @type {Record<string, string>} */
  const attributes = {};
  for (const name of ATTRIBUTES) {
    const value = subject.getAttribute(name);
    if (value !== null) attributes[name] = clip(value, MAX_ATTRIBUTE);
  }
  return attributes;
}

/** @param {Element} subject */
export function details(subject) {
  return {
    ...outline(subject),
    path: pathOf(subject),
    attributes: attributesOf(subject),
    state: statesOf(subject, roleOf(subject)),
  };
}

/**
 * @param {string} name
 * @param {string} value
 */
function isRemarkable(name, value) {
  if (name === "background-color") return true;
  if (name === "opacity") return value !== "1";
  return !UNREMARKABLE.test(value);
}

/** @param {Element} subject */
function stylesOf(subject) {
  const computed = getComputedStyle(subject);
  /** @type {Record<string, string>} */
  const styles = {};
  for (const name of STYLES) {
    const value = computed.getPropertyValue(name);
    if (isRemarkable(name, value)) styles[name] = value;
  }
  return styles;
}

/** @param {Element} subject */
function ancestorsOf(subject) {
  const all = [...lineage(parentOf(subject))];
  return all.filter((outer) => outer !== document.documentElement && outer.localName !== "slot");
}

/**
 * The text of the row or card around an element.
 * @param {Element[]} ancestors
 * @param {string} ownText
 */
function nearbyText(ancestors, ownText) {
  for (const outer of ancestors.slice(0, NEARBY_LEVELS)) {
    const text = textOf(outer, MAX_TEXT);
    if (text !== ownText) return text;
  }
  return "";
}

/** @param {number} ref */
export function describe(ref) {
  const subject = element(ref);
  if (!subject) return null;

  const text = textOf(subject, MAX_TEXT);
  const ancestors = ancestorsOf(subject);
  return {
    ...details(subject),
    text,
    nearby_text: nearbyText(ancestors, text),
    styles: stylesOf(subject),
    ancestors: ancestors.slice(0, MAX_ANCESTORS).map(outline),
  };
}

/**
 * What is painted at a point, unless that has changed since a capture.
 * @param {{capture: string, point: Point}} query
 */
export function at({ capture, point }) {
  const stale = viewChange(capture);
  if (stale) return { stale };

  const spot = { ...point, width: 0.02, height: 0.02 };
  const here = survey(spot);
  const candidates = here.map((record) => record.element);
  const found = paintedAt(point, candidates);
  if (hasChanged(capture, spot, here) || elementChanged(capture, found)) {
    return { stale: "what lay at that point has changed" };
  }
  return { ref: refOf(found), frame: frameIds.get(found), onText: hasTextAt(found, point) };
}

/**
 * The place in a text that lies at a point. What a field holds is no text of the page.
 * @param {Point} point
 */
function caretAt(point) {
  const roots = [...lineage(paintedAt(point))].map((outer) => outer.getRootNode());
  const shadowRoots = roots.filter((root) => root instanceof ShadowRoot);
  const caret = document.caretPositionFromPoint(point.x, point.y, { shadowRoots });
  const isInField = caret?.offsetNode instanceof Element && isTextField(caret.offsetNode);
  return isInField ? null : caret;
}

/**
 * The range between two points, in either order, or null if there is none.
 * @param {Point} from
 * @param {Point} to
 */
function rangeBetween(from, to) {
  const start = caretAt(from);
  const end = caretAt(to);
  if (!start || !end || start.offsetNode.getRootNode() !== end.offsetNode.getRootNode()) return null;

  const range = new Range();
  range.setStart(start.offsetNode, start.offset);
  range.collapse(true);
  const isBackwards = range.comparePoint(end.offsetNode, end.offset) < 0;
  if (isBackwards) range.setStart(end.offsetNode, end.offset);
  else range.setEnd(end.offsetNode, end.offset);
  return range.collapsed ? null : range;
}

/**
 * @param {Range} range
 * @param {Text} node
 */
function partInRange(range, node) {
  if (!range.intersectsNode(node)) return "";
  const start = node === range.startContainer ? range.startOffset : 0;
  const end = node === range.endContainer ? range.endOffset : node.length;
  return node.data.slice(start, end);
}

/**
 * The text between two points, and the element that holds it.
 * @param {{from: Point, to: Point}} ends
 */
export function selection({ from, to }) {
  const range = rangeBetween(from, to);
  if (!range) return null;
  const common = range.commonAncestorContainer;
  const holder = common instanceof Element ? common : parentOf(common);
  if (!holder) return null;

  const text = textOf(holder, Infinity, (node) => partInRange(range, node));
  const { x, y, width, height } = range.getBoundingClientRect();
  return { ref: refOf(holder), text: clip(text, MAX_SELECTED), box: { x, y, width, height } };
}
