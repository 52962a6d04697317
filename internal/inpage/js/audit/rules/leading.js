// Lines of one text that are printed over each other.
import { intersect } from "../../dom/dom.js";
import { letters } from "../geometry.js";
import { addRule } from "../rules.js";
import { area } from "../scene.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Scene} Scene */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */

/** @type {Finding} */
const CRAMPED = {
  name: "leading",
  kind: "overlap",
  severity: "error",
  message: "the lines of {it} are printed over each other",
};

/** Capitals are about this tall, in ems. Headlines are set as tight as 0.8 on purpose. */
const CAPITALS = 0.72;

/** @param {Scene} scene @returns {Defect[]} */
function crampedLines({ runs }) {
  return runs.flatMap(({ block, lines }) => {
    if (lines.length < 2) return [];
    const least = Number.parseFloat(block.style.fontSize) * CAPITALS;
    if (!(Number.parseFloat(block.style.lineHeight) < least) || block.style.textOverflow === "ellipsis") return [];
    const hit = lines.find(
      (line, i) => i > 0 && Math.abs(line.y - lines[i - 1].y) < least && intersect(line, lines[i - 1]).width > least,
    );
    const probe = hit && intersect(letters(hit), block.inner);
    return probe && area(probe) > 0 ? [{ finding: CRAMPED, block, probe }] : [];
  });
}

addRule({ order: 42, find: crampedLines });
