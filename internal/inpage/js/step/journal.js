// Names what a person acts on in the live view, in targets that a check file can use. It hands out no refs.
import { closest, elementAt, focused, fold, lineage } from "../dom/dom.js";
import { editorText, isSecret, isTextField } from "../dom/field.js";
import { holderOf } from "../dom/holder.js";
import { element } from "../dom/refs.js";
import { selectorOf } from "../dom/selector.js";
import { frameIds } from "../dom/watch.js";
import { buildTree } from "../snapshot/tree.js";

/** @typedef {{target: string, within: string, name: string}} Locator */

/** The field that keys went to last, which keeps its locator while its text changes. @type {{field: Element, locator: Locator, text: string} | null} */
let editing = null;

/** @param {Element} field */
function textOf(field) {
  return isTextField(field) ? field.value : field instanceof HTMLElement ? editorText(field) : "";
}

/** @param {Element} hit @returns {Locator} */
export function locate(hit) {
  const { nodes } = buildTree(null);
  const operable = new Map(nodes.filter((node) => node.operable).map((node) => [node.element, node]));
  const label = closest(hit, "label");
  const node = [...lineage(hit), label instanceof HTMLLabelElement ? label.control : null]
    .map((at) => at && operable.get(at))
    .find(Boolean);
  // Where on a canvas or a slider the press came is what matters.
  if (
    hit instanceof HTMLCanvasElement ||
    node?.role === "slider" ||
    hit === document.body ||
    hit === document.documentElement
  )
    return { target: "", within: "", name: "" };
  if (!node?.element) return { target: selectorOf(hit), within: "", name: "" };
  const { role, name, element: control } = node;
  const isUnique =
    name !== "" && nodes.filter((other) => other.role === role && fold(other.name) === fold(name)).length === 1;
  const within = isUnique ? "" : holderOf(control);
  return { target: isUnique || within ? `${role} ${JSON.stringify(name)}` : selectorOf(control), within, name };
}

const CONTROLS = "a[href],button,input,select,summary,[role],[onclick],[tabindex]";
const MAX_WATCHED = 3000;
/** For each control that shows, what was under the mouse when it came, if that was its cause. @type {Map<Element, Element | null> | null} */
let shown = null;
/** @type {{on: Element | null, at: number}} */
let acted = { on: null, at: 0 };

const hovered = () => [...document.querySelectorAll(":hover")].at(-1) ?? null;

/** Notes what has come into sight under the resting mouse. It is called before each move. */
export function moved() {
  const under = hovered();
  const isCause =
    shown !== null &&
    under !== acted.on &&
    Date.now() - acted.at > 300 &&
    under?.closest(`${CONTROLS},li,[class*=menu],[class*=drop]`);
  const controls = [...document.querySelectorAll(CONTROLS)].slice(0, MAX_WATCHED);
  const visible = controls.filter((control) =>
    control.checkVisibility({ visibilityProperty: true, opacityProperty: true }),
  );
  shown = new Map(
    visible.map((control) => [
      control,
      shown?.has(control) ? (shown.get(control) ?? null) : isCause && !control.contains(under) ? under : null,
    ]),
  );
}

/** @param {Element} inner @returns {Element[]} */
function hoversFor(inner) {
  const chain = [];
  for (let at = inner; chain.length < 4; ) {
    const cause = shown?.get(at.closest(CONTROLS) ?? at);
    if (!cause?.checkVisibility()) break;
    chain.unshift(cause);
    at = cause;
  }
  return chain;
}

/** The hovers that bring an element to the state that it is in. @param {number} ref */
export function hoversOf(ref) {
  const [subject, under] = [element(ref), hovered()];
  if (!subject || !shown) return [];
  moved();
  const isHovered = under && (subject.matches(":hover") || subject.matches("[role=tooltip], [role=tooltip] *"));
  return [...hoversFor(subject), ...(isHovered ? [under] : [])].map(locate).filter(({ target }) => target);
}

/** The element at a point, or else the one with the focus. @param {{x: number, y: number} | null} point */
export function find(point) {
  const hit = point ? elementAt(point) : focused();
  if (!hit) return {};
  if (frameIds.has(hit)) return { frame: frameIds.get(hit) };
  moved();
  const hovers = point ? hoversFor(hit).map(locate) : [];
  // What shows after a click or a key is not the doing of a hover.
  acted = { on: hovered(), at: Date.now() };
  if (point) return { ...locate(hit), hovers: hovers.filter(({ target }) => target) };
  if (!(isTextField(hit) || (hit instanceof HTMLElement && hit.isContentEditable))) return locate(hit);
  editing = { field: hit, locator: editing?.field === hit ? editing.locator : locate(hit), text: textOf(hit) };
  return { editing: hit instanceof HTMLInputElement ? "line" : "lines" };
}

/** What the last key made of its field's text, if it changed that. */
export function typed() {
  if (!editing || textOf(editing.field) === editing.text) return {};
  return { ...editing.locator, text: textOf(editing.field), secret: isSecret(editing.field) };
}
