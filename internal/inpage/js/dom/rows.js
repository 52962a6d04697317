// Records: the row, item or card that an element belongs to, known by what it says and not by where it is.
import { digestOf, isRow, pageCache, placesAround, textDigest, textsOf } from "./outline.js";

/** @typedef {import("./outline.js").Page} Page */
/** @typedef {import("./outline.js").Place} Place */
/** A text that no other record of the list has. @typedef {{text: number, weight: number}} Key */

/**
 * @typedef {object} RecordKey
 * @property {string} tag
 * @property {number} shape
 * @property {boolean} isRow Whether it says that it is one, and is not merely repeated.
 * @property {number} whole The digest of all its text.
 * @property {number} copies How many records had just that text, itself included.
 * @property {number} count How many elements its parent had.
 * @property {number} position Which of them it was.
 * @property {Key[]} keys The first is its title.
 * @property {number[]} neighbours The digests of the elements before and after it, or 0 where there is none.
 * @property {number[]} foreign The titles of those neighbours.
 */

const MAX_KEYS = 12;
// A number may be a position, a count or a time, so words say more about which record this is.
const WEIGHT = { words: 3, wordsAndDigits: 2, digits: 1 };

const cachedCensus = /** @type {ReturnType<typeof pageCache<Census>>} */ (pageCache());
const cachedDepth = /** @type {ReturnType<typeof pageCache<Map<string | number, Place>>>} */ (pageCache());

/** @typedef {{texts: Map<number, number>, wholes: Map<number, number>}} Census */

/**
 * @param {Map<number, number>} counts
 * @param {number} digest
 */
function countOne(counts, digest) {
  counts.set(digest, (counts.get(digest) ?? 0) + 1);
}

/**
 * How many elements of one shape hold each text, and how many consist of it.
 * @param {Page} page
 * @param {number} shape
 */
function censusOf(page, shape) {
  return cachedCensus(page, shape, () => {
    /** @type {Census} */
    const census = { texts: new Map(), wholes: new Map() };
    for (const place of page.byShape.get(shape) ?? []) {
      countOne(census.wholes, textDigest(place.node));
      for (const text of digestsIn(place)) countOne(census.texts, text);
    }
    return census;
  });
}

/** @param {Place} place */
export function digestsIn(place) {
  return new Set(textsOf(place.node).map(digestOf));
}

/** @param {string} text */
function weightOf(text) {
  if (!/\p{L}/u.test(text)) return WEIGHT.digits;
  return /\d/.test(text) ? WEIGHT.wordsAndDigits : WEIGHT.words;
}

/**
 * The texts that tell a record from the others of its shape, with its title first.
 * @param {Page} page
 * @param {Place} record
 * @param {Place} [without] An element in it whose own text does not count, since that may be edited.
 * @returns {Key[]}
 */
export function keysOf(page, record, without) {
  const census = censusOf(page, record.shape);
  const keys = textsOf(record.node, without?.node)
    .map((text) => ({ text: digestOf(text), weight: weightOf(text) }))
    .filter((key) => census.texts.get(key.text) === 1);

  const title = keys.findIndex((key) => key.weight > WEIGHT.digits);
  if (title > 0) keys.unshift(...keys.splice(title, 1));
  return keys.slice(0, MAX_KEYS);
}

/**
 * @param {Place} one
 * @param {Place} other Either lies around the first, or is as deep.
 */
function commonAncestor(one, other) {
  let [a, b] = [one, other];
  while (a.depth > b.depth && a.parent) a = a.parent;
  while (a !== b && a.parent && b.parent) {
    a = a.parent;
    b = b.parent;
  }
  return a;
}

/**
 * The depth of the smallest part of the page that holds an element and all its counterparts.
 * Each element below that, around this one, is one of several.
 * @param {Page} page
 * @param {Place} place
 */
function listDepth(page, place) {
  const traitsOf = (/** @type {Place} */ { node }) => [
    node.classes,
    node.label ? digestOf(node.label) : textDigest(node),
  ];
  const holders = cachedDepth(page, place.shape, () => {
    /** @type {Map<string | number, Place>} */
    const byTrait = new Map();
    for (const counterpart of page.byShape.get(place.shape) ?? []) {
      for (const trait of traitsOf(counterpart)) {
        byTrait.set(trait, commonAncestor(counterpart, byTrait.get(trait) ?? counterpart));
      }
    }
    return byTrait;
  });
  return Math.min(...traitsOf(place).map((trait) => holders.get(trait)?.depth ?? place.depth));
}

/**
 * The record that an element belongs to, if any.
 * @param {Page} page
 * @param {Place} place
 * @returns {Place | undefined}
 */
export function recordAround(page, place) {
  const depth = listDepth(page, place);
  // Only what says more than the element itself can vouch for it.
  const around = placesAround(place)
    .slice(1)
    .filter((outer) => isRow(outer.node) || outer.depth > depth)
    .filter((outer) => textsOf(outer.node, place.node).length > 0);
  const keys = (/** @type {Place} */ outer) => keysOf(page, outer, place);
  const isOneOfAKind = (/** @type {Place} */ outer) => copiesOf(page, outer) === 1;

  const row = around.find((outer) => isRow(outer.node) && (keys(outer).length > 0 || isWholeRow(outer)));
  return (
    row ??
    around.find((outer) => keys(outer).some((key) => key.weight === WEIGHT.words)) ??
    around.find((outer) => keys(outer).length > 0) ??
    around.findLast(isOneOfAKind) ??
    around.at(-1)
  );

  /** A row of a table may be told only by its texts together. @param {Place} outer */
  function isWholeRow(outer) {
    return outer.node.role === "row" && isOneOfAKind(outer);
  }
}

