// Passes that make a finished node shorter without losing what it says.
import { clip, fold, squash } from "../dom/dom.js";
import { innerTitle } from "../dom/name.js";
import { CELLS, CONTAINERS, NAMED_BY_CONTENT } from "../dom/role.js";

/** @typedef {import("./tree.js").TreeNode} TreeNode */

const MAX_TEXT = 2000;
const MAX_LABEL = 100;
const MAX_IN_A_ROW = 60;
const NEVER_INLINE = new Set("row table grid iframe listbox menu dialog".split(" "));
const NAMED_BY_CAPTION = new Set(["heading", "group", "table"]);
/** Without a name, these say nothing about what they hold. */
const MERE_WRAPPERS = new Set(["group", "figure", "form", "region"]);
const SECOND_HALF_OF_PAIR = /[\udc00-\udfff]/;

/** Splits a long run of text at spaces, so that any line fits in a page of the snapshot. @param {string} text */
export function splitText(text) {
  const pieces = [];
  let rest = text;
  while (rest.length > MAX_TEXT) {
    let cut = rest.lastIndexOf(" ", MAX_TEXT);
    if (cut < MAX_TEXT / 2) cut = SECOND_HALF_OF_PAIR.test(rest[MAX_TEXT]) ? MAX_TEXT - 1 : MAX_TEXT;
    pieces.push(rest.slice(0, cut));
    rest = rest.slice(cut).trimStart();
  }
  pieces.push(rest);
  return pieces;
}

/** @param {TreeNode} node */
function isPlain(node) {
  return !node.operable && (node.role === "text" || node.role === "img");
}

/** @param {string} text */
function lettersOf(text) {
  return fold(text).replaceAll(" ", "");
}

/** Drops the text that the node's name already holds. @param {TreeNode} node */
function dropRepeats(node) {
  const { children } = node;
  if (children.length === 0) return;
  // Most controls hold just their name, and are spared the folding.
  if (children.length === 1 && children[0].role === "text" && children[0].name === node.name) {
    node.inView ||= children[0].inView;
    node.children = [];
    return;
  }

  const name = lettersOf(node.name);
  node.children = children.filter((child) => {
    if (!isPlain(child)) return true;
    node.inView ||= child.inView;
    // A lone symbol is the icon for a name given in words.
    const isIcon = NAMED_BY_CONTENT.has(node.role) && !/[\p{L}\p{N}]/u.test(child.name);
    return !isIcon && !name.includes(lettersOf(child.name));
  });
}

/** A cell whose whole content takes clicks, as a day of a date picker does, needs only one ref. @param {TreeNode} cell */
function absorbClickable(cell) {
  const [only, second] = cell.children;
  if (second || only?.role !== "clickable" || !only.name || only.onHover || only.children.length > 0) return;
  only.role = "text";
  only.operable = false;
}

/** An element with no role is named by its text, or by the start of it. @param {TreeNode} node */
function nameClickable(node) {
  const element = /** @type {Element} */ (node.element);
  const words = node.children.filter((child) => isPlain(child) || child.role === "heading").map((child) => child.name);
  const whole = squash(words.join(" "));
  const text = whole.length <= MAX_LABEL ? whole : (words.find(Boolean) ?? "");

  let name = squash(element.getAttribute("aria-label") ?? "") || text;
  name ||= squash(element.getAttribute("title") ?? element.getAttribute("alt") ?? "");
  if (!name && node.children.length === 0) name = innerTitle(element);
  node.name = clip(name, MAX_LABEL);
}

/**
 * A node's lines in a row, or null if it holds too much for one line.
 * @param {TreeNode} node
 * @returns {TreeNode[] | null}
 */
function inline(node) {
  if (NEVER_INLINE.has(node.role)) return null;
  const isWrapper = !node.operable && (CELLS.has(node.role) || CONTAINERS.has(node.role));
  const items = isWrapper ? [] : [node];
  for (const child of node.children) {
    const inner = inline(child);
    if (!inner) return null;
    for (const item of inner) items.push(item);
  }
  return items;
}

/**
 * @param {(TreeNode[] | null)[]} cells
 * @returns {cells is TreeNode[][]}
 */
function fitOnOneLine(cells) {
  let items = 0;
  let letters = 0;
  for (const cell of cells) {
    if (!cell) return false;
    items += cell.length;
    for (const item of cell) letters += item.name.length;
  }
  return items <= MAX_IN_A_ROW && letters <= 2 * MAX_TEXT;
}

/** Puts a row's cells on its own line. A table used for layout keeps its lines. @param {TreeNode} row */
function joinCells(row) {
  const cells = row.children.map(inline);
  if (!fitOnOneLine(cells)) {
    row.children = row.children.flatMap((cell) => (CELLS.has(cell.role) && !cell.operable ? cell.children : [cell]));
    return;
  }
  const isInView = (/** @type {TreeNode} */ node) => node.inView;
  row.inView ||= row.children.some(isInView) || cells.some((cell) => cell.some(isInView));
  row.cells = cells;
  row.children = [];
}

/** Libraries listen on the frame around a field, to pass the click on to it. @param {TreeNode} node */
function onlyWraps(node) {
  const isFrame = node.role === "group" || (node.role === "clickable" && !node.name);
  return node.operable && isFrame && node.children.some((child) => child.operable && !child.onHover);
}

/** @param {TreeNode} node */
function isNeedless(node) {
  if (node.operable) return false;
  const isEmpty = node.children.length === 0;
  switch (node.role) {
    case "img":
      return !node.name;
    case "heading":
      return !node.name && isEmpty;
    case "row":
      return node.cells ? node.cells.every((cell) => cell.length === 0) : isEmpty;
    case "listitem":
      return node.children.length <= 1;
    case "region":
    case "group":
      return isEmpty || !node.name;
    default:
      return CONTAINERS.has(node.role) && !node.name && (isEmpty || MERE_WRAPPERS.has(node.role));
  }
}

/**
 * @param {TreeNode} node The last child of parent.
 * @param {TreeNode} parent
 */
export function shrink(node, parent) {
  const isOperableCell = node.operable && CELLS.has(node.role);
  if (isOperableCell) absorbClickable(node);
  if (isOperableCell || node.role === "clickable") nameClickable(node);
  if (onlyWraps(node)) {
    node.operable = false;
    node.role = "group";
  }
  if (node.role === "row") joinCells(node);
  else if (node.name && (node.operable || NAMED_BY_CAPTION.has(node.role))) dropRepeats(node);

  const isStrayCell = CELLS.has(node.role) && !node.operable && parent.role !== "row";
  if (!isStrayCell && !isNeedless(node)) return;
  parent.children.pop();
  if (node.inView && node.children.length > 0) node.children[0].inView = true;
  for (const child of node.children) parent.children.push(child);
}
