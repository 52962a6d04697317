// What is painted at a point, which is not always what a click there would reach.
import { EVERY, holds, inside, lineage, parentOf, shadowOf, textRects } from "../dom/dom.js";
import { isLarge } from "./capture.js";

/** @typedef {import("../dom/dom.js").Point} Point */

const LARGEST_ICON = 64;
/** A colour with less alpha than this cannot be seen. */
const FAINTEST = 0.02;
const REPLACED = /^(img|canvas|video|iframe|frame|embed|object|input|select|textarea|progress|meter|hr)$/;
/** The last number of `rgba(0, 0, 0, 0.5)` or of `oklch(0 0 0 / 0.5)`. */
const ALPHA = /(?:rgba\(.*,|\/)\s*([\d.e-]+)\)$/;

/** @param {string} color A computed colour. */
function alphaOf(color) {
  return Number(ALPHA.exec(color)?.[1] ?? 1);
}

/** @param {Element} element */
function ownTexts(element) {
  return [...element.childNodes].filter((child) => child instanceof Text && child.data.trim() !== "");
}

/** @param {Element} element */
export function holdsText(element) {
  return ownTexts(element).length > 0;
}

/**
 * @param {Element} element
 * @param {Point} point
 */
export function hasTextAt(element, point) {
  return ownTexts(element).some((text) => textRects(text).some((rect) => inside(rect, point)));
}

/** @param {Element} element */
function hasFill(element) {
  const { backgroundColor, backgroundImage, backdropFilter } = getComputedStyle(element);
  return alphaOf(backgroundColor) > FAINTEST || backgroundImage !== "none" || backdropFilter !== "none";
}

/**
 * @param {Element} element
 * @param {Point} point
 */
function hasBorderAt(element, point) {
  const { borderStyle, borderTopColor } = getComputedStyle(element);
  if (borderStyle === "none" || alphaOf(borderTopColor) <= FAINTEST) return false;

  const { x, y } = element.getBoundingClientRect();
  const { clientLeft, clientTop, clientWidth, clientHeight } = element;
  return !inside({ x: x + clientLeft, y: y + clientTop, width: clientWidth, height: clientHeight }, point);
}

/** @param {Element} drawing */
function isIcon(drawing) {
  return drawing.getBoundingClientRect().width <= LARGEST_ICON;
}

/**
 * @param {Element} element
 * @param {Point} point
 */
function paintsAt(element, point) {
  if (!element.checkVisibility({ opacityProperty: true })) return false;
  if (hasFill(element)) return true;

  // A drawing's shapes are hit by their outlines, and the room between them is empty.
  if (element instanceof SVGSVGElement) return isIcon(element);
  if (element instanceof SVGElement || REPLACED.test(element.localName)) return true;
  if (element.localName === "button" && element.textContent) return true;
  return hasBorderAt(element, point) || hasTextAt(element, point);
}

/**
 * @param {Document | ShadowRoot} root
 * @param {Point} point
 * @returns {Element[]} From the front to the back.
 */
function stackIn(root, point) {
  const stack = [];
  for (const hit of root.elementsFromPoint(point.x, point.y)) {
    const isExtensions = hit.localName === "sightline-overlay";
    if (isExtensions || hit.getRootNode() !== root) continue;

    const shadow = shadowOf(hit);
    if (shadow) stack.push(...stackIn(shadow, point));
    stack.push(hit);
  }
  return stack;
}

/** @param {Element} element */
function letsMouseThrough(element) {
  return getComputedStyle(element).pointerEvents === "none";
}

/**
 * Runs look while hit tests find the given elements even if they let the mouse through.
 * An adopted sheet is no change to the DOM, and it is gone again before the page can run.
 * @template T
 * @param {Element[]} elements
 * @param {() => T} look
 */
export function withSolid(elements, look) {
  const rootOf = (/** @type {Element} */ element) => /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const roots = new Set(elements.filter(letsMouseThrough).map(rootOf));
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`${EVERY} { pointer-events: auto !important }`);

  for (const root of roots) root.adoptedStyleSheets.push(sheet);
  try {
    return look();
  } finally {
    for (const root of roots) root.adoptedStyleSheets.pop();
  }
}

/** @param {Element} element */
function isOutOfFlow(element) {
  const { position } = getComputedStyle(element);
  return position === "fixed" || position === "absolute";
}

/** @param {Element} element */
function isInFixedLayer(element) {
  return [...lineage(element)].some((outer) => getComputedStyle(outer).position === "fixed");
}

