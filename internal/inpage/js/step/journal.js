// Names what a person acts on in the live view, in targets that a check file can use. It hands out no refs.
import { closest, elementAt, focused, fold, lineage } from "../dom/dom.js";
import { editorText, isSecret, isTextField } from "../dom/field.js";
import { holderOf } from "../dom/holder.js";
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
function locate(hit) {
  const { nodes } = buildTree(null);
  const operable = new Map(nodes.filter((node) => node.operable).map((node) => [node.element, node]));
  const label = closest(hit, "label");
  const node = [...lineage(hit), label instanceof HTMLLabelElement ? label.control : null]
    .map((at) => at && operable.get(at))
    .find(Boolean);
  // Where on a canvas or a slider the press came is what matters.
  if (hit instanceof HTMLCanvasElement || node?.role === "slider" || hit === document.body || hit === document.documentElement)
    return { target: "", within: "", name: "" };
  if (!node?.element) return { target: selectorOf(hit), within: "", name: "" };
  const { role, name, element } = node;
  const isUnique = name !== "" && nodes.filter((other) => other.role === role && fold(other.name) === fold(name)).length === 1;
  const within = isUnique ? "" : holderOf(element);
  return { target: isUnique || within ? `${role} ${JSON.stringify(name)}` : selectorOf(element), within, name };
}

/** The element at a point, or else the one with the focus. @param {{x: number, y: number} | null} point */
export function find(point) {
  const hit = point ? elementAt(point) : focused();
  if (!hit) return {};
  if (frameIds.has(hit)) return { frame: frameIds.get(hit) };
  if (point || !(isTextField(hit) || (hit instanceof HTMLElement && hit.isContentEditable))) return locate(hit);
  editing = { field: hit, locator: editing?.field === hit ? editing.locator : locate(hit), text: textOf(hit) };
  return { editing: hit instanceof HTMLInputElement ? "line" : "lines" };
}

/** What the last key made of its field's text, if it changed that. */
export function typed() {
  if (!editing || textOf(editing.field) === editing.text) return {};
  return { ...editing.locator, text: textOf(editing.field), secret: isSecret(editing.field) };
}