/**
 * @param {Page} page
 * @param {Place} record
 */
function copiesOf(page, record) {
  return censusOf(page, record.shape).wholes.get(textDigest(record.node)) ?? 1;
}

/** @param {Place} place */
function besides(place) {
  const family = place.parent?.children ?? [];
  return [family[place.index - 1], family[place.index + 1]];
}

/** The digests of the elements before and after one. @param {Place} place */
export function neighboursOf(place) {
  return besides(place).map((other) => (other ? textDigest(other.node) : 0));
}

/**
 * @param {Page} page
 * @param {Place} record
 * @param {Place} [subject] The element in it that is being described.
 * @returns {RecordKey}
 */
export function describeRecord(page, record, subject) {
  const alike = besides(record).filter((other) => other?.shape === record.shape);
  return {
    tag: record.node.tag,
    shape: record.shape,
    isRow: isRow(record.node),
    whole: textDigest(record.node),
    copies: copiesOf(page, record),
    count: record.parent?.children.length ?? 1,
    position: record.index,
    keys: keysOf(page, record, subject),
    neighbours: neighboursOf(record),
    foreign: alike.flatMap((other) => keysOf(page, other).slice(0, 1)).map((key) => key.text),
  };
}

/**
 * How much of a record an element shows.
 * @param {RecordKey} record
 * @param {Place} candidate
 */
export function likenessTo(record, candidate) {
  const texts = digestsIn(candidate);
  const weigh = (/** @type {Key[]} */ keys) => keys.reduce((sum, key) => sum + key.weight, 0);
  const kept = record.keys.filter((key) => texts.has(key.text));
  return {
    hasTitle: kept.length > 0 && kept[0] === record.keys[0],
    hasMost: kept.length > 0 && 2 * weigh(kept) >= weigh(record.keys),
    hasSeveralWords: kept.filter((key) => key.weight > WEIGHT.digits).length > 1,
    isNeighbour: record.foreign.some((title) => texts.has(title)),
  };
}

/**
 * Whether an element lies where the record did, in a list that is otherwise as it was.
 * @param {RecordKey} record
 * @param {Place} candidate
 */
export function liesInPlace(record, candidate) {
  const sameSpot = candidate.index === record.position && candidate.parent?.children.length === record.count;
  return sameSpot && neighboursOf(candidate).every((digest, side) => digest === record.neighbours[side]);
}

/**
 * Whether a record's neighbours are all gone, as on the next page of a list. A title that is left may then be chance.
 * @param {Page} page
 * @param {RecordKey} record
 */
export function isListReplaced(page, record) {
  if (record.foreign.length === 0 || !page.byShape.has(record.shape)) return false;
  const { texts, wholes } = censusOf(page, record.shape);
  return wholes.size > 1 && !record.foreign.some((title) => texts.has(title));
}

/**
 * The elements that may be a record. A change of the markup around a list changes its shape.
 * @param {Page} page
 * @param {RecordKey} record
 */
function candidatesFor(page, record) {
  const sameShape = page.byShape.get(record.shape);
  if (sameShape) return sameShape;
  const all = [...page.byElement.values()];
  const sameTag = (/** @type {Place} */ place) => place.node.tag === record.tag;
  const isOneOfAsMany = (/** @type {Place} */ place) => place.parent?.children.length === record.count;
  return all.filter((place) => textDigest(place.node) === record.whole || (sameTag(place) && isOneOfAsMany(place)));
}

/**
 * Looks for a record. It gives the elements that show it, and says whether another may do so.
 * @param {Page} page
 * @param {RecordKey} record
 * @returns {{matches: Place[], unsure: boolean}}
 */
export function findRecord(page, record) {
  const candidates = candidatesFor(page, record);
  const unchanged = candidates.filter((place) => textDigest(place.node) === record.whole);
  if (record.copies > 1) {
    const inPlace = unchanged.filter((place) => unchanged.length === record.copies && liesInPlace(record, place));
    return { matches: inPlace, unsure: unchanged.length > 0 };
  }
  if (unchanged.length > 0) return { matches: unchanged, unsure: false };

  const rated = candidates
    .map((place) => ({ place, inPlace: liesInPlace(record, place), ...likenessTo(record, place) }))
    .filter((candidate) => !candidate.isNeighbour);
  const titled = rated.filter((candidate) => candidate.hasTitle);
  if (titled.length > 0) {
    if (isListReplaced(page, record)) return { matches: [], unsure: true };
    const sure = titled.filter((candidate) => candidate.hasMost || candidate.inPlace);
    return { matches: sure.map((candidate) => candidate.place), unsure: true };
  }

  // It may have been renamed. But when a record goes, the next one comes in at an end of the list, and may be alike.
  const isBetweenOthers = record.neighbours.every((digest) => digest !== 0);
  const inPlace = rated.filter((candidate) => candidate.inPlace);
  const renamed = inPlace.filter((candidate) => candidate.hasMost && (isBetweenOthers || candidate.hasSeveralWords));
  return { matches: renamed.map((candidate) => candidate.place), unsure: inPlace.length > 0 };
}
