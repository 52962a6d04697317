// Remembers what the viewport showed when a picture was taken, to tell later whether a part of it has changed.
import { eachChild, inside, intersect, viewportBox } from "../dom/dom.js";
import { styleOf } from "../dom/kept.js";
import { revision } from "../dom/watch.js";

/** @typedef {import("../dom/dom.js").Box} Box */
/**
 * An element as it was seen.
 * @typedef {object} Seen
 * @property {Element} element
 * @property {Box} box Its part of the viewport.
 * @property {string} content Its tag, and its own text or value.
 * @property {string} look Its colours and its font.
 * @property {boolean} animated Whether it, or one around it, is being animated.
 */

/** Go keeps eight, and one more that may be older. */
const KEPT_CAPTURES = 24;
const MAX_VISITED = 200000;
const MAX_DEPTH = 1200;

/** @type {Map<string, {view: ReturnType<typeof currentView>, seen: Seen[]}>} */
const captures = new Map();

export function currentView() {
  return { scroll: { x: scrollX, y: scrollY }, width: innerWidth, height: innerHeight };
}

/** The body's direction, if there is a body, is the viewport's. */
function isRightToLeft() {
  const { direction, writingMode } = getComputedStyle(document.body ?? document.documentElement);
  return writingMode.endsWith("-rl") || (direction === "rtl" && writingMode === "horizontal-tb");
}

export function metrics() {
  const page = document.scrollingElement ?? document.documentElement;
  return {
    ...currentView(),
    // A right-to-left page overflows to the left, where its own coordinates are negative.
    overflowLeft: page && isRightToLeft() ? page.scrollWidth - page.clientWidth : 0,
    pageWidth: Math.max(page?.scrollWidth ?? 0, innerWidth),
    pageHeight: Math.max(page?.scrollHeight ?? 0, innerHeight),
  };
}

/** @param {Box} box */
export function areaOf(box) {
  return box.width * box.height;
}

/** @param {Element} element */
export function isPageItself(element) {
  return element === document.body || element === document.documentElement;
}

/**
 * Whether an element covers a quarter of the viewport.
 * @param {Element} element
 */
export function isLarge(element) {
  const shown = intersect(element.getBoundingClientRect(), viewportBox());
  return areaOf(shown) >= areaOf(viewportBox()) / 4;
}

/** @param {Element} element */
function contentOf(element) {
  let content = element.localName;
  for (let child = element.firstChild; child; child = child.nextSibling) {
    if (child instanceof Text) content += child.data.trim();
  }

  if (element instanceof HTMLInputElement) return `${content} ${element.value} ${element.checked}`;
  if (element instanceof HTMLImageElement) return `${content} ${element.currentSrc}`;
  const hasValue = element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement;
  return hasValue ? `${content} ${element.value}` : content;
}

/** @param {Element} element */
function lookOf(element) {
  const { color, backgroundColor, backgroundImage, fontWeight, fontSize, borderColor } = styleOf(element);
  return [color, backgroundColor, backgroundImage.slice(0, 200), fontWeight, fontSize, borderColor].join();
}

/**
 * @param {DOMRect} rect
 * @param {Box} area
 */
function touches(rect, area) {
  const across = rect.right > area.x && rect.left < area.x + area.width;
  const down = rect.bottom > area.y && rect.top < area.y + area.height;
  return across && down;
}

function animatedElements() {
  const effects = document.getAnimations().map((animation) => animation.effect);
  return new Set(effects.map((effect) => (effect instanceof KeyframeEffect ? effect.target : null)));
}

/**
 * The elements whose boxes touch an area, in page order.
 * @param {Box} area
 */
export function survey(area) {
  const animatedThemselves = animatedElements();
  /** @type {Seen[]} */
  const seen = [];
  let visited = 0;

  /**
   * @param {Element} element
   * @param {boolean} inAnimation
   * @param {number} depth
   */
  function visit(element, inAnimation, depth) {
    visited++;
    if (visited > MAX_VISITED || depth > MAX_DEPTH) return;

    const rect = element.getBoundingClientRect();
    const animated = inAnimation || animatedThemselves.has(element);
    // What pulses is recorded even at the moment when it is transparent.
    if (touches(rect, area) && element.checkVisibility({ visibilityProperty: true, opacityProperty: !animated })) {
      const box = intersect(rect, viewportBox());
      seen.push({ element, box, content: contentOf(element), look: lookOf(element), animated });
    }
    eachChild(element, (child) => {
      if (child instanceof Element) visit(child, animated, depth + 1);
    });
  }

  if (document.documentElement) visit(document.documentElement, false, 0);
  return seen;
}

