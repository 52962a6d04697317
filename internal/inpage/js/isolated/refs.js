// Refs: the numbers that stand for elements, and what each element was when the caller last saw it.
import { buildTree } from "./tree.js";
import { revision } from "./watch.js";

/** @typedef {import("./tree.js").TreeNode} TreeNode */
/** @typedef {import("./tree.js").Surrounding} Surrounding */

/**
 * @typedef {object} Sighting
 * @property {string} role
 * @property {string} name
 * @property {string} hook The id, test id or field name that a selector would use.
 * @property {Surrounding | null} around
 * @property {Sighting[]} twins All that had the same role and name then, itself included.
 * @property {number} revision
 */

const MOST_DEAD = 20000;

/** @type {WeakMap<Element, number>} */
const numbers = new WeakMap();
/** @type {Map<number, {element: WeakRef<Element>, seen?: Sighting}>} */
const entries = new Map();
let pruneAt = MOST_DEAD;

/** Go owns the counter, which all of a session's documents share. It comes with each call and goes back with the result. */
export const counter = { next: 0 };

/** @param {number[]} lease Where Go believes that this document stopped, and the next free number. */
export function resume([known, next]) {
  // Numbers from a call whose answer was lost may have gone to another document since.
  for (let lost = known; lost < counter.next; lost++) {
    const orphan = entries.get(lost)?.element.deref();
    if (orphan) numbers.delete(orphan);
    entries.delete(lost);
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
  const found = entries.get(ref)?.element.deref();
  return found?.isConnected ? found : null;
}

/** @param {TreeNode[]} nodes @returns {Map<Element, Sighting>} */
function sight(nodes) {
  /** @type {Map<string, Sighting[]>} */
  const groups = new Map();
  const sightings = new Map();
  const now = revision();
  for (const { role, name, element, operable, around = null } of nodes) {
    if (!operable || !element) continue;
    const key = `${role} ${name}`;
    const twins = groups.get(key) ?? [];
    groups.set(key, twins);
    const hook = element.getAttribute("data-testid") ?? element.getAttribute("id") ?? element.getAttribute("name") ?? "";
    const sighting = { role, name, hook, around, twins, revision: now };
    twins.push(sighting);
    sightings.set(element, sighting);
  }
  return sightings;
}

/**
 * Notes what the caller is about to see.
 * @param {TreeNode[]} nodes
 * @param {boolean} shown False for a walk that the caller will not see, or that covers only part of the page.
 */
export function remember(nodes, shown) {
  for (const [seenElement, sighting] of sight(nodes)) {
    const entry = entries.get(numbers.get(seenElement) ?? 0);
    if (entry && (shown || !entry.seen)) entry.seen = sighting;
  }
  if (entries.size > pruneAt) {
    for (const ref of entries.keys()) if (!element(ref)) entries.delete(ref);
    pruneAt = entries.size + MOST_DEAD;
  }
}

/** @type {WeakMap<Sighting[], Map<Surrounding, number>>} */
const censuses = new WeakMap();

/** How many twins each surrounding holds. @param {Sighting[]} twins */
function census(twins) {
  let counts = censuses.get(twins);
  if (!counts) {
    counts = new Map();
    for (const twin of twins) for (let at = twin.around; at; at = at.outer) counts.set(at, (counts.get(at) ?? 0) + 1);
    censuses.set(twins, counts);
  }
  return counts;
}

/**
 * Identifies the row, card or label that an element belongs to.
 * Among twins, that is the largest part of the page that holds no other twin.
 * @param {Sighting} sighting
 * @returns {string} Empty when nothing tells it from its twins.
 */
function placeOf(sighting) {
  /** @type {Surrounding[]} */
  const own = [];
  const counts = census(sighting.twins);
  for (let at = sighting.around; at && counts.get(at) === 1; at = at.outer) own.push(at);
  const telling = own.filter((at) => at.texts > (sighting.role === "button" || isField(sighting) ? 0 : 1));
  const row = telling.find((at) => at.kind === "row");
  if (sighting.twins.length > 1) return own.length > 0 ? `text ${(telling.at(-1) ?? own[own.length - 1]).digest}` : "";
  if (row) return `text ${row.digest}`;
  const nearest = telling[0];
  if (!nearest || nearest.kind === "page" || isField(sighting)) return `under ${nearest?.heading ?? 0}`;
  // The only element with some id is still itself when a count beside it has changed.
  return sighting.hook ? `under ${nearest.heading} ${nearest.wording}` : `text ${nearest.digest}`;
}

/** A field's label is its surroundings. @param {Sighting} sighting */
function isField({ role, name }) {
  return name !== "" && /box$|^(radio|switch|slider|spinbutton)$/.test(role);
}

/** Whether a sighting of today stands in a place of the past. @param {Sighting} sighting @param {string} place */
function standsIn(sighting, place) {
  if (place.startsWith("under")) return placeOf(sighting) === place;
  const counts = census(sighting.twins);
  for (let at = sighting.around; at && counts.get(at) === 1; at = at.outer) if (`text ${at.digest}` === place) return true;
  return false;
}

/**
 * Finds the element that a ref means now.
 * @param {number} ref
 * @returns {{element: Element | null, healed?: boolean, was?: Sighting}}
 */
export function follow(ref) {
  const live = element(ref);
  const was = entries.get(ref)?.seen;
  if (!was || (live && (was.twins.length === 1 || was.revision === revision()))) return { element: live, was };

  const now = sight(buildTree(null).nodes);
  const place = placeOf(was);
  const wasUnique = place !== "" && was.twins.every((twin) => twin === was || placeOf(twin) !== place);
  const current = live && now.get(live);
  if (live && (!current || standsIn(current, place))) return { element: live, was };
  const inPlace = wasUnique ? [...now].filter(([, s]) => s.role === was.role && standsIn(s, place)) : [];
  const byHook = inPlace.filter(([, s]) => was.hook !== "" && s.hook === was.hook && (s.name === was.name || was.twins.length === 1));
  const matches = byHook.length === 1 ? byHook : inPlace.filter(([, s]) => s.name === was.name);
  if (matches.length === 1) return { element: matches[0][0], healed: matches[0][0] !== live, was };
  // A list that reuses its elements can leave this one standing in what was another's row.
  const inAnothersRow = current && was.twins.some((twin) => twin !== was && placeOf(twin) !== place && standsIn(current, placeOf(twin)));
  return { element: inAnothersRow ? null : live, was };
}

/** Whether the element's role and name told it from all others when it was last seen. @param {number} ref */
export function isUnique(ref) {
  const seen = entries.get(ref)?.seen;
  return seen !== undefined && seen.name !== "" && seen.twins.length === 1;
}
