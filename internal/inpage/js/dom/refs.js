// Refs: the numbers that stand for elements, and what each element was when the caller last saw it.
import { revision } from "./watch.js";

/** @typedef {import("../snapshot/tree.js").TreeNode} TreeNode */
/** @typedef {import("../snapshot/tree.js").Surrounding} Surrounding */

/**
 * @typedef {object} Sighting
 * @property {string} role
 * @property {string} name
 * @property {string} hook The id, test id or field name that a selector would use.
 * @property {Surrounding | null} around
 * @property {Sighting[]} twins All that had the same role and name then, itself included.
 * @property {number} revision
 * @property {number} time
 */

const MAX_DEAD = 20000;

/** @type {WeakMap<Element, number>} */
const numbers = new WeakMap();
/** @type {Map<number, {element: WeakRef<Element> | null, seen?: Sighting}>} */
const entries = new Map();
let pruneAt = MAX_DEAD;

/** Go owns the counter, which all of a session's documents share. It comes with each call and goes back with the result. */
export const counter = { next: 0 };
/** Counts the times that an element has lost its ref. */
export const losses = { count: 0 };

/** @param {number[]} lease Where Go believes that this document stopped, and the next free number. */
export function resume([known, next]) {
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
    entries.set(number, { element: new WeakRef(element) });
  }
  return number;
}

/** The element of a ref, while it is in the document. @param {number} ref */
export function element(ref) {
  const found = entries.get(ref)?.element?.deref();
  return found?.isConnected ? found : null;
}

/** @param {TreeNode[]} nodes @returns {Map<Element, Sighting>} */
export function sight(nodes) {
  /** @type {Map<string, Map<string, Sighting[]>>} */
  const groups = new Map();
  const sightings = new Map();
  const now = revision();
  const time = Date.now();
  for (const node of nodes) {
    const { role, name, element, operable, around = null } = node;
    if (!operable || !element) continue;
    const ofRole = groups.get(role) ?? new Map();
    const twins = ofRole.get(name) ?? [];
    if (twins.length === 0) groups.set(role, ofRole.set(name, twins));
    node.hook ??=
      element.getAttribute("data-testid") ?? element.getAttribute("id") ?? element.getAttribute("name") ?? "";
    const sighting = { role, name, hook: node.hook, around, twins, revision: now, time };
    twins.push(sighting);
    sightings.set(element, sighting);
  }
  return sightings;
}

/**
 * Notes what the caller is about to see.
 * @param {Map<Element, Sighting>} sightings
 * @param {boolean} shown False for a walk that the caller will not see, or that covers only part of the page.
 */
export function remember(sightings, shown) {
  for (const [seenElement, sighting] of sightings) {
    const entry = entries.get(numbers.get(seenElement) ?? 0);
    if (entry && (shown || !entry.seen)) entry.seen = sighting;
  }
  if (entries.size > pruneAt) {
    for (const ref of entries.keys()) if (!element(ref)) entries.delete(ref);
    pruneAt = entries.size + MAX_DEAD;
  }
}

/** @param {number} ref */
export function lastSeen(ref) {
  return entries.get(ref)?.seen;
}

/** @param {Element} of */
export function lastSeenAs(of) {
  return lastSeen(numbers.get(of) ?? 0);
}

/** Parts an element from its ref. It gets a new one when it is next shown. @param {Element} reused */
export function retire(reused) {
  const entry = entries.get(numbers.get(reused) ?? 0);
  if (entry) entry.element = null;
  numbers.delete(reused);
  losses.count++;
}
