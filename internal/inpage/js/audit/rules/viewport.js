// Content that makes the page wider than its viewport.
import { intersect } from "../../dom/dom.js";
import { area, isMoved, right, shownBox } from "../geometry.js";
import { addRule } from "../rules.js";
import { isRoot, outward } from "../scene.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Box} Box */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */
/** @typedef {import("../rules.js").Scene} Scene */

// A frame whose content is too wide scrolls, as a table in a scrolling box does.
// It has the name of the finding for a box that leaves its container, since a box that leaves both is one cause.
/** @type {Finding} */
const VIEWPORT = {
  name: "protrudes",
  kind: "overflow",
  severity: "error",
  message: "{it} sticks out of the viewport",
  pageOnly: true,
};

/** A grid's row reaches past its container by half a gutter, which is less than this. */
const GUTTER = 24;
const MAX_CAUSES = 500;

/** @param {Block} block */
const isInFixed = (block) => [...outward(block)].some(({ style }) => style.position === "fixed");
/** @param {Block} block */
const isInMoved = (block) => [...outward(block)].some(isMoved);

/** Where the page cannot scroll sideways, only text that the edge cuts through is a defect. @param {Scene} scene @param {number} edge */
function cutByEdge({ runs }, edge) {
  /** @param {Box} line @param {Block} block */
  function crossesEdge(line, block) {
    const shown = intersect(line, block.inner);
    return area(shown) > 0 && right(shown) > edge && line.x < edge - 8;
  }
  const cut = runs.filter(({ block, lines }) => lines.some((line) => crossesEdge(line, block)));
  return cut.map((run) => run.block).filter((block) => !isInFixed(block) && !isInMoved(block));
}

/** The blocks that draw something beyond the edge. @param {Scene} scene @param {number} edge */
function drawnBeyond({ runs, blocks }, edge) {
  /** @param {Box} shown */
  const sticksOut = (shown) => area(shown) > 0 && right(shown) > edge;
  const texts = runs.filter(({ block, lines }) => lines.some((line) => sticksOut(intersect(line, block.inner))));
  const boxes = blocks.filter((block) => block.paints && !isRoot(block) && sticksOut(shownBox(block)));
  return [...texts.map((run) => run.block), ...boxes].filter((block) => !isInFixed(block));
}

/** The outermost box that draws nothing out there, and still makes the page scroll. @param {Scene} scene @param {number} edge @param {number} pageWidth */
function emptyBeyond({ blocks }, edge, pageWidth) {
  return blocks.find((block) => {
    const shown = shownBox(block);
    const widensPage = area(shown) > 0 && right(shown) > edge + GUTTER && right(shown) <= pageWidth + 1;
    return widensPage && !isRoot(block) && !isInFixed(block) && !isInMoved(block);
  });
}

/** @param {Block[]} blocks Those that stick out. @param {number} edge @returns {Defect[]} */
function byCause(blocks, edge) {
  /** @param {Block} block */
  function outermostBeyond(block) {
    return [...outward(block)].findLast((ancestor) => !isRoot(ancestor) && right(ancestor.box) > edge) ?? block;
  }
  const outermost = new Set(blocks.map(outermostBeyond));

  /** The items of one row that is too long have one cause: the row. @param {Block} item */
  function causeOf(item) {
    const { parent } = item;
    if (!parent || isRoot(parent) || item.box.width >= edge) return item;
    return parent.children.some((sibling) => sibling !== item && outermost.has(sibling)) ? parent : item;
  }
  const causes = new Set([...outermost].slice(0, MAX_CAUSES).map(causeOf));
  return [...causes].map((block) => ({ finding: VIEWPORT, block }));
}

/** @param {Scene} scene @returns {Defect[]} */
function outOfViewport(scene) {
  const page = document.scrollingElement ?? document.documentElement;
  if (!page) return [];
  const edge = page.clientWidth + 1;

  const cannotScroll = scene.blocks.some((block) => isRoot(block) && /hidden|clip/.test(block.style.overflowX));
  if (cannotScroll) return byCause(cutByEdge(scene, edge), edge);
  if (page.scrollWidth <= edge) return [];

  const drawn = drawnBeyond(scene, edge);
  if (drawn.length > 0) return byCause(drawn, edge);
  const block = emptyBeyond(scene, edge, page.scrollWidth);
  return block ? [{ finding: VIEWPORT, block }] : [];
}

addRule({ order: 10, ofViewport: true, find: outOfViewport });
