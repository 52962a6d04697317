// Stands in for the page's native dropdowns, pickers and suggestions, which no picture of it shows.
import { byId, make } from "../dom.js";
import { focusStage, pageSize, place } from "../stage.js";
import { state } from "../state.js";
import { send } from "./socket.js";

/** @import { Box } from "../types.js" */

/**
 * @typedef {object} Option
 * @property {number} index
 * @property {string} label
 * @property {string} value
 * @property {string} [group]
 * @property {boolean} selected
 * @property {boolean} disabled
 */

/**
 * @typedef {object} Dropdown
 * @property {"select" | "picker" | "suggestions"} kind
 * @property {Box} box
 * @property {Option[]} options
 * @property {Record<string, string>} [input] A picker's type, value and limits.
 * @property {boolean} [is_update] The options of the list that shows have changed.
 */

const MAX_ROWS = 10;
/** A page may still be fetching the options when its list opens. */
const REFRESH_MS = 250;

/**
 * Aborting it takes the stand-in away.
 * @type {AbortController | null}
 */
let shown = null;

export function removeDropdown() {
  shown?.abort();
  shown = null;
}

function returnToPage() {
  removeDropdown();
  focusStage();
}

/**
 * Moves the page's focus on from its field, as Tab would.
 * @param {boolean} backward
 */
function tabOn(backward) {
  returnToPage();
  send({ leave_field: { backward } });
}

/**
 * @param {HTMLSelectElement} list
 * @param {Dropdown} dropdown
 */
function addOptions(list, { kind, options }) {
  for (const { index, label, value, group, selected, disabled } of options) {
    const startsGroup = group && group !== list.lastElementChild?.getAttribute("label");
    if (startsGroup) list.append(make("optgroup", { label: group }));

    const option = make("option", { value: kind === "select" ? index : value, selected, disabled }, label || value);
    const parent = group ? list.lastElementChild : list;
    parent?.append(option);
  }
}

/** @param {Dropdown} dropdown */
function makeList(dropdown) {
  const list = make("select", { ariaLabel: "The page's options" });
  addOptions(list, dropdown);
  const rows = list.querySelectorAll("option,optgroup").length;
  list.size = Math.max(2, Math.min(rows, MAX_ROWS));
  if (dropdown.kind === "suggestions") list.selectedIndex = -1;

  const sendChoice = () => {
    if (list.selectedIndex < 0) return;
    send(dropdown.kind === "select" ? { option: Number(list.value) } : { value: list.value });
  };
  list.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLOptionElement) || target.disabled) return;
    sendChoice();
    returnToPage();
  });
  list.addEventListener("keydown", ({ key }) => {
    if (key === "Enter" || key === "Tab") sendChoice();
  });
  return list;
}

/** @param {Dropdown} dropdown */
function makePicker({ input }) {
  const picker = make("input", { ...input, ariaLabel: "The page's picker" });
  picker.addEventListener("change", () => send({ value: picker.value }));
  return picker;
}

/**
 * Catches the focus as Tab takes it out of the stand-in. Until then, Tab moves among the parts of a date.
 * @param {boolean} backward
 */
function makeTabStop(backward) {
  return make("span", { tabIndex: 0, onfocus: () => tabOn(backward) });
}

/**
 * Under the page's field if there is room, else over it.
 * @param {HTMLElement} control
 * @param {Box} box
 */
function position(control, box) {
  control.style.minWidth = `${box.width * state.zoom}px`;
  const height = control.offsetHeight / state.zoom;
  const under = box.y + box.height;
  const fitsUnder = under + height <= pageSize().height;
  place(control, { x: box.x, y: fitsUnder ? under : Math.max(box.y - height, 0) });
}

/**
 * @param {HTMLElement} holder
 * @param {Dropdown} dropdown
 * @param {AbortSignal} signal
 */
function closeWhenLeft(holder, dropdown, signal) {
  holder.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    returnToPage();
  });
  // A picker's own popup takes the focus from the window, but gives it to no element.
  const onFocus = (/** @type {FocusEvent} */ { target }) => {
    if (target instanceof Node && !holder.contains(target)) removeDropdown();
  };
  addEventListener("focusin", onFocus, { signal });
  byId("picture").addEventListener("mousedown", removeDropdown, { signal });
  if (dropdown.kind === "suggestions") byId("keys").addEventListener("keydown", removeDropdown, { signal });
}

/** @param {Dropdown} dropdown */
export function showDropdown(dropdown) {
  if (dropdown.is_update && !shown) return;
  removeDropdown();
  shown = new AbortController();

  const control = dropdown.kind === "picker" ? makePicker(dropdown) : makeList(dropdown);
  control.className = "dropdown";
  const holder = make("div", {}, makeTabStop(true), control, makeTabStop(false));
  byId("screen").append(holder);
  position(control, dropdown.box);
  // Suggestions leave the focus in the page, where the person goes on typing.
  if (dropdown.kind !== "suggestions") control.focus();
  closeWhenLeft(holder, dropdown, shown.signal);

  const refresher = dropdown.kind === "select" ? window.setInterval(() => send({ refresh: true }), REFRESH_MS) : 0;
  shown.signal.addEventListener("abort", () => {
    clearInterval(refresher);
    holder.remove();
  });
}
