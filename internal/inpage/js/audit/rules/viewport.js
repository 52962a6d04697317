// Content that makes the page wider than its viewport.
import { intersect } from "../../dom/dom.js";
import { isMoved, right } from "../geometry.js";
import { addRule } from "../rules.js";
import { area, isRoot, outward } from "../scene.js";

/** @typedef {import("../rules.js").Box} Box */
/** @typedef {import("../rules.js").Scene} Scene */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */

// A frame whose content is too wide scrolls, as a table in a scrolling box does.
// It has the name of the finding for a box that leaves its container, since a box that leaves both is one cause.
/** @type {Finding} */
const VIEWPORT = {
  name: "protrudes",
  kind: "overflow",
  severity: "error",
  message: "{it} sticks out of the viewport",
  pageOnly: true,
};

/** A grid's row reaches past its container by half a gutter, which is less than this. */
const GUTTER = 24;

/** The outermost box that draws nothing out there, and still makes the page scroll. @param {Scene["blocks"]} blocks @param {number} edge @param {number} pageWidth */
function unpainted(blocks, edge, pageWidth) {
  const block = blocks.find((at) => {
    const box = intersect(at.box, at.window);
    if (isRoot(at) || area(box) === 0 || right(box) <= edge + GUTTER || right(box) > pageWidth + 1) return false;
    return ![...outward(at)].some((outer) => outer.style.position === "fixed" || isMoved(outer));
  });
  return block ? [{ finding: VIEWPORT, block }] : [];
}

/** @param {Scene} scene @returns {Defect[]} */
function outOfViewport({ blocks, runs }) {
  const page = document.scrollingElement ?? document.documentElement;
  const edge = page.clientWidth + 1;
  const barred = blocks.some((block) => isRoot(block) && /hidden|clip/.test(block.style.overflowX));
  if (page.scrollWidth <= edge && !barred) return [];
  /** @param {Box} box @param {Box} window */
  const sticksOut = (box, window) =>
    area(intersect(box, window)) > 0 && right(intersect(box, window)) > edge && (!barred || box.x < edge - 8);
  const seen = [
    ...runs.filter((run) => run.lines.some((line) => sticksOut(line, run.block.inner))).map((run) => run.block),
    // Where the page cannot scroll sideways, a picture that runs off the edge is a design.
    ...blocks.filter((block) => !barred && block.paints && !isRoot(block) && sticksOut(block.box, block.window)),
  ].filter(
    (block) => ![...outward(block)].some((outer) => outer.style.position === "fixed" || (barred && isMoved(outer))),
  );
  if (seen.length === 0 && !barred) return unpainted(blocks, edge, page.scrollWidth);
  const causes = seen.map(
    (block) => [...outward(block)].findLast((outer) => !isRoot(outer) && right(outer.box) > edge) ?? block,
  );
  // The items of one row that is too long have one cause, and so do paragraphs that one wide parent has stretched.
  const rows = causes.map((cause) =>
    cause.parent &&
    !isRoot(cause.parent) &&
    cause.parent.children.some((other) => other !== cause && causes.includes(other)) &&
    cause.box.width < edge
      ? cause.parent
      : cause,
  );
  return [...new Set(rows.slice(0, 500))].map((block) => ({ finding: VIEWPORT, block }));
}

addRule({ order: 10, find: outOfViewport });
