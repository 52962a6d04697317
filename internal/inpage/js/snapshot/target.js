// Finds the elements that a target names.
import { clip, fold, holds, lineage, parentOf, squash } from "../dom/dom.js";
import { editorKind } from "../dom/editor.js";
import { takeSecrets } from "../dom/field.js";
import { flow } from "../dom/flow.js";
import { holderOf } from "../dom/holder.js";
import { findAll } from "../dom/identity.js";
import { holdsWords, nearest } from "../dom/match.js";
import { nameOf } from "../dom/name.js";
import { counter, element, refOf, remember, resume, sight } from "../dom/refs.js";
import { CONTROLS, roleOf } from "../dom/role.js";
import { selectAll, selectorOf } from "../dom/selector.js";
import { isInert, openModal, surfaceOf } from "../dom/visible.js";
import { activity, frameIds, frameOwners } from "../dom/watch.js";
import { follow, isUnique } from "./heal.js";
import { buildTree } from "./tree.js";

/** @typedef {import("./tree.js").TreeNode} TreeNode */
/** @typedef {{element: Element, rank: number, role?: string, name?: string}} Candidate A lower rank is a better match. */

const MAX_MATCHES = 10;
const [WHOLE, PART, HIDDEN] = [0, 1, 2];

/** @param {TreeNode} node @returns {string} */
function wordsOf(node) {
  return node.name || (node.cells?.flat() ?? node.children).map(wordsOf).join(" ");
}

/** @param {Element | null} scope @param {string} role @param {string | undefined} name @param {string[]} others Gets the names that do not match. @returns {Candidate[]} */
function byRole(scope, role, name, others) {
  const wanted = fold(name ?? "");
  const stem = wanted.replace(/…$/, "");
  const found = [];
  const { nodes } = buildTree(scope);
  for (const node of nodes) {
    if (node.role !== role || !node.element || node.element === scope) continue;
    const words = wordsOf(node);
    const whole =
      name === undefined ||
      fold(node.name) === wanted ||
      node.cells?.some((cell) => fold(cell.map(wordsOf).join(" ")) === wanted);
    if (whole || holdsWords(words, stem))
      found.push({ element: node.element, rank: whole ? WHOLE : PART, role, name: words });
    else others.push(words);
  }
  for (const { element: match } of found.slice(0, MAX_MATCHES)) refOf(match);
  remember(sight(nodes), false);
  return found;
}

/** The innermost elements whose visible text holds some words. @param {Element | null} scope @param {string} text @param {string[]} others Gets the texts that hold only its letters. */
function byText(scope, text, others) {
  const wanted = fold(text);
  /** @type {Candidate[]} */
  const found = [];
  let all = "";
  flow(scope, {
    done: () => false,
    text(node) {
      all += node.data;
    },
    element(shown, _tag, _style, block, content) {
      if (block) all += " ";
      const [start, before] = [all.length, found.length];
      if (shown instanceof HTMLInputElement && /^(button|submit|reset)$/.test(shown.type)) all += shown.value;
      content();
      const own = found.length === before && all.length - start >= wanted.length ? fold(all.slice(start)) : "";
      if (own.includes(wanted)) {
        const shownText = all.slice(start);
        if (holdsWords(shownText, wanted))
          found.push({ element: controlAround(shown), rank: own === wanted ? WHOLE : PART });
        else if (!others.some((inner) => shownText.includes(inner))) others.push(squash(shownText));
      }
      if (block) all += " ";
    },
  });
  return found.filter((match, i) => match.element !== found[i - 1]?.element);
}

/** Text inside a button means the button. @param {Element} inner */
function controlAround(inner) {
  for (const outer of lineage(inner)) {
    const role = roleOf(outer);
    if (CONTROLS.has(role) && role !== "listbox" && role !== "textbox") return outer;
  }
  return inner instanceof HTMLSlotElement ? (parentOf(inner) ?? inner) : inner;
}

/** @param {Element | null} scope @param {string} selector @returns {Candidate[]} */
function bySelector(scope, selector) {
  const modal = openModal(activity.hasShadowRoots);
  const all = selectAll(selector, scope ?? document);
  const shown = all.filter((match) => surfaceOf(match) && !isInert(match));
  const inModal = shown.filter((match) => modal && holds(modal, match));
  if (shown.length === 0) return all.map((match) => ({ element: match, rank: HIDDEN }));
  return (inModal.length > 0 ? inModal : shown).map((match) => ({ element: match, rank: WHOLE }));
}

