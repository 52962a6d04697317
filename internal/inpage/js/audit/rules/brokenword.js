// A short word or a number that is broken over two lines, since its box is too narrow.
import { area, shownLetters } from "../geometry.js";
import { addRule } from "../rules.js";

/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */
/** @typedef {import("../rules.js").Scene} Scene */

/** @type {Finding} */
const BROKEN = {
  name: "brokenword",
  kind: "layout",
  severity: "warning",
  message: "a word or number in {it} is broken over two lines",
};

// Addresses, ids and long words are meant to break anywhere, and other scripts may break between any two letters.
const SHORT_WORD = /^\p{Script=Latin}{4,14}$/u;
const AMOUNT = /^\p{Sc}?\d[\d.,]{2,12}[%\p{Sc}]?$/u;

/** @param {Scene} scene */
function brokenWords({ runs }) {
  /** @type {Defect[]} */
  const found = [];
  for (const { block, text, lines } of runs) {
    if (lines.length !== 2) continue;
    const word = text.trim();
    const belongsOnOneLine = SHORT_WORD.test(word) || AMOUNT.test(word);
    if (!belongsOnOneLine || block.style.hyphens === "auto") continue;

    const [first, second] = lines;
    const isBelow = second.y > first.y + first.height / 2;
    const probe = shownLetters(second, block);
    if (isBelow && area(probe) > 0) found.push({ finding: BROKEN, block, probe });
  }
  return found;
}

addRule({ order: 48, find: brokenWords });
