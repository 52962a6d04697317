// Passes that make a finished node shorter without losing what it says.
import { clip, fold, squash } from "../dom/dom.js";
import { CELLS, CONTAINERS, NAMED_BY_CONTENT } from "../dom/role.js";

/** @typedef {import("./tree.js").TreeNode} TreeNode */

const MAX_TEXT = 2000;
const MAX_LABEL = 100;
const MAX_IN_A_ROW = 60;
const NEVER_INLINE = new Set("row table grid iframe listbox menu dialog".split(" "));

/** Splits a long run of text at spaces, so that any line fits in a page of the snapshot. @param {string} text */
export function splitText(text) {
  const pieces = [];
  let rest = text;
  while (rest.length > MAX_TEXT) {
    let cut = rest.lastIndexOf(" ", MAX_TEXT);
    if (cut < MAX_TEXT / 2) cut = MAX_TEXT - Number(/[\udc00-\udfff]/.test(rest[MAX_TEXT]));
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

/** Drops the text that the node's name already holds. @param {TreeNode} node */
function dropRepeats(node) {
  if (node.children.length === 0) return;
  const only = node.children.length === 1 ? node.children[0] : null;
  if (only?.role === "text" && only.name === node.name) {
    node.inView ||= only.inView;
    node.children = [];
    return;
  }
  const name = fold(node.name).replaceAll(" ", "");
  node.children = node.children.filter((child) => {
    if (!isPlain(child)) return true;
    node.inView ||= child.inView;
    // A lone symbol is the icon for a name given in words.
    if (name && NAMED_BY_CONTENT.has(node.role) && !/[\p{L}\p{N}]/u.test(child.name)) return false;
    return !name.includes(fold(child.name).replaceAll(" ", ""));
  });
}

/** An element with no role is named by its text, or by the start of it. @param {TreeNode} node */
function nameClickable(node) {
  const element = /** @type {Element} */ (node.element);
  const words = node.children.filter((child) => isPlain(child) || child.role === "heading").map((child) => child.name);
  const whole = squash(words.join(" "));
  const text = whole.length <= MAX_LABEL ? whole : clip(words.find(Boolean) ?? "", MAX_LABEL);
  const label = squash(element.getAttribute("aria-label") ?? "");
  node.name = clip(
    label || text || squash(element.getAttribute("title") ?? element.getAttribute("alt") ?? ""),
    MAX_LABEL,
  );
}

/** @param {TreeNode} node @returns {TreeNode[] | null} Its lines in a row, or null if it holds too much for one line. */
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

/** Puts a row's cells on its own line. A table used for layout keeps its lines. @param {TreeNode} row */
function joinCells(row) {
  const cells = row.children.map(inline);
  const items = cells.flat();
  if (
    items.includes(null) ||
    items.length > MAX_IN_A_ROW ||
    items.reduce((sum, item) => sum + (item?.name.length ?? 0), 0) > 2 * MAX_TEXT
  ) {
    row.children = row.children.flatMap((cell) => (CELLS.has(cell.role) && !cell.operable ? cell.children : [cell]));
    return;
  }
  row.inView ||= row.children.some((cell) => cell.inView) || items.some((item) => item?.inView);
  row.cells = /** @type {TreeNode[][]} */ (cells);
  row.children = [];
}

/** Libraries listen on the frame around a field, to pass the click on to it. @param {TreeNode} node */
function onlyWraps(node) {
  if (!node.operable || (node.role !== "group" && (node.role !== "clickable" || node.name))) return false;
  return node.children.some((child) => child.operable);
}

/** @param {TreeNode} node */
function isNeedless(node) {
  if (node.operable) return false;
  if (node.role === "img") return !node.name;
  if (node.role === "heading") return !node.name && node.children.length === 0;
  if (node.role === "row")
    return node.cells ? node.cells.every((cell) => cell.length === 0) : node.children.length === 0;
  if (node.role === "listitem") return node.children.length <= 1;
  if (!CONTAINERS.has(node.role)) return false;
  return node.children.length === 0
    ? !node.name || node.role === "region" || node.role === "group"
    : !node.name && /^(group|figure|form|region)$/.test(node.role);
}

/** @param {TreeNode} node The last child of parent. @param {TreeNode} parent */
export function shrink(node, parent) {
  if (node.role === "clickable" || (node.operable && CELLS.has(node.role))) nameClickable(node);
  if (onlyWraps(node))
    Object.assign(node, { operable: false, role: "group", name: node.role === "group" ? node.name : "" });
  if (node.role === "row") joinCells(node);
  else if (node.name && (node.operable || node.role === "heading" || /^(group|table)$/.test(node.role)))
    dropRepeats(node);
  const strayCell = CELLS.has(node.role) && !node.operable && parent.role !== "row";
  if (strayCell || isNeedless(node)) {
    parent.children.pop();
    if (node.inView && node.children.length > 0) node.children[0].inView = true;
    for (const child of node.children) parent.children.push(child);
  }
}
