// The one thing that a person would scroll to see the rest: the page, or its main pane.
import { holds, intersect, lineage, viewportBox } from "../dom/dom.js";
import { openModal } from "../dom/visible.js";
import { activity, frameIds } from "../dom/watch.js";
import { takesWheel } from "./listeners.js";

/** @typedef {import("../dom/dom.js").Box} Box */

export function page() {
  return document.scrollingElement ?? document.documentElement;
}

/**
 * How much of its content a scroller hides.
 * @param {Element} scroller
 */
export function roomOf(scroller) {
  return scroller.scrollHeight - scroller.clientHeight;
}

/** Whether the page itself scrolls by more than a stray margin would make it. */
export function pageScrolls() {
  return roomOf(page()) > innerHeight / 2;
}

/**
 * The part of the viewport in which a scroller shows its content.
 * @param {Element} scroller
 * @returns {Box}
 */
export function viewOf(scroller) {
  if (scroller === page()) return viewportBox();
  const { x, y } = scroller.getBoundingClientRect();
  const zoom = zoomOf(scroller);
  return {
    x: x + scroller.clientLeft * zoom,
    y: y + scroller.clientTop * zoom,
    width: scroller.clientWidth * zoom,
    height: scroller.clientHeight * zoom,
  };
}

/**
 * How many of the viewport's pixels one of the scroller's takes.
 * @param {Element} scroller
 */
export function zoomOf(scroller) {
  if (scroller === page() || !(scroller instanceof HTMLElement)) return 1;
  const laidOut = scroller.offsetHeight;
  const shown = scroller.getBoundingClientRect().height;
  return laidOut === 0 || Math.abs(shown - laidOut) < 1 ? 1 : shown / laidOut;
}

/**
 * The height of all of a scroller's content, in the viewport's pixels.
 * @param {Element} scroller
 */
export function heightOf(scroller) {
  return scroller.scrollHeight * zoomOf(scroller);
}

/**
 * A chat's pane starts at its end, and counts from there.
 * @param {Element} scroller
 */
function startOf(scroller) {
  const { display, flexDirection } = getComputedStyle(scroller);
  const isReversed = scroller !== page() && display.endsWith("flex") && flexDirection === "column-reverse";
  return isReversed ? -roomOf(scroller) : 0;
}

/**
 * How far a scroller is from its top, in the viewport's pixels.
 * @param {Element} scroller
 */
export function offsetOf(scroller) {
  return (scroller.scrollTop - startOf(scroller)) * zoomOf(scroller);
}

/**
 * Where the top of a scroller's content lies now, in the viewport.
 * @param {Element} scroller
 */
export function contentTopOf(scroller) {
  return viewOf(scroller).y - offsetOf(scroller);
}

/**
 * @param {Element} scroller
 * @param {number} offset
 */
export function moveTo(scroller, offset) {
  scroller.scrollTo({ top: offset / zoomOf(scroller) + startOf(scroller), behavior: "instant" });
}

/**
 * The height of the children that follow the flow, wherever a transform has moved them to.
 * @param {Element} box
 */
function flowHeightOf(box) {
  let top = Infinity;
  let bottom = -Infinity;
  for (const child of box.children) {
    const { position, display } = getComputedStyle(child);
    if (display === "none" || position === "absolute" || position === "fixed") continue;
    const rect = child.getBoundingClientRect();
    top = Math.min(top, rect.top);
    bottom = Math.max(bottom, rect.bottom);
  }
  return Math.max(0, bottom - top);
}

/**
 * Whether an element's transform only moves it up or down, as that of a script which does the scrolling does.
 * @param {Element} element
 */
export function isSlid(element) {
  const { transform } = getComputedStyle(element);
  if (transform === "none") return false;
  const { a, b, c, d, e } = new DOMMatrix(transform);
  return a === 1 && d === 1 && b === 0 && c === 0 && e === 0;
}

/**
 * The children of a pane that a script moves by a transform, in place of scrolling the pane.
 * @param {Element} pane
 */
