// To paint beyond the viewport, Chromium shrinks it to one pixel for a moment, and gives a phone a mouse.
// This keeps that moment from the page. On a busy machine it can be long enough for a frame to be drawn or for the
// focus to be dropped. The page is then repaired, and the picture must be taken again.
import { allRoots, EVERY, focused, nextFrame } from "../dom/dom.js";
import { activity } from "../dom/watch.js";
import { important, lay, lift } from "./sheets.js";
import { endRestarted } from "./steady.js";

/**
 * @typedef {object} Moment
 * @property {{left: number, top: number}} scroll
 * @property {Element | null} focus
 * @property {MediaQueryList} shrunk Matches at the small size.
 * @property {MediaQueryList} noHover Matches while a phone is a phone.
 * @property {boolean} blurred Whether the focus was dropped at the small size.
 * @property {number} restyledAt When a frame was first drawn at the small size or with a mouse, or 0.
 * @property {boolean} touchIsBack Whether a phone has its touch back for the frame that is pictured.
 * @property {boolean} spoilt Whether the picture may show any of this.
 */

/** @type {Moment | null} */
let moment = null;

/** @param {Moment} now */
function noteRestyled(now) {
  now.restyledAt ||= Number(document.timeline.currentTime);
}

/**
 * Sees resize, animationstart and the focus events before the page does.
 * @param {Event} event
 */
function notice(event) {
  if (!moment || !event.isTrusted) return;
  if (event.type === "animationstart") {
    if (moment.restyledAt) event.stopImmediatePropagation();
    return;
  }

  const isShrunk = moment.shrunk.matches;
  moment.spoilt ||= isShrunk;
  if (event.type === "resize") {
    if (isShrunk) noteRestyled(moment);
    return;
  }
  moment.blurred ||= isShrunk;
  if (moment.blurred) event.stopImmediatePropagation();
}

/** A phone gets a mouse once more when the picture has been painted. A frame that is drawn then spoils nothing. */
function noticeMouse() {
  if (!moment || moment.noHover.matches) return;
  noteRestyled(moment);
  moment.spoilt ||= !moment.touchIsBack;
}

export function touchIsBack() {
  if (moment) moment.touchIsBack = true;
}

/** Has the page's content skipped at the small size. A narrow layout would scroll panes and close menus. */
export function raise() {
  if (moment) return;
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const { direction } = getComputedStyle(document.body ?? document.documentElement);
  const shrunk = innerWidth === innerHeight ? "(width < 100px)" : "(aspect-ratio: 1)";
  const size = `width:${scrollWidth}px;height:${scrollHeight}px;max-width:none;max-height:none`;
  const skipped = important(`content-visibility:hidden;${size};direction:${direction}`);
  lay("shield", document, `@media ${shrunk} { :root${EVERY} { ${skipped} } }`);

  moment = {
    scroll: { left: scrollX, top: scrollY },
    focus: focused(),
    shrunk: matchMedia(shrunk),
    noHover: matchMedia("(hover: none)"),
    blurred: false,
    restyledAt: 0,
    touchIsBack: false,
    spoilt: false,
  };
  if (moment.noHover.matches) moment.noHover.addEventListener("change", noticeMouse);
  activity.hushed.resize++;
  activity.hushed.scroll++;
  activity.shield = notice;
}

/**
 * Puts back the focus, and ends the animations that the other styles have set off.
 * @param {Moment} disturbed
 */
async function repair({ focus, blurred, restyledAt }) {
  const canFocus = focus instanceof HTMLElement || focus instanceof SVGElement;
  if (blurred && canFocus) focus.focus({ preventScroll: true });

  const animations = restyledAt ? allRoots().flatMap((root) => root.getAnimations()) : [];
  for (const animation of animations) {
    const isByStyle = animation instanceof CSSAnimation || animation instanceof CSSTransition;
    const isNew = animation.pending || Number(animation.startTime) >= restyledAt;
    if (isByStyle && isNew) endRestarted(animation);
  }
  await nextFrame();
}

/** @returns {Promise<boolean>} Whether the picture must be taken again. */
export async function lower() {
  const lowered = moment;
  if (!lowered) return false;
  if (lowered.blurred || lowered.restyledAt > 0) await repair(lowered);
  await nextFrame();

  // A phone takes the moment for a turn of its screen, and may scroll.
  if (scrollX !== lowered.scroll.left || scrollY !== lowered.scroll.top) {
    scrollTo({ ...lowered.scroll, behavior: "instant" });
    await nextFrame();
  }

  // A caller who has given up may have lowered it meanwhile.
  if (moment === lowered) {
    moment = null;
    lowered.noHover.removeEventListener("change", noticeMouse);
    lift("shield");
    activity.hushed.resize--;
    activity.hushed.scroll--;
    activity.shield = null;
  }
  return lowered.spoilt;
}

/** Lowers a shield that is still up, for a picture that was given up. */
export async function drop() {
  await lower();
}
