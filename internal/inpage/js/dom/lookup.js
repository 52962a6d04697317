// "Is this the same element?" One description, and one search for it. Both work on outlines, and never read the DOM.
import { digestOf, placesAround, placesIn, textDigest } from "./outline.js";
import { describeRecord, findRecord, recordAround } from "./rows.js";

/** @typedef {import("./outline.js").Page} Page */
/** @typedef {import("./outline.js").Place} Place */

/**
 * Texts are digests, and 0 or nothing stands for none. Its scope is its record if it has one, and else the page.
 * @typedef {object} Identity
 * @property {string} tag
 * @property {string} [role]
 * @property {string} [classes]
 * @property {number} [hook] Its test id, id or field name, if nothing else in its scope had the same.
 * @property {number} [text] Its label, or else all its text.
 * @property {number} [context] The text of the nearest element around it that says more.
 * @property {number} [heading] The last heading before it.
 * @property {number[]} [path] The positions that lead to it in its scope.
 * @property {number[]} [siblings] The texts of the elements before and after it.
 * @property {number} [family] How many elements its parent had.
 * @property {number} [twins] How many others in its scope had the same tag and text.
 * @property {number} [kin] How many others in its scope had the same tag and classes.
 * @property {import("./rows.js").RecordKey | null} [record]
 */

/** @typedef {{answer: "found", place: Place} | {answer: "gone" | "unsure", reason: string, place?: undefined}} Result */

/** @param {Place} place */
export function textOf({ node }) {
  return node.label ? digestOf(node.label) : textDigest(node);
}

/** The nearest element around one that says more than it does. @param {Place} place */
function holderOf(place) {
  const own = textDigest(place.node);
  return placesAround(place).find((outer) => textDigest(outer.node) !== own);
}

/** @param {Place} place */
export function contextOf(place) {
  const holder = holderOf(place);
  return holder ? textDigest(holder.node) : 0;
}

/** @param {Place} place */
export function headingOf(place) {
  return place.heading ? textDigest(place.heading) : 0;
}

/**
 * @param {Place} place
 * @param {Place} scope
 */
function pathTo(place, scope) {
  const steps = placesAround(place).slice(0, place.depth - scope.depth);
  return steps.map((step) => step.index).reverse();
}

/** @param {Place} place */
function siblingsOf(place) {
  const family = place.parent?.children ?? [];
  return [family[place.index - 1], family[place.index + 1]].map((other) => (other ? textOf(other) : 0));
}

/**
 * @param {Page} page
 * @param {Place} place
 * @returns {Identity}
 */
export function describe(page, place) {
  const { tag, role, classes, hook } = place.node;
  const record = recordAround(page, place);
  const scope = record ?? page.root;
  const others = placesIn(scope).filter((other) => other !== place);
  const sameTag = others.filter((other) => other.node.tag === tag);
  const text = textOf(place);
  return {
    tag,
    role,
    classes,
    hook: others.some((other) => other.node.hook === hook) ? 0 : digestOf(hook),
    text,
    context: contextOf(place),
    heading: headingOf(place),
    path: pathTo(place, scope),
    siblings: siblingsOf(place),
    family: place.parent?.children.length ?? 1,
    twins: sameTag.filter((other) => textOf(other) === text && !isNested(other, place)).length,
    kin: sameTag.filter((other) => other.node.classes === classes).length,
    record: record ? describeRecord(page, record, place) : null,
  };
}

/**
 * @param {Place} a
 * @param {Place} b
 */
function isNested(a, b) {
  return placesAround(a).includes(b) || placesAround(b).includes(a);
}

/**
 * The ways in which an element of today can agree with a description.
 * @param {Identity} identity
 * @param {Place} scope
 */
function testsFor(identity, scope) {
  const path = String(identity.path ?? []);
  /** @type {Record<string, (place: Place) => boolean>} */
  const same = {
    hook: (place) => Boolean(identity.hook) && digestOf(place.node.hook) === identity.hook,
    text: (place) => textOf(place) === (identity.text ?? 0),
    tag: (place) => place.node.tag === identity.tag,
    classes: (place) => place.node.classes === (identity.classes ?? ""),
    context: (place) => contextOf(place) === (identity.context ?? 0),
    heading: (place) => headingOf(place) === (identity.heading ?? 0),
    spot: (place) => place.parent?.children.length === identity.family && String(pathTo(place, scope)) === path,
    siblings: (place) => String(siblingsOf(place)) === String(identity.siblings),
  };
  return same;
}

