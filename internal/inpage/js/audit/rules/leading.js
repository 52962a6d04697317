// Lines of one text that are printed over each other.
import { intersect } from "../../dom/dom.js";
import { area, shownLetters } from "../geometry.js";
import { addRule } from "../rules.js";

/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */
/** @typedef {import("../rules.js").Run} Run */

/** @type {Finding} */
const CRAMPED = {
  name: "leading",
  kind: "overlap",
  severity: "error",
  message: "the lines of {it} are printed over each other",
};

/** Capitals are about this tall, in ems. Headlines are set as tight as 0.8 on purpose. */
const CAPITALS = 0.72;

/** @param {Run} run @returns {Defect | undefined} */
function defectOf({ block, lines }) {
  if (lines.length < 2) return undefined;
  const { style } = block;
  const capitalHeight = Number.parseFloat(style.fontSize) * CAPITALS;
  const isTight = Number.parseFloat(style.lineHeight) < capitalHeight;
  if (!isTight || style.textOverflow === "ellipsis") return undefined;

  const overprinted = lines.find((line, index) => {
    const above = lines[index - 1];
    return above && Math.abs(line.y - above.y) < capitalHeight && intersect(line, above).width > capitalHeight;
  });
  if (!overprinted) return undefined;
  const probe = shownLetters(overprinted, block);
  return area(probe) > 0 ? { finding: CRAMPED, block, probe } : undefined;
}

addRule({ order: 42, find: ({ runs }) => runs.flatMap((run) => defectOf(run) ?? []) });
