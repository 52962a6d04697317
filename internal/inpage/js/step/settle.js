// Whether the page is still at work on something that a batch began.
import { nextFrame, nextTask } from "../dom/dom.js";
import { activity, pendingWork, revision } from "../dom/watch.js";

const QUIET_MS = 100;
/** A change to these alters no snapshot, so it is not worth a wait. */
const COSMETIC = /color|shadow|outline|filter|background|border|fill|stroke|decoration|offset$|easing|composite/i;

/** @param {Animation} animation */
export function changesLayout(animation) {
  if (animation.playState !== "running" || !(animation.effect instanceof KeyframeEffect)) return false;
  return animation.effect
    .getKeyframes()
    .some((frame) => Object.keys(frame).some((property) => !COSMETIC.test(property)));
}

/** @param {number} since @param {number} until */
function isAnimating(since, until) {
  const epoch = Date.now() - performance.now();
  return document.getAnimations().some((animation) => {
    const started = animation.startTime === null ? Date.now() : epoch + Number(animation.startTime);
    // A frame's time is that of its start, which may be just before the input.
    return (
      started >= since - 20 &&
      started + Number(animation.effect?.getComputedTiming().endTime) <= until &&
      changesLayout(animation)
    );
  });
}

let paintedRevision = -1;

/**
 * @param {number} since When the batch began, in milliseconds since 1970.
 * @param {number} until When waiting will end, whatever is pending.
 * @param {boolean} paint Whether the batch did something that takes effect at the next frame.
 */
export async function isBusy(since, until, paint) {
  const before = pendingWork(since, until);
  if (before.sure > 0) return true;
  // Observers of size and visibility run only when a frame is made.
  const observed = before.watchesLayout && revision() !== paintedRevision && activity.changedAt >= since;
  if (paint || observed) {
    paintedRevision = revision();
    await nextFrame();
  }
  await nextTask();
  const work = pendingWork(since, until);
  revision();
  const now = Date.now();
  const stirring = now - Math.max(activity.changedAt, since) < QUIET_MS;
  return (
    work.sure > 0 ||
    work.posts !== before.posts ||
    (work.repeating > 0 && stirring) ||
    (work.repliedAt > 0 && (now - work.repliedAt < QUIET_MS || stirring)) ||
    (activity.scrolledAt >= since && now - activity.scrolledAt < 40) ||
    isAnimating(since, until)
  );
}
