// Notices a page that changes what was typed when the field is left, as one does that clamps a number.
import { nextTask } from "../dom/dom.js";
import { isSecret } from "../dom/field.js";
import { element } from "../dom/refs.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

/**
 * @typedef {object} Ending
 * @property {boolean} [left] The field has lost the focus.
 * @property {boolean} [corrected] The page then changed its value.
 * @property {string} [typed] The value before that. Both are left out for a secret.
 * @property {string} [holds] The value after it.
 */

/** After these the page may send the form and empty it, so the value is read before it hears of them. */
const SENDING_EVENTS = ["mouseup", "click", "submit"];

/** The fields that are watched, and how their editing has ended so far. @type {WeakMap<Element, Ending>} */
const endings = new WeakMap();
/** Wakes the call of `ending` that is waiting. @type {{field: Element, wake: () => void} | null} */
let waiter = null;
/** Ends the comparisons that are under way. @type {Set<() => void>} */
const comparisons = new Set();

/**
 * @param {Field} field
 * @param {string} typed
 * @param {boolean} left
 */
function noteEnding(field, typed, left) {
  const ending = endings.get(field) ?? {};
  ending.left ||= left;

  // A box for a message or a tag empties itself at Enter, and a combobox its search text when it is left.
  const wasUsedUp = field.value === "" && (!left || field.role === "combobox");
  if (field.value !== typed && !wasUsedUp && !ending.corrected) {
    ending.corrected = true;
    if (!isSecret(field)) Object.assign(ending, { typed, holds: field.value });
  }
  if (waiter?.field === field && (ending.left || ending.corrected)) waiter.wake();
}

/** Runs before the page's own handlers, and compares the value once they have run. @param {Event} event */
function onEditingEnds(event) {
  const field = /** @type {Field} */ (event.currentTarget);
  if (event instanceof KeyboardEvent && (event.key !== "Enter" || field instanceof HTMLTextAreaElement)) return;

  const typed = field.value;
  const listening = new AbortController();
  const compare = () => {
    if (!comparisons.delete(compare)) return;
    listening.abort();
    noteEnding(field, typed, !field.matches(":focus"));
  };
  comparisons.add(compare);
  for (const type of SENDING_EVENTS) addEventListener(type, compare, { capture: true, signal: listening.signal });
  nextTask().then(compare);
}

/** Call it before typing in an element. @param {Element} field */
export function watchForCorrection(field) {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return;
  endings.set(field, {});
  for (const type of ["change", "blur", "keydown"]) field.addEventListener(type, onEditingEnds, true);
}

/**
 * Answers as soon as a field's editing has ended, so that the answer is on its way before the page can navigate.
 * @param {number} ref
 * @returns {Promise<Ending>}
 */
export async function ending(ref) {
  const field = element(ref);
  const known = field && endings.get(field);
  if (!field || !known) return { left: true };

  if (!known.left && !known.corrected) {
    await new Promise((resolve) => {
      waiter = { field, wake: () => resolve(undefined) };
    });
  }
  return known;
}

/** Makes `ending` answer with what it knows now. */
export function stopWaiting() {
  for (const compare of comparisons) compare();
  waiter?.wake();
  waiter = null;
}
