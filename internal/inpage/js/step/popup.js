// A dropdown's open list: finding it, reading its options, and scrolling through it.
import {
  boxOf,
  closest,
  elementAt,
  holds,
  intersect,
  lineage,
  nextFrame,
  parentOf,
  queryAll,
  squash,
  viewportBox,
} from "../dom/dom.js";
import { isDisabled } from "../dom/field.js";
import { nameOf } from "../dom/name.js";
import { roleOf } from "../dom/role.js";
import { isPainted } from "../dom/visible.js";
import { drawnIn, ownText, textHolders } from "./widget.js";

/** @typedef {import("./options.js").Option} Option */

const LISTS = "[role=listbox],[role=menu],[role=tree]";
const OPTIONS = "[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem]";
const MAX_LEVELS_TO_POPUP = 4;
/** How far from its box, in pixels, a list is felt for. */
const GAP = 14;

/** @param {Element} element */
function isFloating(element) {
  return /absolute|fixed/.test(getComputedStyle(element).position);
}

/**
 * An element and its ancestors, as far up as they do not hold the control.
 * @param {Element} inner @param {Element} control
 */
function branchOf(inner, control) {
  return [...lineage(inner)].filter((outer) => !holds(outer, control));
}

/** The elements whose own text is on the screen. */
export function textsInView() {
  const isInView = (/** @type {Element} */ holder) => {
    const shown = intersect(holder.getBoundingClientRect(), viewportBox());
    return shown.width > 0 && shown.height > 0 && isPainted(holder);
  };
  return textHolders(document.documentElement).filter(isInView);
}

/** The lists that say what they are, and have drawn an option. */
export function declaredLists() {
  return queryAll(LISTS).filter((list) => isPainted(list) && drawnIn(OPTIONS, list).some(isPainted));
}

/**
 * The list that a control names. That may be a stand-in for screen readers, inside the list that is seen.
 * @param {Element} control
 */
export function namedList(control) {
  const ids = `${control.getAttribute("aria-controls") ?? ""} ${control.getAttribute("aria-owns") ?? ""}`;
  const root = /** @type {Document | ShadowRoot} */ (control.getRootNode());
  for (const id of ids.trim().split(/\s+/)) {
    const named = root.getElementById(id);
    if (!named?.checkVisibility({ visibilityProperty: true })) continue;

    const around = branchOf(named, control).slice(0, MAX_LEVELS_TO_POPUP);
    if (isPainted(named)) return named;
    const seen = around.find((outer) => isFloating(outer) && isPainted(outer));
    if (seen) return seen;
  }
  return null;
}

/**
 * The part of the page in which most text has come into view.
 * @param {Element} control @param {Set<Element>} before
 */
export function appearedList(control, before) {
  const appeared = textsInView().filter((holder) => !before.has(holder) && !holds(holder, control));
  const groups = Map.groupBy(appeared, (holder) => branchOf(holder, control).findLast(isFloating) ?? null);
  const inFlow = groups.get(null) ?? [];
  groups.delete(null);

  // A tooltip may have come with it.
  const [largest] = [...groups].sort(([, a], [, b]) => b.length - a.length);
  if (largest && largest[1].length >= inFlow.length) return largest[0];
  if (inFlow.length < 2) return null;
  return branchOf(inFlow[0], control).find((outer) => inFlow.every((holder) => holds(outer, holder))) ?? null;
}

/**
 * A list that was open already: one with a role that floats near the box, or a layer that touches the box.
 * @param {Element} control @param {Element} box
 */
export function adjacentList(control, box) {
  const { x, y, width, height } = boxOf(box);
  const across = x + Math.min(width / 2, 2 * GAP);
  for (const down of [y + height + GAP, y - GAP, y + height / 2]) {
    const hit = elementAt({ x: across, y: down });
    const layer = hit && branchOf(hit, control).findLast(isFloating);
    if (!layer) continue;

    // The rows of a grid float too, but over nothing.
    const isRaised = Number(getComputedStyle(layer).zIndex) > 0 && textHolders(layer).length > 1;
    if (isRaised || layer.matches(LISTS) || queryAll(LISTS, layer).length > 0) return layer;
  }
  return null;
}

