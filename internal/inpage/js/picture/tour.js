// Scrolls through a page as a person would, so that it shows what it keeps for then. What has appeared is kept in sight.
import { boxOf, holds, nextFrame } from "../dom/dom.js";
import { pendingWork, revision } from "../dom/watch.js";
import { contentTopOf, moveTo, viewOf } from "./scroller.js";
import { impose } from "./sheets.js";
import { isFaded } from "./survey.js";

/** The properties with which things make their entrance. Opacity comes first. */
const LOOK = ["opacity", "visibility", "transform", "translate", "scale", "rotate", "filter", "clip-path"];
/** A handler that is throttled answers within this time. */
const THROTTLE_MS = 160;
/** An entrance is over within this time. */
const ENTRANCE_MS = 1200;

/**
 * @typedef {object} Tour
 * @property {Element} scroller
 * @property {Element[]} stops What is worth scrolling to.
 * @property {Map<Element, string>} watched What may appear, and how it looked at first.
 * @property {Map<Element, string>} appeared How each looked when it was last in view.
 * @property {number} patience How many more times a page that does not answer is waited for.
 * @property {boolean} answered Whether the page has changed.
 * @property {boolean} ended Whether the page has been put back, so that it must not be scrolled again.
 */

/**
 * @param {Element} scroller
 * @param {Element[]} stops
 * @param {Element[]} watched
 * @returns {Tour}
 */
export function newTour(scroller, stops, watched) {
  return {
    scroller,
    stops,
    watched: new Map(watched.map((element) => [element, lookOf(element)])),
    appeared: new Map(),
    patience: 2,
    answered: false,
    ended: false,
  };
}

/**
 * Adds what a feed has brought since the tour began.
 * @param {Tour} tour
 * @param {Element[]} candidates
 */
export function addStops(tour, candidates) {
  for (const element of candidates) {
    if (tour.watched.has(element)) continue;
    tour.stops.push(element);
    tour.watched.set(element, lookOf(element));
  }
}

/** @param {Element} element */
function lookOf(element) {
  const style = getComputedStyle(element);
  return LOOK.map((name) => `${name}:${style.getPropertyValue(name)}`).join(";");
}

/** @param {string} look */
function opacityOf(look) {
  return Number.parseFloat(look.slice("opacity:".length));
}

/**
 * Ends the animations that bring an element in.
 * @param {Element} element
 */
export function finishEntrance(element) {
  for (const animation of element.getAnimations()) {
    const followsTime = animation.timeline instanceof DocumentTimeline;
    const hasEnd = Number.isFinite(animation.effect?.getComputedTiming().endTime);
    const runs = animation.playState === "running" && animation.playbackRate !== 0;
    if (followsTime && hasEnd && runs) animation.finish();
  }
}

/**
 * @param {Tour} tour
 * @param {Iterable<Element>} elements
 */
function inView({ scroller }, elements) {
  const view = viewOf(scroller);
  return [...elements].filter((element) => {
    const box = boxOf(element);
    return box.y < view.y + view.height && box.y + box.height >= view.y && holds(scroller, element);
  });
}

/**
 * Notes the look of all that shows now.
 * @param {Tour} tour
 */
export function noteShown(tour) {
  for (const element of inView(tour, tour.watched.keys())) {
    finishEntrance(element);
    const look = lookOf(element);
    const known = tour.appeared.get(element);
    // One that is leaving the view may be on its way back to how it was.
    const isLeaving = known !== undefined && (opacityOf(look) < opacityOf(known) || look === tour.watched.get(element));
    if (!isFaded(element) && !isLeaving) tour.appeared.set(element, look);
  }
}

/**
 * Whether the page may yet answer a scroll that it has not answered at once.
 * @param {Tour} tour
 * @param {number} began
 */
function mayAnswerLate(tour, began) {
  if (tour.patience === 0) return false;
  if (pendingWork(began, began + THROTTLE_MS).sure > 0) return true;
  return inView(tour, tour.stops).some((stop) => isFaded(stop) && !tour.appeared.has(stop));
}

/**
 * Waits until neither the DOM nor the look of some elements changes from one frame to the next.
 * @param {Element[]} watched
 * @param {number} deadline
 */
async function awaitEntrances(watched, deadline) {
  const stateNow = () => `${revision()} ${watched.map(lookOf)}`;
  let state = stateNow();
  while (Date.now() < deadline) {
    await nextFrame();
    watched.forEach(finishEntrance);
    const previous = state;
    state = stateNow();
    if (state === previous) return;
  }
}

/**
 * Scrolls to an offset, and waits for the page's answer.
 * @param {Tour} tour
 * @param {number} offset
 */
export async function visit(tour, offset) {
  if (tour.ended) return;
  const began = Date.now();
  const revisionBefore = revision();
  const hasAnswered = () => revision() !== revisionBefore;

  moveTo(tour.scroller, offset);
  await nextFrame();
  const watched = inView(tour, tour.watched.keys());
  watched.forEach(finishEntrance);

  if (!hasAnswered() && mayAnswerLate(tour, began)) {
    while (!hasAnswered() && Date.now() < began + THROTTLE_MS) await nextFrame();
    if (!hasAnswered()) tour.patience--;
  }
  if (hasAnswered()) {
    tour.answered = true;
    await awaitEntrances(watched, began + (watched.length > 0 ? ENTRANCE_MS : THROTTLE_MS));
  }
  noteShown(tour);
}

/**
 * The stops that have not appeared, and that would lie in the middle half of the view at an offset.
 * @param {Tour} tour
 * @param {number} offset
 */
function stopsAt(tour, offset) {
  const { height } = viewOf(tour.scroller);
  const top = contentTopOf(tour.scroller) + offset + height / 4;
  const bottom = top + height / 2;
  return tour.stops.filter((stop) => {
    if (tour.appeared.has(stop) || !stop.isConnected) return false;
    const box = boxOf(stop);
    // A sentinel has no height.
    return box.y < bottom && box.y + box.height + 1 > top;
  });
}

/**
 * Visits each stop in a range of offsets. It reports whether the time was enough.
 * @param {Tour} tour
 * @param {{from: number, to: number}} range
 * @param {number} deadline
 */
export async function visitStops(tour, { from, to }, deadline) {
  // Half a screen at a time, since many pages reveal a part only when it is well inside the view.
  const step = Math.max(1, viewOf(tour.scroller).height / 2);
  for (let offset = from - step; offset < to && !tour.ended; offset += step) {
    if (Date.now() > deadline) return false;
    const due = stopsAt(tour, offset);
    if (due.length === 0) continue;

    await visit(tour, offset);
    // What is still faded gets another chance. The rest had only to be seen.
    tour.stops = tour.stops.filter((stop) => !due.includes(stop) || isFaded(stop));
    for (const stop of due) {
      if (isFaded(stop)) tour.appeared.delete(stop);
    }
  }
  return true;
}

/**
 * Holds what appeared and has gone back, or may, at its look in view.
 * @param {Tour} tour
 */
export function keepShown({ appeared, watched, ended }) {
  if (ended) return;
  /** @type {import("./sheets.js").Imposed[]} */
  const kept = [];
  for (const [element, look] of appeared) {
    const hasChanged = look !== watched.get(element) || look !== lookOf(element);
    if (hasChanged) kept.push([element, `${look};transition:none`]);
  }
  impose("appeared", kept);
}