export function slidContentOf(pane) {
  const { height } = viewOf(pane);
  return [...pane.children].filter((child) => child.getBoundingClientRect().height > height + 1 && isSlid(child));
}

/** @param {Element} pane */
export function scrollsNatively(pane) {
  return /auto|scroll/.test(getComputedStyle(pane).overflowY);
}

/**
 * Whether a wheel would move a pane. Some libraries hide the overflow, and move the content by script.
 * A map takes the wheel too, but its tiles do not follow the flow.
 * @param {Element} pane
 */
export function isScrollable(pane) {
  if (scrollsNatively(pane)) return true;
  if (getComputedStyle(pane).overflowY !== "hidden") return false;
  const overflows = flowHeightOf(pane) > viewOf(pane).height + 1;
  return overflows && (takesWheel(pane) || slidContentOf(pane).length > 0);
}

/**
 * Whether a box as large as the window cuts off content that follows in the flow, as under a consent box.
 * @param {Element} pane
 */
export function isLocked(pane) {
  const view = viewOf(pane);
  const fillsWindow = view.width >= innerWidth * 0.9 && Math.abs(view.height - innerHeight) <= 2;
  if (!fillsWindow || isScrollable(pane) || roomOf(pane) <= innerHeight / 4) return false;
  return pane === document.body || flowHeightOf(pane) > innerHeight * 1.25;
}

/**
 * The body's overflow is the page's, unless the root has its own.
 * @param {Element} pane
 */
export function passesOverflowOn(pane) {
  return pane === document.body && getComputedStyle(document.documentElement).overflow === "visible";
}

/**
 * How much of the window a pane takes, or 0 if it is too small to be the main one.
 * @param {Element} pane
 */
function shareOf(pane) {
  const { width, height } = intersect(viewOf(pane), viewportBox());
  const isLarge = width >= innerWidth * 0.3 && height >= innerHeight * 0.45;
  return isLarge ? width * height : 0;
}

/** @param {Element} pane */
function mayBeMain(pane) {
  const shows = pane.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  if (pane === page() || pane.matches("textarea,select") || !shows || shareOf(pane) === 0) return false;
  if (frameIds.has(pane)) return true;
  return isScrollable(pane) && roomOf(pane) > roomOf(page()) && !passesOverflowOn(pane);
}

/**
 * A shell that is a few pixels too tall gives way to the pane inside it.
 * @param {Element} pane
 */
function weightOf(pane) {
  const hidesMuch = frameIds.has(pane) || roomOf(pane) > 80;
  return hidesMuch ? shareOf(pane) : shareOf(pane) / 100;
}

/**
 * The largest pane or frame that holds the page's content, if the page itself hardly scrolls.
 * @param {Element[]} panes
 * @returns {Element | undefined}
 */
export function mainPane(panes) {
  if (pageScrolls()) return undefined;
  const candidates = panes.filter(mayBeMain);
  const modal = openModal(activity.hasShadowRoots);
  const ofModal = modal ? candidates.filter((pane) => holds(modal, pane) || holds(pane, modal)) : [];
  const best = ofModal.length > 0 ? ofModal : candidates;
  return best.sort((a, b) => weightOf(b) - weightOf(a))[0];
}

/**
 * The boxes around an element that may scroll it, innermost first, and without the page.
 * @param {Element} element
 */
export function panesAround(element) {
  const panes = [];
  for (const outer of lineage(element)) {
    if (outer !== element && outer !== page() && !passesOverflowOn(outer)) panes.push(outer);
    if (getComputedStyle(outer).position === "fixed") break;
  }
  return panes;
}

/**
 * The nearest pane that cannot show all of an element's height at once. A frame's page is such a pane.
 * @param {Element} element
 */
export function paneCutting(element) {
  const { height } = element.getBoundingClientRect();
  /** @param {Element} pane */
  const cuts = (pane) => roomOf(pane) > 1 && viewOf(pane).height < height - 1;

  const pane = panesAround(element).find((outer) => cuts(outer) && isScrollable(outer));
  if (pane) return pane;
  return window !== top && cuts(page()) ? page() : undefined;
}
