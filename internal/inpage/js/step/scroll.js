// Finds and moves the scroller that a person's wheel would move.
import { boxOf, centre, elementAt, holds, intersect, lineage, nextFrame, queryAll, viewportBox } from "../dom/dom.js";
import { element } from "../dom/refs.js";
import { openModal, surfaceOf } from "../dom/visible.js";
import { activity, frameIds } from "../dom/watch.js";

/** A scroll with no amount leaves a little of the last screen in view. */
const SCREEN_SHARE = 0.8;
const MIN_WHEEL_FRAMES = 3;
const MAX_WHEEL_FRAMES = 20;

/**
 * @typedef {object} Scrolled
 * @property {number} moved
 * @property {number} position
 * @property {number} room The furthest position.
 * @property {boolean} pane Whether the scroller is other than the tab's page.
 * @property {boolean} [taken] Whether the page used a turn of the wheel for itself.
 */

/**
 * @param {Element} scroller
 * @param {boolean} vertical
 */
function roomOf(scroller, vertical) {
  return vertical ? scroller.scrollHeight - scroller.clientHeight : scroller.scrollWidth - scroller.clientWidth;
}

/**
 * @param {Element} scroller
 * @param {boolean} vertical
 */
function positionOf(scroller, vertical) {
  // It is negative in right-to-left and reversed layouts.
  return Math.abs(vertical ? scroller.scrollTop : scroller.scrollLeft);
}

/**
 * @param {Element} subject
 * @param {boolean} vertical
 */
function overflowOf(subject, vertical) {
  const style = getComputedStyle(subject);
  return vertical ? style.overflowY : style.overflowX;
}

/**
 * Whether a person can scroll an element that way.
 * @param {Element} candidate
 * @param {boolean} vertical
 */
function scrolls(candidate, vertical) {
  if (roomOf(candidate, vertical) <= 1) return false;
  const root = document.documentElement;
  if (candidate !== document.scrollingElement) {
    return candidate !== root && /auto|scroll/.test(overflowOf(candidate, vertical));
  }

  // The viewport takes its overflow from the root or, if that sets none, from the body.
  let overflow = overflowOf(root, vertical);
  if (overflow === "visible" && document.body) overflow = overflowOf(document.body, vertical);
  return !/hidden|clip/.test(overflow);
}

/** @param {Element} candidate */
function areaInView(candidate) {
  const shown = intersect(boxOf(candidate), viewportBox());
  return shown.width * shown.height;
}

/**
 * @param {Element | Document} scope
 * @param {boolean} vertical
 * @returns {Element | undefined} A frame counts as a pane.
 */
function largestPane(scope, vertical) {
  const panes = queryAll("*", scope).filter((pane) => scrolls(pane, vertical) || frameIds.has(pane));
  const shown = panes.filter((pane) => surfaceOf(pane));
  return shown.sort((a, b) => areaInView(b) - areaInView(a))[0];
}

/**
 * @param {Element | null} inner
 * @param {boolean} vertical
 * @returns {Element | undefined} The element itself, or the nearest around it, that scrolls.
 */
function scrollerAround(inner, vertical) {
  return [...lineage(inner)].find((outer) => scrolls(outer, vertical));
}

/**
 * The page's own scroller, or else its largest scrolling pane. An open modal's comes before both.
 * @param {boolean} vertical
 */
export function mainScroller(vertical) {
  const page = document.scrollingElement ?? document.documentElement;
  const modal = openModal(activity.hasShadowRoots);
  if (modal) {
    const around = scrollerAround(modal, vertical);
    if (around && around !== page) return around;
    return largestPane(modal, vertical) ?? page;
  }

  if (scrolls(page, vertical)) return page;
  const middle = elementAt(centre(viewportBox()));
  return largestPane(document, vertical) ?? scrollerAround(middle, vertical) ?? page;
}

/**
 * @param {Element | null} target
 * @param {boolean} vertical
 */
function scrollerFor(target, vertical) {
  if (!target) return mainScroller(vertical);
  if (scrolls(target, vertical) || frameIds.has(target)) return target;
  // A grid or an editor keeps its scroller inside.
  return largestPane(target, vertical) ?? scrollerAround(target, vertical) ?? mainScroller(vertical);
}

