// Reads the Web Vitals that the browser has buffered, with the elements behind them.
import { holds, lineage, nextFrame } from "../dom/dom.js";
import { counter, refOf, resume } from "../dom/refs.js";
import { labelOf } from "../explain/suspect.js";

/** @type {Record<string, any[]>} */
const entries = {};

/** The last click or key press. @type {{type: string, timeStamp: number} | undefined} */
let lastInput;

/** @param {Event} event */
function keepInput({ type, timeStamp }) {
  lastInput = { type, timeStamp };
}

/** An input's entry comes some time after its frame, and never if it was quick. */
async function awaitInputEntry() {
  const hasCome = () =>
    entries.event.some(
      ({ name, startTime }) => lastInput && name === lastInput.type && startTime >= lastInput.timeStamp - 1,
    );
  for (let waits = 0; lastInput && waits < 20 && !hasCome(); waits++)
    await new Promise((resolve) => setTimeout(resolve, 25));
  lastInput = undefined;
}

/** Starts to collect, and takes what came before. The browser buffers only the slowest interactions. */
export function watch() {
  for (const type of ["click", "keydown"]) addEventListener(type, keepInput, { capture: true, passive: true });
  for (const type of ["largest-contentful-paint", "layout-shift", "event"]) {
    if (entries[type]) continue;
    entries[type] = [];
    const list = entries[type];
    const observer = new PerformanceObserver((added) => list.splice(0, list.push(...added.getEntries()) - 500));
    observer.observe(/** @type {PerformanceObserverInit} */ ({ type, buffered: true, durationThreshold: 16 }));
    list.push(...observer.takeRecords());
  }
}

/** @param {Node | null | undefined} node */
function describe(node) {
  const subject = node instanceof Element ? node : node?.parentElement;
  return subject?.isConnected ? { ref: refOf(subject), element: labelOf(subject) } : undefined;
}

/** The child that comes nearest to a height, give or take its margins. @param {Element} parent @param {number} height */
function childOfHeight(parent, height) {
  const offBy = (/** @type {Element} */ child) => Math.abs(child.getBoundingClientRect().height - height);
  const [nearest] = [...parent.children].filter((child) => child.clientHeight > 0).sort((a, b) => offBy(a) - offBy(b));
  return height > 0 && nearest && offBy(nearest) <= 64 ? nearest : undefined;
}

/** What has come to lie where a moved element began, or just before. @param {any} source */
function pusherOf({ node, previousRect: was, currentRect: is }) {
  const moved = node instanceof Element ? node : node?.parentElement;
  const [dx, dy] = [is.x - was.x, is.y - was.y];
  if (!moved?.isConnected) return;
  // The browser names only the outermost of the elements that moved, which may hold the cause.
  if (dy <= 0 && dx <= 0) return childOfHeight(moved, is.height - was.height);
  for (const outer of lineage(moved)) {
    const siblings = [...(outer.parentElement?.children ?? [])];
    const before = siblings.slice(0, siblings.indexOf(outer)).reverse();
    const grown = before.find((other) => {
      const { width, height } = other.getBoundingClientRect();
      const [size, by] = dy > 0 ? [height, dy] : [width, dx];
      return size > 0 && size <= by + 1 && size >= by - 64 && !holds(other, moved);
    });
    if (grown) return grown;
  }
}

/** The largest sum of shifts that come within a second of each other, and within five in all. @param {any[]} shifts */
function cumulative(shifts) {
  let [worst, sum, first, last] = [0, 0, -Infinity, -Infinity];
  for (const { startTime, value } of shifts.filter((shift) => !shift.hadRecentInput)) {
    if (startTime - last > 1000 || startTime - first > 5000) [sum, first] = [0, startTime];
    sum += value;
    [last, worst] = [startTime, Math.max(worst, sum)];
  }
  return worst;
}

/** @param {{next: number[], since: number}} request */
export async function read({ next, since }) {
  watch();
  await nextFrame();
  await nextFrame();
  await awaitInputEntry();
  resume(next);
  const from = since - performance.timeOrigin;
  const after = (/** @type {string} */ type) => entries[type].filter(({ startTime }) => startTime >= from);
  const lcp = from <= 0 ? entries["largest-contentful-paint"].at(-1) : undefined;
  const [slowest] = after("event")
    .filter((event) => event.interactionId)
    .sort((a, b) => b.duration - a.duration);
  const shifts = after("layout-shift")
    .toSorted((a, b) => b.value - a.value)
    .slice(0, 5);
  return {
    ttfb_ms: from <= 0 ? /** @type {any} */ (performance.getEntriesByType("navigation")[0])?.responseStart : undefined,
    fcp_ms: from <= 0 ? performance.getEntriesByName("first-contentful-paint")[0]?.startTime : undefined,
    lcp_ms: lcp?.startTime,
    lcp_element: describe(lcp?.element),
    inp_ms: slowest?.duration,
    inp_element: describe(slowest?.target),
    cls: cumulative(after("layout-shift")),
    shifts: shifts.map(({ value, startTime, hadRecentInput, sources }) => ({
      score: value,
      at_ms: startTime - Math.max(from, 0),
      after_input: hadRecentInput,
      moved: describe(sources[0]?.node),
      by: describe(sources.map(pusherOf).find(Boolean)),
    })),
    next: counter.next,
  };
}