/**
 * Looks among the elements of a scope. Each rule lets some of an element's traits be edited, if the others vouch for it.
 * @param {Identity} identity
 * @param {Place} scope
 * @returns {Result}
 */
function searchIn(identity, scope) {
  const same = testsFor(identity, scope);
  const hasText = Boolean(identity.text);
  const hasClasses = Boolean(identity.classes);
  const wasAlone = !identity.twins;
  const isFormerSibling = (/** @type {Place} */ place) =>
    !same.text(place) && textOf(place) !== 0 && (identity.siblings ?? []).includes(textOf(place));
  const isAtHome = (/** @type {Place} */ place) => same.context(place) || same.spot(place) || same.heading(place);

  const hasTextAndTag = (/** @type {Place} */ place) => same.text(place) && same.tag(place);
  const liesInPlace = (/** @type {Place} */ place) => same.spot(place) && same.siblings(place);

  /** What may have happened to the element, surest first. @type {Record<string, (place: Place) => boolean>} */
  const rules = {
    keptHookAndText: (place) => same.hook(place) && same.text(place),
    movedOrRestyled: (place) => hasText && wasAlone && hasTextAndTag(place) && (same.classes(place) || isAtHome(place)),
    keptHook: same.hook,
    twinInPlace: (place) => hasTextAndTag(place) && same.context(place) && same.spot(place),
    twinMoved: (place) => hasText && hasTextAndTag(place) && same.context(place) && same.siblings(place),
    retagged: (place) => hasText && same.text(place) && liesInPlace(place),
    reworded: (place) => liesInPlace(place) && same.tag(place) && (same.classes(place) || same.heading(place)),
    rewordedAndMoved: (place) => hasClasses && !identity.kin && same.tag(place) && same.classes(place),
    rewordedAndRetagged: (place) => hasClasses && liesInPlace(place) && same.classes(place),
    retaggedAndMoved: (place) => hasText && wasAlone && same.text(place) && same.context(place) && same.siblings(place),
    retaggedAmongEdits: (place) => hasText && wasAlone && same.text(place) && same.spot(place),
  };

  const candidates = placesIn(scope).filter((place) => !isFormerSibling(place));
  for (const rule of Object.values(rules)) {
    let matches = candidates.filter(rule);
    for (const tiebreak of [same.context, same.classes, same.spot]) {
      const closer = matches.filter(tiebreak);
      if (closer.length > 0) matches = closer;
    }
    if (matches.length === 1) return { answer: "found", place: matches[0] };
    if (matches.length > 1) return { answer: "unsure", reason: "several elements are like it" };
  }

  const resembles = (/** @type {Place} */ place) =>
    same.tag(place) && (same.spot(place) || (hasText && same.text(place)));
  if (candidates.some(resembles)) return { answer: "unsure", reason: "an element is like it, but too much differs" };
  return { answer: "gone", reason: "nothing on the page is like it" };
}

/**
 * @param {Page} page
 * @param {Identity} identity
 * @returns {Result}
 */
export function search(page, identity) {
  if (!identity.record) return searchIn(identity, page.root);

  const { matches, unsure } = findRecord(page, identity.record);
  const results = matches.map((record) => searchIn(identity, record));
  const found = results.filter((result) => result.answer === "found");
  if (new Set(found.map((result) => result.place)).size > 1) {
    return { answer: "unsure", reason: "several rows are like the one that held it" };
  }
  if (results.length > 0) return found[0] ?? results[0];

  // Parts of a page that are merely alike are not data, so there an id still means what it did.
  const hooked = identity.record.isRow ? [] : placesIn(page.root).filter(testsFor(identity, page.root).hook);
  if (hooked.length === 1 && !/\d/.test(hooked[0].node.hook)) return { answer: "found", place: hooked[0] };

  if (unsure) return { answer: "unsure", reason: "a row is like the one that held it, but may show another record" };
  return { answer: "gone", reason: "the row that held it is no longer shown" };
}
