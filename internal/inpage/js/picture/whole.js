// Carries out the plan for a picture that goes beyond the viewport, and puts the page back.
import { boxOf, holds, nextFrame } from "../dom/dom.js";
import { isAppearing } from "../dom/visible.js";
import { activity, pendingWork } from "../dom/watch.js";
import { askListeners } from "./listeners.js";
import { across, HIDDEN } from "./overlays.js";
import { awaitFonts, awaitImages, MAX_WAIT } from "./picture.js";
import { begin, currentPlan, cuts, revealedOnView, takePlan } from "./planning.js";
import { putBack } from "./positions.js";
import { awaitList, endScreens, readyScreens } from "./screens.js";
import { contentTopOf, heightOf, isScrollable, offsetOf, page, roomOf, viewOf, zoomOf } from "./scroller.js";
import { impose, lift, onEach } from "./sheets.js";
import { unstretchLayers } from "./stretching.js";
import { hasPopup, survey } from "./survey.js";
import { addStops, finishEntrance, keepShown, noteShown, visit, visitStops } from "./tour.js";

/** @typedef {import("./planning.js").Plan} Plan */

/** A smaller change of height is rounding. */
const LEAST_GROWTH = 2;
/** How many of a bar's elements may have an entrance that is ended. */
const MAX_BAR_PARTS = 200;

/**
 * The offsets of the scroller's content that are pictured.
 * @param {Plan} plan
 */
function rangeOf({ scroller, subject }) {
  if (!subject) return { from: 0, to: Math.min(heightOf(scroller), cuts.get(scroller) ?? Infinity) };
  const box = boxOf(subject);
  const from = box.y - contentTopOf(scroller);
  return { from, to: from + box.height };
}

/** @param {Plan} plan */
function unfold({ scroller, unfolding }) {
  const snaps = getComputedStyle(scroller).scrollSnapType !== "none";
  impose("unfolding", [...unfolding, ...onEach(snaps ? [scroller] : [], "scroll-snap-type:none")]);
}

/**
 * Whether the page may load more once its last screen is in view.
 * @param {Plan} plan
 * @param {Element[]} observed
 */
function mayGrowAtEnd({ scroller, subject, loadsAtEnd }, observed) {
  if (subject || cuts.has(scroller)) return false;
  const lastScreenTop = contentTopOf(scroller) + heightOf(scroller) - viewOf(scroller).height;
  return loadsAtEnd || observed.some((sentinel) => boxOf(sentinel).y > lastScreenTop);
}

/**
 * Scrolls through what has not been seen yet.
 * @param {number} budget In milliseconds.
 */
export async function advance(budget) {
  const plan = currentPlan();
  const { tour, reached } = plan;
  if (reached === 0) unfold(plan);
  noteShown(tour);

  const observed = revealedOnView(askListeners());
  if (reached > 0) addStops(tour, [...observed, ...survey().faded]);
  const mayGrow = mayGrowAtEnd(plan, observed);
  const scrolled = mayGrow || tour.stops.length > 0;

  const { from, to } = rangeOf(plan);
  const inTime = await visitStops(tour, { from: Math.max(from, reached), to }, Date.now() + budget);
  if (mayGrow && inTime) await visit(tour, to);
  plan.reached = to;
  return { inTime, scrolled, mayGrow };
}

/**
 * How far the content has grown since it was scrolled through, once the work that the scrolling began is done.
 * @param {number} since
 */
export async function growth(since) {
  const { scroller, reached } = currentPlan();
  const grown = () => heightOf(scroller) - reached;
  const deadline = Date.now() + MAX_WAIT;
  const isAtWork = () => Date.now() < deadline && pendingWork(since, deadline).sure > 0;

  await nextFrame();
  await nextFrame();
  while (grown() < LEAST_GROWTH && isAtWork()) await nextFrame();
  // An observer must see its target leave the view, or it will not report it again.
  if (grown() >= LEAST_GROWTH) await nextFrame();
  return grown();
}

/** Ends a feed here. */
export function cut() {
  const { scroller, reached } = currentPlan();
  cuts.set(scroller, reached);
}

/**
 * At the top, the page's bars lie where they hide nothing. An open menu keeps its place beside its button.
 * @param {Plan} plan
 */
function startOffsetOf({ scroller, subject, found, byScreens, positions }) {
  const barsNeedTop = found.stuck.length > 0 && !hasPopup();
  if (!subject && (byScreens || barsNeedTop)) return 0;
  const topAtFirst = positions.find((position) => position.scroller === scroller)?.top ?? 0;
  return offsetOf(scroller) + (topAtFirst - scroller.scrollTop) * zoomOf(scroller);
}

/** @param {Plan} plan */
function finishEntrances({ tour, found }) {
  // A bar that hides while the page scrolls down is on its way back.
  for (const bar of tour.answered ? found.stuck : []) {
    const parts = [bar, ...bar.querySelectorAll("*")];
    parts.slice(0, MAX_BAR_PARTS).forEach(finishEntrance);
  }
  found.faded.filter(isAppearing).forEach(finishEntrance);
}

/** @param {Plan} plan */
function hasSmallPane({ subject, byScreens, found }) {
  if (subject || byScreens || roomOf(page()) > 1) return false;
  return found.panes.some((pane) => isScrollable(pane) && viewOf(pane).height > innerHeight / 3);
}

/** Brings the page to where its picture starts, and describes what is to be pictured. */
export async function settle() {
  const plan = currentPlan();
  const { scroller, subject, tour } = plan;

  keepShown(tour);
  const start = startOffsetOf(plan);
  if (Math.abs(start - offsetOf(scroller)) > 0.5) {
    const began = Date.now();
    await visit(tour, start);
    await awaitList(plan, began);
    keepShown(tour);
  }
  finishEntrances(plan);
  const images = await awaitImages();
  if (plan.byScreens && !tour.ended) readyScreens(plan);

  return {
    height: subject ? 0 : rangeOf(plan).to,
    isCut: !subject && cuts.has(scroller),
    images,
    hasSmallPane: hasSmallPane(plan),
  };
}

/** Hides the bars that lie across the element. */
export function clearSubject() {
  const { subject, found, byScreens } = currentPlan();
  if (!subject || byScreens) return;
  const bars = found.stuck.filter((bar) => !holds(subject, bar));
  impose("over", onEach(across(bars, subject, boxOf(subject)), HIDDEN));
}

/** Puts the page back. It may be called with no plan. */
export async function end() {
  const plan = takePlan();
  if (!plan) return;
  plan.tour.ended = true;
  const began = Date.now();

  // Once before the styles go, so that nothing snaps or is skipped on the way.
  const movedBefore = putBack(plan.positions);
  endScreens();
  unstretchLayers();
  for (const name of ["over", "appeared", "unfolding"]) lift(name);
  const movedAfter = putBack(plan.positions);

  if (movedBefore || movedAfter) {
    await nextFrame();
    await awaitList(plan, began);
  }
  if (plan.hushed) activity.hushed.scroll--;
}

/** Has the page load what it keeps until it is scrolled to, and puts it back. */
export async function load() {
  await awaitFonts();
  try {
    const { plain } = begin({ ref: 0, fresh: false, intoFrames: false });
    if (!plain) await advance(2 * MAX_WAIT);
    await awaitImages();
  } finally {
    await end();
  }
}
