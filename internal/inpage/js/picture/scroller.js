// The one thing that a person would scroll to see the rest: the page, or its main pane.
import { holds, intersect, lineage, viewportBox } from "../dom/dom.js";
import { openModal } from "../dom/visible.js";
import { activity, frameIds } from "../dom/watch.js";

/** @typedef {import("../dom/dom.js").Box} Box */

export const page = () => document.scrollingElement ?? document.documentElement;

/** How much of its content a scroller hides. @param {Element} scroller */
export const roomOf = (scroller) => scroller.scrollHeight - scroller.clientHeight;

/** The part of the viewport in which a scroller shows its content. @param {Element} scroller @returns {Box} */
export function viewOf(scroller) {
  if (scroller === page()) return viewportBox();
  const { x, y, height } = scroller.getBoundingClientRect();
  const zoom = zoomOf(scroller, height);
  const { clientLeft, clientTop, clientWidth, clientHeight } = scroller;
  return { x: x + clientLeft * zoom, y: y + clientTop * zoom, width: clientWidth * zoom, height: clientHeight * zoom };
}

/** How many of the viewport's pixels one of the scroller's takes. @param {Element} scroller @param {number} [shown] */
export function zoomOf(scroller, shown = scroller.getBoundingClientRect().height) {
  const laidOut = scroller instanceof HTMLElement && scroller !== page() ? scroller.offsetHeight : 0;
  return laidOut === 0 || Math.abs(shown - laidOut) < 1 ? 1 : shown / laidOut;
}

/** A chat's pane starts at its end, and counts from there. @param {Element} scroller */
function startOf(scroller) {
  const { display, flexDirection } = getComputedStyle(scroller);
  return scroller !== page() && display.endsWith("flex") && flexDirection === "column-reverse" ? -roomOf(scroller) : 0;
}

/** How far a scroller is from its top, in the viewport's pixels. @param {Element} scroller */
export const offsetOf = (scroller) => (scroller.scrollTop - startOf(scroller)) * zoomOf(scroller);

/** @param {Element} scroller @param {number} offset */
export function moveTo(scroller, offset) {
  scroller.scrollTo({ top: offset / zoomOf(scroller) + startOf(scroller), behavior: "instant" });
}

/** Whether a wheel would move a pane. Some libraries hide the overflow, and move it by script. @param {Element} pane */
export function isScrollable(pane) {
  return (
    /auto|scroll/.test(getComputedStyle(pane).overflowY) ||
    pane.matches(".ps,.ps-container,[data-scrollbar],.nicescroll")
  );
}

/** Whether a box as large as the window cuts off content that follows in the flow, as under a consent box. @param {Element} pane */
export function isLocked(pane) {
  const view = viewOf(pane);
  if (isScrollable(pane) || view.width < innerWidth * 0.9 || Math.abs(view.height - innerHeight) > 2) return false;
  const inFlow = [...pane.children].filter((child) => /static|relative/.test(getComputedStyle(child).position));
  return (
    roomOf(pane) > innerHeight / 4 &&
    (pane === document.body || inFlow.some((child) => child.getBoundingClientRect().bottom > innerHeight * 1.25))
  );
}

/** The largest pane or frame that holds the page's content, if the page itself hardly scrolls. @param {Element[]} panes */
export function mainPane(panes) {
  const modal = openModal(activity.hasShadowRoots);
  const area = (/** @type {Element} */ pane) => {
    const { width, height } = intersect(viewOf(pane), viewportBox());
    return width >= innerWidth * 0.3 && height >= innerHeight * 0.45 ? width * height : 0;
  };
  const candidates = panes.filter((pane) => {
    if (
      pane === page() ||
      pane.matches("textarea,select") ||
      !pane.checkVisibility({ opacityProperty: true, visibilityProperty: true })
    )
      return false;
    if (area(pane) === 0 || roomOf(page()) > innerHeight / 2) return false;
    return frameIds.has(pane) || (isScrollable(pane) && roomOf(pane) > roomOf(page()) && !passesOverflowOn(pane));
  });
  const inModal = candidates.filter((pane) => modal && (holds(modal, pane) || holds(pane, modal)));
  // A shell that is a few pixels too tall gives way to the pane inside it.
  const weight = (/** @type {Element} */ pane) => area(pane) * (frameIds.has(pane) || roomOf(pane) > 80 ? 1 : 0.01);
  return (inModal.length > 0 ? inModal : candidates).sort((a, b) => weight(b) - weight(a))[0];
}

/** The body's overflow is the page's, unless the root has its own. @param {Element} pane */
export function passesOverflowOn(pane) {
  return pane === document.body && getComputedStyle(document.documentElement).overflow === "visible";
}

/** The nearest pane that cannot show all of an element at once. @param {Element} element */
export function paneCutting(element) {
  const { height } = element.getBoundingClientRect();
  for (const outer of lineage(element)) {
    const scrolls =
      outer !== element && outer !== page() && roomOf(outer) > 1 && !passesOverflowOn(outer) && isScrollable(outer);
    if (scrolls && viewOf(outer).height < height - 1) return outer;
    if (getComputedStyle(outer).position === "fixed") break;
  }
  return window !== top && height > innerHeight + 1 && roomOf(page()) > 1 ? page() : undefined;
}
