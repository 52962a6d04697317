// Shows a pane one screen at a time, for Go to join.
import { boxOf, holds, intersect, nextFrame } from "../dom/dom.js";
import { frameIds, pendingWork } from "../dom/watch.js";
import { blankShareOf, isScreenFilled } from "./gaps.js";
import { across, HIDDEN, layersAround } from "./overlays.js";
import { awaitImages } from "./picture.js";
import { currentPlan } from "./planning.js";
import { moveTo, offsetOf, page, viewOf } from "./scroller.js";
import { impose, lift, onEach } from "./sheets.js";
import { withinColumn } from "./sideways.js";
import { viewBesideSidebars } from "./stretching.js";
import { visit } from "./tour.js";

/** @typedef {import("./planning.js").Plan} Plan */

/** A list that shows placeholders draws its rows within this time of a scroll. */
const PLACEHOLDER_MS = 600;
/** One that shows nothing gets this long. */
const BLANK_MS = 3000;
/** A list that looks at its position by a timer does so within this time. */
const POLL_MS = 1100;
/** A view of which this share is empty may be waiting for rows. */
const BLANK_SHARE = 0.4;

function newScreens() {
  return {
    /**
     * What lies across the pane.
     * @type {Element[]}
     */
    over: [],
    /** How many more blank screens are given time for a timer that repeats. */
    patience: 2,
    /** Whether a screen that was empty at first has been seen filled, which shows that the list is virtual. */
    filledGap: false,
    /** Whether a screen was taken blank, and whether the page was still at work on one then. */
    tookBlank: false,
    tookUnfinished: false,
    missedImages: false,
  };
}

let screens = newScreens();

/**
 * Lets sticky bars scroll away with the content, so that each appears once.
 * @param {Plan} plan
 */
export function readyScreens(plan) {
  const { scroller, found } = plan;
  const inside = found.stuck.filter((bar) => bar !== scroller && holds(scroller, bar));
  const sticky = inside.filter((bar) => getComputedStyle(bar).position === "sticky");
  impose("unstuck", [...onEach(sticky, "top:auto;bottom:auto"), [scroller, "overflow-anchor:none"]]);
  screens.over = across(layersAround(scroller, found.stuck), scroller, scrollingViewOf(plan));
}

/**
 * The part of the viewport whose content moves.
 * @param {Plan} plan
 */
function scrollingViewOf({ scroller, subject, found }) {
  return scroller === page() && !subject ? viewBesideSidebars(found.stuck) : viewOf(scroller);
}

export function endScreens() {
  lift("unstuck");
  screens = newScreens();
}

/**
 * @param {Element} layer
 * @param {import("../dom/dom.js").Box} view
 */
function isFoot(layer, view) {
  return boxOf(layer).y > view.y + view.height * 0.6;
}

/**
 * Shows one screen. What lies over the pane shows on the first or, if it is near the bottom, on the last.
 * @param {{offset: number, first: boolean, last: boolean}} request
 */
export async function show({ offset, first, last }) {
  const plan = currentPlan();
  const { scroller, subject, tour, hushed, found } = plan;
  const view = viewOf(scroller);
  /** @param {Element} layer */
  const belongsHere = (layer) => {
    if (subject) return first && holds(subject, layer);
    return isFoot(layer, view) ? last : first;
  };
  const elsewhere = screens.over.filter((layer) => !belongsHere(layer));
  impose("over", onEach(elsewhere, HIDDEN));

  if (hushed) {
    moveTo(scroller, offset);
  } else if (Math.abs(offset - offsetOf(scroller)) > 0.5) {
    await visit(tour, offset);
    await noteImages();
  }
  await nextFrame();

  const feet = screens.over.filter((layer) => isFoot(layer, view));
  const panesInView = found.panes.filter((pane) => intersect(boxOf(pane), view).height > 0);
  return {
    view: scrollingViewOf(plan),
    offset: offsetOf(scroller),
    foot: Math.min(view.y + view.height, ...feet.map((layer) => boxOf(layer).y)),
    subject: subject && withinColumn(boxOf(subject)),
    frames: panesInView.flatMap((pane) => frameIds.get(pane) ?? []),
  };
}

async function noteImages() {
  // An image that never comes is waited for once.
  screens.missedImages ||= (await awaitImages()).missing;
}

/** @param {Plan} plan */
function isBlank({ scroller, found }) {
  return blankShareOf(scroller, found.stuck) >= BLANK_SHARE;
}

/**
 * Waits for the work with which a virtual list answers a scroll.
 * @param {Plan} plan
 * @param {number} since When it was scrolled.
 */
export async function awaitList(plan, since) {
  if (plan.gaps.length === 0) return;
  const began = Date.now();
  /** @param {number} time */
  const hasWorkWithin = (time) => Date.now() < began + time && pendingWork(since, began + time).sure > 0;
  while (hasWorkWithin(PLACEHOLDER_MS) || (hasWorkWithin(BLANK_MS) && isBlank(plan))) await nextFrame();
}

/**
 * Waits for a list that hears of no scrolling, and looks at its position now and then.
 * @param {Plan} plan
 */
async function awaitPolling(plan) {
  const deadline = Date.now() + POLL_MS;
  const polls = pendingWork(0, deadline).repeating > 0;
  if (!polls || screens.patience === 0) return;
  while (isBlank(plan) && Date.now() < deadline) await nextFrame();
  if (isBlank(plan)) screens.patience--;
}

/**
 * Waits for the rows of the screen that is shown.
 * @param {number} since When it was scrolled to.
 */
export async function awaitRows(since) {
  const plan = currentPlan();
  await awaitList(plan, since);
  if (isBlank(plan)) await awaitPolling(plan);
  await noteImages();
}

/**
 * Notes how the screen stands as it is taken.
 * @param {number} since When it was scrolled to.
 */
export function judgeRows(since) {
  const plan = currentPlan();
  const { scroller, found, gaps } = plan;
  const { height } = viewOf(scroller);
  const gapsInView = gaps.filter((gap) => Math.abs(gap - offsetOf(scroller)) < height);
  screens.filledGap ||= gapsInView.some((gap) => isScreenFilled(scroller, found.stuck, gap));

  const blankShare = blankShareOf(scroller, found.stuck);
  screens.tookBlank ||= blankShare === 1;
  screens.tookUnfinished ||= blankShare >= BLANK_SHARE && pendingWork(since, Number.MAX_SAFE_INTEGER).sure > 0;
}

/** What the screens did not get in time. */
export function missed() {
  const { filledGap, tookBlank, tookUnfinished, missedImages } = screens;
  return { rows: tookUnfinished || (filledGap && tookBlank), images: missedImages };
}
