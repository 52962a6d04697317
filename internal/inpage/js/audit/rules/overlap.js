// Text or a field that something else lies on.
import { intersect } from "../../dom/dom.js";
import { CONTROLS, roleOf } from "../../dom/role.js";
import { letters } from "../geometry.js";
import { addRule } from "../rules.js";
import { area, encloses, indexByPlace, isRoot, isWatermark, outward } from "../scene.js";

/** @typedef {import("../rules.js").Box} Box */
/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Scene} Scene */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */

/** @type {Finding} */
const COVERED = {
  name: "covered",
  kind: "overlap",
  severity: "error",
  message: "{it} is covered by {other}",
  overlaps: true,
  hidesText: true,
};

/** @type {Finding} */
const COLLIDES = {
  name: "collides",
  kind: "overlap",
  severity: "error",
  message: "the text of {it} collides with that of {other}",
  overlaps: true,
};

/** The outermost ancestor of block that does not hold other. @param {Block} block @param {Block} other */
function branch(block, other) {
  return [...outward(block)].findLast((at) => !encloses(at, other)) ?? block;
}

/** @param {Block} block */
const isRaised = (block) =>
  [...outward(block)].some(({ style }) => Number.parseInt(style.zIndex, 10) > 0 || style.position === "absolute");

/** @param {Scene} scene @returns {Defect[]} */
function collisions({ runs, blocks }) {
  const lines = runs
    .filter((run) => !isWatermark(run))
    .flatMap((run, order) => run.lines.map((line) => ({ run, order, box: intersect(letters(line), run.block.inner) })))
    .filter(({ box }) => area(box) > 0);
  const solids = blocks
    .filter(
      (block) =>
        (!isRoot(block) &&
          (block.fill[3] > 0.85 || block.element.localName === "img") &&
          block.style.display !== "inline") ||
        block.element.localName === "img",
    )
    .map((block) => ({ block, box: intersect(block.box, block.window) }));
  const [linesAt, solidsAt] = [indexByPlace(lines), indexByPlace(solids)];
  /** @type {Defect[]} */
  const found = [];
  for (const { run, order, box } of lines) {
    const covers = solidsAt(box).filter((solid) => !encloses(solid.block, run.block));
    for (const solid of covers) {
      const probe = intersect(box, solid.box);
      const isBadge = area(solid.box) < 900 && run.text.trim().length <= 2;
      if (
        solid.block.floating ||
        isBadge ||
        probe.width < Math.min(12, box.width * 0.6) ||
        probe.height < box.height * 0.6
      )
        continue;
      // What stays in the flow cannot cover a fixed bar, so something else hides that text.
      if (run.block.floating && !isRaised(solid.block)) continue;
      found.push({ finding: COVERED, block: run.block, other: solid.block, probe });
    }
    for (const next of linesAt(box)) {
      const probe = intersect(box, next.box);
      if (
        next.order <= order ||
        probe.width < 4 ||
        probe.height < Math.min(box.height, next.box.height) * 0.3 ||
        run.block.floating !== next.run.block.floating
      )
        continue;
      // With something solid between the two, one covers the other, and the rule above decides.
      const parted = solidsAt(probe).some(
        (solid) =>
          encloses(solid.block, run.block) !== encloses(solid.block, next.run.block) &&
          area(intersect(solid.box, probe)) > area(probe) * 0.9,
      );
      const isEcho =
        run.text.trim() === next.run.text.trim() &&
        Math.abs(box.x - next.box.x) < 4 &&
        Math.abs(box.y - next.box.y) < 4;
      const sizes = [box.height, next.box.height];
      if (!parted && !isEcho && Math.max(...sizes) < 4 * Math.min(...sizes))
        found.push({ finding: COLLIDES, block: next.run.block, other: run.block, probe });
    }
  }
  return [...found, ...coveredControls(blocks, solidsAt)];
}

/** Fields have no text of their own to look for. @param {Block[]} blocks @param {(box: Box) => {block: Block, box: Box}[]} solidsAt */
function coveredControls(blocks, solidsAt) {
  const fields = blocks.filter(
    ({ element, box, style }) =>
      /^(input|select|textarea)$/.test(element.localName) &&
      CONTROLS.has(roleOf(element)) &&
      area(box) > 600 &&
      style.opacity !== "0",
  );
  return fields.flatMap((field) => {
    const above = (/** @type {Block} */ cover) =>
      [...outward(cover)].some(
        (at) => !encloses(at, field) && at.style.position !== "static" && !at.style.zIndex.startsWith("-"),
      ) && field.style.position === "static";
    const cover = solidsAt(field.box).find(
      ({ block, box }) =>
        block !== field &&
        !block.floating &&
        !encloses(block, field) &&
        area(intersect(box, field.box)) > area(field.box) / 2 &&
        above(block) &&
        branch(field, block).style.position === "static",
    );
    return cover ? [{ finding: COVERED, block: field, other: cover.block }] : [];
  });
}

addRule({ order: 40, find: collisions });
