// Text or a box that leaves the box around it.
import { intersect } from "../../dom/dom.js";
import { bottom, isMoved, isOutOfFlow, isPulled, letters, right } from "../geometry.js";
import { addRule } from "../rules.js";
import { area, encloses, isRoot, outward, PICTURES, perBlock } from "../scene.js";

/** @typedef {import("../rules.js").Box} Box */
/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Scene} Scene */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */

/** @type {Finding} */
const SPILL = { name: "spill", kind: "overflow", severity: "error", message: "text spills out of {it}" };

/** @type {Finding} */
const PROTRUDES = { name: "protrudes", kind: "overflow", severity: "error", message: "{it} sticks out of {other}" };

/** The nearest box whose edge shows, unless something on the way out lets content leave on purpose. @type {(from: Block) => Block | null} */
const container = perBlock((at) => {
  if (isRoot(at) || at.style.overflow !== "visible") return null;
  if (at.paints && standsOut(at) && at.style.display !== "inline" && area(at.box) > 0) return at;
  return !at.parent || isOutOfFlow(at) || isMoved(at) || isPulled(at) ? null : container(at.parent);
});

/** @param {Block} block */
function standsOut({ style, fill, parent }) {
  if (style.borderStyle !== "none" || style.backgroundImage !== "none") return true;
  return String(fill) !== String([...outward(parent)].find((outer) => outer.fill[3] > 0)?.fill ?? [255, 255, 255, 1]);
}

/** The rows, cells and text of a table that is too wide are one defect. @param {Block} block @param {Block} frame @returns {Defect | undefined} */
function wideTable(block, frame) {
  const table = [...outward(block)].findLast(
    (at) => at.element.localName === "table" && at !== frame && encloses(frame, at),
  );
  return table && right(table.box) > right(frame.box) + 2
    ? { finding: PROTRUDES, block: table, other: frame }
    : undefined;
}

/** @param {Scene} scene @returns {Defect[]} */
function spills({ runs, blocks }) {
  /** @param {Box} box @param {Box} frame @param {number} slack */
  const leaves = (box, frame, slack) =>
    right(box) > right(frame) + slack || box.x < frame.x - slack || bottom(box) > bottom(frame) + slack;
  /** @type {Defect[]} */
  const texts = runs.flatMap(({ block, lines }) => {
    const frame = container(block);
    const out =
      frame &&
      lines
        .map(letters)
        .find(
          (line) => leaves(line, frame.box, 2) && area(intersect(line, frame.window)) > area(line) / 2 && line.x > -100,
        );
    return frame && out ? [wideTable(block, frame) ?? { finding: SPILL, block: frame, probe: out }] : [];
  });
  const boxes = blocks.flatMap((block) => {
    if (
      !block.paints ||
      !block.parent ||
      area(block.box) === 0 ||
      (block.style.display === "inline" && !PICTURES.test(block.element.localName))
    )
      return [];
    const frame = container(block.parent);
    const out =
      frame &&
      leaves(intersect(block.box, block.window), frame.box, 6) &&
      area(intersect(block.box, block.window)) > 0 &&
      area(intersect(block.box, frame.box)) > 0;
    return frame && out && !isOutOfFlow(block) && !isMoved(block) && !isPulled(block)
      ? [wideTable(block, frame) ?? { finding: PROTRUDES, block, other: frame }]
      : [];
  });
  const all = [...texts.filter((text) => !boxes.some((box) => box.other === text.block)), ...boxes];
  return [...new Map(all.map((defect) => [defect.probe ?? defect.block, defect])).values()];
}

addRule({ order: 30, find: spills });
