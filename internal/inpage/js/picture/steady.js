// Holds a page still for its picture, and hides what is to be left out of it, until release.
import { allRoots, focused } from "../dom/dom.js";
import { element } from "../dom/refs.js";
import { hideConsent } from "./consent.js";
import { lay, lift } from "./sheets.js";

const MAX_SEEK_MS = 500;

/** @type {(() => unknown)[]} */
let undoings = [];
let isHeld = false;

/** @param {Animation} animation */
function hasEnd(animation) {
  return Number.isFinite(animation.effect?.getComputedTiming().endTime);
}

/**
 * An animation that ends is shown ended, and an endless one as if it were not there.
 * @param {Animation} animation
 */
function stop(animation) {
  if (animation.playState !== "running" || !(animation.timeline instanceof DocumentTimeline)) return;
  if (hasEnd(animation) && animation.playbackRate !== 0) {
    animation.finish();
    return;
  }
  animation.cancel();
  undoings.push(() => animation.play());
}

/**
 * Ends an animation that a picture has set off anew. An endless one goes on, unless the page is being held.
 * @param {Animation} animation
 */
export function endRestarted(animation) {
  const canFinish = hasEnd(animation) && animation.playbackRate !== 0;
  if (isHeld || canFinish) stop(animation);
}

/** @param {HTMLVideoElement} video */
function rewind(video) {
  const time = video.currentTime;
  video.pause();
  video.currentTime = 0;
  undoings.push(() => {
    video.currentTime = time;
    video.play().catch(() => {}); // the page may have taken the video away
  });
  return new Promise((resolve) => {
    video.addEventListener("seeked", resolve, { once: true });
    setTimeout(resolve, MAX_SEEK_MS);
  });
}

function hideCaret() {
  const field = focused();
  if (!field?.matches("input,textarea,:read-write")) return;
  const hiding = field.animate({ caretColor: ["transparent", "transparent"] }, { fill: "both" });
  undoings.push(() => hiding.cancel());
}

/** @param {Document | ShadowRoot} root */
function stopDrawings(root) {
  for (const part of root.querySelectorAll("animate,animateMotion,animateTransform")) {
    const svg = part.closest("svg");
    if (!svg || svg.animationsPaused()) continue;
    svg.pauseAnimations();
    svg.setCurrentTime(0);
    undoings.push(() => svg.unpauseAnimations());
  }
}

/** Stops animations, videos and the caret. */
export async function hold() {
  isHeld = true;
  hideCaret();
  const seeks = [];
  for (const root of allRoots()) {
    root.getAnimations().forEach(stop);
    stopDrawings(root);
    const playing = [...root.querySelectorAll("video")].filter((video) => !video.paused);
    seeks.push(...playing.map(rewind));
  }
  await Promise.all(seeks);
}

/**
 * The element keeps its room, so that nothing else moves.
 * @param {Element | null | undefined} hidden
 */
function hide(hidden) {
  if (!(hidden instanceof HTMLElement || hidden instanceof SVGElement)) return;
  const hadStyle = hidden.hasAttribute("style");
  const before = hidden.style.cssText;
  // Opacity also takes the children that declare themselves visible.
  hidden.style.cssText += ";visibility:hidden!important;opacity:0!important;transition:none!important";
  undoings.push(() => {
    hidden.style.cssText = before;
    if (!hadStyle && hidden.getAttribute("style") === "") hidden.removeAttribute("style");
  });
}

/**
 * Makes the changes that the caller asked for.
 * @param {{css: string, hideConsent: boolean, hidden: number[]}} changes
 */
export function restyle(changes) {
  if (changes.css) lay("own", document, changes.css);
  if (changes.hideConsent) hideConsent();
  for (const ref of changes.hidden) hide(element(ref));
}

export function release() {
  for (const name of ["own", "consent", "frozen"]) lift(name);
  for (const undo of undoings.reverse()) undo();
  undoings = [];
  isHeld = false;
}
