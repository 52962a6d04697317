// Unfolds a page for a picture that goes beyond the viewport, and puts it back.
import { boxOf, holds, intersect, nextFrame, queryAll, textRects } from "../dom/dom.js";
import { element } from "../dom/refs.js";
import { isAppearing } from "../dom/visible.js";
import { activity, frameIds, pendingWork } from "../dom/watch.js";
import { across, layersAround } from "./overlays.js";
import { bounded, MAX_WAIT, prepare } from "./picture.js";
import {
  isLocked,
  isScrollable,
  mainPane,
  moveTo,
  offsetOf,
  page,
  paneCutting,
  passesOverflowOn,
  roomOf,
  viewOf,
  zoomOf,
} from "./scroller.js";
import { impose, lift } from "./sheets.js";
import { hasPopup, scripts, survey } from "./survey.js";
import { finishEntrance, keepShown, newTour, noteShown, visit, visitStops } from "./tour.js";

/** @typedef {import("../dom/dom.js").Box} Box */

/**
 * @typedef {object} Plan
 * @property {Element} scroller
 * @property {Element | null} subject The element to picture, or null for the page.
 * @property {import("./survey.js").Survey} found
 * @property {import("./tour.js").Tour} tour
 * @property {[Element, string][]} unfolding Declarations that undo a lock, and paint what is skipped.
 * @property {[Element, number, number][]} positions Where things were scrolled to.
 * @property {boolean} byScreens Whether it is pictured screen by screen.
 * @property {boolean} toEnd Whether the page may load more at its end.
 * @property {boolean} hushed Whether the page hears nothing of the scrolling.
 * @property {number} reached The offset up to which it has been scrolled through.
 * @property {Element[]} over What lies across the scroller.
 */

/** @type {Plan | null} */
let plan = null;
/** Where a feed that never ends was cut, so that the next picture is no longer. @type {WeakMap<Element, number>} */
const cuts = new WeakMap();

const current = () => /** @type {Plan} */ (plan);
const heightOf = (/** @type {Element} */ scroller) => scroller.scrollHeight * zoomOf(scroller);

