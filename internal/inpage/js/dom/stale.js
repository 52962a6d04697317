// Which parts of the page a walk may take from an earlier one.
// A part is stale once anything in it, or the style of anything around it, may have changed.
// What gives no sign of changing, such as a size or a field's value, is either probed again or keeps its part from being kept.
import { activity } from "./watch.js";

// The page cannot see a property that this world sets.
const [WITHIN, WHOLE] = [Symbol(), Symbol()];
let clock = 1;

/** @typedef {{read: () => unknown, result: unknown}} Probe */

/** What the walk under way has relied on. */
export const trail = {
  /** How many elements it has come to, and how many it had at the last doubt. */
  visits: 0,
  doubted: 0,
  /** Null in a walk that keeps nothing. @type {Probe[] | null} */
  probes: null,
};

/** Notes a change in a node. @param {Node} node @param {boolean} whole Whether all that it holds may have changed too. */
export function touch(node, whole) {
  /** @type {any} */
  let at = node;
  if (whole) at[WHOLE] = clock;
  for (; at && at[WITHIN] !== clock; at = at instanceof ShadowRoot ? at.host : at.parentNode) at[WITHIN] = clock;
}

/** When something in an element last changed. @param {any} element @returns {number} */
export function changedWithin(element) {
  return element[WITHIN] ?? 0;
}

/** When all of an element last changed. @param {any} element @returns {number} */
export function changedWhole(element) {
  return element[WHOLE] ?? 0;
}

/** Follows changes from now on, and gives a time after all earlier ones and before all later ones. */
export function moment() {
  activity.touch = touch;
  clock += 2;
  return clock - 1;
}

/** Keeps the element being walked, and all that hold it, from being kept. */
export function doubt() {
  trail.doubted = trail.visits;
}

/**
 * Reads something that must read the same again before the element being walked is reused.
 * @template T
 * @param {() => T} read
 */
export function probe(read) {
  const result = read();
  trail.probes?.push({ read, result });
  return result;
}
