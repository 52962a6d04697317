// Finds the element that a ref means after the page has rendered it anew, or given it to another record.
import { lineage } from "../dom/dom.js";
import { describe, headingOf, search, textOf } from "../dom/lookup.js";
import { pageOf, placesAround, textDigest, textsOf, wordingOf } from "../dom/outline.js";
import { element, knownRef, lastSeen, retire } from "../dom/refs.js";
import { findSuspects, isInRecord, showsAnotherRecord } from "../dom/reuse.js";
import { likenessTo } from "../dom/rows.js";
import { activity, revision } from "../dom/watch.js";
import { buildTree } from "./tree.js";

/** @typedef {import("../dom/outline.js").Outline} Outline */
/** @typedef {import("../dom/outline.js").Place} Place */
/** @typedef {import("../dom/refs.js").Entry} Entry */
/** @typedef {import("../dom/refs.js").View} View */

/** What these hold is too much to be an element's surroundings. */
const WHOLE_PAGE = new Set(["html", "body", "main", "form"]);
const FIELD_ROLES = /box$|^(radio|switch|slider|spinbutton)$/;

/** @type {WeakMap<View, Map<string, number>>} */
const twinCounts = new WeakMap();

/**
 * Whether other controls had the same role and name.
 * @param {View} view
 * @param {{role: string, name: string}} control
 */
function hasTwins(view, { role, name }) {
  let counts = twinCounts.get(view);
  if (!counts) {
    counts = new Map();
    for (const other of view.controls) {
      const key = `${other.role} ${other.name}`;
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    twinCounts.set(view, counts);
  }
  return (counts.get(`${role} ${name}`) ?? 0) > 1;
}

/** Whether the element's role and name told it from all others when it was last seen. @param {number} ref */
export function isUnique(ref) {
  const seen = lastSeen(ref);
  if (!seen?.view || seen.name === "") return false;
  const twins = seen.view.controls.filter(({ role, name }) => name === seen.name && role === seen.role);
  return twins.length === 1;
}

/** @param {View} view */
function signsSince(view) {
  const acted = activity.inputAt >= view.time;
  const isLastThingDone = acted && activity.inputAt >= activity.scrolledAt;
  const target = isLastThingDone ? activity.pressed?.deref() : null;
  return { scrolled: activity.scrolledAt > view.time, acted, aroundLastInput: new Set(lineage(target ?? null)) };
}

/**
 * Makes a test of whether an element shows another record now than in an earlier view.
 * @param {View} view
 * @param {Outline} outline The whole page as it is now.
 */
function reuseTest(view, outline) {
  const signs = signsSince(view);
  /** @type {Set<Element> | null} */
  const suspects = view.outline.element === outline.element ? new Set() : null;
  if (suspects) findSuspects(view.outline, outline, signs, suspects);

  return (/** @type {Element} */ live, /** @type {Entry} */ seen) => {
    if (suspects && !suspects.has(live)) return false;
    return showsAnotherRecord(pageOf(view.outline), pageOf(outline), live, hasTwins(view, seen), signs);
  };
}

/**
 * Gives new refs to the controls whose rows show other records now, so that the old refs cannot act on those.
 * @param {import("./tree.js").TreeNode[]} controls Those that the caller is about to see.
 * @param {() => Outline} wholePage
 */
export function retireReused(controls, wholePage) {
  const now = revision();
  /** @type {Map<View, ReturnType<typeof reuseTest>>} */
  const tests = new Map();
  for (const { element: live } of controls) {
    const seen = live && lastSeen(knownRef(live));
    if (!live || !seen?.view || seen.view.revision === now) continue;

    let isReused = tests.get(seen.view);
    if (!isReused) {
      isReused = reuseTest(seen.view, wholePage());
      tests.set(seen.view, isReused);
    }
    if (isReused(live, seen)) retire(live);
  }
}

/** What the page says right around a control, or "" if that is the whole page. @param {Place} place */
function textAround(place) {
  const holder = placesAround(place).find((outer) => textsOf(outer.node, place.node).length > 0);
  return holder && !WHOLE_PAGE.has(holder.node.tag) ? textsOf(holder.node, place.node).join("") : "";
}

/**
 * The search allows for edits, as a note needs. To act on what it finds, the control must also say what it did.
 * @param {import("../dom/lookup.js").Identity} identity
 * @param {Place} was
 * @param {Place} found
 */
function isSafeToActOn(identity, was, found) {
  const hasSameHook = Boolean(identity.hook) && was.node.hook === found.node.hook;
  if (was.node.role !== found.node.role || (textOf(was) !== textOf(found) && !hasSameHook)) return false;

  const { record } = identity;
  if (record) {
    const isThatRecord = (/** @type {Place} */ outer) =>
      textDigest(outer.node) === record.whole || likenessTo(record, outer).hasTitle;
    return placesAround(found).some(isThatRecord);
  }

  if (headingOf(was) !== headingOf(found)) return false;
  // A field's label is its surroundings.
  if (was.node.label !== "" && FIELD_ROLES.test(was.node.role) && !identity.twins) return true;
  const [before, after] = [textAround(was), textAround(found)];
  if (identity.twins && before === "") return false;
  // The only element with some id is still itself when a count beside it has changed.
  return hasSameHook ? wordingOf(before) === wordingOf(after) : before === after;
}

/**
 * @param {View} view
 * @param {Element} seenElement
 * @param {ReturnType<typeof buildTree>} tree
 */
function findReplacement(view, seenElement, tree) {
  const before = pageOf(view.outline);
  const was = before.byElement.get(seenElement);
  if (!was) return null;

  const identity = describe(before, was);
  const { place } = search(pageOf(tree.outline), identity);
  if (!place || !isSafeToActOn(identity, was, place)) return null;
  const found = place.node.element;
  return tree.controls.some((control) => control.element === found) ? found : null;
}

/**
 * Finds the element that a ref means now.
 * @param {number} ref
 * @returns {{element: Element | null, healed?: boolean, was?: Entry}}
 */
export function follow(ref) {
  const live = element(ref);
  const entry = lastSeen(ref);
  const was = entry?.role ? entry : undefined;
  if (!was?.view || !was.seenElement) return { element: live, was };

  const { view } = was;
  if (live && (view.revision === revision() || !isInRecord(pageOf(view.outline), live))) return { element: live, was };

  const tree = buildTree(null);
  if (live && !reuseTest(view, tree.outline)(live, was)) return { element: live, was };

  const replacement = findReplacement(view, was.seenElement, tree);
  // The list has just been judged to have reused this very element.
  if (!replacement || replacement === live) return { element: null, was };
  return { element: replacement, healed: true, was };
}
