// Holds a page still for its picture, and hides what is to be left out of it.
import { allRoots, focused, holds } from "../dom/dom.js";
import { element } from "../dom/refs.js";
import { lay, lift } from "./sheets.js";

/** @type {(() => void)[]} */
let undoings = [];

/** An animation that ends is shown ended, and an endless one as if it were not there. @param {Animation} animation */
function stop(animation) {
  if (animation.playState !== "running" || !(animation.timeline instanceof DocumentTimeline)) return;
  if (Number.isFinite(animation.effect?.getComputedTiming().endTime) && animation.playbackRate !== 0)
    return animation.finish();
  animation.cancel();
  undoings.push(() => animation.play());
}

/** Ends an animation that a picture has set off anew. An endless one goes on, unless the page is being held. @param {Animation} animation */
export function endRestarted(animation) {
  if (undoings.length > 0 || Number.isFinite(animation.effect?.getComputedTiming().endTime)) stop(animation);
}

/** @param {HTMLVideoElement} video */
function rewind(video) {
  const time = video.currentTime;
  video.pause();
  video.currentTime = 0;
  undoings.push(() => Object.assign(video, { currentTime: time }).play().catch(Boolean));
  return new Promise((resolve) => {
    video.addEventListener("seeked", resolve, { once: true });
    setTimeout(resolve, 500);
  });
}

/** Stops animations, videos and the caret until release. */
export async function hold() {
  const field = focused();
  if (field?.matches("input,textarea,:read-write")) {
    const caret = field.animate({ caretColor: ["transparent", "transparent"] }, { fill: "both" });
    undoings.push(() => caret.cancel());
  }
  const seeking = [];
  for (const root of allRoots()) {
    root.getAnimations().forEach(stop);
    for (const video of root.querySelectorAll("video")) if (!video.paused) seeking.push(rewind(video));
    for (const svg of new Set(
      [...root.querySelectorAll("animate,animateMotion,animateTransform")].map((part) => part.closest("svg")),
    )) {
      if (!svg || svg.animationsPaused()) continue;
      svg.pauseAnimations();
      svg.setCurrentTime(0);
      undoings.push(() => svg.unpauseAnimations());
    }
  }
  await Promise.all(seeking);
}

/** Hides elements until release. They keep their room, so that nothing else moves. @param {number[]} refs */
export function hide(refs) {
  for (const hidden of refs.map(element)) {
    if (!(hidden instanceof HTMLElement || hidden instanceof SVGElement)) continue;
    const [styled, before] = [hidden.hasAttribute("style"), hidden.style.cssText];
    // Opacity also takes the children that declare themselves visible.
    hidden.style.cssText += ";visibility:hidden!important;opacity:0!important;transition:none!important";
    undoings.push(() => {
      hidden.style.cssText = before;
      if (!styled && hidden.getAttribute("style") === "") hidden.removeAttribute("style");
    });
  }
}

/** Adds the caller's rules until release. @param {string} rules */
export function addStyle(rules) {
  lay("own", document, rules);
}

/** Pauses what moves some elements until release, so that their masks stay on them. @param {number[]} refs */
export function pause(refs) {
  const masked = refs.flatMap((ref) => element(ref) ?? []);
  for (const animation of allRoots().flatMap((root) => root.getAnimations())) {
    const target = animation.effect instanceof KeyframeEffect && animation.effect.target;
    if (animation.playState !== "running" || !target || !masked.some((one) => holds(target, one) || holds(one, target)))
      continue;
    // Unlike pause(), this leaves a CSS animation under the control of its style.
    const rate = animation.playbackRate;
    animation.playbackRate = 0;
    undoings.push(() => Object.assign(animation, { playbackRate: rate }));
  }
}

export function release() {
  lift("own");
  lift("consent");
  for (const undo of undoings.reverse()) undo();
  undoings = [];
}
