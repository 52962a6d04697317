// Reads the Web Vitals that the browser has buffered for this document, with the elements behind them.
import { holds, lineage, nextFrame } from "../dom/dom.js";
import { refOf } from "../dom/refs.js";
import { labelOf } from "../explain/suspect.js";

/** @typedef {{node: Node | null, previousRect: DOMRectReadOnly, currentRect: DOMRectReadOnly}} ShiftSource */
/** @typedef {PerformanceEntry & {value: number, hadRecentInput: boolean, sources: ShiftSource[]}} ShiftEntry */
/** @typedef {PerformanceEntry & {size: number, element: Element | null}} PaintEntry */
/** @typedef {PerformanceEntry & {interactionId: number, target: Node | null}} InputEntry */

const MAX_ENTRIES = 500;
/** Only the largest shifts are reported, so only their elements are looked for. */
const MAX_DESCRIBED_SHIFTS = 5;
/** How much of a distance may be margins, which no box includes. */
const MARGIN_SLACK = 64;

/** @type {PaintEntry[]} */
const paints = [];
/** @type {ShiftEntry[]} */
const shifts = [];
/** @type {InputEntry[]} */
const inputs = [];
/** @type {PerformanceEntry[]} */
const longTasks = [];
let isWatching = false;
/** The last click or key press. @type {{type: string, timeStamp: number} | null} */
let lastInput = null;

/** @param {Event} event */
function keepInput({ type, timeStamp }) {
  lastInput = { type, timeStamp };
}

/** @param {string} type @param {PerformanceEntry[]} list */
function collect(type, list) {
  const observer = new PerformanceObserver((added) => {
    list.push(...added.getEntries());
    list.splice(0, list.length - MAX_ENTRIES);
  });
  observer.observe(/** @type {PerformanceObserverInit} */ ({ type, buffered: true, durationThreshold: 16 }));
  list.push(...observer.takeRecords());
}

/** Starts to collect, and takes what came before. The browser buffers only the slowest interactions. */
export function watch() {
  if (isWatching) return;
  isWatching = true;
  for (const type of ["click", "keydown"]) addEventListener(type, keepInput, { capture: true, passive: true });
  collect("largest-contentful-paint", paints);
  collect("layout-shift", shifts);
  collect("event", inputs);
  collect("longtask", longTasks);
}

/** An input's entry comes some time after its frame, and never if it was quick. */
async function awaitInputEntry() {
  const awaited = lastInput;
  if (!awaited) return;
  lastInput = null;
  const hasCome = () =>
    inputs.some(({ name, startTime }) => name === awaited.type && startTime >= awaited.timeStamp - 1);
  for (let waits = 0; waits < 20 && !hasCome(); waits++) {
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
}

/** The element that a node is, or is in, while that is in the page. @param {Node | null | undefined} node */
function elementOf(node) {
  const element = node instanceof Element ? node : node?.parentElement;
  return element?.isConnected ? element : null;
}

/** @param {Node | null | undefined} node */
function describe(node) {
  const element = elementOf(node);
  return element ? { ref: refOf(element), label: labelOf(element) } : null;
}

/** The child that comes nearest to a height, give or take its margins. @param {Element} parent @param {number} height */
function childOfHeight(parent, height) {
  if (height <= 0) return null;
  const offBy = (/** @type {Element} */ child) => Math.abs(child.getBoundingClientRect().height - height);
  const children = [...parent.children].filter((child) => child.clientHeight > 0);
  const nearest = children.sort((a, b) => offBy(a) - offBy(b))[0];
  return nearest && offBy(nearest) <= MARGIN_SLACK ? nearest : null;
}

/**
 * The nearest element before a moved one that is as large as the move.
 * @param {Element} moved @param {"width" | "height"} dimension @param {number} distance
 */
function precedingOfSize(moved, dimension, distance) {
  for (const outer of lineage(moved)) {
    for (let before = outer.previousElementSibling; before; before = before.previousElementSibling) {
      const size = before.getBoundingClientRect()[dimension];
      const fitsMove = size > 0 && size <= distance + 1 && size >= distance - MARGIN_SLACK;
      if (fitsMove && !holds(before, moved)) return before;
    }
  }
  return null;
}

/** What has come to lie where a moved element began, or just before. @param {ShiftSource} source */
function pusherOf({ node, previousRect, currentRect }) {
  const moved = elementOf(node);
  if (!moved) return null;
  const down = currentRect.y - previousRect.y;
  const right = currentRect.x - previousRect.x;
  if (down > 0) return precedingOfSize(moved, "height", down);
  if (right > 0) return precedingOfSize(moved, "width", right);
  // The browser names only the outermost of the elements that moved, which may hold the cause.
  return childOfHeight(moved, currentRect.height - previousRect.height);
}

/** A time of this document in milliseconds since 1970, or 0 if there is none. @param {number | undefined} time */
function moment(time) {
  return time ? performance.timeOrigin + time : 0;
}

/** @param {number} since */
function shiftsSince(since) {
  const recent = shifts.filter(({ startTime }) => moment(startTime) >= since);
  const largestFirst = recent.toSorted((a, b) => b.value - a.value);
  return largestFirst.map(({ value, startTime, hadRecentInput, sources }, rank) => {
    const isDescribed = rank < MAX_DESCRIBED_SHIFTS;
    return {
      at: moment(startTime),
      score: value,
      afterInput: hadRecentInput,
      moved: isDescribed ? describe(sources[0]?.node) : null,
      by: isDescribed ? describe(sources.map(pusherOf).find(Boolean)) : null,
    };
  });
}

/** @param {number} since */
function slowestInputSince(since) {
  const interactions = inputs.filter((input) => input.interactionId && moment(input.startTime) >= since);
  const slowest = interactions.sort((a, b) => b.duration - a.duration)[0];
  return slowest ? { ms: slowest.duration, element: describe(slowest.target) } : null;
}

/** The browser also tells a document of the tasks of the frames around it. @param {number} since */
function ownLongTasksSince(since) {
  const own = longTasks.filter(({ name, startTime }) => name === "self" && moment(startTime) >= since);
  return own.map(({ startTime, duration }) => ({ at: moment(startTime), ms: duration }));
}

function largestPaint() {
  const paint = paints.at(-1);
  return paint ? { at: moment(paint.startTime), size: paint.size, element: describe(paint.element) } : null;
}

/** @param {number} since In milliseconds since 1970. */
export async function read(since) {
  watch();
  await nextFrame();
  await nextFrame();
  await awaitInputEntry();
  const navigation = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"))[0];
  return {
    began: performance.timeOrigin,
    firstByte: moment(navigation?.responseStart),
    firstPaint: moment(performance.getEntriesByName("first-contentful-paint")[0]?.startTime),
    area: innerWidth * innerHeight,
    largestPaint: largestPaint(),
    slowestInput: slowestInputSince(since),
    shifts: shiftsSince(since),
    longTasks: ownLongTasksSince(since),
  };
}
