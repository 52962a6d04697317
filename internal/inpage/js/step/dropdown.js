// Native dropdowns and pickers are drawn outside the page, where no picture shows them, so the workbench offers them
// itself. The page still gets the person's real events: only the browser's own popup is prevented.
import { boxOf, closest, elementAt, focused, holds, isListBox } from "../dom/dom.js";
import { optionLabel } from "../dom/field.js";
import { frameIds } from "../dom/watch.js";
import { announce } from "./edit.js";
import { locate } from "./journal.js";

/** @typedef {HTMLSelectElement | HTMLInputElement} Field */
/** @typedef {{x: number, y: number}} Point */

const MAX_OPTIONS = 1000;
const PICKER_TYPES = /^(color|date|datetime-local|month|week|time)$/;
/** How long after a person's gesture a picker that opens counts as theirs. */
const GESTURE_REACH_MS = 1000;

/**
 * The person's last gesture in this document. Events hide a field in a closed shadow root, so it is kept here.
 * @type {{time: number, hit: Element | null, field: Field | null}}
 */
let gesture = { time: Number.NEGATIVE_INFINITY, hit: null, field: null };

/**
 * The field whose popup would have opened, until Go takes it.
 * @type {Field | null}
 */
let opened = null;

/**
 * The field whose stand-in the person sees.
 * @type {Field | null}
 */
let offered = null;

/**
 * @param {EventTarget | null} field
 * @returns {"select" | "picker" | "suggestions" | ""}
 */
function kindOf(field) {
  if (!(field instanceof Element) || field.matches(":disabled,[readonly]")) return "";
  if (field instanceof HTMLSelectElement) return isListBox(field) ? "" : "select";
  if (!(field instanceof HTMLInputElement)) return "";
  if (PICKER_TYPES.test(field.type)) return "picker";
  return field.list && field.type !== "range" ? "suggestions" : "";
}

/**
 * Runs an action after the last of the page's listeners, wherever those stop the event.
 * @param {Event} event
 * @param {() => void} action
 */
function afterPageListeners(event, action) {
  const finished = new AbortController();
  /** @param {Event} passing */
  function check(passing) {
    const isLast = passing.cancelBubble || passing.currentTarget === window;
    if (passing !== event || !isLast) return;
    finished.abort();
    action();
  }
  for (const node of event.composedPath()) node.addEventListener(event.type, check, { signal: finished.signal });
  setTimeout(() => finished.abort());
}

/** @param {Event} event */
function fieldOf(event) {
  const [target] = event.composedPath();
  if (kindOf(target)) return /** @type {Field} */ (target);
  const isHiddenInTarget = target instanceof Element && holds(target, gesture.field);
  return isHiddenInTarget ? gesture.field : null;
}

/**
 * Makes a listener for the event by which the browser opens the popups of some kinds.
 * @param {string[]} kinds
 */
function intercept(kinds) {
  return (/** @type {Event} */ event) => {
    const isByPerson = event.timeStamp - gesture.time < GESTURE_REACH_MS;
    const field = fieldOf(event);
    if (!isByPerson || !kinds.includes(kindOf(field))) return;
    if (event instanceof MouseEvent && event.button !== 0) return;

    afterPageListeners(event, () => {
      // A page that prevents it shows something of its own instead.
      if (event.defaultPrevented) return;
      event.preventDefault();
      opened = field;
    });
  };
}

addEventListener("mousedown", intercept(["select"]), true);
addEventListener("click", intercept(["picker", "suggestions"]), true);
addEventListener("sightline:picker", intercept(["select", "picker", "suggestions"]), true);

/**
 * Is told of a press before the page is.
 * @param {{point?: Point, opensByKey: boolean}} press One with no point is of a key, and goes to the focus.
 * @returns {{frame?: string, kind?: string}} The frame that it goes to, or else the kind of field, if any.
 */
export function prepare({ point, opensByKey }) {
  const hit = point ? elementAt(point) : focused();
  if (hit && frameIds.has(hit)) return { frame: frameIds.get(hit) };

  const field = /** @type {Field | null} */ (closest(hit, "select,input"));
  const kind = kindOf(field);
  gesture = { time: new Event("now").timeStamp, hit, field: point ? field : null };
  if (opensByKey && (kind === "select" || kind === "picker")) opened = field;
  return { kind };
}

/** Is told of a release before the page is. The button may have been held for long. */
export function release() {
  gesture.time = new Event("now").timeStamp;
}

/** @param {HTMLOptionElement[]} options */
function describeOptions(options) {
  const labels = options.map(optionLabel);
  return options.map((option, i) => {
    const isLabelUnique = labels.indexOf(labels[i]) === labels.lastIndexOf(labels[i]);
    return {
      index: option.index,
      label: labels[i],
      value: option.value,
      name: isLabelUnique ? labels[i] : option.value,
      group: option.closest("optgroup")?.label ?? "",
      selected: option.selected,
      disabled: option.matches(":disabled"),
    };
  });
}

/** @param {Field} field */
function describe(field) {
  const isSelect = field instanceof HTMLSelectElement;
  const options = [...((isSelect ? field.options : field.list?.options) ?? [])].filter((option) => !option.hidden);
  // A button may open the picker of a field that is hidden.
  const anchor = field.getClientRects().length > 0 ? field : (gesture.hit ?? field);
  return {
    kind: kindOf(field),
    box: boxOf(anchor),
    options: describeOptions(options.slice(0, MAX_OPTIONS)),
    input: isSelect
      ? undefined
      : { type: field.type, value: field.value, min: field.min, max: field.max, step: field.step },
  };
}

/** The dropdown that has opened since the last call, or null. It is then the one on offer. */
export function takeOpened() {
  if (!opened) return null;
  offered = opened;
  opened = null;
  offered.focus({ preventScroll: true });
  return describe(offered);
}

/** The dropdown on offer, as it is now. */
export function current() {
  return offered?.isConnected ? describe(offered) : null;
}

export function hasFocus() {
  return offered !== null && focused() === offered;
}

/** @param {number} index */
export function choose(index) {
  if (!(offered instanceof HTMLSelectElement) || !offered.options[index] || offered.selectedIndex === index) return;
  offered.selectedIndex = index;
  announce(offered);
}

/**
 * @param {string} value
 * @returns {{target: string, within: string}} The field, as a recording names it.
 */
export function fill(value) {
  if (!(offered instanceof HTMLInputElement)) return { target: "", within: "" };
  const { target, within } = locate(offered);
  offered.value = value;
  announce(offered);
  return { target, within };
}
