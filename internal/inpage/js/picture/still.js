// Keeps the page as it is while it is pictured or audited.
import { EVERY, nextFrame } from "../dom/dom.js";
import { activity } from "../dom/watch.js";
import { lay, lift } from "./sheets.js";

/** @typedef {import("./sheets.js").Root} Root */

/** @param {string} declaration */
const everywhere = (declaration) => `${EVERY}, ${EVERY}::before, ${EVERY}::after { ${declaration} !important }`;

let holds = 0;
let scrolledTo = { left: 0, top: 0 };

/** Keeps CSS transitions from starting, until each hold is released. @param {Root[]} [roots] */
export function hold(roots = [document]) {
  holds++;
  for (const root of roots) lay("transitions", root, everywhere("transition: none"));
}

export async function release() {
  // What changed during the hold must take effect within it, or it would start its transitions afterwards.
  if (holds === 1) await nextFrame();
  holds = Math.max(holds - 1, 0);
  if (holds === 0) lift("transitions");
}

/**
 * To paint beyond the viewport, Chromium shrinks it to one pixel for a moment. The page's content is skipped at that size.
 * So no narrow layout is made, which would restart animations, scroll panes and drop the focus.
 */
export function shield() {
  if (activity.hushed.resize++ > 0) return;
  activity.hushed.scroll++;
  scrolledTo = { left: scrollX, top: scrollY };
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const shrunk = innerWidth === innerHeight ? "(width < 100px)" : "(aspect-ratio: 1)";
  const kept = `content-visibility: hidden; width: ${scrollWidth}px; height: ${scrollHeight}px; max-width: none; max-height: none;`;
  const direction = `direction: ${getComputedStyle(document.body ?? document.documentElement).direction};`;
  lay("shield", document, `@media ${shrunk} { :root${EVERY} { ${(kept + direction).replaceAll(";", " !important;")} } }`);
}

export async function unshield() {
  if (activity.hushed.resize === 1) {
    await nextFrame();
    // A phone takes the moment for a turn of its screen, and may scroll.
    if (scrollX !== scrolledTo.left || scrollY !== scrolledTo.top) {
      scrollTo({ ...scrolledTo, behavior: "instant" });
      await nextFrame();
    }
    lift("shield");
    activity.hushed.scroll--;
  }
  activity.hushed.resize = Math.max(activity.hushed.resize - 1, 0);
}

/** Hides all text, so that a second picture shows what lies behind it. @param {Root[]} roots */
export function eraseText(roots) {
  hold(roots);
  for (const root of roots) lay("text", root, everywhere("-webkit-text-fill-color: transparent"));
}

export function restoreText() {
  lift("text");
  return release();
}
