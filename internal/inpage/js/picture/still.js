// Keeps the page as it is while it is pictured or audited.
import { EVERY, nextFrame } from "../dom/dom.js";
import { lay, lift } from "./sheets.js";

/** @typedef {import("./sheets.js").Root} Root */

/** @param {string} declaration */
const everywhere = (declaration) => `${EVERY}, ${EVERY}::before, ${EVERY}::after { ${declaration} !important }`;

let holds = 0;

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

/** Hides all text, so that a second picture shows what lies behind it. @param {Root[]} roots */
export function eraseText(roots) {
  hold(roots);
  for (const root of roots) lay("text", root, everywhere("-webkit-text-fill-color: transparent"));
}

export function restoreText() {
  lift("text");
  return release();
}
