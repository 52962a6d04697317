// Which part of an element shows through the boxes around it that hide their overflow.
// Where that is in doubt, more is taken to show, so that a mask is never too small.
import { intersect, parentOf } from "../dom/dom.js";

/** @typedef {import("../dom/dom.js").Box} Box */

const FAR = 1e7;
/** @type {Box} */
const EVERYWHERE = { x: -FAR, y: -FAR, width: 2 * FAR, height: 2 * FAR };
/** Overflow does nothing on these. */
const UNCLIPPING_DISPLAY = /^(inline|contents|ruby.*|table-(row|column|header|footer).*)$/;

/**
 * The box beyond which an element hides its content.
 * @param {Element} element
 * @returns {Box}
 */
function ownCutout(element) {
  // The overflow of these two may be the viewport's.
  const isPage = element === document.documentElement || element === document.body;
  const { display, overflowX, overflowY, overflowClipMargin } = getComputedStyle(element);
  const hasMargin = overflowClipMargin !== "0px" && (overflowX === "clip" || overflowY === "clip");
  if (isPage || hasMargin || element instanceof SVGElement || UNCLIPPING_DISPLAY.test(display)) return EVERYWHERE;

  const box = element.getBoundingClientRect();
  const across = overflowX === "visible" ? EVERYWHERE : box;
  const down = overflowY === "visible" ? EVERYWHERE : box;
  return { x: across.x, width: across.width, y: down.y, height: down.height };
}

/**
 * The nearest element whose overflow is sure to apply to this one, or null.
 * @param {Element} element
 */
function containerOf(element) {
  const { position } = getComputedStyle(element);
  if (position === "fixed" || element.matches(":modal,:popover-open")) return null;

  let outer = parentOf(element);
  if (position !== "absolute") return outer;
  while (outer && !holdsPositioned(outer)) outer = parentOf(outer);
  return outer;
}

/** @param {Element} element */
function holdsPositioned(element) {
  const { position, display } = getComputedStyle(element);
  return position !== "static" && display !== "contents";
}

/**
 * Measures cutouts, and remembers them. Make a new one after the layout may have changed.
 * @param {Element | null} [unrolled] A pane that counts as showing all its content.
 */
export function newCutouts(unrolled = null) {
  /** @type {Map<Element, Box>} */
  const known = new Map();

  /**
   * Where an element's content can show.
   * @param {Element | null} element
   * @returns {Box}
   */
  const inside = (element) => {
    if (!element || element === unrolled) return EVERYWHERE;
    let cutout = known.get(element);
    if (!cutout) {
      cutout = intersect(ownCutout(element), around(element));
      known.set(element, cutout);
    }
    return cutout;
  };

  /**
   * Where an element itself can show.
   * @param {Element} element
   */
  const around = (element) => inside(containerOf(element));

  return { inside, around };
}

/** @typedef {ReturnType<typeof newCutouts>} Cutouts */
