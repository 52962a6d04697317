// Finds and moves the scroller that a person's wheel would move.
import { boxOf, centre, elementAt, holds, intersect, lineage, nextFrame, queryAll, viewportBox } from "../dom/dom.js";
import { element } from "../dom/refs.js";
import { openModal, surfaceOf } from "../dom/visible.js";
import { activity, frameIds } from "../dom/watch.js";

/** @param {Element} candidate @param {boolean} vertical */
function scrolls(candidate, vertical) {
  const room = vertical
    ? candidate.scrollHeight - candidate.clientHeight
    : candidate.scrollWidth - candidate.clientWidth;
  if (room <= 1) return false;
  /** @param {Element} of */
  const overflow = (of) => getComputedStyle(of)[vertical ? "overflowY" : "overflowX"];
  if (candidate !== document.scrollingElement)
    return candidate !== document.documentElement && /auto|scroll/.test(overflow(candidate));
  const own = overflow(document.documentElement);
  return !/hidden|clip/.test(own === "visible" && document.body ? overflow(document.body) : own);
}

/** @param {Element} candidate */
function areaInView(candidate) {
  const shown = intersect(boxOf(candidate), viewportBox());
  return shown.width * shown.height;
}

/** @param {Element | Document} scope @param {boolean} vertical */
function largestPane(scope, vertical) {
  const panes = queryAll("*", scope).filter(
    (pane) => (scrolls(pane, vertical) || frameIds.has(pane)) && surfaceOf(pane),
  );
  return panes.sort((a, b) => areaInView(b) - areaInView(a))[0];
}

/** The page's own scroller, or else its largest scrolling pane. @param {boolean} vertical */
export function mainScroller(vertical) {
  const page = document.scrollingElement ?? document.documentElement;
  const modal = openModal(activity.hasShadowRoots);
  if (modal)
    return (
      [...lineage(modal)].find((outer) => outer !== page && scrolls(outer, vertical)) ??
      largestPane(modal, vertical) ??
      page
    );
  if (scrolls(page, vertical)) return page;
  const middle = elementAt({ x: innerWidth / 2, y: innerHeight / 2 });
  return largestPane(document, vertical) ?? [...lineage(middle)].find((outer) => scrolls(outer, vertical)) ?? page;
}

/** Reports on the scroll that is under way. @type {(() => Promise<object>) | null} */
let finishWheel = null;

/** Ends a scroll for which `by` asked for the wheel. */
export function afterWheel() {
  return finishWheel?.() ?? {};
}

/**
 * A map, a canvas or a virtual list moves only for the wheel. So where no pane scrolls, this gives a point to turn it at.
 * @param {{ref: number, direction: string, amount: number}} request
 */
export async function by({ ref, direction, amount }) {
  const vertical = direction === "up" || direction === "down";
  const target = ref ? element(ref) : null;
  if (ref && !target) return { problem: "gone" };
  const around = [...lineage(target)].find((outer) => scrolls(outer, vertical));
  // A grid or an editor keeps its scroller inside.
  const within = target && around !== target && (frameIds.has(target) ? target : largestPane(target, vertical));
  const scroller = within || around || mainScroller(vertical);
  if (frameIds.has(scroller)) return { frame: frameIds.get(scroller) };
  const position = () => Math.abs(vertical ? scroller.scrollTop : scroller.scrollLeft);
  const before = position();
  const step = amount || Math.round((vertical ? scroller.clientHeight : scroller.clientWidth) * 0.8);
  const movable = scrolls(scroller, vertical);
  const report = () => {
    const room = vertical ? scroller.scrollHeight - scroller.clientHeight : scroller.scrollWidth - scroller.clientWidth;
    return {
      moved: Math.round(Math.abs(position() - before)),
      position: Math.round(position()),
      room: movable ? room : 0,
      pane: scroller !== document.scrollingElement || window !== top,
    };
  };
  const wheelAt = centre(target ? intersect(boxOf(target), viewportBox()) : viewportBox());
  const isPage = scroller === document.scrollingElement && target !== document.body && target !== scroller;
  if ((!movable || (target && isPage)) && holds(target ?? document.documentElement, elementAt(wheelAt))) {
    /** @type {WheelEvent | undefined} */
    let turned;
    const seen = new AbortController();
    const note = (/** @type {WheelEvent} */ event) => {
      turned = event;
    };
    addEventListener("wheel", note, { capture: true, passive: true, signal: seen.signal });
    finishWheel = async () => {
      for (let frame = 0; frame < 3 || (!turned && frame < 20); frame++) await nextFrame();
      seen.abort();
      activity.scrolledAt = Date.now();
      return { ...report(), taken: turned?.defaultPrevented };
    };
    return { wheelAt, step };
  }
  if (movable)
    scroller.scrollBy({ [vertical ? "top" : "left"]: /up|left/.test(direction) ? -step : step, behavior: "instant" });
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
  surface.scrollIntoView({
    block: before.height > innerHeight ? "start" : "center",
    inline: "nearest",
    behavior: "instant",
  });
  await nextFrame();
  const after = boxOf(surface);
  if (after.width * after.height > 0 && areaInView(surface) === 0) return { problem: "outside" };
  return { moved: Math.round(Math.hypot(after.x - before.x, after.y - before.y)) };
}

/** @param {{x: number, y: number}} point */
export async function to({ x, y }) {
  scrollTo({ left: x, top: y, behavior: "instant" });
  await nextFrame();
}
