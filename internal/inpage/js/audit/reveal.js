// Scrolls panes and frames to what they hide, and puts them back.
import { intersect, nextFrame } from "../dom/dom.js";
import { element } from "../dom/refs.js";
import { activity } from "../dom/watch.js";
import { area } from "./geometry.js";
import { scrollingOf } from "./scene.js";

/** @typedef {import("../dom/dom.js").Box} Box */
/** @typedef {import("../dom/dom.js").Point} Point */
/** @typedef {import("./scene.js").Block} Block */

/** How far into a pane a place is brought: clear of a sticky heading, with most of the pane left for what follows. */
const PLACE_IN_PANE = 0.3;

/** Where each scroller stood before it was first moved. @type {Map<Element, {left: number, top: number}>} */
const positions = new Map();
let hushed = false;

/** The part of a box that some panes show as they are scrolled now. @param {Box} box @param {Block | null} innermost */
export function shownInPanes(box, innermost) {
  let shown = box;
  for (let pane = innermost; pane; pane = pane.pane) shown = intersect(shown, pane.box);
  return shown;
}

/** Whether a pane, or the frame that this document is in, hides some of a box. @param {Box} box @param {Block | null} pane */
export function isScrolledAway(box, pane) {
  let shown = shownInPanes(box, pane);
  if (window !== top) shown = intersect(shown, { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight });
  return area(shown) < area(box) * 0.9;
}

/**
 * Scrolls to a point of the viewport, and returns where the point then is.
 * @param {Element} scroller @param {Box} view The part of the viewport that it shows its content in. @param {Point} point
 */
function scrollToPoint(scroller, view, point) {
  const before = { left: scroller.scrollLeft, top: scroller.scrollTop };
  if (!positions.has(scroller)) positions.set(scroller, before);

  const showsAcross = point.x >= view.x && point.x < view.x + view.width / 2;
  scroller.scrollBy({
    left: showsAcross ? 0 : point.x - view.x - view.width * PLACE_IN_PANE,
    top: point.y - view.y - view.height * PLACE_IN_PANE,
    behavior: "instant",
  });
  return { x: point.x - (scroller.scrollLeft - before.left), y: point.y - (scroller.scrollTop - before.top) };
}

/** Unlike lineage, this also takes an element of the document around this one, which is no instance of this one's classes. @param {Element} subject */
function* ancestorsOf(subject) {
  /** @type {Element | undefined} */
  let at = subject;
  while (at) {
    yield at;
    at = at.assignedSlot ?? at.parentElement ?? /** @type {ShadowRoot | null} */ (at.parentNode)?.host;
  }
}

/** Scrolls the panes around an element, and then its frame and the panes around that. @param {Element} subject @param {Point} offset */
function scrollAround(subject, offset) {
  const corner = subject.getBoundingClientRect();
  let point = { x: corner.x + offset.x, y: corner.y + offset.y };
  for (const ancestor of ancestorsOf(subject)) {
    const { across, down } = scrollingOf(ancestor, getComputedStyle(ancestor));
    if (across || down) point = scrollToPoint(ancestor, ancestor.getBoundingClientRect(), point);
  }

  // The page itself need not move, since a picture can show any part of it.
  const { defaultView: view, scrollingElement } = subject.ownerDocument;
  if (!view?.frameElement || !scrollingElement) return;
  point = scrollToPoint(scrollingElement, { x: 0, y: 0, width: view.innerWidth, height: view.innerHeight }, point);
  scrollAround(view.frameElement, point);
}

/**
 * Brings a place into view, and reports whether its element is still there. This document's scripts hear no scroll event.
 * @param {{ref: number, offset: Point}} place The offset is from the element's corner.
 */
export async function show({ ref, offset }) {
  const subject = element(ref);
  if (!subject?.isConnected) return false;
  if (!hushed) activity.hushed.scroll++;
  hushed = true;
  scrollAround(subject, offset);
  await nextFrame();
  return true;
}

/** Undoes every call of show. */
export async function putBack() {
  if (!hushed) return;
  for (const [scroller, position] of positions) scroller.scrollTo({ ...position, behavior: "instant" });
  positions.clear();
  // The events of this scrolling come with the next frame.
  await nextFrame();
  hushed = false;
  activity.hushed.scroll--;
}
