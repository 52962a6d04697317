// Native dropdowns and pickers are drawn outside the page, where no picture shows them, so the workbench offers them itself.
import { boxOf, closest, elementAt, focused, isListBox } from "../dom/dom.js";
import { optionLabel } from "../dom/field.js";
import { frameIds } from "../dom/watch.js";
import { announce } from "./edit.js";
import { locate } from "./journal.js";

const MAX_OPTIONS = 1000;

/** @type {HTMLSelectElement | HTMLInputElement | null} */
let offered = null;

/** @param {HTMLOptionElement[]} options */
function describe(options) {
  const labels = options.map(optionLabel);
  return options.map((option, i) => ({
    index: option.index,
    label: labels[i],
    value: option.value,
    // A recording names an option by its label, unless another has that too.
    name: labels.indexOf(labels[i]) === labels.lastIndexOf(labels[i]) ? labels[i] : option.value,
    group: option.closest("optgroup")?.label,
    selected: option.selected,
    disabled: option.matches(":disabled"),
  }));
}

/** The dropdown or picker at a point, or else the one with the focus. @param {{x: number, y: number} | null} point */
export function find(point) {
  const hit = point ? elementAt(point) : focused();
  if (hit && frameIds.has(hit)) return { frame: frameIds.get(hit) };
  const field = closest(hit, "select,input");
  if (!field || field.matches(":disabled,[readonly]")) return {};
  const box = boxOf(field);
  if (field instanceof HTMLSelectElement && !isListBox(field)) {
    offered = field;
    field.focus({ preventScroll: true });
    return { box, options: describe([...field.options].filter((option) => !option.hidden).slice(0, MAX_OPTIONS)) };
  }
  const isPicker =
    field instanceof HTMLInputElement && /^(color|date|datetime-local|month|week|time)$/.test(field.type);
  if (!(field instanceof HTMLInputElement) || !(isPicker || (field.list && point && field.type !== "range"))) return {};
  offered = field;
  field.focus({ preventScroll: true });
  const { type, value, min, max, step } = field;
  return {
    box,
    options: describe([...(field.list?.options ?? [])].slice(0, MAX_OPTIONS)),
    input: { type, value, min, max, step },
    isPicker,
  };
}

/** @param {number} index */
export function answer(index) {
  if (!(offered instanceof HTMLSelectElement) || !offered.options[index] || offered.selectedIndex === index) return;
  offered.selectedIndex = index;
  announce(offered);
}

/** @param {string} value */
export function fill(value) {
  if (!(offered instanceof HTMLInputElement)) return {};
  const locator = locate(offered);
  offered.value = value;
  announce(offered);
  return locator;
}