/**
 * Notes where a scroller stands.
 * @param {Element} scroller
 * @param {boolean} vertical
 * @returns {() => Scrolled} Says how it has moved since.
 */
function measure(scroller, vertical) {
  const before = positionOf(scroller, vertical);
  const movable = scrolls(scroller, vertical);
  return () => {
    const position = positionOf(scroller, vertical);
    return {
      moved: Math.round(Math.abs(position - before)),
      position: Math.round(position),
      room: movable ? roomOf(scroller, vertical) : 0,
      pane: scroller !== document.scrollingElement || window !== top,
    };
  };
}

/** Reports on the turn of the wheel that is under way. @type {(() => Promise<Scrolled>) | null} */
let finishWheel = null;

/** @param {() => Scrolled} report */
function expectWheel(report) {
  /** @type {WheelEvent | undefined} */
  let turn;
  /** @param {WheelEvent} event */
  const onWheel = (event) => {
    turn = event;
  };
  const listening = new AbortController();
  addEventListener("wheel", onWheel, { capture: true, passive: true, signal: listening.signal });

  finishWheel = async () => {
    for (let frames = 1; frames <= MAX_WHEEL_FRAMES; frames++) {
      await nextFrame();
      if (turn && frames >= MIN_WHEEL_FRAMES) break;
    }
    listening.abort();
    activity.scrolledAt = Date.now();
    return { ...report(), taken: turn?.defaultPrevented };
  };
}

/** Ends a scroll for which `by` asked for the wheel. */
export function afterWheel() {
  return finishWheel?.() ?? { problem: "gone" };
}

/**
 * Scrolls, or names the frame to scroll in.
 * A map, a canvas or a virtual list moves only for the wheel. So where no pane scrolls, this gives a point to turn it at.
 * @param {{ref: number, direction: string, amount: number}} request A ref of 0 stands for the page.
 */
export async function by({ ref, direction, amount }) {
  const vertical = direction === "up" || direction === "down";
  const target = ref ? element(ref) : null;
  if (ref && !target) return { problem: "gone" };

  const scroller = scrollerFor(target ?? null, vertical);
  if (frameIds.has(scroller)) return { frame: frameIds.get(scroller) };

  const report = measure(scroller, vertical);
  const screen = vertical ? scroller.clientHeight : scroller.clientWidth;
  const step = amount || Math.round(screen * SCREEN_SHARE);
  const movable = scrolls(scroller, vertical);

  const namesPartOfPage = target && target !== document.body && target !== scroller;
  const mayWantWheel = !movable || (namesPartOfPage && scroller === document.scrollingElement);
  const wheelAt = centre(target ? intersect(boxOf(target), viewportBox()) : viewportBox());
  if (mayWantWheel && holds(target ?? document.documentElement, elementAt(wheelAt))) {
    expectWheel(report);
    return { wheelAt, step };
  }

  if (movable) {
    const distance = direction === "up" || direction === "left" ? -step : step;
    scroller.scrollBy({ top: vertical ? distance : 0, left: vertical ? 0 : distance, behavior: "instant" });
  }
  await nextFrame();
  return report();
}

/** @param {{ref: number}} request */
export async function intoView({ ref }) {
  const target = element(ref);
  if (!target) return { problem: "gone" };
  if (!target.checkVisibility() && !surfaceOf(target)) return { problem: "hidden" };

  const surface = surfaceOf(target) ?? target;
  const before = boxOf(surface);
  const block = before.height > innerHeight ? "start" : "center";
  surface.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
  await nextFrame();

  const after = boxOf(surface);
  const hasSize = after.width * after.height > 0;
  if (hasSize && areaInView(surface) === 0) return { problem: "outside" };
  return { moved: Math.round(Math.hypot(after.x - before.x, after.y - before.y)) };
}

/** @param {{x: number, y: number}} point */
export async function to({ x, y }) {
  scrollTo({ left: x, top: y, behavior: "instant" });
  await nextFrame();
}
