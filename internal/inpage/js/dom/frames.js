// Where a frame's document lies in the document that holds it.
import { intersect, viewportBox } from "./dom.js";
import { frameOwners } from "./watch.js";

/** @param {string} id */
export function locate(id) {
  const owner = /** @type {HTMLElement} */ (frameOwners.get(id));
  const rect = owner.getBoundingClientRect();
  const style = getComputedStyle(owner);
  const [left, top, right, bottom] = [style.paddingLeft, style.paddingTop, style.paddingRight, style.paddingBottom].map(
    Number.parseFloat,
  );
  // offsetWidth is rounded, so a ratio this close to 1 is no scale.
  const ratio = (/** @type {number} */ shown, /** @type {number} */ laidOut) =>
    Math.abs(shown - laidOut) < 1 ? 1 : shown / laidOut;
  const [scaleX, scaleY] = [ratio(rect.width, owner.offsetWidth), ratio(rect.height, owner.offsetHeight)];
  const [x, y] = [rect.x + (owner.clientLeft + left) * scaleX, rect.y + (owner.clientTop + top) * scaleY];
  const content = {
    x,
    y,
    width: (owner.clientWidth - left - right) * scaleX,
    height: (owner.clientHeight - top - bottom) * scaleY,
  };
  return { placement: { x, y, scaleX, scaleY }, window: intersect(content, viewportBox()) };
}
