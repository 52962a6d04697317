// Which option a caller's words mean, and choosing it in a native select.
import { fold, squash } from "../dom/dom.js";
import { optionLabel } from "../dom/field.js";
import { holdsWords } from "../dom/match.js";
import { element } from "../dom/refs.js";
import { announce } from "./edit.js";

/**
 * @typedef {object} Option
 * @property {Element} element
 * @property {string} label
 * @property {string} value
 * @property {boolean} disabled
 * @property {boolean} [hidesValue] Its label stands in for its value, so another with that label may mean something else.
 */

/**
 * Why words chose no option. Mirrors refusal in Go.
 * @typedef {object} Refusal
 * @property {"missing" | "disabled" | "ambiguous"} reason
 * @property {string} wanted
 * @property {{label: string, value: string}[]} options Those on offer, or those that the words could mean.
 * @property {number} total
 */

const MAX_LISTED = 50;

/** @param {Option[]} options */
function listed(options) {
  return options.slice(0, MAX_LISTED).map(({ label, value }) => ({ label, value }));
}

/**
 * The options whose whole label or value is the wanted one. Another letter case counts only if none is the same.
 * @param {Option[]} options @param {string} wanted
 */
export function wholeMatches(options, wanted) {
  const same = options.filter(({ label, value }) => value === wanted || label === squash(wanted));
  if (same.length > 0) return same;
  const folded = fold(wanted);
  return options.filter(({ label, value }) => fold(label) === folded || fold(value) === folded);
}

/**
 * @param {Option[]} options @param {string} wanted @param {boolean} exact
 * @returns {{option: Option, refusal?: undefined} | {option?: undefined, refusal: Refusal}}
 */
export function decide(options, wanted, exact) {
  /** @param {Refusal["reason"]} reason @param {Option[]} among */
  const refuse = (reason, among) => ({ refusal: { reason, wanted, options: listed(among), total: among.length } });
  const enabledOf = (/** @type {Option[]} */ all) => all.filter((option) => !option.disabled);

  let matches = wholeMatches(options, wanted);
  if (matches.length === 0 && !exact) {
    // A snapshot cuts a long label short.
    const start = fold(wanted).replace(/…$/, "");
    matches = options.filter((option) => holdsWords(option.label, start));
  }
  if (matches.length === 0) return refuse("missing", enabledOf(options));

  const enabled = enabledOf(matches);
  if (enabled.length === 0) return refuse("disabled", matches);
  const meanings = new Set(enabled.map((option) => (option.hidesValue ? option.element : option.value)));
  return meanings.size > 1 ? refuse("ambiguous", enabled) : { option: enabled[0] };
}

/** @param {HTMLSelectElement} select @returns {Option[]} */
function optionsOfNative(select) {
  return [...select.options]
    .filter((option) => !option.hidden)
    .map((option) => ({
      element: option,
      label: optionLabel(option),
      value: option.value,
      disabled: option.matches(":disabled"),
    }));
}

/**
 * Chooses options of a <select>, by value or by label.
 * @param {{ref: number, values: string[], exact: boolean}} request
 */
export function chooseNative({ ref, values, exact }) {
  const select = /** @type {HTMLSelectElement | null} */ (element(ref));
  if (!select) return { problem: "gone" };

  const options = optionsOfNative(select);
  const chosen = new Set();
  for (const wanted of values) {
    const { option, refusal } = decide(options, wanted, exact);
    if (refusal) return { refusal };
    chosen.add(option.element);
  }

  const all = [...select.options];
  const unchanged = all.every((option) => option.selected === chosen.has(option));
  if (!unchanged) {
    select.focus({ preventScroll: true });
    if (select.multiple) {
      for (const option of all) option.selected = chosen.has(option);
    } else {
      select.selectedIndex = all.findIndex((option) => chosen.has(option));
    }
    announce(select);
  }
  const taken = options.filter((option) => chosen.has(option.element));
  return { unchanged, chosen: taken.map(({ label, value }) => ({ label, value })) };
}
