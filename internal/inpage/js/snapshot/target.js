// Finds the elements that a target names, and says what they are.
import { clip, fold, holds, lineage, parentOf, queryAll, squash } from "../dom/dom.js";
import { editorKind } from "../dom/editor.js";
import { frameOf } from "../dom/frames.js";
import { holderOf } from "../dom/holder.js";
import { hoverHolder } from "../dom/hover.js";
import { findAll } from "../dom/identity.js";
import { perRevision } from "../dom/kept.js";
import { nearest } from "../dom/match.js";
import { nameOf } from "../dom/name.js";
import { element, refOf, remember } from "../dom/refs.js";
import { CONTROLS, roleOf } from "../dom/role.js";
import { selectorOf } from "../dom/selector.js";
import { isInert, openModal, surfaceOf } from "../dom/visible.js";
import { activity } from "../dom/watch.js";
import { amongHidden, byRole, bySelector, byText, RANK } from "./candidates.js";
import { follow, isUnique } from "./heal.js";

/** @typedef {import("./candidates.js").Candidate} Candidate */
/** @typedef {import("./candidates.js").Search} Search */

/**
 * @typedef {object} Request
 * @property {number} scope A ref, or 0 for the page.
 * @property {string} role
 * @property {string} [name]
 * @property {string} text
 * @property {string} selector
 * @property {number} most How many matches to describe, or 0 for a few.
 * @property {boolean} exact
 * @property {boolean} hidden Whether to look among what is hidden, if nothing that is shown matches.
 */

const MAX_MATCHES = 10;
const MAX_LABEL = 80;
const FRAMES = "iframe,frame";

/** The text of the row or card around an element, which tells one match from another. @param {Element} inner */
function contextOf(inner) {
  const own = squash(inner.textContent ?? "");
  for (const outer of lineage(parentOf(inner))) {
    if (outer === document.body) break;
    const text = outer instanceof HTMLElement ? squash(outer.innerText) : "";
    if (text.length > own.length) return clip(text, 60);
  }
  return "";
}

/**
 * An element's ref, role and name.
 * @param {Element} match
 * @param {string} [knownRole]
 * @param {string} [knownName]
 */
export function summary(match, knownRole, knownName) {
  const role = knownRole ?? (editorKind(match) ? "textbox" : roleOf(match));
  let name = knownName ?? nameOf(match, role);
  if (knownName === undefined && !name && match instanceof HTMLElement && !CONTROLS.has(role)) {
    name = squash(match.innerText);
  }
  return { ref: refOf(match), role: role || match.localName, name: clip(name, MAX_LABEL) };
}

/** What to hover so that a hidden element shows. @param {Element} hidden */
function hoverHint(hidden) {
  const holder = hoverHolder(hidden);
  return holder ? summary(holder) : undefined;
}

const framesInDocument = perRevision(() => [...document.querySelectorAll(FRAMES)]);

/** The frames that a person can see and reach. @param {Element | null} scope */
function framesIn(scope) {
  const owners = activity.hasShadowRoots ? queryAll(FRAMES) : framesInDocument();
  if (owners.length === 0) return [];
  const outer = scope ?? openModal(activity.hasShadowRoots) ?? document.documentElement;
  return owners.filter((owner) => holds(outer, owner) && surfaceOf(owner) && !isInert(owner)).map(frameOf);
}

/**
 * @param {Element | null} scope
 * @param {Request} request
 * @returns {Search}
 */
function searchFor(scope, { role, name, text, selector, exact, hidden }) {
  /** @type {Search} */
  let search = { found: [], others: [] };
  if (role) search = byRole(scope, role, name);
  else if (text) search = byText(scope, text);

  if (exact) {
    const partial = search.found.filter((match) => match.isPart);
    search.others.push(...partial.map((match) => match.name ?? summary(match.element).name));
    search.found = search.found.filter((match) => !match.isPart);
  }
  // A bare word such as "button" or "main" is a role first, and a tag if no such role is there.
  if (selector && search.found.length === 0) search.found = bySelector(scope, selector);
  const words = name ?? text;
  if (hidden && words && search.found.length === 0) search.found = amongHidden(scope, role, fold(words));
  return search;
}

/** @param {Request} request */
export function find(request) {
  if (request.selector && firstInvalid([request.selector]) === 0) return { invalid: true };
  const scope = request.scope ? element(request.scope) : null;
  // What was to be searched has just gone, and the whole page must not stand in for it.
  if (request.scope && !scope) return { total: 0 };

  const { found, others, tooDeep, tree } = searchFor(scope, request);
  const rank = found.reduce((best, match) => Math.min(best, match.rank), RANK.hidden);
  const best = found.filter((match) => match.rank === rank);
  const needsContext = best.length > 1 && request.most <= MAX_MATCHES;
  const matches = best.slice(0, request.most || MAX_MATCHES).map((match) => ({
    ...summary(match.element, match.role, match.name),
    context: needsContext ? contextOf(match.element) : "",
    hoverHolder: rank === RANK.onHover ? hoverHint(match.element) : undefined,
  }));
  if (tree) remember(tree, false);

  const near = best.length === 0 ? nearest(others, fold(request.name ?? request.text)) : [];
  return {
    rank,
    total: best.length,
    matches,
    near: near.map((other) => clip(other, MAX_LABEL)),
    frames: framesIn(scope),
    tooDeep,
  };
}

/** @param {number} ref */
export function resolve(ref) {
  const { element: found, healed, was } = follow(ref);
  if (!found) return { match: { role: was?.role, name: was?.name } };

  // A control's name may have changed. An element with no role has no name but the one that the snapshot gave it.
  const known = was && (healed || !CONTROLS.has(was.role)) ? was : undefined;
  const isShown = surfaceOf(found) !== null;
  const described = summary(found, known?.role, known?.name);
  if (!isShown) described.name ||= clip(was?.name ?? "", MAX_LABEL);

  // A recorded step needs a target that outlives the ref.
  const selector = isUnique(described.ref) ? undefined : selectorOf(found);
  const within = selector?.includes(":nth-of-type") ? holderOf(found) : undefined;
  const holder = isShown ? undefined : hoverHint(found);
  return { match: { ...described, selector, within, hidden: !isShown, hoverHolder: holder }, healed };
}

/** Parses selectors without running them, and gives the index of the first that is none. @param {string[]} selectors */
export function firstInvalid(selectors) {
  return selectors.findIndex((selector) => {
    try {
      for (const part of selector.split(" >>> ")) new DocumentFragment().querySelector(part);
      return false;
    } catch {
      return true;
    }
  });
}

/** @param {import("../dom/identity.js").Identity} identity */
export function findSame(identity) {
  const [{ answer, element: found, reason }] = findAll([identity]);
  return { answer, reason, element: found ? summary(found) : undefined };
}
