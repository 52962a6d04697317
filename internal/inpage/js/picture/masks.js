// Follows what is to be masked while the browser paints.
//
// Go measures the masks before and after a capture. A page that draws itself anew may show a masked element only in
// between, so every change of the DOM in that time is looked at too.
import { allRoots, boxOf, holds, intersect } from "../dom/dom.js";
import { element } from "../dom/refs.js";
import { newCutouts } from "./cutouts.js";
import { paintedBoxes, secretBoxes, secretPattern } from "./marks.js";

/** @typedef {import("../dom/dom.js").Box} Box */

/**
 * @typedef {object} Watch
 * @property {string[]} selectors The masks that are CSS selectors, which can be matched at any moment.
 * @property {boolean} hasOtherMasks Whether there are masks by role or by text, which only Go can match.
 * @property {RegExp | null} secrets
 * @property {MutationObserver} observer
 * @property {Set<Element>} masked All that Go has named.
 * @property {Map<string, Box>} glimpsed Where masked things were seen, in the page's coordinates.
 * @property {Map<Element, Box>} added What has been added, and where it was.
 * @property {Map<Animation, number>} paused Animations that would move a mask, and their rates.
 */

/** @type {Watch | null} */
let watching = null;

/** @param {string} target */
function isSelector(target) {
  try {
    document.createDocumentFragment().querySelector(target);
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {Box} box
 * @param {number} x
 * @param {number} y
 */
function moved(box, x, y) {
  return { x: box.x + x, y: box.y + y, width: box.width, height: box.height };
}

/**
 * @param {Iterable<Element>} elements
 * @param {RegExp | null} secrets
 */
function boxesOf(elements, secrets) {
  const cutouts = newCutouts();
  const boxes = [...elements].flatMap((masked) => paintedBoxes(masked, cutouts));
  return secrets ? [...boxes, ...secretBoxes(secrets, cutouts)] : boxes;
}

/**
 * Notes where masked things are at this moment.
 * @param {Watch} watch
 */
function glimpse({ selectors, masked, secrets, glimpsed }) {
  const matching =
    selectors.length > 0 ? allRoots().flatMap((root) => [...root.querySelectorAll(selectors.join())]) : [];
  const shown = [...new Set([...masked, ...matching])].filter((one) =>
    one.checkVisibility({ visibilityProperty: true }),
  );
  for (const box of boxesOf(shown, secrets)) {
    const onPage = moved(box, scrollX, scrollY);
    if (box.width * box.height > 0) glimpsed.set(Object.values(onPage).join(), onPage);
  }
}

/**
 * @param {Watch} watch
 * @param {MutationRecord[]} records
 */
function noteChanges(watch, records) {
  glimpse(watch);
  if (!watch.hasOtherMasks) return;
  for (const { addedNodes } of records) {
    for (const node of addedNodes) {
      if (node instanceof Element) watch.added.set(node, moved(boxOf(node), scrollX, scrollY));
    }
  }
}

/**
 * Begins to follow the masks, until unwatch.
 * @param {{targets: string[], secrets: string[]}} masks
 */
export function watch({ targets, secrets }) {
  unwatch();
  const selectors = targets.filter(isSelector);
  /** @type {Watch} */
  const begun = {
    selectors,
    hasOtherMasks: selectors.length < targets.length,
    secrets: secretPattern(secrets),
    observer: new MutationObserver((records) => noteChanges(begun, records)),
    masked: new Set(),
    glimpsed: new Map(),
    added: new Map(),
    paused: new Map(),
  };
  for (const root of allRoots()) {
    begun.observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }
  watching = begun;
  pauseAround(begun, selectors.length > 0 ? [...document.querySelectorAll(selectors.join())] : []);
  glimpse(begun);
}

/**
 * Pauses what moves some elements, so that their masks stay on them.
 * @param {Watch} watch
 * @param {Element[]} masked
 */
function pauseAround({ paused }, masked) {
  if (masked.length === 0) return;
  for (const animation of allRoots().flatMap((root) => root.getAnimations())) {
    const target = animation.effect instanceof KeyframeEffect ? animation.effect.target : null;
    if (!target || animation.playState !== "running" || paused.has(animation)) continue;
    if (!masked.some((one) => holds(target, one) || holds(one, target))) continue;
    paused.set(animation, animation.playbackRate);
    // Unlike pause(), this leaves a CSS animation under the control of its style.
    animation.playbackRate = 0;
  }
}

/**
 * Whether an element came and went that Go could not hold against a mask by role or by text.
 * One that lay where a mask does is taken for a replacement of what is masked there.
 * @param {Watch} watch
 * @param {Box[]} covered In the page's coordinates.
 */
function hasUnmatchedVisitor({ added }, covered) {
  for (const [visitor, box] of added) {
    if (visitor.isConnected || box.width * box.height === 0) continue;
    const liesOnMask = covered.some((mask) => intersect(mask, box).width * intersect(mask, box).height > 0);
    if (!liesOnMask) return true;
  }
  return false;
}

/**
 * The boxes to paint over, in the viewport. They are not sure if something has been replaced that may be masked.
 * @param {number[]} refs What the masks matched a moment ago.
 */
export function measure(refs) {
  // A frame that has only just appeared was not watched.
  if (!watching) return { sure: false, boxes: [], glimpsed: [] };

  const masked = refs.flatMap((ref) => element(ref) ?? []);
  for (const one of masked) watching.masked.add(one);
  pauseAround(watching, masked);

  const boxes = boxesOf(masked, watching.secrets);
  const glimpsed = [...watching.glimpsed.values()];
  const covered = [...glimpsed, ...boxes.map((box) => moved(box, scrollX, scrollY))];
  return {
    sure: masked.length === refs.length && !hasUnmatchedVisitor(watching, covered),
    boxes,
    glimpsed: glimpsed.map((box) => moved(box, -scrollX, -scrollY)),
  };
}

export function unwatch() {
  if (!watching) return;
  watching.observer.disconnect();
  for (const [animation, rate] of watching.paused) animation.playbackRate = rate;
  watching = null;
}