/** @param {Element} element */
function isSmallPicture(element) {
  const whole = element instanceof SVGElement ? (element.ownerSVGElement ?? element) : element;
  return /^(img|svg|video|canvas)$/.test(whole.localName) && !isLarge(whole);
}

/**
 * Whether a fill or text of the element hides most of what is behind it at a point.
 * @param {Element} element
 * @param {Point} point
 */
function isOpaqueAt(element, point) {
  const { backgroundColor, color } = getComputedStyle(element);
  const textAlpha = hasTextAt(element, point) ? alphaOf(color) : 0;
  let alpha = Math.max(alphaOf(backgroundColor), textAlpha);
  for (const outer of lineage(element)) alpha *= Number(getComputedStyle(outer).opacity);
  return alpha >= 0.5;
}

/**
 * Whether an element is, or is part of, a large layer that lets the mouse through, such as a watermark.
 * @param {Element} element
 */
function isInGhostLayer(element) {
  for (const outer of lineage(element)) {
    // Under an open menu the whole body may let the mouse through, which makes no layer of the app.
    if (outer === document.body || !letsMouseThrough(outer)) return false;
    if (isOutOfFlow(outer) && isLarge(outer)) return true;
  }
  return false;
}

/**
 * Whether a person looks through an element at a point: a watermark, a backdrop, an empty overlay.
 * @param {Element} element
 * @param {Point} point
 */
function isSeeThrough(element, point) {
  // A host is hit with whatever lies in its shadow root, wherever that is.
  const isDistantHost = shadowOf(element) && !inside(element.getBoundingClientRect(), point);
  if (isDistantHost && !hasTextAt(element, point)) return true;

  // An empty link or button that is laid over a card is what the card's picture stands for, so it is no overlay.
  const isEmpty = !element.textContent?.trim() && !element.firstElementChild && !paintsAt(element, point);
  const isOverlay = isOutOfFlow(element) && (element.localName === "div" || isLarge(element));
  if (isEmpty && isOverlay) return true;

  return isInGhostLayer(element) && !isOpaqueAt(element, point) && !isSmallPicture(element);
}

/**
 * The element that a person sees in front, of those at a point.
 * @param {Element[]} stack From the front to the back.
 * @param {Point} point
 */
function frontOf(stack, point) {
  const solid = stack.filter((element) => !isSeeThrough(element, point));
  const painter = solid.find((element) => paintsAt(element, point));

  // The padding of a transparent link belongs to the link, not to the card or the large picture behind it.
  const standsOnPainter = (/** @type {Element} */ element) =>
    !painter || holds(painter, element) || (isLarge(painter) && holdsText(element));
  const front = solid.find(standsOnPainter) ?? document.documentElement;

  // A backdrop is what shows where its own container holds nothing else.
  const backdrop = stack.find((element) => paintsAt(element, point));
  if (!backdrop || solid.includes(backdrop)) return front;
  const isAllThatShows = holds(front, backdrop) && !holdsText(front) && !isInFixedLayer(backdrop);
  return isAllThatShows ? backdrop : front;
}

/**
 * @param {Point} point
 * @param {Element[]} near Elements there that count even if they let the mouse through.
 */
export function paintedAt(point, near = []) {
  const hits = withSolid(near, () => stackIn(document, point));
  const shown = hits.filter((element) => element.checkVisibility({ opacityProperty: true }));
  const front = frontOf(shown, point);

  const drawing = [...lineage(front)].findLast((outer) => outer instanceof SVGSVGElement);
  if (drawing && isIcon(drawing)) return drawing;
  if (front instanceof HTMLSlotElement) return parentOf(front) ?? front;
  return front;
}

/** @param {Element} element */
function hidesWhatIsBehind(element) {
  const isFilled = alphaOf(getComputedStyle(element).backgroundColor) > 0.9;
  const isPicture = /^(img|canvas|video|iframe)$/.test(element.localName);
  return (isFilled || isPicture) && element.checkVisibility({ opacityProperty: true });
}

/**
 * Whether no opaque element that is unrelated to this one lies over it at a point.
 * @param {Element} element
 * @param {Point} point
 */
export function showsAt(element, point) {
  for (const hit of stackIn(document, point)) {
    if (hit === element || holds(element, hit)) return true;
    if (hidesWhatIsBehind(hit) && !holds(hit, element)) return false;
  }
  return false;
}
