// A field or a button that is too small for its value.
import { colourOf } from "../paint.js";
import { addRule } from "../rules.js";
import { fieldValues } from "../values.js";

/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */
/** @typedef {import("../rules.js").Scene} Scene */

/** @type {Finding} */
const TOO_SMALL = {
  name: "smallfield",
  kind: "clipped",
  severity: "error",
  message: "{it} is too small to show its text",
};

/** @param {import("../values.js").FieldValue} value */
function isTooSmall({ block, size, needed, room }) {
  const { element, style } = block;
  if (colourOf(style.color).alpha === 0) return false;
  if (element.clientHeight < size * 0.75) return true;
  if (style.textOverflow === "ellipsis") return false;
  if (element.matches("[type=submit],[type=button],[type=reset]")) return needed > element.clientWidth + 3;
  // A long value may scroll in its field, or show in the open list. With room for two letters, neither helps.
  return room < size * 1.5 && needed > room + size;
}

/** @param {Scene} scene @returns {Defect[]} */
function smallFields({ blocks }) {
  const cramped = fieldValues(blocks).filter(isTooSmall);
  return cramped.map(({ block }) => ({ finding: TOO_SMALL, block }));
}

addRule({ order: 21, find: smallFields });
