// Text that its box cuts off.
import { area, isMoved, isOutOfFlow, letters, sharedArea, shownLetters } from "../geometry.js";
import { addRule } from "../rules.js";
import { isRoot, outward } from "../scene.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */
/** @typedef {import("../rules.js").Run} Run */
/** @typedef {import("../rules.js").Scene} Scene */

/** @type {Finding} */
const CLIPPED = { name: "clipped", kind: "clipped", severity: "error", message: "text is cut off by {it}" };

/** @type {Finding} */
const EXCERPT = {
  name: "excerpt",
  kind: "clipped",
  severity: "warning",
  message: "text is cut off at the bottom of {it}",
};

/** A taller box that ends between lines is most likely an excerpt, or scrolled by a script. */
const SHORTEST_EXCERPT = 120;

/** Slides stand side by side. @param {Block} block */
function isSlide({ element, style, box }) {
  if (box.width <= 100 || style.display === "inline" || style.display.startsWith("table")) return false;
  return [element.previousElementSibling, element.nextElementSibling].some((sibling) => {
    if (sibling?.localName !== element.localName) return false;
    return Math.abs(sibling.getBoundingClientRect().y + scrollY - box.y) < 2;
  });
}

/** Whether an ellipsis or a fade shows that there is more. @param {Block} block */
function marksItsCut({ style }) {
  return style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none" || style.maskImage !== "none";
}

/** @param {Block} clipper @param {Block} block */
function cutsOnPurpose(clipper, block) {
  for (const ancestor of outward(block)) {
    if (marksItsCut(ancestor)) return true;
    if (ancestor === clipper) break;
    if (isMoved(ancestor) || isOutOfFlow(ancestor) || isSlide(ancestor)) return true;
  }
  return getComputedStyle(clipper.element, "::after").backgroundImage.includes("gradient");
}

/** The box whose lines hold the block's text. @param {Block} block */
function paragraphOf(block) {
  return [...outward(block)].find(({ style }) => style.display !== "inline") ?? block;
}

/** One word may be an icon's name, and a line break may start a part that opens later. @param {Run} run @param {Run} before */
function goesOnFrom(run, before) {
  const paragraph = paragraphOf(run.block);
  if (paragraphOf(before.block) !== paragraph) return false;
  return /\S\s+\S/.test(before.text) && !paragraph.element.querySelector("br");
}

/** @param {Run} run */
function firstShownPart({ block, lines }) {
  return lines.map((line) => shownLetters(line, block)).find((part) => area(part) > 0);
}

/** @param {Run} run */
function cutsOf({ block, lines }) {
  const cuts = { across: false, down: false };
  for (const line of lines) {
    const shown = shownLetters(line, block);
    if (shown.height > 0 && line.width - shown.width > 3) cuts.across = true;
    if (shown.height < letters(line).height - 1) cuts.down = true;
  }
  return cuts;
}

/** The innermost box that cuts a run. @param {Run} run @param {"overflowX" | "overflowY"} overflow */
function clipperOf({ block, lines }, overflow) {
  const inked = lines.map(letters);
  return [...outward(block)].find((ancestor) => {
    const { style, box } = ancestor;
    if (isRoot(ancestor) || style.display === "inline" || style[overflow] === "visible") return false;
    return inked.some((line) => sharedArea(line, box) < area(line) - 1);
  });
}

/** @param {Run} run @param {Run | undefined} before @returns {Defect | undefined} */
function defectOf(run, before) {
  const { across, down } = cutsOf(run);
  if (!across && !down) return undefined;

  // Text that is wholly hidden is put away, unless it goes on from words that show.
  let probe = firstShownPart(run);
  if (!probe && down && before && goesOnFrom(run, before)) probe = firstShownPart(before);
  if (!probe) return undefined;

  const overflow = across ? "overflowX" : "overflowY";
  const clipper = clipperOf(run, overflow);
  if (!clipper || /auto|scroll/.test(clipper.style[overflow]) || cutsOnPurpose(clipper, run.block)) return undefined;

  const isExcerpt = !across && clipper.box.height > SHORTEST_EXCERPT;
  return { finding: isExcerpt ? EXCERPT : CLIPPED, block: clipper, probe };
}

/** @param {Scene} scene */
function cutText({ runs }) {
  return runs.flatMap((run, index) => defectOf(run, runs[index - 1]) ?? []);
}

addRule({ order: 20, find: cutText });