/** Whether a screen or more of a scroller is empty, as where a list makes its rows only when they are in view. @param {Element} scroller */
function hasGap(scroller) {
  const view = viewOf(scroller);
  const top = view.y - offsetOf(scroller);
  const filled = new Array(Math.floor(heightOf(scroller) / view.height)).fill(false);
  const walker = document.createTreeWalker(scroller, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  for (let node = walker.nextNode(); node && filled.includes(false); node = walker.nextNode()) {
    const isMedia =
      node instanceof Element && (node.shadowRoot || node.matches("img,svg,canvas,video,iframe,input,textarea"));
    for (const { y, height } of isMedia
      ? [boxOf(/** @type {Element} */ (node))]
      : node instanceof Text && node.data.trim()
        ? textRects(node)
        : [])
      filled.fill(true, Math.max(0, (y - top) / view.height), Math.ceil((y + height - top) / view.height));
  }
  return filled.includes(false);
}

/** Whether a frame has yet to load its page. @param {Element} frame */
function isWaiting(frame) {
  return (
    /** @type {HTMLIFrameElement} */ (frame).contentDocument?.URL === "about:blank" &&
    frame.matches("[src]:not([src='about:blank']),[data-src]")
  );
}

/** @param {import("./survey.js").Survey} found @param {Element} scroller @returns {[Element, string][]} */
function unfoldingOf(found, scroller) {
  /** @type {[Element, string][]} */
  const all = found.skipped.map((skipped) => [skipped, "content-visibility:visible;contain:layout style paint"]);
  if (scroller !== page() || !document.body) return all;
  const locks = found.panes.filter(
    (pane) => isLocked(pane) && !passesOverflowOn(pane) && roomOf(page()) < innerHeight / 2,
  );
  for (const lock of locks) all.push([lock, "overflow-x:clip;overflow-y:visible"]);
  const isHeld = (/** @type {Element} */ box) =>
    getComputedStyle(box).position === "fixed" && box.scrollHeight > innerHeight + 1;
  for (const box of [document.documentElement, document.body].filter(isHeld))
    all.push([box, "position:absolute;top:0"]);
  if (getComputedStyle(document.documentElement).overflowY === "clip")
    all.push([document.documentElement, "overflow:hidden"]);
  // An entrance that follows the scroll position has not begun outside the view.
  for (const { timeline, effect } of document.getAnimations()) {
    const target = effect instanceof KeyframeEffect && effect.target;
    if (!target || timeline instanceof DocumentTimeline || !found.faded.includes(target)) continue;
    all.push([target, "animation:none;opacity:1"]);
  }
  return all;
}

/**
 * Finds out what the picture needs, and changes nothing.
 * @param {{ref: number, fresh: boolean, frames: boolean}} request A fresh page was opened for its picture alone, so it has no state to lose.
 */
export function begin({ ref, fresh, frames: intoFrames }) {
  const subject = ref ? (element(ref) ?? null) : null;
  const found = survey();
  const scroller =
    (subject ? paneCutting(subject) : mainPane(found.panes.filter((pane) => intoFrames || !frameIds.has(pane)))) ??
    page();
  if (!subject && frameIds.has(scroller)) return { frame: frameIds.get(scroller) };
  const { observed, hears, measures } = scripts();
  const view = viewOf(scroller);
  const isAway = (/** @type {Element} */ part) => {
    const box = boxOf(part);
    const related = !subject || holds(subject, part) || holds(part, subject);
    return (
      related &&
      part.checkVisibility() &&
      holds(scroller, part) &&
      (box.y < view.y - box.height / 2 || box.y > view.y + view.height * 0.6)
    );
  };
  const isLarge = (/** @type {Element} */ part) =>
    boxOf(part).width * boxOf(part).height > 2000 && getComputedStyle(part).position !== "absolute";
  const heard = hears ? [...found.faded.filter(isLarge), ...found.lazy].filter(isAway) : [];
  const frames = found.lazy.filter(
    (part) => part.localName === "iframe" && isAway(part) && boxOf(part).width * boxOf(part).height > 2000,
  );
  const isVirtual =
    (hears || scroller !== page()) && found.hasRows && roomOf(scroller) > view.height && hasGap(scroller);
  const toEnd = !subject && hears && (measures || fresh) && !cuts.has(scroller);
  const stops = [...observed.filter(isAway), ...heard, ...frames];
  const unfolding = unfoldingOf(found, scroller);
  // Another site's frame is painted only while it is in view.
  const hasForeignFrame = frames.some(
    (frame) => !(/** @type {HTMLIFrameElement} */ (frame).contentDocument) || isWaiting(frame),
  );
  const byScreens =
    roomOf(scroller) > 1 &&
    (scroller !== page() || (window !== top && (!subject || paneCutting(subject))) || isVirtual || hasForeignFrame);
  const hushed = !isVirtual && ((heard.length === 0 && !toEnd) || (!fresh && hasPopup()));
  const positions = [page(), scroller, ...unfolding.map(([box]) => box)].map(
    (box) => /** @type {[Element, number, number]} */ ([box, box.scrollLeft, box.scrollTop]),
  );
  const tour = newTour(scroller, stops, stops.length > 0 ? [...found.faded, ...observed] : []);
  plan = {
    scroller,
    subject,
    found,
    tour,
    unfolding,
    positions,
    byScreens: Boolean(byScreens),
    toEnd,
    hushed,
    reached: 0,
    over: [],
  };
  if (hushed) activity.hushed.scroll++;
  const barsMove = found.stuck.length > 0 && (subject !== null || scrollY > 0);
  return {
    byScreens: plan.byScreens,
    plain: !byScreens && !barsMove && stops.length + unfolding.length === 0 && !toEnd,
  };
}

/** The part of the scroller's content that is pictured. @param {Plan} of */
function rangeOf({ scroller, subject }) {
  if (!subject) return { from: 0, to: Math.min(heightOf(scroller), cuts.get(scroller) ?? Infinity) };
  const from = boxOf(subject).y - viewOf(scroller).y + offsetOf(scroller);
  return { from, to: from + boxOf(subject).height };
}

/** Scrolls through what has not been seen yet. @param {number} budget In milliseconds. */
export async function advance(budget) {
  const { scroller, tour, unfolding, toEnd, subject, reached } = current();
  const snaps = getComputedStyle(scroller).scrollSnapType !== "none";
  if (reached === 0) impose("unfolding", snaps ? [...unfolding, [scroller, "scroll-snap-type:none"]] : unfolding);
  noteShown(tour);
  const { from, to } = rangeOf(current());
  const isLast = (/** @type {Element} */ stop) =>
    boxOf(stop).y - viewOf(scroller).y + offsetOf(scroller) > to - viewOf(scroller).height;
  const feeds = !subject && !cuts.has(scroller) && (toEnd || scripts().observed.some(isLast));
  if (reached > 0) {
    const added = [...scripts().observed, ...survey().faded].filter((part) => !tour.watched.has(part));
    tour.stops.push(...added);
    for (const [part, look] of newTour(scroller, [], added).watched) tour.watched.set(part, look);
  }
  const scrolled = feeds || tour.stops.length > 0;
  const inTime = await visitStops(tour, Math.max(from, reached), to, Date.now() + budget);
  if (feeds && inTime) await visit(tour, to);
  current().reached = to;
  return { inTime, scrolled, feeds };
}

/** How far the content has grown since it was scrolled through, once the work that the scrolling began is done. @param {number} since */
export async function growth(since) {
  const grown = () => heightOf(current().scroller) - current().reached;
  const deadline = Date.now() + MAX_WAIT;
  for (
    let frames = 0;
    frames < 2 || (grown() < 2 && pendingWork(since, deadline).sure > 0 && Date.now() < deadline);
    frames++
  )
    await nextFrame();
  // An observer must see its target leave the view, or it will not report it again.
  if (grown() >= 2) await nextFrame();
  return grown();
}

/** Ends a feed here. */
export function cut() {
  cuts.set(current().scroller, current().reached);
}

async function loadImages() {
  const waiting = /** @type {HTMLImageElement[]} */ (queryAll("img")).filter(
    (image) => !image.complete && image.checkVisibility(),
  );
  const lazy = waiting.filter((image) => image.loading === "lazy");
  for (const image of lazy) image.loading = "eager";
  const loaded = await bounded(Promise.allSettled(waiting.map((image) => image.decode())));
  for (const image of lazy) image.loading = "lazy";
  return loaded;
}

/** Brings the page to where its picture starts, and describes what is to be pictured. */
export async function settle() {
  const { scroller, subject, tour, found, byScreens, positions } = current();
  keepShown(tour);
  // At the top, the page's bars lie where they hide nothing. An open menu keeps its place beside its button.
  const toTop = !subject && (byScreens || (found.stuck.length > 0 && !hasPopup()));
  const start = positions.find(([box]) => box === scroller)?.[2] ?? 0;
  const offset = toTop ? 0 : offsetOf(scroller) + (start - scroller.scrollTop) * zoomOf(scroller);
  if (Math.abs(offset - offsetOf(scroller)) > 0.5) await visit(tour, offset);
  keepShown(tour);
  if (tour.answered)
    for (const bar of found.stuck) [bar, ...bar.querySelectorAll("*")].slice(0, 200).forEach(finishEntrance);
  found.faded.filter(isAppearing).forEach(finishEntrance);
  const notes = (await loadImages()) ? [] : ["some images had not loaded"];
  const { to } = rangeOf(current());
  if (!subject && cuts.has(scroller))
    notes.push(`the page keeps growing as it is scrolled, so the picture ends after ${Math.round(to)} px of it`);
  const left =
    subject || byScreens || roomOf(page()) > 1
      ? []
      : found.panes.filter((pane) => isScrollable(pane) && viewOf(pane).height > innerHeight / 3);
  if (left.length > 0)
    notes.push("a small pane scrolls, and is shown as far as it fits; give what it holds as the target to see it all");
  if (byScreens) readyScreens();
  return { notes, height: subject ? 0 : to, isCut: cuts.has(scroller) };
}

function readyScreens() {
  const { scroller, found } = current();
  const sticky = found.stuck.filter(
    (bar) => getComputedStyle(bar).position === "sticky" && holds(scroller, bar) && bar !== scroller,
  );
  impose("unstuck", [
    ...sticky.map((bar) => /** @type {const} */ ([bar, "top:auto;bottom:auto"])),
    [scroller, "overflow-anchor:none"],
  ]);
  current().over = across(layersAround(scroller, found.stuck), scroller, viewOf(scroller));
}

/** Hides the bars that lie across the element. */
export function clearSubject() {
  const { subject, found, byScreens } = current();
  if (!subject || byScreens) return;
  const bars = found.stuck.filter((bar) => !holds(subject, bar));
  impose(
    "over",
    across(bars, subject, boxOf(subject)).map((bar) => [bar, "opacity:0;transition:none"]),
  );
}

/**
 * Shows one screen. What lies over the scroller shows on the first or, if it is near the bottom, on the last.
 * @param {{offset: number, first: boolean, last: boolean}} request
 */
export async function show({ offset, first, last }) {
  const { scroller, subject, tour, over, hushed } = current();
  const view = viewOf(scroller);
  const isFoot = (/** @type {Element} */ layer) => boxOf(layer).y > view.y + view.height * 0.6;
  const hidden = over.filter((layer) => (subject ? !holds(subject, layer) || !first : isFoot(layer) ? !last : !first));
  impose(
    "over",
    hidden.map((layer) => [layer, "opacity:0;transition:none"]),
  );
  if (hushed) moveTo(scroller, offset);
  else if (Math.abs(offset - offsetOf(scroller)) > 0.5) await visit(tour, offset).then(loadImages);
  await nextFrame();
  const foot = Math.min(view.y + view.height, ...over.filter(isFoot).map((layer) => boxOf(layer).y));
  const frames = current().found.panes.flatMap(
    (pane) => (intersect(boxOf(pane), view).height > 0 && frameIds.get(pane)) || [],
  );
  return { view: viewOf(scroller), offset: offsetOf(scroller), frames, foot, subject: subject && boxOf(subject) };
}

/** Cuts a box of an element to where it shows, while its pane is pictured screen by screen. @param {Element} of @param {Box} box */
export function withinScreen(of, box) {
  const scrolls =
    plan?.byScreens && plan.scroller !== of && holds(plan.scroller, of) && !plan.over.some((layer) => holds(layer, of));
  return plan && scrolls && !plan.found.stuck.some((bar) => holds(bar, of) && !holds(bar, current().scroller))
    ? intersect(box, viewOf(plan.scroller))
    : box;
}

export async function end() {
  if (!plan) return;
  const { positions, hushed } = plan;
  plan = null;
  const putBack = () => {
    const moved = positions.filter(([box, left, top]) => box.scrollLeft !== left || box.scrollTop !== top);
    for (const [box, left, top] of moved) box.scrollTo({ left, top, behavior: "instant" });
    return moved.length > 0;
  };
  // Once before the styles go, so that nothing snaps or is skipped on the way.
  const moved = putBack();
  for (const name of ["over", "unstuck", "appeared", "unfolding"]) lift(name);
  if (putBack() || moved) await nextFrame();
  if (hushed) activity.hushed.scroll--;
}

/** Has the page load what it keeps until it is scrolled to, and puts it back. */
export async function load() {
  await prepare();
  try {
    if (!begin({ ref: 0, fresh: false, frames: false }).plain) await advance(2 * MAX_WAIT);
    await loadImages();
  } finally {
    await end();
  }
}

/** What is being scrolled through for a picture, or null. */
export function pictured() {
  return plan?.scroller ?? null;
}
