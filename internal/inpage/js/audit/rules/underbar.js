// Text under a fixed bar, from where no scrolling brings it out.
import { centre, elementAt, holds, intersect } from "../../dom/dom.js";
import { isPinned } from "../../dom/visible.js";
import { area, bottom, sharedArea, shownLetters } from "../geometry.js";
import { addRule } from "../rules.js";
import { outward, perBlock, scrollingOf } from "../scene.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Box} Box */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */
/** @typedef {import("../rules.js").Run} Run */
/** @typedef {import("../rules.js").Scene} Scene */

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

/** @param {Element} bar */
function canBeDismissed(bar) {
  const names = ["class", "id", "role", "aria-label", "aria-roledescription"].map((name) => bar.getAttribute(name));
  return DISMISSIBLE.test(names.join(" ")) || /cookie/i.test(bar.textContent ?? "");
}

/** The part of the document that a bar covers however the page is scrolled. @param {Block} bar */
function alwaysCovered({ box }) {
  const page = document.scrollingElement ?? document.documentElement;
  const barTop = box.y - scrollY;
  const barBottom = bottom(box) - scrollY;
  const atTop = barTop <= 1;
  const atBottom = barBottom >= page.clientHeight - 1;

  const isLevel = box.width >= innerWidth * 0.5 && box.height <= innerHeight * 0.35 && (atTop || atBottom);
  const isSidebar = box.height >= innerHeight * 0.8 && box.width <= innerWidth * 0.35 && atBottom;
  if (!isLevel && !isSidebar) return null;

  // A bar at the bottom covers for good only what is under it when the page is scrolled to its end.
  const lastScroll = isSidebar ? 0 : page.scrollHeight - page.clientHeight;
  const from = atTop ? -FAR : barTop + lastScroll;
  const to = atBottom ? FAR : barBottom;
  return { x: box.x, width: box.width, y: from, height: to - from };
}

/** @type {(block: Block) => boolean} */
const scrollsInPane = perBlock((block) => {
  if (block.scrolls && scrollingOf(block.element, block.style).down) return true;
  return block.parent !== null && scrollsInPane(block.parent);
});

/** The z-index that decides among the page's top layers. @param {Block} block */
function layerOf(block) {
  const indexes = [...outward(block)].map(({ style }) => Number.parseInt(style.zIndex, 10));
  return indexes.findLast(Number.isFinite) ?? 0;
}

/** @param {Block} bar @param {Block} block @param {Box} line */
function liesOver(bar, block, line) {
  const isThereNow = sharedArea(line, bar.box) >= area(line) * 0.9;
  if (!isThereNow) return layerOf(bar) >= layerOf(block);
  const { x, y } = centre(line);
  return holds(bar.element, elementAt({ x: x - scrollX, y: y - scrollY }));
}

/** @param {Run} run @param {Block} bar @param {Box} zone */
function isTrapped({ block, lines }, bar, zone) {
  if (block.floating) return false;
  return lines.some((line) => {
    const shown = shownLetters(line, block);
    const part = intersect(shown, zone);
    const isInZone = part.width >= Math.min(12, shown.width * 0.6) && part.height > shown.height / 2;
    return isInZone && !scrollsInPane(block) && liesOver(bar, block, part);
  });
}

/** @param {Block} bar @param {Run[]} runs @returns {Defect | undefined} */
function defectOf(bar, runs) {
  if (!bar.floating || bar.fill.alpha < 0.85) return undefined;
  // The element that is fixed may be a clear wrapper of the one that is filled.
  const fixed = [...outward(bar)].find(({ style }) => style.position === "fixed");
  if (!fixed || !isPinned(fixed.element) || area(bar.box) < area(fixed.box) * 0.8) return undefined;
  const zone = alwaysCovered(bar);
  if (!zone || canBeDismissed(fixed.element)) return undefined;

  const trapped = runs.find((run) => isTrapped(run, bar, zone));
  return trapped && { finding: UNDER_BAR, block: fixed, other: trapped.block };
}

/** @param {Scene} scene */
function underBars({ blocks, runs }) {
  return blocks.flatMap((block) => defectOf(block, runs) ?? []);
}

addRule({ order: 41, ofViewport: true, find: underBars });
