// Finds the bars, boxes and buttons that lie over something and do not scroll with it.
import { boxOf, centre, eachChild, holds, intersect, viewportBox } from "../dom/dom.js";
import { isPinned } from "../dom/visible.js";

/** @typedef {import("../dom/dom.js").Box} Box */

/** Declarations that take a layer out of a picture, and leave the layout and the focus alone. */
export const HIDDEN = "opacity:0;transition:none";

/** A layer that shares less than this with a box, in either direction, only touches it. */
const LEAST_OVERLAP = 4;

/**
 * Whether a layer is painted over an element, and is not its backdrop.
 * @param {Element} layer
 * @param {Element} under
 * @param {Box} shared
 */
function isOver(layer, under, shared) {
  const { x, y } = centre(intersect(shared, viewportBox()));
  const hits = /** @type {Document} */ (layer.getRootNode()).elementsFromPoint(x, y);
  const zIndex = Number(getComputedStyle(layer).zIndex) || 0;

  const layerDepth = hits.findIndex((hit) => holds(layer, hit));
  if (layerDepth < 0) return zIndex > 0;

  const content = hits.find((hit) => holds(under, hit) && !holds(layer, hit));
  const isGround = content === document.documentElement || content === document.body;
  if (content && !isGround) return layerDepth < hits.indexOf(content);

  // Nothing is in the way here, so only a layer that fills the window can be a backdrop.
  if (zIndex !== 0) return zIndex > 0;
  const { width, height } = boxOf(layer);
  return width * height < innerWidth * innerHeight * 0.9;
}

/**
 * Those of some layers that lie across a box of an element.
 * @param {Element[]} layers
 * @param {Element} under
 * @param {Box} box
 */
export function across(layers, under, box) {
  return layers.filter((layer) => {
    const shared = intersect(boxOf(layer), box);
    const overlaps = Math.min(shared.width, shared.height) > LEAST_OVERLAP;
    return overlaps && !holds(layer, under) && isOver(layer, under, shared);
  });
}

/**
 * The positioned elements that stay where they are when a scroller moves.
 * @param {Element} scroller
 * @param {Element[]} stuck
 */
export function layersAround(scroller, stuck) {
  const layers = stuck.filter((layer) => getComputedStyle(layer).position === "fixed" && isPinned(layer));

  /** @param {Node} node */
  const visitOutside = (node) => {
    if (!(node instanceof Element) || node === scroller) return;
    const { display, position } = getComputedStyle(node);
    if (position === "absolute" || position === "sticky") layers.push(node);
    if (display !== "none") eachChild(node, visitOutside);
  };
  if (!holds(scroller, document.body)) visitOutside(document.body);

  // A fixed box of no size may hold a button that has one.
  const children = layers.filter((layer) => !holds(layer, scroller)).flatMap((layer) => [...layer.children]);
  return [...new Set([...layers, ...children])];
}
