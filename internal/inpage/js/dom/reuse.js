// Whether a list has given an element, which still lives, to another record. Nothing here reads the DOM.
import { digestOf, isRow, pageCache, placesAround, textDigest, textsOf, wordingOf } from "./outline.js";
import { describeRecord, digestsIn, isListReplaced, keysOf, liesInPlace, likenessTo, recordAround } from "./rows.js";

/** @typedef {import("./outline.js").Outline} Outline */
/** @typedef {import("./outline.js").Page} Page */
/** @typedef {import("./outline.js").Place} Place */

/**
 * What has been done to the page since it was seen.
 * @typedef {object} Signs
 * @property {boolean} scrolled
 * @property {boolean} acted Whether it got a press or a key.
 * @property {Set<Element>} aroundLastInput The target of the last of those with its ancestors, if no scroll followed.
 */

const ITEM_ROLES = new Set(["option", "treeitem"]);
/** The text in these is their state or their value, and does not say which one they are. */
const STATEFUL_ROLES = new Set(["button", "combobox", "spinbutton"]);
const ROW_TAGS = new Set(["tr", "li", "article"]);
/** So many controls of one kind are a list, whatever their markup. */
const FEWEST_ITEMS = 3;

const cachedDigests = /** @type {ReturnType<typeof pageCache<Map<number, number>>>} */ (pageCache());

/** @param {Place} place */
function wordingIn(place) {
  return wordingOf(textsOf(place.node).join("") || place.node.label);
}

/**
 * Counts a digest over the elements of a shape.
 * @param {Page} page
 * @param {Place} place
 * @param {string} name
 * @param {(place: Place) => number | undefined} digest
 */
function tally(page, place, name, digest) {
  return cachedDigests(page, `${name} ${place.shape}`, () => {
    const counts = new Map();
    for (const value of (page.byShape.get(place.shape) ?? []).map(digest)) {
      counts.set(value, (counts.get(value) ?? 0) + 1);
    }
    return counts;
  });
}

/**
 * The item that a control is all of, such as an option or a link in a list.
 * @param {Page} page
 * @param {Place} place
 */
function itemOf(page, place) {
  const own = textDigest(place.node);
  const wrappers = placesAround(place).filter((outer) => textDigest(outer.node) === own);
  const item = wrappers.find(({ node }) => isRow(node) || ITEM_ROLES.has(node.role));
  if (item || STATEFUL_ROLES.has(place.node.role)) return item;
  const alike = tally(page, place, "classes", (other) => digestOf(other.node.classes));
  return (alike.get(digestOf(place.node.classes)) ?? 0) >= FEWEST_ITEMS ? place : undefined;
}

/**
 * What is done in a row may edit it. It may also remove its record, and move the next one up.
 * @param {Page} before
 * @param {Page} now
 * @param {Place} was
 * @param {Place} current
 */
function showsFormerNeighbour(before, now, was, current) {
  const titles = tally(before, was, "titles", (other) => keysOf(before, other)[0]?.text);
  const wholes = tally(before, was, "wholes", (other) => textDigest(other.node));
  const [title] = keysOf(before, was);
  const texts = digestsIn(current);
  if (title && texts.has(title.text)) return false;

  const showsAnother = wholes.has(textDigest(current.node)) || [...texts].some((text) => titles.has(text));
  const hasFewer = (now.byShape.get(current.shape)?.length ?? 0) < (before.byShape.get(was.shape)?.length ?? 0);
  // Counters that run through each other's numbers are still the same rows.
  const hasWords = /\p{L}/u.test(textsOf(was.node).join("") || was.node.label);
  return showsAnother && (hasFewer || (hasWords && wholes.get(textDigest(was.node)) === 1));
}

/**
 * Whether only the numbers in a record have changed, as a count or a clock does, and its words still say which it is.
 * @param {Page} before
 * @param {Place} was
 * @param {Place} current
 * @param {Signs} signs
 */
function onlyCounts(before, was, current, signs) {
  const wording = wordingIn(was);
  if (wording !== wordingIn(current)) return false;
  const isAlone = before.byShape.get(was.shape)?.length === 1;
  if (isAlone) return !signs.acted && !signs.scrolled;
  return tally(before, was, "wordings", wordingIn).get(wording) === 1;
}

/**
 * @param {Page} before
 * @param {Page} now
 * @param {{was: Place, current: Place, subject?: Place, hasTwins: boolean}} record
 * @param {Signs} signs
 */
