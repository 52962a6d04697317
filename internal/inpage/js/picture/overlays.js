// Finds the bars, boxes and buttons that lie over something and do not scroll with it.
import { boxOf, centre, eachChild, holds, intersect, viewportBox } from "../dom/dom.js";
import { isPinned } from "../dom/visible.js";

/** @typedef {import("../dom/dom.js").Box} Box */

/** Whether a layer is painted over an element, and is not its backdrop. @param {Element} layer @param {Element} under @param {Box} shared */
function isOver(layer, under, shared) {
  const { x, y } = centre(intersect(shared, viewportBox()));
  const hits = /** @type {Document} */ (layer.getRootNode()).elementsFromPoint(x, y);
  const at = hits.findIndex((hit) => holds(layer, hit));
  const own = hits.findIndex((hit) => holds(under, hit) && !holds(layer, hit));
  const level = Number(getComputedStyle(layer).zIndex);
  if (at < 0) return level > 0;
  if (own >= 0 && hits[own] !== document.documentElement && hits[own] !== document.body) return at < own;
  // Nothing is in the way here, so only a layer that fills the window can be a backdrop.
  const box = boxOf(layer);
  return level > 0 || (!(level < 0) && box.width * box.height < innerWidth * innerHeight * 0.9);
}

/** Those of some layers that lie across a box of an element. @param {Element[]} layers @param {Element} under @param {Box} box */
export function across(layers, under, box) {
  return layers.filter((layer) => {
    const shared = intersect(boxOf(layer), box);
    return shared.width > 4 && shared.height > 4 && !holds(layer, under) && isOver(layer, under, shared);
  });
}

/** The positioned elements that stay where they are when a scroller moves. @param {Element} scroller @param {Element[]} stuck */
export function layersAround(scroller, stuck) {
  const layers = stuck.filter((layer) => getComputedStyle(layer).position === "fixed" && isPinned(layer));
  /** @param {Node} node */
  const visit = (node) => {
    if (!(node instanceof Element) || node === scroller) return;
    const { display, position } = getComputedStyle(node);
    if (position === "absolute" || position === "sticky") layers.push(node);
    if (display !== "none") eachChild(node, visit);
  };
  if (!holds(scroller, document.body)) visit(document.body);
  // A fixed box of no size may hold a button that has one.
  const inside = layers.flatMap((layer) => (holds(layer, scroller) ? [] : [...layer.children]));
  return [...new Set([...layers, ...inside])];
}
