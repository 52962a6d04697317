// Finds out what a picture that goes beyond the viewport needs. The plan lasts until whole.end.
import { boxOf, holds } from "../dom/dom.js";
import { element } from "../dom/refs.js";
import { activity, frameIds } from "../dom/watch.js";
import { emptyScreens } from "./gaps.js";
import { askListeners } from "./listeners.js";
import { positionsOf } from "./positions.js";
import { mainPane, page, paneCutting, roomOf, viewOf } from "./scroller.js";
import { hasPopup, isFaded, survey } from "./survey.js";
import { newTour } from "./tour.js";
import { unfoldingOf } from "./unfolding.js";

/** @typedef {import("./survey.js").Survey} Survey */
/** @typedef {import("./listeners.js").Listeners} Listeners */

/**
 * @typedef {object} Plan
 * @property {Element} scroller
 * @property {Element | null} subject The element to picture, or null for the page.
 * @property {Survey} found
 * @property {import("./tour.js").Tour} tour
 * @property {import("./sheets.js").Imposed[]} unfolding
 * @property {import("./positions.js").Position[]} positions Where things were scrolled to.
 * @property {boolean} byScreens Whether it is pictured screen by screen.
 * @property {number[]} gaps The offsets of the screens that a virtual list may fill once they are in view.
 * @property {boolean} loadsAtEnd Whether the page may load more at its end.
 * @property {boolean} hushed Whether the page hears nothing of the scrolling.
 * @property {number} reached The offset up to which it has been scrolled through.
 */

/** Something smaller than this, in square pixels, is not worth scrolling to. */
const LEAST_AREA = 2000;

/** @type {Plan | null} */
let plan = null;

/**
 * Where a feed that never ends was cut, so that the next picture is no longer.
 * @type {WeakMap<Element, number>}
 */
export const cuts = new WeakMap();

export function currentPlan() {
  if (!plan) throw new Error("the picture has ended");
  return plan;
}

/** Gives the plan, if there is one, and forgets it. */
export function takePlan() {
  const taken = plan;
  plan = null;
  return taken;
}

/** What is being scrolled through for a picture, or null. */
export function pictured() {
  return plan?.scroller ?? null;
}

/**
 * What the page watches for coming into view. Routers observe links too, but only to fetch their pages early.
 * @param {Listeners} listeners
 */
export function revealedOnView({ observed }) {
  return observed.filter((target) => !target.matches("a[href]") || isFaded(target));
}

/** @param {Element} part */
function isLarge(part) {
  const { width, height } = boxOf(part);
  return width * height > LEAST_AREA;
}

/**
 * Whether a part of the picture lies where the page may not have shown it yet.
 * @param {Element} part
 * @param {Element} scroller
 * @param {Element | null} subject
 */
function isAway(part, scroller, subject) {
  const isPictured = !subject || holds(subject, part) || holds(part, subject);
  if (!isPictured || !part.checkVisibility() || !holds(scroller, part)) return false;
  const box = boxOf(part);
  const view = viewOf(scroller);
  const isAbove = box.y + box.height / 2 < view.y;
  const isBelow = box.y > view.y + view.height * 0.6;
  return isAbove || isBelow;
}

/**
 * Another site's frame is painted only while it is in view, and one that has yet to load may be another site's.
 * @param {Element} frame
 */
function mayBeForeign(frame) {
  const { contentDocument } = /** @type {HTMLIFrameElement} */ (frame);
  if (!contentDocument) return true;
  return contentDocument.URL === "about:blank" && frame.matches("[src]:not([src='about:blank']),[data-src]");
}

/**
 * What is worth scrolling to.
 * @param {Survey} found
 * @param {Listeners} listeners
 * @param {(part: Element) => boolean} away
 */
function findStops(found, listeners, away) {
  const fadedSections = found.faded.filter((part) => isLarge(part) && getComputedStyle(part).position !== "absolute");
  return {
    observed: revealedOnView(listeners).filter(away),
    byScrollHandler: listeners.hears ? [...fadedSections, ...found.lazy].filter(away) : [],
    frames: found.lazy.filter((part) => part.localName === "iframe" && away(part) && isLarge(part)),
  };
}

/**
 * @param {Survey} found
 * @param {Listeners} listeners
 * @param {Element} scroller
 */
function findGaps(found, listeners, scroller) {
  // A pane's handler may be a property or a framework's, which we do not hear of.
  const mayListen = listeners.hears || scroller !== page() || revealedOnView(listeners).length > 0;
  const isLong = roomOf(scroller) > viewOf(scroller).height;
  return mayListen && isLong && found.hasList ? emptyScreens(scroller, found.stuck) : [];
}

/**
 * @param {Survey} found
 * @param {Element | null} subject
 * @param {boolean} intoFrames
 */
function chooseScroller(found, subject, intoFrames) {
  if (subject) return paneCutting(subject) ?? page();
  const panes = found.panes.filter((pane) => intoFrames || !frameIds.has(pane));
  return mainPane(panes) ?? page();
}

/**
 * Makes the plan, and changes nothing that the page can see. If a frame holds the content, it only names that.
 * @param {{ref: number, fresh: boolean, intoFrames: boolean}} request A fresh page has no state to lose.
 */
export function begin({ ref, fresh, intoFrames }) {
  const subject = element(ref) ?? null;
  const listeners = askListeners();
  const found = survey();
  const scroller = chooseScroller(found, subject, intoFrames);
  const frame = subject ? undefined : frameIds.get(scroller);
  if (frame) return { frame, plain: false, byScreens: false, virtual: false };

  const away = findStops(found, listeners, (part) => isAway(part, scroller, subject));
  const stops = [...away.observed, ...away.byScrollHandler, ...away.frames];
  const watched = stops.length > 0 ? [...found.faded, ...revealedOnView(listeners)] : [];
  const gaps = findGaps(found, listeners, scroller);
  const virtual = gaps.length > 0;
  const loadsAtEnd = !subject && listeners.hears && (listeners.measures || fresh) && !cuts.has(scroller);
  const unfolding = unfoldingOf(found, scroller);

  // Chromium paints beyond the viewport only for the top document's own page.
  const isCutByFrame = window !== top && (!subject || paneCutting(subject) !== undefined);
  const needsViewing = scroller !== page() || isCutByFrame || virtual || away.frames.some(mayBeForeign);
  const byScreens = needsViewing && roomOf(scroller) > 1;

  const handlersMatter = away.byScrollHandler.length > 0 || loadsAtEnd;
  const mayLosePopup = handlersMatter && !fresh && hasPopup();
  const hushed = !virtual && (!handlersMatter || mayLosePopup);
  if (hushed) activity.hushed.scroll++;

  const positions = positionsOf([scroller, page(), ...unfolding.map(([box]) => box)]);
  const tour = newTour(scroller, stops, watched);
  plan = { scroller, subject, found, tour, unfolding, positions, byScreens, gaps, loadsAtEnd, hushed, reached: 0 };

  const barsMove = found.stuck.length > 0 && (subject !== null || scrollY > 0);
  const changesPage = byScreens || barsMove || loadsAtEnd || stops.length > 0 || unfolding.length > 0;
  return { frame: "", plain: !changesPage, byScreens, virtual };
}