function isAnotherRecord(before, now, { was, current, subject, hasTwins }, signs) {
  if (textDigest(was.node) === textDigest(current.node)) return false;
  if (signs.aroundLastInput.has(current.node.element)) return showsFormerNeighbour(before, now, was, current);

  const key = describeRecord(before, was, subject);
  const { hasTitle, hasMost, isNeighbour } = likenessTo(key, current);
  const sameWording = wordingIn(was) === wordingIn(current);

  // A part of the page that only resembles a row, such as a form's section, changes its texts all the time.
  const isList = hasTwins || ROW_TAGS.has(was.node.tag) || ITEM_ROLES.has(was.node.role) || was.node.role === "row";
  if (!isList && subject) return key.keys.length > 1 && !hasTitle && !hasMost && !sameWording;

  const isIndistinct = key.copies > 1;
  if (isIndistinct) return signs.scrolled || showsFormerNeighbour(before, now, was, current);
  if (isNeighbour || isListReplaced(now, key))
    return signs.acted || signs.scrolled || !onlyCounts(before, was, current, signs);
  if (hasTitle && (hasMost || liesInPlace(key, current))) return false;
  return !onlyCounts(before, was, current, signs);
}

/**
 * Whether an element that two outlines have shows another record in the second.
 * @param {Page} before
 * @param {Page} now
 * @param {Element} element
 * @param {boolean} hasTwins Whether other controls had its role and name.
 * @param {Signs} signs
 */
export function showsAnotherRecord(before, now, element, hasTwins, signs) {
  const [then, today] = [before.byElement.get(element), now.byElement.get(element)];
  if (!then || !today) return false;

  /**
   * @param {Place | undefined} was
   * @param {Place} [subject]
   */
  const hasChanged = (was, subject) => {
    const current = was && placesAround(today)[then.depth - was.depth];
    if (!was || !current) return false;
    return isAnotherRecord(before, now, { was, current, subject, hasTwins }, signs);
  };
  const record = recordAround(before, then);
  const item = itemOf(before, then);
  // In a row that says which record it shows, a control's own text is a state, as "Follow" is.
  const isOwnRecord = item && (!record || isRow(item.node) || !isRow(record.node));
  return hasChanged(record, then) || (isOwnRecord === true && hasChanged(item));
}

/**
 * Whether an element may be in a list at all, which is quicker to answer.
 * @param {Page} page
 * @param {Element} element
 */
export function isInRecord(page, element) {
  const place = page.byElement.get(element);
  return place !== undefined && Boolean(recordAround(page, place) ?? itemOf(page, place));
}

/** @param {Outline} node */
function childrenOf(node) {
  return node.content.filter((item) => typeof item !== "string");
}

/**
 * @param {Outline} node
 * @param {Set<Element>} into
 */
function addAll(node, into) {
  into.add(node.element);
  for (const child of childrenOf(node)) addAll(child, into);
}

/**
 * Finds the elements that showsAnotherRecord need be asked about, without indexing either outline.
 * Those are the ones in a part of the page whose text has changed, and which is a row or has a sibling like it.
 * @param {Outline} before
 * @param {Outline} now Of the same element.
 * @param {Signs} signs
 * @param {Set<Element>} into
 * @param {boolean} [inChangedRecord]
 */
export function findSuspects(before, now, signs, into, inChangedRecord = false) {
  if (inChangedRecord) into.add(now.element);
  const [earlier, children] = [childrenOf(before), childrenOf(now)];
  /** @type {Map<Element, Outline> | undefined} */
  let byElement;

  const changed = [];
  for (const [i, child] of children.entries()) {
    if (earlier[i]?.element !== child.element) byElement ??= new Map(earlier.map((old) => [old.element, old]));
    const old = byElement ? byElement.get(child.element) : earlier[i];
    if (old && textDigest(old) !== textDigest(child)) changed.push({ old, child });
    // A row that is as it was vouches for what it holds.
    else if (inChangedRecord && !(old && isRow(child) && textsOf(child).length > 0)) addAll(child, into);
  }

  const kinds = changed.length > 0 ? Map.groupBy(earlier, (old) => old.tag) : null;
  for (const { old, child } of changed) {
    const isOnlyChange = changed.length === 1 && children.length === earlier.length;
    const isEditedByInput = isOnlyChange && isRow(child) && signs.aroundLastInput.has(child.element);
    const isRecord = isRow(old) || (kinds?.get(old.tag)?.length ?? 0) > 1;
    findSuspects(old, child, signs, into, !isEditedByInput && (inChangedRecord || isRecord));
  }
}
