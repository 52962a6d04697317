// To paint beyond the viewport, Chromium shrinks it to one pixel for a moment. This keeps that moment from the page.
import { allRoots, EVERY, focused, nextFrame } from "../dom/dom.js";
import { activity } from "../dom/watch.js";
import { lay, lift } from "./sheets.js";
import { endRestarted } from "./steady.js";

/**
 * @typedef {object} Moment
 * @property {ScrollToOptions} scroll
 * @property {Element | null} focus
 * @property {MediaQueryList} shrunk
 * @property {boolean} blurred Whether the focus was dropped at the small size.
 * @property {number} drawnAt When a frame was drawn at the small size, or 0.
 */

/** @type {Moment | null} */
let moment = null;

/** On a busy machine the moment can be long enough for Chromium to drop the focus or to draw a frame. @param {Event} event */
function notice(event) {
  if (!moment || !event.isTrusted) return;
  if (event.type === "resize") {
    if (moment.shrunk.matches) moment.drawnAt ||= Number(document.timeline.currentTime);
  } else if (event.type === "animationstart") {
    if (moment.drawnAt) event.stopImmediatePropagation();
  } else {
    moment.blurred ||= moment.shrunk.matches;
    if (moment.blurred) event.stopImmediatePropagation();
  }
}

/** Has the page's content skipped at the small size. A narrow layout would scroll panes and close menus. */
export function raise() {
  if (activity.hushed.resize++ > 0) return;
  activity.hushed.scroll++;
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const shrunk = innerWidth === innerHeight ? "(width < 100px)" : "(aspect-ratio: 1)";
  const kept = `content-visibility: hidden; width: ${scrollWidth}px; height: ${scrollHeight}px; max-width: none; max-height: none;`;
  const direction = `direction: ${getComputedStyle(document.body ?? document.documentElement).direction};`;
  lay(
    "shield",
    document,
    `@media ${shrunk} { :root${EVERY} { ${(kept + direction).replaceAll(";", " !important;")} } }`,
  );
  moment = {
    scroll: { left: scrollX, top: scrollY },
    focus: focused(),
    shrunk: matchMedia(shrunk),
    blurred: false,
    drawnAt: 0,
  };
  activity.shield = notice;
}

/** Puts back the focus, and ends the animations that the small size has set off. @param {Moment} moment */
async function repair(moment) {
  const { focus, blurred, drawnAt } = moment;
  if (blurred && (focus instanceof HTMLElement || focus instanceof SVGElement)) focus.focus({ preventScroll: true });
  const animations = drawnAt ? allRoots().flatMap((root) => root.getAnimations()) : [];
  for (const animation of animations) {
    const byStyle = animation instanceof CSSAnimation || animation instanceof CSSTransition;
    if (byStyle && (animation.pending || Number(animation.startTime) >= drawnAt)) endRestarted(animation);
  }
  await nextFrame();
  Object.assign(moment, { blurred: false, drawnAt: 0 });
}

/** @returns {Promise<boolean>} Whether the page was disturbed, so that the picture must be taken again. */
export async function lower() {
  if (!moment || activity.hushed.resize === 0) return false;
  const spoilt = moment.blurred || moment.drawnAt > 0;
  if (spoilt) await repair(moment);
  if (activity.hushed.resize === 1) {
    await nextFrame();
    // A phone takes the moment for a turn of its screen, and may scroll.
    if (scrollX !== moment.scroll.left || scrollY !== moment.scroll.top) {
      scrollTo({ ...moment.scroll, behavior: "instant" });
      await nextFrame();
    }
    lift("shield");
    activity.hushed.scroll--;
    activity.shield = null;
  }
  activity.hushed.resize = Math.max(activity.hushed.resize - 1, 0);
  return spoilt;
}
