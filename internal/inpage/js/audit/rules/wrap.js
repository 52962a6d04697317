// The last item of a row that wraps alone.
import { bottom, isOutOfFlow } from "../geometry.js";
import { addRule } from "../rules.js";
import { area } from "../scene.js";

/** @typedef {import("../rules.js").Scene} Scene */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */

/** @type {Finding} */
const WRAPS = {
  name: "wraps",
  kind: "layout",
  severity: "warning",
  message: "{it} wraps alone onto a new row of {other}",
};

/** @param {Scene} scene @returns {Defect[]} */
function loneWraps({ blocks }) {
  return blocks.flatMap((block) => {
    const items = block.children.filter((child) => area(child.box) > 0 && !isOutOfFlow(child));
    const last = items[items.length - 1];
    const isRow =
      /flex/.test(block.style.display) ||
      items.every(({ style }) => style.display.startsWith("inline-") || style.float !== "none");
    if (
      items.length < 3 ||
      !isRow ||
      last.element.localName !== items[0].element.localName ||
      last.box.width > block.box.width * 0.6
    )
      return [];
    const [first] = items;
    const together = items.slice(1, -1).every(({ box }) => box.y < bottom(first.box) - 1 && box.x !== first.box.x);
    return together && last.box.y >= bottom(first.box) - 1 ? [{ finding: WRAPS, block: last, other: block }] : [];
  });
}

addRule({ order: 50, sweepOnly: true, find: loneWraps });