/**
 * Remembers the viewport under a capture's id, and gives the document's revision.
 * @param {string} id
 */
export function record(id) {
  captures.set(id, { view: currentView(), seen: survey(viewportBox()) });
  const tooOld = [...captures.keys()].slice(0, -KEPT_CAPTURES);
  for (const old of tooOld) captures.delete(old);
  return revision();
}

/**
 * Why the whole capture is out of date, or "".
 * @param {string} id
 */
export function viewChange(id) {
  const then = captures.get(id)?.view;
  if (!then) return "the page has moved on";
  if (then.width !== innerWidth || then.height !== innerHeight) return "the page was resized";
  if (then.scroll.x !== scrollX || then.scroll.y !== scrollY) return "the page was scrolled";
  return "";
}

/**
 * An element made anew that has the same appearance is the same.
 * @param {Seen} seen
 */
function appearance({ content, look }) {
  return `${content} ${look}`;
}

/** @param {Seen} seen */
function appearanceAndPlace(seen) {
  const { x, y, width, height } = seen.box;
  return `${appearance(seen)} ${[x, y, width, height].map(Math.round)}`;
}

/**
 * Whether an element is a container with all of an area in it.
 * @param {Seen} seen
 * @param {Box} area
 */
function surrounds({ box, element }, area) {
  const farCorner = { x: area.x + area.width - 0.01, y: area.y + area.height - 0.01 };
  return element.childElementCount > 0 && inside(box, area) && inside(box, farCorner);
}

/**
 * A text that is the same for two lists of elements that look the same in an area.
 * @param {Seen[]} list
 * @param {Box} area
 */
function summary(list, area) {
  // What merely surrounds the area may grow or shrink elsewhere.
  const lines = list
    .filter(({ element }) => !isPageItself(element))
    .map((seen) => (surrounds(seen, area) ? seen.element.localName : appearanceAndPlace(seen)));
  return lines.sort().join("\n");
}

/**
 * Whether anything in an area has appeared, gone or changed since a capture. Of what is animated, only the content counts.
 * @param {string} id
 * @param {Box} area
 * @param {Seen[]} now What the area holds now.
 */
export function hasChanged(id, area, now) {
  const captured = captures.get(id)?.seen ?? [];
  const then = captured.filter(({ box }) => areaOf(intersect(box, area)) > 0);
  const animated = new Set([...then, ...now].filter((seen) => seen.animated).map((seen) => seen.element));

  const isStill = (/** @type {Seen} */ seen) => !animated.has(seen.element);
  if (summary(then.filter(isStill), area) !== summary(now.filter(isStill), area)) return true;

  const contentThen = new Map(then.map((seen) => [seen.element, seen.content]));
  return now.some(({ element, content }) => {
    return animated.has(element) && contentThen.has(element) && contentThen.get(element) !== content;
  });
}

/**
 * Whether one element, with what is in it, has changed since a capture.
 * @param {string} id
 * @param {Element} element
 */
export function elementChanged(id, element) {
  // A large container is picked for itself: a clock in a corner of it is elsewhere, and so is its far edge.
  const large = isLarge(element);
  const keyOf = large ? appearance : appearanceAndPlace;
  const isPart = (/** @type {Seen} */ seen) => (large ? seen.element === element : element.contains(seen.element));

  const then = captures.get(id)?.seen ?? [];
  const keysThen = new Set(then.map(keyOf));
  const thenByElement = new Map(then.map((seen) => [seen.element, seen]));

  const now = survey(intersect(element.getBoundingClientRect(), viewportBox())).filter(isPart);
  return now.some((seen) => {
    const before = thenByElement.get(seen.element);
    if (before && (before.animated || seen.animated)) return before.content !== seen.content;
    return !keysThen.has(keyOf(seen));
  });
}
