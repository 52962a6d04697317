// Whether the page is still at work on something that began after a given time.
import { nextFrame, nextTask } from "../dom/dom.js";
import { activity, pendingWork, revision } from "../dom/watch.js";

/** A page that has not changed for this long is taken to have finished. */
const QUIET_MS = 100;
/** A smooth scroll sends its events closer together than this. */
const SCROLL_GAP_MS = 40;
/** An animation's start is that of its frame, which may lie this long before the input that caused it. */
const FRAME_MS = 20;
/** A change to these alters no snapshot, so it is not worth a wait. */
const COSMETIC = /color|shadow|outline|filter|background|border|fill|stroke|decoration|offset$|easing|composite/i;

/** @param {Animation} animation */
export function changesLayout(animation) {
  if (animation.playState !== "running" || !(animation.effect instanceof KeyframeEffect)) return false;
  const properties = animation.effect.getKeyframes().flatMap((keyframe) => Object.keys(keyframe));
  return properties.some((property) => !COSMETIC.test(property));
}

/**
 * @param {number} since
 * @param {number} until
 */
function isAnimating(since, until) {
  const timeOrigin = Date.now() - performance.now();
  return document.getAnimations().some((animation) => {
    const start = animation.startTime === null ? Date.now() : timeOrigin + Number(animation.startTime);
    const end = start + Number(animation.effect?.getComputedTiming().endTime);
    return start >= since - FRAME_MS && end <= until && changesLayout(animation);
  });
}

let paintedRevision = -1;

/**
 * Times are in milliseconds since 1970.
 * @param {object} query
 * @param {number} query.since Work that began earlier does not count.
 * @param {number} query.until Nor does work that is due later.
 * @param {boolean} query.paint Whether something was done that takes effect at the next frame.
 * @returns {Promise<boolean>}
 */
export async function hasWork({ since, until, paint }) {
  // A frame that forbids scripts runs no callback, and so would never answer.
  if (matchMedia("(scripting: none)").matches) return false;

  const before = pendingWork(since, until);
  if (before.sure > 0) return true;

  // Observers of size and visibility run only when a frame is made.
  const observersAreDue = before.watchesLayout && revision() !== paintedRevision && activity.changedAt >= since;
  if (paint || observersAreDue) {
    paintedRevision = revision();
    await nextFrame();
  }
  await nextTask();

  const work = pendingWork(since, until);
  const postedMore = work.posts !== before.posts;
  if (work.sure > 0 || postedMore) return true;

  revision(); // brings activity.changedAt up to date
  const now = Date.now();
  // Work that repeats, or a channel that has replied, may go on for ever. It counts while it still changes the page.
  const isChanging = now - Math.max(activity.changedAt, since) < QUIET_MS;
  if (work.repeating > 0 && isChanging) return true;
  if (work.repliedAt > 0 && (isChanging || now - work.repliedAt < QUIET_MS)) return true;

  const isScrolling = activity.scrolledAt >= since && now - activity.scrolledAt < SCROLL_GAP_MS;
  return isScrolling || isAnimating(since, until);
}
