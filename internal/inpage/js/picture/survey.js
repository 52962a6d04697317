// One walk over the page for all that keeps a picture from being whole.
import { eachChild, holds, parentOf } from "../dom/dom.js";
import { isPinned } from "../dom/visible.js";
import { frameIds } from "../dom/watch.js";

const LAZY = /^data-(src|srcset|bg|background|background-image|bgset|original|lazy|lazy-src)$/;

/**
 * @typedef {object} Survey
 * @property {Element[]} faded What has room on the page and does not show.
 * @property {Element[]} lazy What a script may load when it comes into view.
 * @property {Element[]} skipped What the browser paints only near the viewport.
 * @property {Element[]} stuck Fixed and sticky elements.
 * @property {Element[]} panes What hides some of its content, and frames.
 * @property {boolean} hasRows Whether any element has as many children as a list would.
 */

/** @returns {Survey} */
export function survey() {
  /** @type {Survey} */
  const found = { faded: [], lazy: [], skipped: [], stuck: [], panes: [], hasRows: false };
  /** @param {Node} element @param {boolean} floats Whether it is inside a fixed element, which scrolling never reveals. */
  const visit = (element, floats) => {
    if (!(element instanceof Element)) return;
    const style = getComputedStyle(element);
    if (style.display === "none") return;
    const { position } = style;
    if (position === "sticky" || (position === "fixed" && isPinned(element))) found.stuck.push(element);
    if (style.contentVisibility === "auto") found.skipped.push(element);
    const scrolls = style.overflowY !== "visible" && element.scrollHeight > element.clientHeight + 1;
    if (scrolls || frameIds.has(element)) found.panes.push(element);
    const floating = !scrolls && (floats || position === "fixed");
    if (!floating && isFaded(element, style)) found.faded.push(element);
    if (isLazy(element)) found.lazy.push(element);
    found.hasRows ||= element.childElementCount >= 6 && element !== document.body;
    if (!(element instanceof SVGElement)) eachChild(element, (child) => visit(child, floating));
  };
  if (document.body) visit(document.body, false);
  return found;
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
export function isFaded(element, style = getComputedStyle(element)) {
  if (Number(style.opacity) < 0.1) return true;
  return style.visibility === "hidden" && getComputedStyle(parentOf(element) ?? element).visibility === "visible";
}

/** @param {Element} element */
function isLazy(element) {
  if (element.localName === "img" && !element.hasAttribute("src")) return true;
  if (element.localName === "iframe") return true;
  return (
    element.getAttributeNames().some((name) => LAZY.test(name)) || /\blazy/i.test(element.getAttribute("class") ?? "")
  );
}

/** How the page's scripts follow scrolling, which only their own world knows. */
export function scripts() {
  /** @type {Element[]} */
  const observed = [];
  let said = "";
  const asking = new AbortController();
  const options = { capture: true, signal: asking.signal };
  addEventListener(
    "sightline:observed",
    (event) => observed.push(/** @type {Element} */ (event.composedPath()[0])),
    options,
  );
  addEventListener(
    "sightline:scrolling",
    (event) => {
      said = String(/** @type {CustomEvent} */ (event).detail);
    },
    options,
  );
  dispatchEvent(new Event("sightline:ask-scrolling"));
  asking.abort();
  // Routers observe links, to fetch their pages early.
  return {
    observed: observed.filter((target) => !target.matches("a[href]") || isFaded(target)),
    hears: said[0] === "1",
    measures: said[1] === "1",
  };
}

/** Whether a menu, list or tip is open. Many close when the page scrolls. */
export function hasPopup() {
  const popups =
    "[role=menu],[role=listbox],[role=tooltip],[role=dialog],:popover-open,.dropdown-menu,[data-popper-placement]";
  return [...document.querySelectorAll(popups)].some((popup) => {
    const floats = [popup, popup.parentElement].some(
      (box) => box && /absolute|fixed/.test(getComputedStyle(box).position),
    );
    const shows =
      popup.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
      popup.getBoundingClientRect().height > 1;
    // A consent box is a dialog too, and stays.
    return (
      floats &&
      shows &&
      (popup.role !== "dialog" || (holds(popup, document.activeElement) && popup.ariaModal !== "true"))
    );
  });
}
