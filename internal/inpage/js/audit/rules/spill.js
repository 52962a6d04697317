// Text or a box that leaves the box around it.
import { area, bottom, isPlaced, letters, right, sharedArea, shownBox } from "../geometry.js";
import { keyOfColour, WHITE } from "../paint.js";
import { addRule } from "../rules.js";
import { encloses, isRoot, outward, PICTURES, perBlock } from "../scene.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Box} Box */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */
/** @typedef {import("../rules.js").Run} Run */
/** @typedef {import("../rules.js").Scene} Scene */

/** @type {Finding} */
const SPILL = { name: "spill", kind: "overflow", severity: "error", message: "text spills out of {it}" };

/** @type {Finding} */
const PROTRUDES = { name: "protrudes", kind: "overflow", severity: "error", message: "{it} sticks out of {other}" };

// How many pixels may stick out unnoticed.
const SLACK_OF_TEXT = 2;
const SLACK_OF_BOXES = 6;

/** @param {Block} block */
function showsItsEdge({ paints, style, box, fill, parent }) {
  if (!paints || style.display === "inline" || area(box) === 0) return false;
  if (style.borderStyle !== "none" || style.backgroundImage !== "none") return true;
  const filled = [...outward(parent)].find((ancestor) => ancestor.fill.alpha > 0);
  return keyOfColour(fill) !== keyOfColour(filled?.fill ?? WHITE);
}

/** The nearest box whose edge shows, unless something on the way out lets content leave on purpose. @type {(block: Block) => Block | null} */
const containerOf = perBlock((block) => {
  if (isRoot(block) || block.style.overflow !== "visible") return null;
  if (showsItsEdge(block)) return block;
  if (!block.parent || isPlaced(block)) return null;
  return containerOf(block.parent);
});

/** @param {Box} box @param {Box} edges @param {number} slack */
function leaves(box, edges, slack) {
  return right(box) > right(edges) + slack || box.x < edges.x - slack || bottom(box) > bottom(edges) + slack;
}

/** The rows, cells and text of a table that is too wide are one defect. @param {Block} block @param {Block} container @returns {Defect | undefined} */
function wideTable(block, container) {
  const tables = [...outward(block)].filter(({ element }) => element.localName === "table");
  const outermost = tables.findLast((table) => table !== container && encloses(container, table));
  if (!outermost || right(outermost.box) <= right(container.box) + SLACK_OF_TEXT) return undefined;
  return { finding: PROTRUDES, block: outermost, other: container };
}

/** @param {Run} run @returns {Defect | undefined} */
function spiltText({ block, lines }) {
  const container = containerOf(block);
  if (!container) return undefined;

  const probe = lines.map(letters).find((line) => {
    // Text far to the left is put there to be hidden.
    const shows = sharedArea(line, container.window) > area(line) / 2 && line.x > -100;
    return shows && leaves(line, container.box, SLACK_OF_TEXT);
  });
  if (!probe) return undefined;
  return wideTable(block, container) ?? { finding: SPILL, block: container, probe };
}

/** @param {Block} block @returns {Defect | undefined} */
function protrudingBox(block) {
  if (!block.paints || !block.parent) return undefined;
  if (block.style.display === "inline" && !PICTURES.test(block.element.localName)) return undefined;
  const container = containerOf(block.parent);
  const shown = shownBox(block);
  if (!container || area(shown) === 0 || sharedArea(block.box, container.box) === 0) return undefined;

  if (!leaves(shown, container.box, SLACK_OF_BOXES) || isPlaced(block)) return undefined;
  return wideTable(block, container) ?? { finding: PROTRUDES, block, other: container };
}

/** @param {Scene} scene */
function spills({ runs, blocks }) {
  const boxes = blocks.flatMap((block) => protrudingBox(block) ?? []);
  // Text leaves a container along with the box that it is in, which is the better thing to name.
  const burst = new Set(boxes.map((defect) => defect.other));
  const texts = runs.flatMap((run) => spiltText(run) ?? []).filter((defect) => !burst.has(defect.block));

  // Every cell of a wide table has given a defect for the table.
  const distinct = new Map([...texts, ...boxes].map((defect) => [defect.probe ?? defect.block, defect]));
  return [...distinct.values()];
}

addRule({ order: 30, find: spills });
