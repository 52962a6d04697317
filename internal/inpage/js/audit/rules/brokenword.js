// A short word or a number that is broken over two lines, since its box is too narrow.
import { intersect } from "../../dom/dom.js";
import { letters } from "../geometry.js";
import { addRule } from "../rules.js";
import { area } from "../scene.js";

/** @typedef {import("../rules.js").Scene} Scene */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */

/** @type {Finding} */
const BROKEN = {
  name: "brokenword",
  kind: "layout",
  severity: "warning",
  message: "a word or number in {it} is broken over two lines",
};

/** Addresses, ids and long words are meant to break anywhere, and other scripts may break between any two letters. */
const SHORT = /^(\p{Script=Latin}{4,14}|\p{Sc}?\d[\d.,]{2,12}[%\p{Sc}]?)$/u;

/** @param {Scene} scene @returns {Defect[]} */
function brokenWords({ runs }) {
  return runs.flatMap(({ block, text, lines }) => {
    if (lines.length !== 2 || !SHORT.test(text.trim()) || block.style.hyphens === "auto") return [];
    const [first, rest] = lines;
    const probe = intersect(letters(rest), block.inner);
    return rest.y > first.y + first.height / 2 && area(probe) > 0 ? [{ finding: BROKEN, block, probe }] : [];
  });
}

addRule({ order: 48, find: brokenWords });
