// Text that its box cuts off.
import { intersect } from "../../dom/dom.js";
import { isMoved, isOutOfFlow, letters } from "../geometry.js";
import { addRule } from "../rules.js";
import { area, isRoot, outward } from "../scene.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Scene} Scene */
/** @typedef {import("../scene.js").Run} Run */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */

/** @type {Finding} */
const CLIPPED = { name: "clipped", kind: "clipped", severity: "error", message: "text is cut off by {it}" };

/** @type {Finding} */
const EXCERPT = {
  name: "excerpt",
  kind: "clipped",
  severity: "warning",
  message: "text is cut off at the bottom of {it}",
};

/** @param {Block} block */
function isSlide({ element, style, box }) {
  const beside = (/** @type {Element | null} */ other) =>
    other?.localName === element.localName && Math.abs(other.getBoundingClientRect().y + scrollY - box.y) < 2;
  return (
    box.width > 100 &&
    !/^(inline$|table)/.test(style.display) &&
    (beside(element.previousElementSibling) || beside(element.nextElementSibling))
  );
}

/** @param {Block} clipper @param {Block} block */
function cutsOnPurpose(clipper, block) {
  for (const at of outward(block)) {
    const { style } = at;
    if (
      style.textOverflow === "ellipsis" ||
      style.getPropertyValue("-webkit-line-clamp") !== "none" ||
      style.maskImage !== "none"
    )
      return true;
    if (at === clipper) break;
    // Slides stand side by side, and what is moved or placed is meant to be where it is.
    if (isMoved(at) || isOutOfFlow(at) || isSlide(at)) return true;
  }
  return getComputedStyle(clipper.element, "::after").backgroundImage.includes("gradient");
}

/** The box whose lines hold the block's text. @param {Block} block */
const paragraphOf = (block) => [...outward(block)].find(({ style }) => style.display !== "inline") ?? block;

/** One word may be an icon's name, and a line break may start a part that opens later. @param {Run} before @param {Run} run */
function goesOn(before, run) {
  const paragraph = paragraphOf(run.block);
  return (
    paragraphOf(before.block) === paragraph && /\S\s+\S/.test(before.text) && !paragraph.element.querySelector("br")
  );
}

/** @param {Run} run */
const shownParts = ({ block, lines }) => lines.map((line) => intersect(letters(line), block.inner));

/** @param {Scene} scene @returns {Defect[]} */
function cutText({ runs }) {
  return runs.flatMap((run, order) => {
    const { block, lines } = run;
    const shown = shownParts(run);
    const across = lines.some((line, i) => shown[i].height > 0 && line.width - shown[i].width > 3);
    const down = lines.some((line, i) => shown[i].height < letters(line).height - 1);
    if (!across && !down) return [];
    // Text that is wholly hidden is put away, unless it goes on from words that show.
    const before = runs[order - 1];
    const probe = [...shown, ...(down && before && goesOn(before, run) ? shownParts(before) : [])].find(
      (part) => area(part) > 0,
    );
    if (!probe) return [];
    const cuts = (/** @type {Block} */ at) =>
      (across ? at.style.overflowX : at.style.overflowY) !== "visible" &&
      lines.some((line) => area(intersect(letters(line), at.box)) < area(letters(line)) - 1);
    const clipper = [...outward(block)].find((at) => !isRoot(at) && at.style.display !== "inline" && cuts(at));
    if (
      !clipper ||
      /auto|scroll/.test(across ? clipper.style.overflowX : clipper.style.overflowY) ||
      cutsOnPurpose(clipper, block)
    )
      return [];
    // A tall box that ends between lines is most likely an excerpt, or scrolled by a script.
    return [{ finding: !across && clipper.box.height > 120 ? EXCERPT : CLIPPED, block: clipper, probe }];
  });
}

addRule({ order: 20, find: cutText });
