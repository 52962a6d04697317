// A sidebar or a backdrop that is as tall as the window is beside a person all the way down the page.
// In a picture of the whole page it would end after one screen, so it is stretched for that.
import { boxOf, centre, elementAt, holds, parentOf, viewportBox } from "../dom/dom.js";
import { currentPlan } from "./planning.js";
import { page, roomOf } from "./scroller.js";
import { impose, lift } from "./sheets.js";

/** @type {Set<Element>} */
let stretched = new Set();

/**
 * Whether a layer shows from near the window's top, which a bar may take, to its bottom.
 * @param {Element} layer
 */
function spansWindow(layer) {
  if (!layer.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  const box = boxOf(layer);
  return box.y <= innerHeight / 4 && box.y + box.height >= innerHeight - 2;
}

/**
 * Whether a layer is narrow, and not parked outside the window.
 * @param {Element} layer
 */
function isSidebar(layer) {
  const box = boxOf(layer);
  const isInWindow = box.x + box.width > 1 && box.x < innerWidth - 1;
  return isInWindow && box.width < innerWidth * 0.4;
}

/**
 * Whether a layer fills the window behind the page's content.
 * @param {Element} layer
 */
function isBackdrop(layer) {
  const box = boxOf(layer);
  if (box.width < innerWidth * 0.95) return false;
  const { zIndex, pointerEvents } = getComputedStyle(layer);
  if (Number(zIndex) < 0) return true;
  const mayBeAbove = Number(zIndex) > 0 || pointerEvents === "none";
  return !mayBeAbove && !holds(layer, elementAt(centre(box)));
}

/**
 * How far a sticky sidebar can grow before it makes the row that it stands in taller.
 * @param {Element} layer
 */
function roomInRow(layer) {
  const row = parentOf(layer);
  if (!row) return 0;
  const { display, flexDirection, flexWrap, paddingBottom, borderBottomWidth } = getComputedStyle(row);
  const isOneRow = display.endsWith("flex") && flexDirection.startsWith("row") && flexWrap === "nowrap";
  if (!isOneRow) return 0;

  const edges = [paddingBottom, borderBottomWidth, getComputedStyle(layer).marginBottom];
  const edgesHeight = edges.reduce((sum, length) => sum + Number.parseFloat(length), 0);
  return Math.floor(row.getBoundingClientRect().bottom - edgesHeight - layer.getBoundingClientRect().bottom);
}

/**
 * The declarations that stretch a layer, or "" if it stays as it is.
 * @param {Element} layer
 */
function stretchingOf(layer) {
  if (!spansWindow(layer)) return "";

  const style = getComputedStyle(layer);
  /** @param {number} growth */
  const grownBy = (growth) => `min-height:${Number.parseFloat(style.height) + growth}px;transition:none`;
  if (style.position === "fixed" && (isSidebar(layer) || isBackdrop(layer))) {
    return `top:${style.top};${grownBy(roomOf(page()))}`;
  }
  if (style.position === "sticky" && isSidebar(layer) && roomInRow(layer) > 0) return grownBy(roomInRow(layer));
  return "";
}

/**
 * The viewport without the fixed sidebars at its edges. Go grows those, for a page that it pictures screen by screen.
 * @param {Element[]} stuck
 */
export function viewBesideSidebars(stuck) {
  const view = viewportBox();
  let left = 0;
  let right = view.width;
  for (const layer of stuck) {
    if (getComputedStyle(layer).position !== "fixed" || !spansWindow(layer) || !isSidebar(layer)) continue;
    const { x, width } = boxOf(layer);
    if (x <= 0) left = Math.max(left, x + width);
    if (x + width >= view.width) right = Math.min(right, x);
  }
  return { ...view, x: left, width: right - left };
}

export function stretchLayers() {
  if (roomOf(page()) <= 1 || scrollY > 0) return;
  /** @type {import("./sheets.js").Imposed[]} */
  const imposed = [];
  for (const layer of currentPlan().found.stuck) {
    const declarations = stretchingOf(layer);
    if (declarations) imposed.push([layer, declarations]);
  }
  stretched = new Set(imposed.map(([layer]) => layer));
  impose("stretched", imposed);
}

export function unstretchLayers() {
  stretched = new Set();
  lift("stretched");
}

/**
 * Whether an element's min-height is ours, and follows the page's height.
 * @param {Element} element
 */
export function isStretched(element) {
  return stretched.has(element);
}
