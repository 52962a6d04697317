// A native dropdown is drawn outside the page, where no picture shows it, so the workbench offers its options itself.
import { boxOf, closest, elementAt, focused } from "../dom/dom.js";
import { optionLabel } from "../dom/field.js";
import { frameIds } from "../dom/watch.js";
import { announce } from "./edit.js";

/** @type {HTMLSelectElement | null} */
let offered = null;

/** The dropdown at a point, or else the one with the focus. @param {{x: number, y: number} | null} point */
export function find(point) {
  const hit = point ? elementAt(point) : focused();
  if (hit && frameIds.has(hit)) return { frame: frameIds.get(hit) };
  const select = closest(hit, "select");
  if (!(select instanceof HTMLSelectElement) || select.multiple || select.size > 1 || select.matches(":disabled")) return {};
  offered = select;
  select.focus({ preventScroll: true });
  const options = [...select.options].filter((option) => !option.hidden).slice(0, 1000);
  return {
    box: boxOf(select),
    options: options.map((option) => ({
      index: option.index,
      label: optionLabel(option),
      selected: option.selected,
      disabled: option.matches(":disabled"),
    })),
  };
}

/** @param {number} index */
export function answer(index) {
  if (!offered?.options[index] || offered.selectedIndex === index) return;
  offered.selectedIndex = index;
  announce(offered);
}
