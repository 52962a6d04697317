// The colours of text and of what lies behind it, as far as styles can tell them.
import { intersect } from "../dom/dom.js";
import { isDisabled } from "../dom/field.js";
import { backdropsOf } from "./backdrops.js";
import { area, indexByPlace, right, sharedArea, shownBox } from "./geometry.js";
import { colourOf, faded, paintOver, TRANSPARENT, WHITE } from "./paint.js";
import { encloses, isRoot, outward, paneOfContent, perBlock } from "./scene.js";
import { fieldValues } from "./values.js";

/** @typedef {import("../dom/dom.js").Box} Box */
/** @typedef {import("./paint.js").Colour} Colour */
/** @typedef {import("./scene.js").Block} Block */
/** @typedef {import("./scene.js").Run} Run */
/** @typedef {(box: Box) => {block: Block, box: Box}[]} Search */

/**
 * @typedef {object} Ink
 * @property {Block} block
 * @property {Box[]} boxes Its lines, as far as they show.
 * @property {boolean} large Whether WCAG asks less of it.
 * @property {Colour} front
 * @property {Colour} [behind] It is missing where the background is not plain, so that only pixels can tell.
 */

const opacityOf = perBlock(({ style }) => Number(style.opacity));
const isFiltered = perBlock(({ style }) => style.filter !== "none");

/** @param {Element} element @param {string} pseudo */
function paintsLayer(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  if (style.content === "none" || style.position === "static") return false;
  return style.backgroundImage !== "none" || colourOf(style.backgroundColor).alpha > 0;
}

/** Whether a block paints more than a colour behind its content. */
const hasEffects = perBlock(({ style, element }) => {
  if (style.backgroundImage !== "none" || style.boxShadow.includes("inset")) return true;
  if (style.mixBlendMode !== "normal" || style.backdropFilter !== "none") return true;
  if (style.position === "static") return false;
  return paintsLayer(element, "::before") || paintsLayer(element, "::after");
});

/** WCAG exempts what is disabled, and marks that are not words. @param {Run} run */
function isExempt({ block: { element }, text }) {
  if (!/[\p{L}\p{N}]/u.test(text) || isDisabled(element)) return true;
  const control = element.closest("label")?.control;
  if (control && isDisabled(control)) return true;
  return element.closest(":disabled,.disabled,[role=img]") !== null;
}

/** WCAG's large text is 18 points, or 14 in bold. @param {CSSStyleDeclaration} style */
function isLarge(style) {
  const size = Number.parseFloat(style.fontSize);
  return size >= 24 || (size >= 18.66 && Number(style.fontWeight) >= 700);
}

/** What is painted over a fifth of a box or more, and is no ancestor of a block. @param {Block} block @param {Box} box @param {Search} paintedAt */
function strangersAt(block, box, paintedAt) {
  const large = paintedAt(box).filter((other) => sharedArea(other.box, box) > area(box) / 5);
  return large.map((other) => other.block).filter((other) => !encloses(other, block));
}

/**
 * Gives a function that says whether something else is painted where a block's line is.
 * @param {import("./scene.js").Scene} scene
 * @returns {(block: Block, line: Box) => boolean}
 */
function crowdingIn({ blocks, unrolled }) {
  const painted = blocks.filter((block) => block.paints);
  const paintedAt = indexByPlace(painted.map((block) => ({ block, box: shownBox(block) })));
  const liesOnAnother = perBlock((pane) =>
    strangersAt(pane, pane.box, paintedAt).some((other) => other.pane === pane.pane && !encloses(pane, other)),
  );

  return (block, line) => {
    const strangers = strangersAt(block, line, paintedAt);
    const pane = paneOfContent(block);
    if (!unrolled || !pane) return strangers.length > 0;
    // The line will be seen in its pane, so what is outside the pane counts only if it lies there.
    return strangers.some((other) => encloses(pane, other)) || liesOnAnother(pane);
  };
}

/** Paints a text's colour over the backgrounds of its ancestors. @param {Block} block @param {Colour} colour @param {Box} line */
function composite(block, colour, line) {
  let front = colour;
  let behind = TRANSPARENT;
  let opacity = 1;
  let plain = true;
  let place = line;

  for (const ancestor of outward(block)) {
    // A line that is scrolled away will be seen within its pane.
    if (ancestor.scrolls && sharedArea(place, ancestor.box) < area(place)) place = ancestor.box;
    const hasFill = ancestor.fill.alpha > 0;
    if (behind.alpha < 1) {
      const fillsOnlyPart = hasFill && !isRoot(ancestor) && sharedArea(ancestor.box, place) < area(place) * 0.7;
      if (fillsOnlyPart || hasEffects(ancestor)) plain = false;
    }
    if (isFiltered(ancestor)) plain = false;

    const share = opacityOf(ancestor);
    if (!hasFill && share === 1) continue;
    front = faded(paintOver(front, ancestor.fill), share);
    behind = faded(paintOver(behind, ancestor.fill), share);
    opacity *= share;
  }
  return { front, behind, opacity, plain };
}

/** A frame with no background shows the page that holds it, and a dark scheme has a dark one. */
function hasWhiteCanvas() {
  const root = document.documentElement;
  return window === top && root !== null && !getComputedStyle(root).colorScheme.includes("dark");
}

/** For each piece of text, its colour and the colour behind it. @param {import("./scene.js").Scene} scene */
export function inks(scene) {
  const sharesItsPlace = crowdingIn(scene);
  const backdrops = backdropsOf(scene);
  const onWhite = hasWhiteCanvas();

  /** @type {Ink[]} */
  const found = [];
  for (const run of [...scene.runs, ...fieldValues(scene.blocks)]) {
    const { block } = run;
    const shown = run.lines.map((line) => intersect(line, block.inner));
    const boxes = shown.filter((box) => area(box) > 0 && right(box) > 0);
    const colour = colourOf(block.style.getPropertyValue("-webkit-text-fill-color"));
    if (boxes.length === 0 || colour.alpha === 0 || isExempt(run) || backdrops.has(run)) continue;

    const ink = { block, boxes, large: isLarge(block.style) };
    const { front, behind, opacity, plain } = composite(block, colour, boxes[0]);
    const stylesTell = plain && (behind.alpha === 1 || onWhite) && block.style.textShadow === "none";
    if (stylesTell && !sharesItsPlace(block, boxes[0])) {
      found.push({ ...ink, front: paintOver(front, WHITE), behind: paintOver(behind, WHITE) });
    } else {
      found.push({ ...ink, front: faded(colour, opacity) });
    }
  }
  return found;
}
