// A layer that nobody can see, and that takes the clicks which are meant for a control.
import { centre, closest, elementAt, holds, inside, intersect, lineage } from "../../dom/dom.js";
import { isDisabled } from "../../dom/field.js";
import { area, indexByPlace, isOutOfFlow } from "../geometry.js";
import { colourOf } from "../paint.js";
import { addRule } from "../rules.js";
import { blockOf, OPERABLE, outward, PICTURES } from "../scene.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Box} Box */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */
/** @typedef {import("../rules.js").Scene} Scene */
/** @typedef {import("../../dom/dom.js").Point} Point */

/** @type {Finding} */
const BLOCKS = {
  name: "unseenlayer",
  kind: "overlap",
  severity: "error",
  message: "{it} cannot be seen, and takes the clicks that are meant for {other}",
};

const POPUPS = "dialog,:popover-open,[role=dialog],[role=alertdialog],[role=menu],[role=listbox]";
const MAX_CONTROLS = 200;
const FAINTEST_SEEN = 0.02;

/** @param {CSSStyleDeclaration} style */
function hasPaint(style) {
  if (colourOf(style.backgroundColor).alpha > FAINTEST_SEEN) return true;
  return style.backgroundImage !== "none" || style.backdropFilter !== "none";
}

/** The styles of the pseudo-elements that an element lays over its content. @param {Element} element */
function pseudoLayersOf(element) {
  const styles = ["::before", "::after"].map((pseudo) => getComputedStyle(element, pseudo));
  return styles.filter((style) => style.content !== "none" && /absolute|fixed/.test(style.position));
}

/** @param {Element} element */
function showsContent(element) {
  if (PICTURES.test(element.localName) || element instanceof SVGElement) return true;
  return [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
}

/** A clear layer may lie on a backdrop that shows why the control is out of reach. @param {Element} control @param {Point} point */
function hasBackdropOver(control, point) {
  const stack = document.elementsFromPoint(point.x, point.y);
  const depth = stack.findIndex((element) => holds(element, control));
  const above = stack.slice(0, depth);
  return above.some(
    (element) => hasPaint(getComputedStyle(element)) && element.checkVisibility({ opacityProperty: true }),
  );
}

/** Whether what takes a click in a control's place shows nothing there. @param {Element} hit @param {Element} control @param {Point} point */
function isUnseen(hit, control, point) {
  if (holds(hit, control)) {
    const pseudoLayers = pseudoLayersOf(hit);
    return pseudoLayers.length > 0 && !pseudoLayers.some(hasPaint);
  }

  const layers = [...lineage(hit)].filter((layer) => !holds(layer, control));
  const styles = layers.map((layer) => getComputedStyle(layer));
  if (styles.some((style) => Number(style.opacity) < FAINTEST_SEEN)) return true;
  if (showsContent(hit) || styles.some(hasPaint) || layers.flatMap(pseudoLayersOf).some(hasPaint)) return false;
  if (styles.every((style) => style.position === "static") || hasBackdropOver(control, point)) return false;

  // The page scrolls out from under a clear bar.
  const isPinned = styles.some((style) => /fixed|sticky/.test(style.position));
  const isBar = isPinned && hit.getBoundingClientRect().height < innerHeight / 2;
  const canScrollAway = scrollY > 0 || point.y > innerHeight / 2;
  return !(isBar && canScrollAway);
}

/** @param {Element} control @param {Point} point A point of the viewport. */
function unseenAt(control, point) {
  const hit = elementAt(point);
  // A control may be stretched over a card, or laid over a drawing of itself.
  if (!hit || holds(control, hit) || closest(hit, `${OPERABLE},label`)) return null;
  return isUnseen(hit, control, point) ? hit : null;
}

/** The layer that takes the clicks all along a control. @param {Block} control */
function blockerOf({ element, window }) {
  const [firstLine] = element.getClientRects();
  if (!firstLine) return null;
  const { x, y, width, height } = intersect(firstLine, { ...window, x: window.x - scrollX, y: window.y - scrollY });
  if (width < 4 || height < 4) return null;

  /** @param {number} share How far along the control. */
  const layerAt = (share) => unseenAt(element, { x: x + width * share, y: y + height / 2 });
  const middle = layerAt(0.5);
  return middle && layerAt(0.2) && layerAt(0.8) ? middle : null;
}

/** Carousels call themselves list boxes too, but stay in the flow. @param {Block} block */
function isOpenPopup(block) {
  const { element, floating, box } = block;
  if (!floating || area(box) === 0 || !element.matches(POPUPS) || element.closest("nav,aside")) return false;
  return [...outward(block)].some(isOutOfFlow);
}

/** @param {Block} block */
function isEmptyLayer(block) {
  return !block.paints && block.children.length === 0 && area(block.box) > 400 && isOutOfFlow(block);
}

/** @param {Block} block */
function takesClicks({ element, style }) {
  return element.matches(OPERABLE) && style.pointerEvents !== "none" && style.opacity !== "0" && !isDisabled(element);
}

/** What a pane hides cannot be hit, so an empty layer over a control there is only suspected. @param {Block[]} blocks @param {(box: Box) => Block[]} layersAt @returns {Defect[]} */
function suspectsInPanes(blocks, layersAt) {
  const controls = blocks.filter((block) => block.pane && takesClicks(block));
  return controls.flatMap((control) => {
    const layers = layersAt(control.box).filter((layer) => layer.pane === control.pane);
    return layers.map((layer) => ({ finding: BLOCKS, block: layer, other: control }));
  });
}

/** @param {Scene} scene @returns {Defect[]} */
function unseenLayers({ blocks, unrolled }) {
  // An open menu has a clear layer behind it, so that a click elsewhere closes it.
  if (blocks.some(isOpenPopup)) return [];
  const layersAt = indexByPlace(blocks.filter(isEmptyLayer));
  if (unrolled) return suspectsInPanes(blocks, layersAt);

  const view = { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight };
  /** @param {Block} block */
  const isInView = (block) => inside(view, centre(block.box));
  const controls = blocks.filter((block) => (isInView(block) || layersAt(block.box).length > 0) && takesClicks(block));

  /** @type {Map<Element, Defect>} */
  const found = new Map();
  for (const control of controls.slice(0, MAX_CONTROLS)) {
    // Only what is in view can be hit. The page is back in its place before it paints or runs a script.
    const top = isInView(control) ? view.y : control.box.y - innerHeight / 2;
    if (top !== scrollY) scrollTo({ top, behavior: "instant" });
    const layer = blockerOf(control);
    if (layer && !found.has(layer)) found.set(layer, { finding: BLOCKS, block: blockOf(layer), other: control });
  }
  if (scrollY !== view.y) scrollTo({ top: view.y, behavior: "instant" });
  return [...found.values()];
}

addRule({ order: 44, once: true, find: unseenLayers });
