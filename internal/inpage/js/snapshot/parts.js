// The parts of the tree that one walk keeps for the next.
import { labelled, perRevision } from "../dom/kept.js";
import { touchRestyled } from "../dom/restyled.js";
import { moment, touch } from "../dom/stale.js";
import { revision } from "../dom/watch.js";

/** @typedef {import("./tree.js").TreeNode} TreeNode */
/** A node, or all those of a part, which are seldom needed one by one. @typedef {TreeNode | object[]} Nested */

/**
 * What the walk of one block added to the tree.
 * @typedef {object} Part
 * @property {number} made
 * @property {string} setting The state that the walk was in.
 * @property {import("../dom/stale.js").Probe[]} probes
 * @property {TreeNode[]} children What it gave the node around it.
 * @property {Nested[]} nodes
 * @property {TreeNode[]} controls
 * @property {import("../dom/outline.js").Outline} outline
 * @property {number} lines Those that count towards a limit.
 * @property {number} visits
 */

/** A smaller page is walked in about the time that it takes to find its changes. */
const FEWEST_ELEMENTS = 200;
/** Where keeping has not paid, it is tried again after so many walks, or once the page has doubled. */
const WALKS_OF_REST = 10;
const PART = Symbol();
const elementCount = perRevision(() => document.getElementsByTagName("*").length);

let rest = { walks: 0, elements: 0 };
let cost = 0;

/** Brings the record of changes up to date. @returns {number} The time for the parts of this walk, or 0 if it must do without parts. */
export function beginKeeping() {
  // The parser attaches shadow roots without a sign.
  if (document.readyState === "loading" || elementCount() < FEWEST_ELEMENTS) return 0;
  rest.walks--;
  if (rest.walks >= 0 && elementCount() < 2 * rest.elements) return 0;

  cost = touchRestyled(elementCount());
  if (cost === Infinity) {
    endKeeping(0);
    return 0;
  }
  revision();
  // A label names its control from anywhere on the page.
  for (const control of labelled()) if (control) touch(control, false);
  return moment();
}

/** Weighs what a walk has kept against the cost of finding the changes. @param {number} covered How many elements its parts hold. */
export function endKeeping(covered) {
  rest = { walks: covered < cost ? WALKS_OF_REST : 0, elements: elementCount() };
}

/** @param {any} element @param {Part | undefined} part */
export function keep(element, part) {
  element[PART] = part;
}

/** @param {any} element @returns {Part | undefined} */
export function partOf(element) {
  return element[PART];
}
