// Finds the element that a ref means after the page has rendered it anew.
import { element, lastSeen, sight } from "../dom/refs.js";
import { revision } from "../dom/watch.js";
import { buildTree } from "./tree.js";

/** @typedef {import("../dom/refs.js").Sighting} Sighting */
/** @typedef {import("./tree.js").Surrounding} Surrounding */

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
  const was = lastSeen(ref);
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
  const seen = lastSeen(ref);
  return seen !== undefined && seen.name !== "" && seen.twins.length === 1;
}
