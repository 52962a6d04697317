// The last item of a row that wraps alone.
import { area, bottom, isOutOfFlow } from "../geometry.js";
import { addRule } from "../rules.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */

/** @type {Finding} */
const WRAPS = {
  name: "wraps",
  kind: "layout",
  severity: "warning",
  message: "{it} wraps alone onto a new row of {other}",
};

/** @param {Block} item */
function standsInLine({ style }) {
  return style.display.startsWith("inline-") || style.float !== "none";
}

/** @param {Block} row @returns {Defect | undefined} */
function defectOf(row) {
  const items = row.children.filter((child) => area(child.box) > 0 && !isOutOfFlow(child));
  if (items.length < 3) return undefined;
  if (!row.style.display.includes("flex") && !items.every(standsInLine)) return undefined;

  const first = items[0];
  const last = items[items.length - 1];
  // An item of another kind, or one that fills the row, is meant to stand alone.
  if (last.element.localName !== first.element.localName || last.box.width > row.box.width * 0.6) return undefined;

  const endOfFirstRow = bottom(first.box) - 1;
  const othersFit = items.slice(1, -1).every(({ box }) => box.y < endOfFirstRow && box.x !== first.box.x);
  return othersFit && last.box.y >= endOfFirstRow ? { finding: WRAPS, block: last, other: row } : undefined;
}

addRule({ order: 50, sweepOnly: true, find: ({ blocks }) => blocks.flatMap((block) => defectOf(block) ?? []) });
