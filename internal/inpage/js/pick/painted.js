// What is painted at a point, which is not always what a click there would reach.
import { EVERY, holds, inside, intersect, lineage, parentOf, shadowOf, textRects, viewportBox } from "../dom/dom.js";

/** @typedef {import("../dom/dom.js").Point} Point */

const LARGEST_ICON = 64;
const REPLACED = /^(img|canvas|video|iframe|frame|embed|object|input|select|textarea|button|progress|meter|hr)$/;

/** @param {string} color A computed colour. */
function alphaOf(color) {
  return Number(/(?:rgba\(.*,|\/)\s*([\d.e-]+)\)$/.exec(color)?.[1] ?? 1);
}

/** @param {Element} element @param {Point} point */
function paintsAt(element, point) {
  if (!element.checkVisibility({ opacityProperty: true })) return false;
  const style = getComputedStyle(element);
  if (alphaOf(style.backgroundColor) > 0.02 || style.backgroundImage !== "none" || style.backdropFilter !== "none")
    return true;
  const box = element.getBoundingClientRect();
  // A drawing's shapes are hit by their outlines, and the room between them is empty.
  if (element instanceof SVGElement) return !(element instanceof SVGSVGElement) || box.width <= LARGEST_ICON;
  if (REPLACED.test(element.localName) && (element.localName !== "button" || element.textContent)) return true;
  const [left, top] = [box.x + element.clientLeft, box.y + element.clientTop];
  const onBorder =
    style.borderStyle !== "none" &&
    !inside({ x: left, y: top, width: element.clientWidth, height: element.clientHeight }, point);
  if (onBorder && alphaOf(style.borderTopColor) > 0.02) return true;
  return hasTextAt(element, point);
}

/** @param {Element} element @param {Point} point */
export function hasTextAt(element, point) {
  const texts = [...element.childNodes].filter((child) => child instanceof Text && child.data.trim());
  return texts.some((text) => textRects(text).some((rect) => inside(rect, point)));
}

/** @param {Document | ShadowRoot} root @param {Point} point @returns {Element[]} From the front to the back. */
function stackIn(root, point) {
  return root
    .elementsFromPoint(point.x, point.y)
    .filter((hit) => hit.getRootNode() === root && hit.localName !== "sightline-overlay") // that is the extension's
    .flatMap((hit) => {
      const shadow = shadowOf(hit);
      return shadow ? [...stackIn(shadow, point), hit] : [hit];
    });
}

/**
 * Runs look while hit tests find the given elements even if they let the mouse through.
 * An adopted sheet is no change to the DOM, and it is gone again before the page can run.
 * @template T
 * @param {Element[]} elements
 * @param {() => T} look
 */
export function withSolid(elements, look) {
  const ghosts = elements.filter((element) => getComputedStyle(element).pointerEvents === "none");
  const roots = [...new Set(ghosts.map((ghost) => /** @type {Document | ShadowRoot} */ (ghost.getRootNode())))];
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`${EVERY} { pointer-events: auto !important }`);
  for (const root of roots) root.adoptedStyleSheets.push(sheet);
  try {
    return look();
  } finally {
    for (const root of roots) root.adoptedStyleSheets.pop();
  }
}

/** Whether an element covers a quarter of the viewport. @param {Element} element */
function isLarge(element) {
  const { width, height } = intersect(element.getBoundingClientRect(), viewportBox());
  return width * height >= (innerWidth * innerHeight) / 4;
}

/** @param {Element} element */
function isOutOfFlow(element) {
  return /^(fixed|absolute)$/.test(getComputedStyle(element).position);
}

/** Whether a fill or text of the element hides most of what is behind it at a point. @param {Element} element @param {Point} point */
function isOpaqueAt(element, point) {
  const { backgroundColor, color } = getComputedStyle(element);
  const alpha = Math.max(alphaOf(backgroundColor), hasTextAt(element, point) ? alphaOf(color) : 0);
  return [...lineage(element)].reduce((share, outer) => share * Number(getComputedStyle(outer).opacity), alpha) >= 0.5;
}

/**
 * Whether an element is, or is part of, a large layer that a person looks through: a watermark, a backdrop, an empty overlay.
 * @param {Element} element @param {Point} point
 */
function isSeeThrough(element, point) {
  // A host is hit with whatever lies in its shadow root, wherever that is.
  if (shadowOf(element) && !inside(element.getBoundingClientRect(), point) && !hasTextAt(element, point)) return true;
  const isEmpty = !element.textContent?.trim() && !element.firstElementChild && !paintsAt(element, point);
  // An empty link or button that is laid over a card is what the card's picture stands for.
  if (isEmpty && isOutOfFlow(element) && (element.localName === "div" || isLarge(element))) return true;
  for (const outer of lineage(element)) {
    // Under an open menu the whole body may let the mouse through, which makes no layer of the app.
    if (outer === document.body || getComputedStyle(outer).pointerEvents !== "none") return false;
    if (isOutOfFlow(outer) && isLarge(outer))
      return !isOpaqueAt(element, point) && (isLarge(element) || !isPicture(element));
  }
  return false;
}

/** @param {Element} element */
function isPicture(element) {
  const drawing = element instanceof SVGElement ? (element.ownerSVGElement ?? element) : element;
  return /^(img|svg|video|canvas)$/.test(drawing.localName) && !isLarge(drawing);
}

/** @param {Element} element */
function holdsText(element) {
  return [...element.childNodes].some((child) => child instanceof Text && child.data.trim());
}

/** @param {Point} point @param {Element[]} near Elements there that count even if they let the mouse through. */
export function paintedAt(point, near = []) {
  const hits = withSolid(near, () => stackIn(document, point));
  const shown = hits.filter((element) => element.checkVisibility({ opacityProperty: true }));
  const stack = shown.filter((element) => !isSeeThrough(element, point));
  const painter = stack.find((element) => paintsAt(element, point));
  // The padding of a transparent link belongs to the link, not to the card or the large picture behind it.
  const front = stack.find(
    (element) => !painter || holds(painter, element) || (isLarge(painter) && holdsText(element)),
  );
  let found = front ?? document.documentElement;
  // A backdrop is what shows where its own container holds nothing else.
  const backdrop = shown.find((element) => paintsAt(element, point));
  if (backdrop && !stack.includes(backdrop) && holds(found, backdrop) && !holdsText(found) && !isFixed(backdrop))
    found = backdrop;
  const drawing = [...lineage(found)].findLast((outer) => outer instanceof SVGSVGElement);
  const isIcon = drawing && drawing.getBoundingClientRect().width <= LARGEST_ICON;
  return isIcon ? drawing : found instanceof HTMLSlotElement ? (parentOf(found) ?? found) : found;
}

/** @param {Element} element */
function isFixed(element) {
  return [...lineage(element)].some((outer) => getComputedStyle(outer).position === "fixed");
}

/** Whether no opaque element that is unrelated to this one lies over it at a point. @param {Element} element @param {Point} point */
export function showsAt(element, point) {
  for (const hit of stackIn(document, point)) {
    if (hit === element || holds(element, hit)) return true;
    const opaque =
      alphaOf(getComputedStyle(hit).backgroundColor) > 0.9 || /^(img|canvas|video|iframe)$/.test(hit.localName);
    if (opaque && hit.checkVisibility({ opacityProperty: true }) && !holds(hit, element)) return false;
  }
  return false;
}
