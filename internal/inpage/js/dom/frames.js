// Where a frame's document lies in the document that holds it.
import { intersect, viewportBox } from "./dom.js";
import { frameIds, frameOwners } from "./watch.js";

/**
 * @typedef {object} Frame
 * @property {string} id Empty until Go has said which frame the element holds.
 * @property {string} label
 * @property {boolean} deferred It will load only when the page is scrolled near it, and shows nothing until then.
 */

/** @param {Element} owner */
export function isDeferred(owner) {
  if (!(owner instanceof HTMLIFrameElement) || owner.loading !== "lazy") return false;
  const { width, height } = intersect(owner.getBoundingClientRect(), viewportBox());
  // In a closed <details> it has a box, though it is not drawn.
  const isOutOfSight = width * height === 0 || !owner.checkVisibility();
  const inner = isOutOfSight ? owner.contentDocument : null;
  return inner?.URL === "about:blank" && !inner.body?.hasChildNodes();
}

/**
 * @param {Element} owner
 * @returns {Frame}
 */
export function frameOf(owner) {
  const address = (owner.getAttribute("src") ?? "").split(/[?#]/)[0];
  const label = owner.getAttribute("title") || address || owner.getAttribute("name") || owner.id;
  return { id: frameIds.get(owner) ?? "", label: label.slice(0, 200), deferred: isDeferred(owner) };
}

/**
 * @param {number} shown
 * @param {number} laidOut This is rounded, so a ratio close to 1 is no scale.
 */
function scaleOf(shown, laidOut) {
  return Math.abs(shown - laidOut) < 1 ? 1 : shown / laidOut;
}

/** @param {string} id */
export function locate(id) {
  const owner = /** @type {HTMLElement} */ (frameOwners.get(id));
  const rect = owner.getBoundingClientRect();
  const style = getComputedStyle(owner);
  const padding = (/** @type {string} */ side) => Number.parseFloat(style.getPropertyValue(`padding-${side}`));

  const scaleX = scaleOf(rect.width, owner.offsetWidth);
  const scaleY = scaleOf(rect.height, owner.offsetHeight);
  const x = rect.x + (owner.clientLeft + padding("left")) * scaleX;
  const y = rect.y + (owner.clientTop + padding("top")) * scaleY;
  const width = (owner.clientWidth - padding("left") - padding("right")) * scaleX;
  const height = (owner.clientHeight - padding("top") - padding("bottom")) * scaleY;
  return { placement: { x, y, scaleX, scaleY }, window: intersect({ x, y, width, height }, viewportBox()) };
}
