// A layer that nobody can see, and that takes the clicks which are meant for a control.
import { closest, elementAt, holds, inside, intersect, lineage } from "../../dom/dom.js";
import { isDisabled } from "../../dom/field.js";
import { isOutOfFlow } from "../geometry.js";
import { addRule } from "../rules.js";
import { area, blockOf, colourOf, indexByPlace, OPERABLE, outward, PICTURES } from "../scene.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Scene} Scene */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */

/** @type {Finding} */
const BLOCKS = {
  name: "unseenlayer",
  kind: "overlap",
  severity: "error",
  message: "{it} cannot be seen, and takes the clicks that are meant for {other}",
};

const POPUPS = "dialog,:popover-open,[role=dialog],[role=alertdialog],[role=menu],[role=listbox]";
const MOST_CONTROLS = 200;

/** @param {CSSStyleDeclaration} style */
const hasPaint = (style) =>
  colourOf(style.backgroundColor)[3] > 0.02 || style.backgroundImage !== "none" || style.backdropFilter !== "none";

/** @param {Element} element */
const sheetsOf = (element) =>
  ["::before", "::after"]
    .map((pseudo) => getComputedStyle(element, pseudo))
    .filter((style) => style.content !== "none" && /absolute|fixed/.test(style.position));

/** What takes a click at a point of the viewport in a control's place, if it shows nothing there. @param {Element} control @param {{x: number, y: number}} point */
function unseenAt(control, point) {
  const hit = elementAt(point);
  // A control may be stretched over a card, or laid over a drawing of itself.
  if (!hit || holds(control, hit) || closest(hit, `${OPERABLE},label`)) return null;
  if (holds(hit, control)) return sheetsOf(hit).length > 0 && !sheetsOf(hit).some(hasPaint) ? hit : null;
  const layers = [...lineage(hit)].filter((at) => !holds(at, control));
  const styles = layers.map((at) => getComputedStyle(at));
  if (styles.some((style) => Number(style.opacity) < 0.02)) return hit;
  if (
    PICTURES.test(hit.localName) ||
    hit instanceof SVGElement ||
    styles.some(hasPaint) ||
    layers.flatMap(sheetsOf).some(hasPaint)
  )
    return null;
  if (
    !styles.some((style) => style.position !== "static") ||
    [...hit.childNodes].some((node) => node instanceof Text && node.data.trim())
  )
    return null;
  // A clear layer may lie on a backdrop that shows why the control is out of reach.
  const stack = document.elementsFromPoint(point.x, point.y);
  const above = stack.slice(
    0,
    stack.findIndex((at) => holds(at, control)),
  );
  if (above.some((at) => hasPaint(getComputedStyle(at)) && at.checkVisibility({ opacityProperty: true }))) return null;
  // The page scrolls out from under a clear bar.
  const isBar =
    styles.some((style) => /fixed|sticky/.test(style.position)) && hit.getBoundingClientRect().height < innerHeight / 2;
  return isBar && (scrollY > 0 || point.y > innerHeight / 2) ? null : hit;
}

/** @param {Block} control */
function blockerOf({ element, window }) {
  const [rect] = element.getClientRects();
  if (!rect) return null;
  const { x, y, width, height } = intersect(rect, { ...window, x: window.x - scrollX, y: window.y - scrollY });
  if (width < 4 || height < 4) return null;
  const at = (/** @type {number} */ part) => unseenAt(element, { x: x + width * part, y: y + height / 2 });
  const middle = at(0.5);
  return middle && at(0.2) && at(0.8) ? middle : null;
}

/** Carousels call themselves list boxes too, but stay in the flow. @param {Block} block */
function isOpenPopup(block) {
  const { element, floating, box } = block;
  return (
    floating &&
    area(box) > 0 &&
    element.matches(POPUPS) &&
    !element.closest("nav,aside") &&
    [...outward(block)].some(isOutOfFlow)
  );
}

/** @param {Scene} scene @returns {Defect[]} */
function unseenLayers({ blocks }) {
  // An open menu has a clear layer behind it, so that a click elsewhere closes it.
  if (blocks.some(isOpenPopup)) return [];
  const clear = blocks.filter(
    (block) => !block.paints && block.children.length === 0 && area(block.box) > 400 && isOutOfFlow(block),
  );
  const clearAt = indexByPlace(clear);
  const view = { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight };
  const inView = (/** @type {Block} */ { box }) =>
    inside(view, { x: box.x + box.width / 2, y: box.y + box.height / 2 });
  const controls = blocks
    .filter((block) => (inView(block) || clearAt(block.box).length > 0) && block.element.matches(OPERABLE))
    .filter(({ element, style }) => style.pointerEvents !== "none" && style.opacity !== "0" && !isDisabled(element))
    .slice(0, MOST_CONTROLS);
  /** @type {Map<Element, Defect>} */
  const found = new Map();
  for (const control of controls) {
    // Only what is in view can be hit. The page is back in its place before it paints or runs a script.
    const top = inView(control) ? view.y : control.box.y - innerHeight / 2;
    if (top !== scrollY) scrollTo({ top, behavior: "instant" });
    const layer = blockerOf(control);
    if (layer && !found.has(layer)) found.set(layer, { finding: BLOCKS, block: blockOf(layer), other: control });
  }
  if (scrollY !== view.y) scrollTo({ top: view.y, behavior: "instant" });
  return [...found.values()];
}

addRule({ order: 44, once: true, find: unseenLayers });
