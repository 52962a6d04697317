// A picture that is drawn out of its proportions.
import { addRule } from "../rules.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */
/** @typedef {import("../rules.js").Scene} Scene */

/** @type {Finding} */
const STRETCHED = {
  name: "stretched",
  kind: "layout",
  severity: "error",
  message: "{it} is stretched out of its proportions",
};

const MAX_STRETCH = 1.25;
// Smaller pictures are spacers, rules and placeholders, which are made to be stretched.
const SMALLEST = 16;
const THINNEST = 6;

/** @param {Block} block */
function isStretched({ element, style }) {
  if (!(element instanceof HTMLImageElement) || style.objectFit !== "fill") return false;
  // A vector picture keeps its own proportions in any box.
  if (/\.svg|image\/svg/.test(element.currentSrc.slice(0, 2000))) return false;

  const { naturalWidth, naturalHeight } = element;
  const width = element.clientWidth - Number.parseFloat(style.paddingLeft) - Number.parseFloat(style.paddingRight);
  const height = element.clientHeight - Number.parseFloat(style.paddingTop) - Number.parseFloat(style.paddingBottom);
  if (Math.min(naturalWidth, naturalHeight) < SMALLEST) return false;
  if (Math.max(width, height) < SMALLEST || Math.min(width, height) < THINNEST) return false;

  const stretch = width / height / (naturalWidth / naturalHeight);
  return Math.max(stretch, 1 / stretch) > MAX_STRETCH;
}

/** @param {Scene} scene @returns {Defect[]} */
function stretchedPictures({ blocks }) {
  return blocks.filter(isStretched).map((block) => ({ finding: STRETCHED, block }));
}

addRule({ order: 60, find: stretchedPictures });
