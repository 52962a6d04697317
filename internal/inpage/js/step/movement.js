// Whether an element, or what covers it, is on its way somewhere.
import { boxOf, lineage, nextFrame } from "../dom/dom.js";
import { activity, pendingWork } from "../dom/watch.js";
import { changesLayout } from "./settle.js";

/** An animation with less than this left is waited out on the spot. */
const BRIEF_MS = 1000;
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
  return [...movingAnimations(hit), ...inner].some((animation) => timeLeft(animation) < BRIEF_MS);
}

/**
 * Waits for the brief animations of a cover.
 * A menu that shrinks away frees an edge of what it covers, and springs back over that for a moment when its
 * animation ends. A press and its release would then land on two elements.
 * @param {Element} cover
 */
export async function awaitBriefAnimations(cover) {
  const brief = movingAnimations(cover).filter((animation) => timeLeft(animation) < BRIEF_MS);
  if (brief.length === 0) return;

  const ended = Promise.allSettled(brief.map((animation) => animation.finished));
  const givenUp = new Promise((resolve) => setTimeout(resolve, 2 * BRIEF_MS));
  await Promise.race([ended, givenUp]);
  await nextFrame();
}
