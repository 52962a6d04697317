// Scrolls through a page as a person would, so that it shows what it keeps for then. What has appeared is kept in sight.
import { boxOf, holds, intersect, nextFrame } from "../dom/dom.js";
import { pendingWork, revision } from "../dom/watch.js";
import { moveTo, offsetOf, viewOf } from "./scroller.js";
import { impose } from "./sheets.js";
import { isFaded } from "./survey.js";

const LOOK = ["opacity", "visibility", "transform", "translate", "scale", "rotate", "filter", "clip-path"];
// A handler that is throttled answers within this time, and an entrance is over within the next.
const [THROTTLE, ENTRANCE] = [160, 1200];

/** @param {Element} element */
function lookOf(element) {
  const style = getComputedStyle(element);
  return LOOK.map((name) => `${name}:${style.getPropertyValue(name)}`).join(";");
}

/** Ends the animations that bring an element in. @param {Element} element */
export function finishEntrance(element) {
  for (const animation of element.getAnimations()) {
    const ends =
      animation.timeline instanceof DocumentTimeline && Number.isFinite(animation.effect?.getComputedTiming().endTime);
    if (ends && animation.playState === "running" && animation.playbackRate !== 0) animation.finish();
  }
}

/**
 * @typedef {object} Tour
 * @property {Element} scroller
 * @property {Element[]} stops What is worth scrolling to.
 * @property {Map<Element, string>} watched What may appear, and how it looked at first.
 * @property {Map<Element, string>} appeared How each looked when it was last in view.
 * @property {number} patience How many more times a page that does not answer is waited for.
 * @property {boolean} answered Whether the page has changed.
 */

/** @param {Element} scroller @param {Element[]} stops @param {Element[]} watched @returns {Tour} */
export function newTour(scroller, stops, watched) {
  return {
    scroller,
    stops,
    watched: new Map(watched.map((one) => [one, lookOf(one)])),
    appeared: new Map(),
    patience: 2,
    answered: false,
  };
}

/** @param {Tour} tour @param {Iterable<Element>} elements */
function inView({ scroller }, elements) {
  const view = viewOf(scroller);
  return [...elements].filter((element) => {
    const box = boxOf(element);
    return box.y < view.y + view.height && box.y + box.height >= view.y && holds(scroller, element);
  });
}

/** Notes the look of all that shows now. @param {Tour} tour */
export function noteShown(tour) {
  for (const element of inView(tour, tour.watched.keys())) {
    finishEntrance(element);
    const [known, look] = [tour.appeared.get(element), lookOf(element)];
    const opacity = (/** @type {string} */ of) => Number.parseFloat(of.slice("opacity:".length));
    // One that is leaving the view may be on its way back to how it was.
    const isLeaving = known && (opacity(look) < opacity(known) || look === tour.watched.get(element));
    if (!isFaded(element) && !isLeaving) tour.appeared.set(element, look);
  }
}

/** Scrolls to an offset, and waits for the page's answer. @param {Tour} tour @param {number} offset */
export async function visit(tour, offset) {
  const [began, before] = [Date.now(), revision()];
  moveTo(tour.scroller, offset);
  await nextFrame();
  const watched = inView(tour, tour.watched.keys());
  const awaited = () => inView(tour, tour.stops).some((stop) => isFaded(stop) && !tour.appeared.has(stop));
  const isDue = () => pendingWork(began, began + THROTTLE).sure > 0 || awaited();
  const state = () => `${revision()} ${watched.map(lookOf)}`;
  watched.forEach(finishEntrance);
  if (revision() === before && tour.patience > 0 && isDue()) {
    while (revision() === before && Date.now() < began + THROTTLE) await nextFrame();
    if (revision() === before) tour.patience--;
  }
  if (revision() !== before) {
    tour.answered = true;
    for (
      let last = "", now = state();
      last !== now && Date.now() < began + (watched.length > 0 ? ENTRANCE : THROTTLE);
      [last, now] = [now, state()]
    ) {
      await nextFrame();
      watched.forEach(finishEntrance);
    }
  }
  noteShown(tour);
}

/** Visits each stop from one offset to another. It reports whether the time was enough. @param {Tour} tour @param {number} from @param {number} to @param {number} deadline */
export async function visitStops(tour, from, to, deadline) {
  const { scroller } = tour;
  const { height } = viewOf(scroller);
  // Half a screen at a time, since many pages reveal a part only when it is well inside the view.
  for (let offset = from - height / 2; offset < to; offset += height / 2) {
    if (Date.now() > deadline) return false;
    const view = viewOf(scroller);
    const middle = { ...view, y: view.y + offset - offsetOf(scroller) + height / 4, height: height / 2 };
    const isThere = (/** @type {Element} */ stop) =>
      intersect(grown(boxOf(stop)), { ...middle, x: -1e6, width: 2e6 }).height > 0;
    const isNew = (/** @type {Element} */ stop) => !tour.appeared.has(stop) && stop.isConnected;
    const due = tour.stops.filter((stop) => isNew(stop) && isThere(stop));
    if (due.length === 0) continue;
    await visit(tour, offset);
    // What was only to be seen has been.
    tour.stops = tour.stops.filter((stop) => !due.includes(stop) || isFaded(stop));
    for (const stop of due) if (isFaded(stop)) tour.appeared.delete(stop);
  }
  return true;
}

/** A sentinel has no size. @param {import("../dom/dom.js").Box} box */
const grown = (box) => ({ ...box, width: box.width + 1, height: box.height + 1 });

/** Holds what appeared and has gone back, or may, at its look in view. @param {Tour} tour */
export function keepShown({ appeared, watched }) {
  const changed = [...appeared].filter(([element, look]) => look !== watched.get(element) || look !== lookOf(element));
  impose(
    "appeared",
    changed.map(([element, look]) => [element, `${look};transition:none`]),
  );
}
