// Stands in for the page's native dropdowns, pickers and suggestions, which no picture of it shows.
import { byId, make } from "./dom.js";
import { pageSize, place } from "./stage.js";
import { state } from "./state.js";

/** @typedef {{index: number, label: string, value: string, group?: string, selected: boolean, disabled: boolean}} Choice */
/** @typedef {{box: import("./state.js").Box, options: Choice[], input?: Record<string, string>, isPicker?: boolean}} Offer */

const leave = () => byId("keys").focus({ preventScroll: true });

/** @param {Offer} offer @param {(message: object) => void} send */
function listOf({ options, input }, send) {
  const list = make("select", { ariaLabel: "The page's options" });
  for (const { index, label, value, group, selected, disabled } of options) {
    if (group && group !== list.lastElementChild?.getAttribute("label"))
      list.append(make("optgroup", { label: group }));
    (group ? list.lastElementChild : list)?.append(
      make("option", { value: input ? value : index, selected, disabled }, label || value),
    );
  }
  list.size = Math.max(2, Math.min(options.length + list.querySelectorAll("optgroup").length, 10));
  if (input) list.selectedIndex = -1;
  const choose = () => {
    send(input ? { value: list.value } : { option: Number(list.value) });
    leave();
  };
  list.addEventListener("click", ({ target }) => target instanceof HTMLOptionElement && !target.disabled && choose());
  list.addEventListener("keydown", ({ key }) => key === "Enter" && choose());
  return list;
}

/** @param {Offer} offer @param {(message: object) => void} send */
export function putDropdown(offer, send) {
  const { box, input, isPicker } = offer;
  document.querySelector(".dropdown")?.remove();
  /** @type {HTMLElement & {value: string}} */
  const control = isPicker ? make("input", { ...input, ariaLabel: "The page's picker" }) : listOf(offer, send);
  if (isPicker) control.addEventListener("change", () => send({ value: control.value }));
  control.className = "dropdown";
  control.addEventListener("blur", () => setTimeout(() => document.hasFocus() && control.remove()));
  control.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    leave();
  });
  control.style.minWidth = `${box.width * state.zoom}px`;
  byId("screen").append(control);
  const [below, height] = [box.y + box.height, control.offsetHeight / state.zoom];
  place(control, box.x, below + height > pageSize().height ? Math.max(box.y - height, 0) : below);
  if (!input || isPicker) return control.focus();
  // Suggestions leave the focus in the page, and go when the person types or clicks on.
  byId("keys").addEventListener("keydown", () => control.remove(), { once: true });
  byId("picture").addEventListener("mousedown", () => control.remove(), { once: true });
}
