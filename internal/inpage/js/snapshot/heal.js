// Finds the element that a ref means after the page has rendered it anew.
import { holds, lineage } from "../dom/dom.js";
import { element, lastSeen, lastSeenAs, retire, sight } from "../dom/refs.js";
import { activity, revision } from "../dom/watch.js";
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
  for (let at = sighting.around; at && counts.get(at) === 1; at = at.outer)
    if (`text ${at.digest}` === place) return true;
  return false;
}

/** The surroundings of an element, innermost first. @param {Sighting} sighting */
function surroundingsOf(sighting) {
  const all = [];
  for (let at = sighting.around; at; at = at.outer) all.push(at);
  return all;
}

/** How many surroundings out the row or card of an element is, or -1. @param {Sighting} sighting */
function recordDepth(sighting) {
  const all = surroundingsOf(sighting);
  const counts = census(sighting.twins);
  const row = all.findIndex((at) => at.kind === "row" && at.lead && counts.get(at) === 1);
  return row >= 0 || sighting.twins.length === 1 ? row : all.findLastIndex((at) => at.lead && counts.get(at) === 1);
}

/** Whether any surrounding begins with another text than it did. @param {Sighting} was @param {Sighting} current */
function hasNewLead(was, current) {
  for (let before = was.around, after = current.around; before && after; before = before.outer, after = after.outer) {
    if (before.lead?.digest !== after.lead?.digest) return true;
  }
  return false;
}

/**
 * Whether the row around an element has been given to another record, as a virtual list does.
 * A record is known by its first text. A change of that alone may be an edit, a count or a clock.
 * @param {Sighting} was @param {Sighting} current @param {Element} live
 */
function showsAnotherRecord(was, current, live) {
  if (!hasNewLead(was, current)) return false;
  const depth = recordDepth(was);
  const [before, after] = [surroundingsOf(was)[depth], surroundingsOf(current)[depth]];
  if (!before?.lead || !after?.lead || before.lead.digest === after.lead.digest) return false;
  if (activity.scrolledAt > was.time) return true;
  const record = [...lineage(live)][depth + 1];
  const acted = activity.inputAt > was.time;
  // What is done in a row may change it, or remove its record and move the next one up.
  if (acted && record && holds(record, activity.pressed?.deref() ?? null)) {
    const mayHaveGone = current.twins.length < was.twins.length || before.wording !== after.wording;
    return mayHaveGone && was.twins.some((twin) => surroundingsOf(twin)[depth]?.digest === after.digest);
  }
  if (!acted && before.wording === after.wording) return false;
  const restChanged = ((before.digest - before.lead.digest) | 0) !== ((after.digest - after.lead.digest) | 0);
  return restChanged || (before.texts === before.lead.texts && was.twins.length > 1);
}

/** Gives new refs to the elements whose rows show other records now, so that the old refs cannot act on those. @param {Map<Element, Sighting>} now */
export function retireReused(now) {
  for (const [live, current] of now) {
    const was = lastSeenAs(live);
    if (was && was.revision !== current.revision && showsAnotherRecord(was, current, live)) retire(live);
  }
}

/**
 * Finds the element that a ref means now.
 * @param {number} ref
 * @returns {{element: Element | null, healed?: boolean, was?: Sighting}}
 */
export function follow(ref) {
  const live = element(ref);
  const was = lastSeen(ref);
  if (!was || (live && was.revision === revision())) return { element: live, was };
  if (live && was.twins.length === 1 && recordDepth(was) < 0) return { element: live, was };

  const now = sight(buildTree(null).controls);
  const place = placeOf(was);
  const wasUnique = place !== "" && was.twins.every((twin) => twin === was || placeOf(twin) !== place);
  const current = live && now.get(live);
  if (live && (!current || standsIn(current, place))) return { element: live, was };
  const recycled = live && current && showsAnotherRecord(was, current, live);
  if (live && was.twins.length === 1 && !recycled) return { element: live, was };
  const inPlace = wasUnique ? [...now].filter(([, s]) => s.role === was.role && standsIn(s, place)) : [];
  const byHook = inPlace.filter(
    ([, s]) => was.hook !== "" && s.hook === was.hook && (s.name === was.name || was.twins.length === 1),
  );
  const matches = byHook.length === 1 ? byHook : inPlace.filter(([, s]) => s.name === was.name);
  if (matches.length === 1) return { element: matches[0][0], healed: matches[0][0] !== live, was };
  // A list that reuses its elements can leave this one standing in what was another's row.
  const inAnothersRow =
    current && was.twins.some((twin) => twin !== was && placeOf(twin) !== place && standsIn(current, placeOf(twin)));
  return { element: inAnothersRow || recycled ? null : live, was };
}

/** Whether the element's role and name told it from all others when it was last seen. @param {number} ref */
export function isUnique(ref) {
  const seen = lastSeen(ref);
  return seen !== undefined && seen.name !== "" && seen.twins.length === 1;
}
