// What is painted at a point, which is not always what a click there would reach.
import { holds, inside, lineage, parentOf, shadowOf, textRects } from "./dom.js";

/** @typedef {import("./dom.js").Point} Point */

const REPLACED = /^(img|svg|canvas|video|iframe|frame|embed|object|input|select|textarea|button|progress|meter|hr)$/;

/** @param {string} color A computed colour. */
function alphaOf(color) {
  return Number(/(?:rgba\(.*,|\/)\s*([\d.e-]+)\)$/.exec(color)?.[1] ?? 1);
}

/** @param {Element} element @param {Point} point */
function paintsAt(element, point) {
  if (!element.checkVisibility({ opacityProperty: true })) return false;
  const style = getComputedStyle(element);
  if (alphaOf(style.backgroundColor) > 0.02 || style.backgroundImage !== "none" || style.backdropFilter !== "none") return true;
  if (element instanceof SVGElement || (REPLACED.test(element.localName) && (element.localName !== "button" || element.textContent)))
    return true;
  const box = element.getBoundingClientRect();
  const [left, top] = [box.x + element.clientLeft, box.y + element.clientTop];
  const onBorder =
    style.borderStyle !== "none" && !inside({ x: left, y: top, width: element.clientWidth, height: element.clientHeight }, point);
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
    .filter((hit) => hit.getRootNode() === root)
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
  sheet.replaceSync("@layer { * { pointer-events: auto !important } }");
  for (const root of roots) root.adoptedStyleSheets.push(sheet);
  try {
    return look();
  } finally {
    for (const root of roots) root.adoptedStyleSheets.pop();
  }
}

/** @param {Point} point */
export function paintedAt(point) {
  const stack = stackIn(document, point);
  const painter = stack.find((element) => paintsAt(element, point));
  // The padding of a transparent link belongs to the link, not to the card behind it.
  const front = stack.find((element) => element.checkVisibility({ opacityProperty: true }) && (!painter || holds(painter, element)));
  const found = front ?? painter ?? document.documentElement;
  const drawing = [...lineage(found)].findLast((outer) => outer instanceof SVGSVGElement);
  const isIcon = drawing && drawing.getBoundingClientRect().width <= 64;
  return isIcon ? drawing : found instanceof HTMLSlotElement ? (parentOf(found) ?? found) : found;
}

/** Whether no opaque element that is unrelated to this one lies over it at a point. @param {Element} element @param {Point} point */
export function showsAt(element, point) {
  for (const hit of stackIn(document, point)) {
    if (hit === element || holds(element, hit)) return true;
    const opaque = alphaOf(getComputedStyle(hit).backgroundColor) > 0.9 || /^(img|canvas|video|iframe)$/.test(hit.localName);
    if (opaque && hit.checkVisibility({ opacityProperty: true }) && !holds(hit, element)) return false;
  }
  return false;
}
