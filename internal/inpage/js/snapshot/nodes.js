// Makes the snapshot's node for one element: what it is called, what it holds, and its state.
import { clip, squash } from "../dom/dom.js";
import { editorKind, inputOf, linesOf } from "../dom/editor.js";
import { currentValue, isSecret, optionLabel, statesOf } from "../dom/field.js";
import { frameOf } from "../dom/frames.js";
import { nameOf } from "../dom/name.js";
import { CELLS, CONTROLS, roleOf } from "../dom/role.js";
import { selectionIn } from "../dom/selection.js";
import { clickables } from "../dom/watch.js";
import { iconHint } from "./icon.js";

/** @typedef {import("./tree.js").TreeNode} TreeNode */

export const MAX_NAME = 200;
const MAX_OPTIONS = 50;
const MAX_VALUE = 1000;
const MAX_CODE = 4000;
/** A hover that shows more opens a menu, whose entries would crowd out what the page shows. */
const MAX_ON_HOVER = 8;
/** These roles have no children that say anything. */
export const LEAVES = new Set("img canvas video audio iframe progressbar meter".split(" "));
const GRIDS = new Set(["grid", "treegrid", "table"]);

/** These are named by their text, once that is known. @param {string} role */
function isNamedLater(role) {
  return role === "clickable" || role === "row" || role === "listitem" || CELLS.has(role);
}

/**
 * @param {TreeNode} node
 * @param {Element} element
 */
function addState(node, element) {
  const states = statesOf(element, node.role);
  if (states.length > 0) node.states = states;
  if (node.role === "link" || node.role === "heading") return;

  const value = currentValue(element, node.role);
  if (isSecret(element)) node.secret = value !== "";
  else if (value) node.value = clip(value, MAX_VALUE);

  if (element instanceof HTMLSelectElement) {
    const enabled = [...element.options].filter((option) => !option.matches(":disabled") && !option.hidden);
    node.options = enabled.slice(0, MAX_OPTIONS).map((option) => clip(optionLabel(option), MAX_NAME));
    node.moreOptions = Math.max(0, enabled.length - MAX_OPTIONS);
  }

  const selected = node.role === "textbox" ? selectionIn(element) : null;
  if (selected?.text) node.selection = clip(selected.text, MAX_NAME);
  if (selected?.formats.length) node.formats = selected.formats;
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {boolean} operable
 * @returns {TreeNode}
 */
export function elementNode(element, role, operable) {
  const name = isNamedLater(role) ? "" : clip(nameOf(element, role), MAX_NAME);
  /** @type {TreeNode} */
  const node = { role, name, children: [], element, operable };
  if (operable || role === "heading" || role === "row" || LEAVES.has(role)) addState(node, element);
  if (role === "iframe") node.frame = frameOf(element);
  return node;
}

/** @param {TreeNode} node */
function countRows(node) {
  let rows = 0;
  for (const child of node.children) {
    if (child.role === "row") rows++;
    else if (!GRIDS.has(child.role)) rows += countRows(child);
  }
  return rows;
}

/**
 * Adds what can be said only once a node has its children and its name.
 * @param {TreeNode} node
 * @param {Element} element
 */
export function addHints(node, element) {
  if (GRIDS.has(node.role) && element.hasAttribute("aria-rowcount")) {
    const total = Math.trunc(Number(element.getAttribute("aria-rowcount")));
    const state = total > 0 ? `${countRows(node)} of ${total} rows` : `${countRows(node)} of an unknown number of rows`;
    node.states = [...(node.states ?? []), state];
  }
  if (!node.operable) return;

  if (node.name === "") {
    node.testid = element.getAttribute("data-testid") ?? undefined;
    if (node.children.length === 0) node.icon = iconHint(element);
  } else if (node.name.length <= 2 && !/[\p{L}\p{N}]/u.test(node.name)) {
    node.title = clip(squash(element.getAttribute("title") ?? ""), MAX_NAME) || undefined;
  }
}

/**
 * An editor is one line, whatever it is made of.
 * @param {Element} editor
 * @returns {TreeNode}
 */
export function editorNode(editor) {
  const isTerminal = editorKind(editor)?.terminal;
  const code = linesOf(editor);
  // Ace names its field after the place of the caret.
  const label = (inputOf(editor)?.getAttribute("aria-label") ?? "").replace(/,? ?Cursor at row.*/, "");
  return {
    role: "textbox",
    name: clip(squash(label), MAX_NAME),
    children: [],
    element: editor,
    operable: true,
    value: isTerminal ? code.slice(-MAX_CODE) : clip(code, MAX_CODE),
    states: [isTerminal ? "terminal" : "code"],
  };
}

/** A link to the place where it stands, which documents put beside each heading. @param {Element} element */
function isPermalink(element) {
  const href = element.getAttribute("href") ?? "";
  return href.startsWith("#") && document.getElementById(href.slice(1)) !== null;
}

/**
 * @param {Element} element
 * @param {TreeNode[]} found
 */
function findHoverControls(element, found) {
  if (found.length > MAX_ON_HOVER || isPermalink(element)) return;
  const ownRole = roleOf(element);
  const isClickable = element.hasAttribute("onclick") || (clickables.has(element) && element.childElementCount <= 1);
  if (CONTROLS.has(ownRole) || isClickable) {
    const role = CONTROLS.has(ownRole) ? ownRole : "clickable";
    const name = clip(nameOf(element, role === "clickable" ? "button" : role, true), MAX_NAME);
    /** @type {TreeNode} */
    const node = { role, name, children: [], element, operable: true, onHover: true };
    node.states = [...statesOf(element, role), "on hover"];
    addHints(node, element);
    found.push(node);
    return;
  }
  for (const child of element.children) {
    if (getComputedStyle(child).display !== "none") findHoverControls(child, found);
  }
}

/**
 * The nodes for what a hover would show of a hidden element.
 * @param {Element} hidden
 * @returns {TreeNode[]}
 */
export function hoverNodes(hidden) {
  /** @type {TreeNode[]} */
  const controls = [];
  findHoverControls(hidden, controls);
  if (controls.length <= MAX_ON_HOVER) return controls;
  return [{ role: "menu", name: "", children: [], states: ["on hover"] }];
}