/**
 * The line that a run of text belongs to, since a search may have put a part of that in bold.
 * @param {Element} holder @param {Element} list
 */
function lineOf(holder, list) {
  let line = holder;
  while (getComputedStyle(line).display === "inline") {
    const outer = parentOf(line);
    if (!outer || outer === list || (ownText(outer) === "" && outer.children.length === 1)) break;
    line = outer;
  }
  return line;
}

/**
 * What has a row's value. That of a group, or of the whole dropdown, is not the row's.
 * @param {Element} row @param {Element} list
 */
function valueHolderOf(row, list) {
  const holder = closest(row, "[data-value]");
  if (!holder || holder === row) return row;
  const isOnlyForRow = holder !== list && holds(list, holder) && queryAll(OPTIONS, holder).length <= 1;
  return isOnlyForRow ? holder : row;
}

/** @param {Element} row @param {string} label @param {Element} list @returns {Option} */
function optionOf(row, label, list) {
  const ownValue = valueHolderOf(row, list).getAttribute("data-value") ?? row.getAttribute("value");
  const looksDisabled = getComputedStyle(row).cursor === "not-allowed";
  return {
    element: row,
    label,
    value: ownValue ?? label,
    disabled: isDisabled(row) || looksDisabled,
    hidesValue: ownValue === null && row.matches(OPTIONS),
  };
}

/**
 * The options that a list has drawn. Where they have no role, each line of text is one.
 * @param {Element} list
 * @returns {Option[]}
 */
export function optionsIn(list) {
  const declared = drawnIn(OPTIONS, list).filter(isPainted);
  if (declared.length > 0) {
    return declared.map((row) => optionOf(row, nameOf(row, roleOf(row)) || squash(row.textContent ?? ""), list));
  }

  const holders = textHolders(list).filter(isPainted);
  const lines = new Set(holders.map((holder) => lineOf(holder, list)));
  return [...lines].map((line) => optionOf(line, squash(line.textContent ?? ""), list));
}

/**
 * Whether a row looks like something to click, and not like a heading or "No results".
 * @param {Element} row
 */
export function invitesClick(row) {
  return row.matches(OPTIONS) || getComputedStyle(row).cursor === "pointer" || closest(row, "[data-value]") !== null;
}

/** @param {Element} list */
function paneOf(list) {
  const row = optionsIn(list).at(-1)?.element;
  const scrolls = (/** @type {Element} */ outer) =>
    outer.scrollHeight > outer.clientHeight + 1 && getComputedStyle(outer).overflowY !== "visible";

  // The list that has the role may lie inside the pane that scrolls it.
  const around = [...lineage(row ?? null)];
  const candidates = around.slice(1, around.indexOf(list) + 3);
  return candidates.find((outer) => !outer.matches("html,body") && scrolls(outer));
}

/**
 * Gives the options of each screen of a list in turn, since a long one draws only those in view.
 * @param {Element} list
 */
export async function* screensOf(list) {
  const pane = paneOf(list);
  const drawn = optionsIn(list);
  const drawnHeight = drawn.reduce((sum, option) => sum + boxOf(option.element).height, 0);
  if (!pane || drawnHeight >= 0.9 * pane.scrollHeight) {
    yield drawn;
    return;
  }

  let top = 0;
  for (;;) {
    pane.scrollTo({ top, behavior: "instant" });
    await nextFrame();
    await nextFrame();
    yield optionsIn(list);

    const isAtEnd = pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 1;
    if (isAtEnd || !pane.isConnected) return;
    top += 0.9 * pane.clientHeight;
  }
}
