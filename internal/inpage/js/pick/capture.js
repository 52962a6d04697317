// Remembers what the viewport showed when a picture was taken, to tell later whether a part of it has changed.
import { eachChild, inside, intersect, viewportBox } from "../dom/dom.js";
import { styleOf } from "../dom/kept.js";
import { revision } from "../dom/watch.js";

/** @typedef {import("../dom/dom.js").Box} Box */
/** @typedef {{element: Element, box: Box, content: string, look: string, animated: boolean}} Record */

/** Go keeps eight, and one more that may be older. */
const KEPT = 24;
const MAX_VISITED = 200000;

/** @type {Map<string, {view: string, records: Record[]}>} */
const captures = new Map();

function view() {
  return `${scrollX} ${scrollY} ${innerWidth} ${innerHeight}`;
}

/** @param {Element} element */
function contentOf(element) {
  let content = element.localName;
  for (let child = element.firstChild; child; child = child.nextSibling)
    if (child instanceof Text) content += child.data.trim();
  if (element instanceof HTMLInputElement) return `${content} ${element.value} ${element.checked}`;
  if (element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement)
    return `${content} ${element.value}`;
  return element instanceof HTMLImageElement ? `${content} ${element.currentSrc}` : content;
}

/** The elements whose boxes touch an area, in page order. @param {Box} area */
export function survey(area) {
  const animated = new Set(
    document.getAnimations().map(({ effect }) => (effect instanceof KeyframeEffect ? effect.target : null)),
  );
  /** @type {Record[]} */
  const records = [];
  let visited = 0;
  /** @param {Element} element @param {boolean} moving @param {number} depth */
  const visit = (element, moving, depth) => {
    if (visited++ > MAX_VISITED || depth > 1200) return;
    const rect = element.getBoundingClientRect();
    const isMoving = moving || animated.has(element);
    const touches =
      rect.right > area.x && rect.bottom > area.y && rect.left < area.x + area.width && rect.top < area.y + area.height;
    // What pulses is recorded even at the moment when it is transparent.
    if (touches && element.checkVisibility({ visibilityProperty: true, opacityProperty: !isMoving })) {
      const { color, backgroundColor, backgroundImage, fontWeight, fontSize, borderColor } = styleOf(element);
      const box = intersect(rect, viewportBox());
      const look = [color, backgroundColor, backgroundImage.slice(0, 200), fontWeight, fontSize, borderColor].join();
      records.push({ element, box, content: contentOf(element), look, animated: isMoving });
    }
    eachChild(element, (child) => child instanceof Element && visit(child, isMoving, depth + 1));
  };
  if (document.documentElement) visit(document.documentElement, false, 0);
  return records;
}

/** @param {string} id */
export function record(id) {
  captures.set(id, { view: view(), records: survey(viewportBox()) });
  for (const old of [...captures.keys()].slice(0, -KEPT)) captures.delete(old);
  return { revision: revision(), ...metrics() };
}

export function metrics() {
  const page = document.scrollingElement ?? document.documentElement;
  return {
    scroll: { x: scrollX, y: scrollY },
    // A right-to-left page overflows to the left, where its own coordinates are negative.
    overflowLeft: page && isRightToLeft() ? page.scrollWidth - page.clientWidth : 0,
    width: innerWidth,
    height: innerHeight,
    pageWidth: Math.max(page?.scrollWidth ?? 0, innerWidth),
    pageHeight: Math.max(page?.scrollHeight ?? 0, innerHeight),
  };
}

/** Why the whole capture is out of date, or "". @param {string} id */
export function viewChange(id) {
  const then = captures.get(id)?.view;
  if (then === undefined) return "the page has moved on";
  return then === view()
    ? ""
    : then.split(" ").slice(2).join() === [innerWidth, innerHeight].join()
      ? "the page was scrolled"
      : "the page was resized";
}

/** An element made anew that looks the same is the same. @param {Record} record @param {boolean} placed */
function key({ box, content, look }, placed) {
  return `${content} ${look} ${placed ? [box.x, box.y, box.width, box.height].map(Math.round) : ""}`;
}

/**
 * Whether anything in an area has appeared, gone or changed since a capture.
 * @param {string} id
 * @param {Box} area
 * @param {Record[]} now What the area holds now.
 */
export function hasChanged(id, area, now) {
  const then = (captures.get(id)?.records ?? []).filter(
    ({ box }) => intersect(box, area).width > 0 && intersect(box, area).height > 0,
  );
  /** What merely surrounds the area may grow or shrink elsewhere. @param {Record} record */
  const surrounds = ({ box, element }) =>
    element.childElementCount > 0 &&
    inside(box, area) &&
    inside(box, { x: area.x + area.width - 0.01, y: area.y + area.height - 0.01 });
  const moving = new Set([...then, ...now].filter((record) => record.animated).map((record) => record.element));
  /** @param {Record[]} records */
  const keys = (records) =>
    records
      .filter(
        (record) =>
          !moving.has(record.element) &&
          record.element !== document.body &&
          record.element !== document.documentElement,
      )
      .map((record) => (surrounds(record) ? record.element.localName : key(record, true)))
      .sort()
      .join("\n");
  const contents = new Map(then.map((record) => [record.element, record.content]));
  return (
    keys(then) !== keys(now) ||
    now.some(
      (record) => moving.has(record.element) && (contents.get(record.element) ?? record.content) !== record.content,
    )
  );
}

/** Whether one element, with what is in it, has changed since a capture. @param {string} id @param {Element} element */
export function elementChanged(id, element) {
  const records = captures.get(id)?.records ?? [];
  const box = intersect(element.getBoundingClientRect(), viewportBox());
  // A large container is picked for itself, and a clock in a corner of it is elsewhere.
  const large = box.width * box.height > (innerWidth * innerHeight) / 4;
  const now = survey(box).filter(
    (record) => record.element === element || (!large && element.contains(record.element)),
  );
  const known = new Set(records.map((record) => key(record, !large)));
  const same = new Map(records.map((record) => [record.element, record]));
  return now.some((record) => {
    const before = same.get(record.element);
    return before && (before.animated || record.animated)
      ? before.content !== record.content
      : !known.has(key(record, !large));
  });
}

/** The body's direction, if there is a body, is the viewport's. */
function isRightToLeft() {
  const { direction, writingMode } = getComputedStyle(document.body ?? document.documentElement);
  return writingMode.endsWith("-rl") || (direction === "rtl" && writingMode === "horizontal-tb");
}
