// The elements of one document that match each form of a target.
import { fold, holds, lineage, parentOf, squash } from "../dom/dom.js";
import { buttonText } from "../dom/field.js";
import { flow } from "../dom/flow.js";
import { hoverHolder } from "../dom/hover.js";
import { holdsWords } from "../dom/match.js";
import { CONTROLS, roleOf } from "../dom/role.js";
import { selectAll } from "../dom/selector.js";
import { isInert, openModal, surfaceOf } from "../dom/visible.js";
import { activity } from "../dom/watch.js";
import { hoverNodes } from "./nodes.js";
import { buildTree } from "./tree.js";

/** @typedef {import("./tree.js").TreeNode} TreeNode */
/** @typedef {{element: Element, rank: number, isPart?: boolean, role?: string, name?: string}} Candidate */

/**
 * @typedef {object} Search
 * @property {Candidate[]} found
 * @property {string[]} others Names or texts that do not match, of which the nearest may be offered.
 * @property {boolean} [tooDeep]
 * @property {ReturnType<typeof buildTree>} [tree] The walk that it took.
 */

/** A lower rank is a better match. Package snapshot has the same numbers. */
export const RANK = { whole: 0, part: 1, onHover: 2, hidden: 3 };

/**
 * @param {TreeNode} node
 * @returns {string}
 */
function wordsOf(node) {
  return node.name || (node.cells?.flat() ?? node.children).map(wordsOf).join(" ");
}

/**
 * A row is named by any one of its cells.
 * @param {TreeNode} node
 * @param {string} wanted Folded.
 */
function isNamed(node, wanted) {
  if (fold(node.name) === wanted || (node.title && fold(node.title) === wanted)) return true;
  return node.cells?.some((cell) => fold(cell.map(wordsOf).join(" ")) === wanted) ?? false;
}

/**
 * @param {Element} element
 * @param {boolean} isWhole
 * @param {boolean} [onHover]
 * @returns {Candidate}
 */
function candidate(element, isWhole, onHover = false) {
  const rankIfShown = isWhole ? RANK.whole : RANK.part;
  return { element, rank: onHover ? RANK.onHover : rankIfShown, isPart: !isWhole };
}

/**
 * @param {Element | null} scope
 * @param {string} role
 * @param {string | undefined} name
 * @returns {Search}
 */
export function byRole(scope, role, name) {
  const wanted = fold(name ?? "");
  // A long name is cut in the snapshot, and may be pasted so.
  const stem = wanted.replace(/…$/, "");
  const tree = buildTree(scope);
  /** @type {Search} */
  const search = { found: [], others: [], tooDeep: tree.tooDeep, tree };

  for (const node of tree.nodes) {
    if (node.role !== role || !node.element || node.element === scope) continue;
    const words = wordsOf(node);
    const isWhole = name === undefined || isNamed(node, wanted);
    if (isWhole || holdsWords(words, stem)) {
      search.found.push({ ...candidate(node.element, isWhole, node.onHover), role, name: words });
    } else {
      search.others.push(words);
    }
  }
  return search;
}

/** Text inside a button means the button. @param {Element} inner */
function controlAround(inner) {
  for (const outer of lineage(inner)) {
    const role = roleOf(outer);
    if (CONTROLS.has(role) && role !== "listbox" && role !== "textbox") return outer;
  }
  return inner instanceof HTMLSlotElement ? (parentOf(inner) ?? inner) : inner;
}

/**
 * The innermost elements whose visible text holds some words.
 * @param {Element | null} scope
 * @param {string} text
 * @returns {Search}
 */
export function byText(scope, text) {
  const wanted = fold(text);
  /** @type {Candidate[]} */
  const found = [];
  /** @type {Candidate[]} */
  const onHover = [];
  /** The texts that hold its letters, but not as words. @type {string[]} */
  const others = [];
  let pageText = "";

  /**
   * @param {Element} shown
   * @param {string} shownText
   */
  function consider(shown, shownText) {
    const folded = shownText.length >= wanted.length ? fold(shownText) : "";
    if (!folded.includes(wanted)) return;
    if (holdsWords(shownText, wanted)) found.push(candidate(controlAround(shown), folded === wanted));
    else if (!others.some((inner) => shownText.includes(inner))) others.push(squash(shownText));
  }

  const { tooDeep } = flow(scope, {
    legibleOnly: true,
    done: () => false,
    text(node) {
      pageText += node.data;
    },
    generated(drawn) {
      pageText += drawn;
    },
    onHover(hidden) {
      for (const { element, name } of hoverNodes(hidden)) {
        if (element && holdsWords(name, wanted)) onHover.push(candidate(element, fold(name) === wanted, true));
      }
    },
    element(shown, _tag, _style, block, content) {
      if (block) pageText += " ";
      const start = pageText.length;
      const matchesBefore = found.length;
      pageText += buttonText(shown);
      content();
      if (found.length === matchesBefore) consider(shown, pageText.slice(start));
      if (block) pageText += " ";
    },
  });

  const distinct = found.filter((match, i) => match.element !== found[i - 1]?.element);
  return { found: [...distinct, ...onHover], others, tooDeep };
}

/**
 * @param {Element | null} scope
 * @param {string} selector
 * @returns {Candidate[]}
 */
export function bySelector(scope, selector) {
  const all = selectAll(selector, scope ?? document);
  const shown = all.filter((match) => surfaceOf(match) && !isInert(match));
  if (shown.length === 0) {
    const rank = all.length > 0 && hoverHolder(all[0]) ? RANK.onHover : RANK.hidden;
    return all.map((element) => ({ element, rank }));
  }

  const modal = openModal(activity.hasShadowRoots);
  const inModal = modal ? shown.filter((match) => holds(modal, match)) : [];
  return (inModal.length > 0 ? inModal : shown).map((element) => candidate(element, true));
}

/** @param {Element} element */
function wordsIn(element) {
  const label = element.ariaLabel || element.getAttribute("alt") || element.getAttribute("placeholder");
  return label || element.textContent || "";
}

/**
 * The innermost elements that hold some words, shown or not.
 * @param {Element | null} scope
 * @param {string} role Or "" for any.
 * @param {string} wanted Folded.
 * @returns {Candidate[]}
 */
export function amongHidden(scope, role, wanted) {
  const all = selectAll("*:not(head, head *, script, style)", scope ?? document);
  const holders = all.filter((element) => (!role || roleOf(element) === role) && holdsWords(wordsIn(element), wanted));
  const innermost = holders.filter((element, i) => !element.contains(holders[i + 1] ?? null));
  return innermost.map((element) => ({ element, rank: RANK.hidden }));
}
