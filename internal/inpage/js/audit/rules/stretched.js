// A picture that is drawn out of its proportions.
import { addRule } from "../rules.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Scene} Scene */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */

/** @type {Finding} */
const STRETCHED = {
  name: "stretched",
  kind: "layout",
  severity: "error",
  message: "{it} is stretched out of its proportions",
};

const MOST_STRETCH = 1.25;
/** Smaller pictures are spacers, rules and placeholders, which are made to be stretched. */
const SMALLEST = 16;

/** @param {Block} block */
function isStretched({ element, style }) {
  if (!(element instanceof HTMLImageElement) || style.objectFit !== "fill") return false;
  // A vector picture keeps its own proportions in any box.
  if (/\.svg|image\/svg/.test(element.currentSrc.slice(0, 2000))) return false;
  const width = element.clientWidth - Number.parseFloat(style.paddingLeft) - Number.parseFloat(style.paddingRight);
  const height = element.clientHeight - Number.parseFloat(style.paddingTop) - Number.parseFloat(style.paddingBottom);
  if (
    Math.min(element.naturalWidth, element.naturalHeight, Math.max(width, height)) < SMALLEST ||
    Math.min(width, height) < 6
  )
    return false;
  const stretch = width / height / (element.naturalWidth / element.naturalHeight);
  return Math.max(stretch, 1 / stretch) > MOST_STRETCH;
}

addRule({
  order: 60,
  find: ({ blocks }) => blocks.filter(isStretched).map((block) => ({ finding: STRETCHED, block })),
});
