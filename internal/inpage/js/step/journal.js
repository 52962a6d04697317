// Names what a person acts on in the live view, in targets that a check file can use. It hands out no refs.
import { closest, elementAt, focused, fold, lineage } from "../dom/dom.js";
import { editorText, isSecret, isTextField } from "../dom/field.js";
import { holderOf } from "../dom/holder.js";
import { element } from "../dom/refs.js";
import { selectorOf } from "../dom/selector.js";
import { frameIds } from "../dom/watch.js";
import { buildTree } from "../snapshot/tree.js";
import { acted, hovered, hoversFor, isWatching, moved } from "./hovers.js";

/** @typedef {{target: string, within: string, name: string}} Locator */
/** @typedef {Locator & {frame: string, editing: string, hovers: Locator[]}} Found */

/** @type {Locator} */
const NO_TARGET = { target: "", within: "", name: "" };
/** @type {Found} */
const NOTHING = { ...NO_TARGET, frame: "", editing: "", hovers: [] };

/** The field that keys went to last, which keeps its locator while its text changes. @type {{field: Element, locator: Locator, text: string} | null} */
let editing = null;

/** @param {Element} field */
function textOf(field) {
  if (isTextField(field)) return field.value;
  return field instanceof HTMLElement ? editorText(field) : "";
}

/** The innermost control that a press on an element operates. @param {Element} hit @param {ReturnType<typeof buildTree>["nodes"]} nodes */
function controlAt(hit, nodes) {
  const operable = new Map(nodes.filter((node) => node.operable).map((node) => [node.element, node]));
  const candidates = [...lineage(hit)];
  const label = closest(hit, "label");
  if (label instanceof HTMLLabelElement && label.control) candidates.push(label.control);
  return candidates.map((candidate) => operable.get(candidate)).find(Boolean);
}

/** @param {Element} hit @returns {Locator} */
export function locate(hit) {
  const { nodes } = buildTree(null);
  const node = controlAt(hit, nodes);
  const isBackground = hit === document.body || hit === document.documentElement;
  // Where on a canvas or a slider the press came is what matters.
  if (isBackground || hit instanceof HTMLCanvasElement || node?.role === "slider") return NO_TARGET;
  if (!node?.element) return { ...NO_TARGET, target: selectorOf(hit) };

  const { role, name, element: control } = node;
  const byName = `${role} ${JSON.stringify(name)}`;
  const namesakes = nodes.filter((other) => other.role === role && fold(other.name) === fold(name));
  if (name !== "" && namesakes.length === 1) return { target: byName, within: "", name };
  const within = holderOf(control);
  return { target: within ? byName : selectorOf(control), within, name };
}

/** Locates what is hovered to show an element. A row is named by its words, which hold however the rows are sorted. @param {Element} trigger @param {Element} shown */
function locateHover(trigger, shown) {
  const control = closest(shown, "a[href],button,input,select,[role]") ?? shown;
  const row = closest(control, "tr,[role=row],li,[role=listitem],article,[role=article]");
  const isPlainPartOfRow = row?.contains(trigger) && (trigger === row || !trigger.matches("a[href],button"));
  const rowTarget = isPlainPartOfRow ? holderOf(control) : "";
  return rowTarget ? { ...NO_TARGET, target: rowTarget } : locate(trigger);
}

/** @param {Element} shown @returns {Locator[]} */
function hoverLocators(shown) {
  const locators = hoversFor(shown).map((trigger) => locateHover(trigger, shown));
  return locators.filter(({ target }) => target);
}

/** The hovers that bring an element to the state that it is in. @param {number} ref @returns {Locator[]} */
export function hoversOf(ref) {
  const subject = element(ref);
  if (!subject || !isWatching()) return [];
  moved();
  const hovers = hoverLocators(subject);
  const under = hovered();
  if (under && subject.matches(":hover, [role=tooltip], [role=tooltip] *")) hovers.push(locate(under));
  return hovers.filter(({ target }) => target);
}

/** The element at a point, or else the one with the focus. @param {{x: number, y: number} | null} point @returns {Found} */
export function find(point) {
  const hit = point ? elementAt(point) : focused();
  if (!hit) return NOTHING;
  const frame = frameIds.get(hit);
  if (frame) return { ...NOTHING, frame };

  moved();
  const hovers = point ? hoverLocators(hit) : [];
  acted();
  const takesText = isTextField(hit) || (hit instanceof HTMLElement && hit.isContentEditable);
  if (point || !takesText) return { ...NOTHING, ...locate(hit), hovers };

  const locator = editing?.field === hit ? editing.locator : locate(hit);
  editing = { field: hit, locator, text: textOf(hit) };
  return { ...NOTHING, editing: hit instanceof HTMLInputElement ? "line" : "lines" };
}

/** What the last key made of its field's text, if it changed that. */
export function typed() {
  if (!editing || textOf(editing.field) === editing.text) return null;
  return { ...editing.locator, text: textOf(editing.field), secret: isSecret(editing.field) };
}
