// One walk over the page for all that keeps a picture from being whole.
import { eachChild, holds, parentOf } from "../dom/dom.js";
import { isPinned } from "../dom/visible.js";
import { frameIds } from "../dom/watch.js";

const LAZY_ATTRIBUTE = /^data-(src|srcset|bg|background|background-image|bgset|original|lazy|lazy-src)$/;
const POPUPS =
  "[role=menu],[role=listbox],[role=tooltip],[role=dialog],:popover-open,.dropdown-menu,[data-popper-placement]";
/** An element with this many children may be a list. */
const LEAST_ROWS = 6;

/**
 * @typedef {object} Survey
 * @property {Element[]} faded What has room on the page and does not show.
 * @property {Element[]} lazy What a script may load when it comes into view.
 * @property {Element[]} skipped What the browser paints only near the viewport.
 * @property {Element[]} fixedBackgrounds What has a background that is painted only inside the viewport.
 * @property {Element[]} stuck Fixed and sticky elements.
 * @property {Element[]} panes What hides some of its content, and frames.
 * @property {boolean} hasList Whether any element may be a list.
 */

/** @returns {Survey} */
export function survey() {
  /** @type {Survey} */
  const found = { faded: [], lazy: [], skipped: [], fixedBackgrounds: [], stuck: [], panes: [], hasList: false };
  if (hasFixedBackground(getComputedStyle(document.documentElement))) {
    found.fixedBackgrounds.push(document.documentElement);
  }
  if (document.body) visit(found, document.body, false);
  return found;
}

/**
 * @param {Survey} found
 * @param {Node} element
 * @param {boolean} inFixed Whether it is inside a fixed element, which scrolling never reveals.
 */
function visit(found, element, inFixed) {
  if (!(element instanceof Element)) return;
  const style = getComputedStyle(element);
  if (style.display === "none") return;

  const { position } = style;
  const hidesContent = style.overflowY !== "visible" && element.scrollHeight > element.clientHeight + 1;
  const floats = !hidesContent && (inFixed || position === "fixed");

  if (position === "sticky" || (position === "fixed" && isPinned(element))) found.stuck.push(element);
  if (style.contentVisibility === "auto") found.skipped.push(element);
  if (hasFixedBackground(style)) found.fixedBackgrounds.push(element);
  if (hidesContent || frameIds.has(element)) found.panes.push(element);
  if (!floats && isFaded(element, style)) found.faded.push(element);
  if (isLazy(element)) found.lazy.push(element);
  found.hasList ||= mayBeList(element);

  if (!(element instanceof SVGElement)) eachChild(element, (child) => visit(found, child, floats));
}

/** @param {CSSStyleDeclaration} style */
function hasFixedBackground(style) {
  return style.backgroundAttachment.includes("fixed") && style.backgroundImage !== "none";
}

/**
 * A list has many rows or, if they are large and it draws only those in view, far more room than its last row needs.
 * @param {Element} element
 */
function mayBeList(element) {
  const last = element.lastElementChild;
  if (!last || element === document.body) return false;
  if (element.childElementCount >= LEAST_ROWS) return true;
  if (element.clientHeight < 2 * innerHeight) return false;

  const box = element.getBoundingClientRect();
  const rowsHeight =
    last.getBoundingClientRect().bottom - (element.firstElementChild ?? last).getBoundingClientRect().top;
  return box.height - rowsHeight > innerHeight;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function isFaded(element, style = getComputedStyle(element)) {
  if (Number(style.opacity) < 0.1) return true;
  if (style.visibility !== "hidden") return false;
  // What only inherits that appears with its parent.
  return getComputedStyle(parentOf(element) ?? element).visibility === "visible";
}

/** @param {Element} element */
function isLazy(element) {
  if (element.localName === "iframe") return true;
  if (element.localName === "img" && !element.hasAttribute("src")) return true;
  if (element.getAttributeNames().some((name) => LAZY_ATTRIBUTE.test(name))) return true;
  return /\blazy/i.test(element.getAttribute("class") ?? "");
}

/** @param {Element | null} element */
function isOutOfFlow(element) {
  return element !== null && /absolute|fixed/.test(getComputedStyle(element).position);
}

/** @param {Element} popup */
function isOpenPopup(popup) {
  const floats = isOutOfFlow(popup) || isOutOfFlow(popup.parentElement);
  const shows = popup.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  if (!floats || !shows || popup.getBoundingClientRect().height <= 1) return false;
  if (popup.role !== "dialog") return true;
  // A consent box is a dialog too, and stays.
  return holds(popup, document.activeElement) && popup.ariaModal !== "true";
}

/** Whether a menu, list or tip is open. Many close when the page scrolls. */
export function hasPopup() {
  return [...document.querySelectorAll(POPUPS)].some(isOpenPopup);
}