/** The innermost elements that hold some words, shown or not. @param {Element | null} scope @param {string | undefined} role @param {string} wanted @returns {Candidate[]} */
function amongHidden(scope, role, wanted) {
  const wordsIn = (/** @type {Element} */ any) =>
    any.ariaLabel || any.getAttribute("alt") || any.getAttribute("placeholder") || any.textContent || "";
  const all = selectAll("*:not(head, head *, script, style)", scope ?? document).filter(
    (any) => (!role || roleOf(any) === role) && holdsWords(wordsIn(any), wanted),
  );
  return all.filter((any, i) => !any.contains(all[i + 1] ?? null)).map((match) => ({ element: match, rank: HIDDEN }));
}

/** The text of the row or card around an element, which tells one match from another. @param {Element} inner */
function contextOf(inner) {
  const own = squash(inner.textContent ?? "");
  for (const outer of lineage(parentOf(inner))) {
    const text = outer instanceof HTMLElement ? squash(outer.innerText) : "";
    if (outer === document.body) break;
    if (text.length > own.length) return clip(text, 60);
  }
  return "";
}

/** @param {Element} match @param {string} [knownRole] @param {string} [knownName] */
export function summary(match, knownRole, knownName) {
  const role = knownRole ?? (editorKind(match) ? "textbox" : roleOf(match));
  const text = match instanceof HTMLElement && !CONTROLS.has(role) ? squash(match.innerText ?? "") : "";
  const name = knownName ?? (nameOf(match, role) || text);
  return { ref: refOf(match), role: role || match.localName, name: clip(name, 80) };
}

/** @param {{next: number[], scope: number, role?: string, name?: string, text?: string, selector?: string, most: number, exact: boolean, hidden: boolean}} request */
export function find({ next, scope, role, name, text, selector, most, exact, hidden }) {
  resume(next);
  const within = scope ? element(scope) : null;
  /** @type {string[]} */
  const others = [];
  let found = role ? byRole(within, role, name, others) : text ? byText(within, text, others) : [];
  if (exact) {
    others.push(
      ...found.filter((match) => match.rank === PART).map((match) => match.name ?? summary(match.element).name),
    );
    found = found.filter((match) => match.rank === WHOLE);
  }
  try {
    // A bare word such as "button" or "main" is a role first, and a tag if no such role is there.
    if (selector && found.length === 0) found = bySelector(within, selector);
  } catch (error) {
    if (error instanceof DOMException) return { next: counter.next, invalid: true };
    throw error;
  }
  if (hidden && found.length === 0 && (name ?? text)) found = amongHidden(within, role, fold(name ?? text ?? ""));
  const rank = found.reduce((best, match) => Math.min(best, match.rank), HIDDEN);
  const best = found.filter((match) => match.rank === rank);
  const matches = best.slice(0, most || MAX_MATCHES).map((match) => ({
    ...summary(match.element, match.role, match.name),
    context: best.length > 1 && most <= MAX_MATCHES ? contextOf(match.element) : "",
  }));
  const modal = frameOwners.size > 0 && !within ? openModal(activity.hasShadowRoots) : null;
  const frames = [...frameOwners.values()]
    .filter(
      (owner) =>
        owner.isConnected &&
        surfaceOf(owner) &&
        !isInert(owner) &&
        holds(within ?? modal ?? document.documentElement, owner),
    )
    .map((owner) => frameIds.get(owner));
  const near = best.length === 0 ? nearest(others, fold(name ?? text ?? "")).map((other) => clip(other, 80)) : [];
  return { next: counter.next, rank, total: best.length, matches, near, frames, secrets: takeSecrets() };
}

/** @param {{next: number[], ref: number}} request */
export function resolve({ next, ref }) {
  resume(next);
  const { element: found, healed, was } = follow(ref);
  const same = found && was && !healed && !CONTROLS.has(was.role) ? was : undefined;
  const match = found
    ? summary(found, healed ? was?.role : same?.role, healed ? was?.name : same?.name)
    : { role: was?.role, name: was?.name };
  // A recorded step needs a target that outlives the ref.
  const selector = found && !isUnique(refOf(found)) ? selectorOf(found) : undefined;
  const within = found && selector?.includes(":nth-of-type") ? holderOf(found) : undefined;
  return {
    next: counter.next,
    match: { ...match, selector, within, hidden: found ? !surfaceOf(found) : undefined },
    healed,
    secrets: takeSecrets(),
  };
}

/** Parses selectors without running them. @param {string[]} selectors */
export function firstInvalid(selectors) {
  return selectors.findIndex((selector) => {
    try {
      new DocumentFragment().querySelector(selector.replaceAll(" >>> ", " "));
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
