// Whether an element, or what covers it, is on its way somewhere.
import { allRoots, boxOf, holds, intersect, lineage, nextFrame } from "../dom/dom.js";
import { activity, pendingWork } from "../dom/watch.js";
import { changesLayout } from "./settle.js";

/** An animation with less than this left is waited out on the spot. */
const BRIEF_MS = 1000;
/** A cover whose animation has more than this left is there to stay, as a notice with a countdown is. */
const PASSING_MS = 2000;
const RECENT_SCROLL_MS = 50;

/** @param {Animation} animation */
function timeLeft(animation) {
  return Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);
}

/**
 * The animations that move or fade an element, and that will end.
 * @param {Element} subject
 */
function movingAnimations(subject) {
  const all = [...lineage(subject)].flatMap((ancestor) => ancestor.getAnimations());
  return all.filter((animation) => changesLayout(animation) && Number.isFinite(timeLeft(animation)));
}

/** @param {Element} subject */
export function isAnimated(subject) {
  return movingAnimations(subject).length > 0;
}

export function inViewTransition() {
  if (!CSS.supports("selector(:active-view-transition)")) return false;
  return document.documentElement.matches(":active-view-transition");
}

export async function twoFrames() {
  await nextFrame();
  await nextFrame();
}

/**
 * Comparing two frames takes time, so it is done only when something could be moving the element.
 * @param {Element} subject
 */
export async function isMoving(subject) {
  const animated = isAnimated(subject);
  const mayBeScripted = pendingWork(0, 0).rapid > 0;
  const mayBeScrolling = Date.now() - activity.scrolledAt <= RECENT_SCROLL_MS;
  if (!animated && !mayBeScripted && !mayBeScrolling) return false;

  const before = boxOf(subject);
  await twoFrames();
  const after = boxOf(subject);

  const moved = Math.abs(after.x - before.x) + Math.abs(after.y - before.y);
  const grown = Math.abs(after.width - before.width) + Math.abs(after.height - before.height);
  // An animation that eases out crawls at its end.
  return moved + grown > (animated ? 0.01 : 1);
}

/**
 * Whether a cover is about to go or to move. The part that is animated may lie inside the one that takes the mouse.
 * @param {Element} hit
 * @param {Element} cover
 */
export function isPassing(hit, cover) {
  const inner = cover.getAnimations({ subtree: true }).filter(changesLayout);
  return [...movingAnimations(hit), ...inner].some((animation) => timeLeft(animation) < PASSING_MS);
}

/**
 * The room that an element may take up during its animation, which may have shrunk it towards any side.
 * @param {Element} animated
 */
function reachOf(animated) {
  const box = boxOf(animated);
  if (!(animated instanceof HTMLElement)) return box;
  const across = Math.max(0, animated.offsetWidth - box.width);
  const down = Math.max(0, animated.offsetHeight - box.height);
  return { x: box.x - across, y: box.y - down, width: box.width + 2 * across, height: box.height + 2 * down };
}

/**
 * @param {Animation} animation
 * @param {Element} subject
 */
function mayComeOver(animation, subject) {
  const animated = animation.effect instanceof KeyframeEffect ? animation.effect.target : null;
  if (!animated || holds(subject, animated) || holds(animated, subject)) return false;
  if (getComputedStyle(animated).pointerEvents === "none") return false;
  const shared = intersect(reachOf(animated), boxOf(subject));
  return shared.width > 0 && shared.height > 0;
}

/**
 * Waits for the brief animations of what covers an element, or may come to.
 * A menu that shrinks away frees what lay under its edge, and springs back over that for a moment when its
 * animation ends. A press and its release would then land on two elements.
 * @param {Element} subject
 * @param {Element | null} cover What lies over it now.
 */
export async function awaitPassingCovers(subject, cover) {
  const roots = activity.hasShadowRoots ? allRoots() : [document];
  const running = roots.flatMap((root) => root.getAnimations()).filter(changesLayout);
  const nearby = running.filter((animation) => mayComeOver(animation, subject));
  const ofCover = cover ? movingAnimations(cover) : [];
  const brief = [...nearby, ...ofCover].filter((animation) => timeLeft(animation) < BRIEF_MS);
  if (brief.length === 0) return;

  const ended = Promise.allSettled(brief.map((animation) => animation.finished));
  const givenUp = new Promise((resolve) => setTimeout(resolve, 2 * BRIEF_MS));
  await Promise.race([ended, givenUp]);
  await nextFrame();
}
