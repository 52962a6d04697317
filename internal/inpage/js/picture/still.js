// Styles that are laid over the page while it is pictured or audited. An adopted sheet is no change to the DOM.
import { EVERY, nextFrame } from "../dom/dom.js";

/** @typedef {Document | ShadowRoot} Root */

/** A declaration that can be forced on every element of some roots. @param {string} declaration */
function override(declaration) {
  const sheet = new CSSStyleSheet();
  // In a layer, because there an important declaration beats the page's own important ones.
  sheet.replaceSync(`${EVERY}, ${EVERY}::before, ${EVERY}::after { ${declaration} !important }`);
  /** @type {Set<Root>} */
  const holders = new Set();
  return {
    /** @param {Root[]} roots */
    impose(roots) {
      for (const root of roots) {
        if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
        holders.add(root);
      }
    },
    lift() {
      for (const root of holders) root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
      holders.clear();
    },
  };
}

const noTransitions = override("transition: none");
const noText = override("-webkit-text-fill-color: transparent");

let holds = 0;

/** Keeps CSS transitions from starting, until each hold is released. @param {Root[]} [roots] */
export function hold(roots = [document]) {
  holds++;
  noTransitions.impose(roots);
}

export async function release() {
  // What changed during the hold must take effect within it, or it would start its transitions afterwards.
  if (holds === 1) await nextFrame();
  holds = Math.max(holds - 1, 0);
  if (holds === 0) noTransitions.lift();
}

/** Hides all text, so that a second picture shows what lies behind it. @param {Root[]} roots */
export function eraseText(roots) {
  hold(roots);
  noText.impose(roots);
}

export function restoreText() {
  noText.lift();
  return release();
}
