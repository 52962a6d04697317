// Text under a fixed bar, from where no scrolling brings it out.
import { centre, elementAt, holds, intersect } from "../../dom/dom.js";
import { isPinned } from "../../dom/visible.js";
import { bottom, letters, namesOf } from "../geometry.js";
import { addRule } from "../rules.js";
import { area, isRoot, outward, perBlock } from "../scene.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Scene} Scene */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */

/** @type {Finding} */
const UNDER_BAR = {
  name: "underbar",
  kind: "overlap",
  severity: "error",
  message: "{other} is covered by {it}, and no scrolling frees it",
};

const DISMISSIBLE =
  /cookie|consent|toast|snack|alert|notif|dialog|modal|drawer|offcanvas|popup|popover|dropdown|tooltip/i;
const FAR = 1e7;

/** The part of the document that a bar covers however the page is scrolled. @param {Block} bar */
function alwaysCovered({ box }) {
  const page = document.scrollingElement ?? document.documentElement;
  const [atTop, atBottom] = [box.y - scrollY <= 1, bottom(box) - scrollY >= page.clientHeight - 1];
  const across = box.width >= innerWidth * 0.5 && box.height <= innerHeight * 0.35 && (atTop || atBottom);
  const beside = box.height >= innerHeight * 0.8 && box.width <= innerWidth * 0.35 && atBottom;
  if (!across && !beside) return null;
  const from = atTop ? -FAR : box.y - scrollY + (beside ? 0 : page.scrollHeight - page.clientHeight);
  return { x: box.x, width: box.width, y: from, height: (atBottom ? FAR : bottom(box) - scrollY) - from };
}

/** @type {(block: Block) => boolean} */
const scrollsByItself = perBlock(
  (at) =>
    !isRoot(at) &&
    ((/auto|scroll/.test(at.style.overflowY) && at.element.scrollHeight > at.element.clientHeight + 1) ||
      (at.parent !== null && scrollsByItself(at.parent))),
);

/** @param {Block} block */
const layerOf = (block) =>
  [...outward(block)].map(({ style }) => Number.parseInt(style.zIndex, 10)).findLast(Number.isFinite) ?? 0;

/** @param {Block} bar @param {Block} block @param {import("../rules.js").Box} line */
function liesOver(bar, block, line) {
  const { x, y } = centre(line);
  if (area(intersect(line, bar.box)) >= area(line) * 0.9)
    return holds(bar.element, elementAt({ x: x - scrollX, y: y - scrollY }));
  return layerOf(bar) >= layerOf(block);
}

/** @param {Scene} scene @returns {Defect[]} */
function underBars({ blocks, runs }) {
  return blocks.flatMap((bar) => {
    if (!bar.floating || bar.fill[3] < 0.85) return [];
    const pinned = [...outward(bar)].find(({ style }) => style.position === "fixed");
    const zone = pinned && isPinned(pinned.element) && area(bar.box) >= area(pinned.box) * 0.8 && alwaysCovered(bar);
    if (!zone || DISMISSIBLE.test(namesOf(pinned.element)) || /cookie/i.test(pinned.element.textContent ?? ""))
      return [];
    const covered = runs.find(({ block, lines }) =>
      lines.some((whole) => {
        const line = intersect(letters(whole), block.inner);
        const part = intersect(line, zone);
        const hidden = part.width >= Math.min(12, line.width * 0.6) && part.height > line.height / 2;
        return hidden && !block.floating && !scrollsByItself(block) && liesOver(bar, block, part);
      }),
    );
    return covered ? [{ finding: UNDER_BAR, block: pinned, other: covered.block }] : [];
  });
}

addRule({ order: 41, find: underBars });
