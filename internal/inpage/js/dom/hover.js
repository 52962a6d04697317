// Controls that show only while the mouse is over what holds them.
import { anyOf, cssIndexOf } from "./cssindex.js";
import { lineage, parentOf } from "./dom.js";
import { isPainted } from "./visible.js";

/** @typedef {import("./cssindex.js").Concealment} Concealment */
/** @typedef {import("./cssindex.js").Index} Index */

/**
 * Whether a rule with :hover lifts what hides an element.
 * @param {Element} element
 * @param {Concealment} way
 * @param {Index} index That of the element's root.
 */
export function isRevealedByHover(element, way, index) {
  const selectors = index.revealed[way];
  if (selectors.length === 0 || element.hasAttribute("hidden")) return false;
  // If the mouse is there already, something else hides it.
  return element.matches(anyOf(selectors)) && !parentOf(element)?.matches(":hover");
}

/** @param {Element} element */
function concealmentOf(element) {
  const style = getComputedStyle(element);
  if (style.display === "none") return "display";
  if (style.opacity === "0") return "opacity";
  return style.visibility === "visible" ? "place" : "visibility";
}

/**
 * The element to put the mouse on so that a hidden one shows, or null if that would not show it.
 * @param {Element} element
 */
export function hoverHolder(element) {
  const around = [...lineage(element)];
  const shownAt = around.findIndex(isPaintedItself);
  if (shownAt <= 0) return null;

  const index = cssIndexOf(/** @type {Document} */ (element.getRootNode()));
  const hidden = around.slice(0, shownAt);
  return hidden.some((inner) => isRevealedByHover(inner, concealmentOf(inner), index)) ? around[shownAt] : null;
}

/** @param {Element} element */
function isPaintedItself(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && isPainted(element);
}
