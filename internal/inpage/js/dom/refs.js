// Refs: the numbers that stand for elements, and what each element was when the caller last saw it.
import { revision } from "./watch.js";

/** @typedef {import("../snapshot/tree.js").TreeNode} TreeNode */

/**
 * The page as one walk showed it.
 * @typedef {object} View
 * @property {number} number
 * @property {import("./outline.js").Outline} outline
 * @property {TreeNode[]} controls
 * @property {number} revision
 * @property {number} time
 */

/**
 * @typedef {object} Entry
 * @property {WeakRef<Element> | null} element Null once the element has been parted from the ref.
 * @property {View | null} view The last in which the caller saw it.
 * @property {Element | null} seenElement What it was there, which finds it in that view.
 * @property {string} role As it was there.
 * @property {string} name
 */

const MAX_DEAD = 20000;
/** A view holds a copy of the whole page, so a ref whose element is gone keeps one only for so many walks. */
const VIEWS_KEPT = 16;

/** @type {WeakMap<Element, number>} */
const numbers = new WeakMap();
/** @type {Map<number, Entry>} */
const entries = new Map();
let pruneAt = MAX_DEAD;
let views = 0;

/** Go owns the counter, which all of a session's documents share. It comes with each call and goes back with the result. */
export const counter = { next: 0 };
/** Counts the times that an element has lost its ref. */
export const losses = { count: 0 };

/** Where Go believes that this document stopped, and the next free number. @typedef {{known: number, next: number}} Lease */

/** @param {Lease} lease */
export function resume({ known, next }) {
  // Numbers from a call whose answer was lost may have gone to another document since.
  for (let lost = known; lost < counter.next; lost++) {
    const orphan = entries.get(lost)?.element?.deref();
    if (orphan) numbers.delete(orphan);
    entries.delete(lost);
    losses.count++;
  }
  counter.next = next;
}

/** @param {Element} element */
export function refOf(element) {
  let number = numbers.get(element);
  if (number === undefined) {
    number = counter.next++;
    numbers.set(element, number);
    entries.set(number, { element: new WeakRef(element), view: null, seenElement: null, role: "", name: "" });
  }
  return number;
}

/** The ref of an element, or 0 if it has none yet. @param {Element} element */
export function knownRef(element) {
  return numbers.get(element) ?? 0;
}

/** The element of a ref, while it is in the document. @param {number} ref */
export function element(ref) {
  const found = entries.get(ref)?.element?.deref();
  return found?.isConnected ? found : null;
}

/** What the caller last saw of a ref's element. @param {number} ref */
export function lastSeen(ref) {
  return entries.get(ref);
}

/**
 * Notes what the caller is about to see.
 * @param {{outline: View["outline"], controls: TreeNode[]}} tree
 * @param {boolean} replaces False for a walk that the caller will not see as a whole. That tells only of new refs.
 */
export function remember({ outline, controls }, replaces) {
  const view = { number: ++views, outline, controls, revision: revision(), time: Date.now() };
  for (const control of controls) {
    const entry = control.element && entries.get(knownRef(control.element));
    if (!entry || (entry.view && !replaces)) continue;
    entry.view = view;
    entry.role = control.role;
    entry.name = control.name;
    entry.seenElement = control.element ?? null;
  }
  if (views % VIEWS_KEPT === 0 || entries.size > pruneAt) forgetDead();
}

function forgetDead() {
  const hasTooMany = entries.size > pruneAt;
  for (const [ref, entry] of entries) {
    const isOld = entry.view !== null && entry.view.number <= views - 2 * VIEWS_KEPT;
    if ((!isOld && !hasTooMany) || element(ref)) continue;
    if (hasTooMany) entries.delete(ref);
    entry.view = null;
    entry.seenElement = null;
  }
  if (hasTooMany) pruneAt = entries.size + MAX_DEAD;
}

/** Parts an element from its ref. It gets a new one when it is next shown. @param {Element} reused */
export function retire(reused) {
  const entry = entries.get(knownRef(reused));
  if (entry) entry.element = null;
  numbers.delete(reused);
  losses.count++;
}
