// What the rules on boxes and lines share.
import { intersect } from "../dom/dom.js";

/** @typedef {import("../dom/dom.js").Box} Box */
/** @typedef {import("./scene.js").Block} Block */

/** @param {Box} box */
export const area = (box) => box.width * box.height;
/** @param {Box} box */
export const right = (box) => box.x + box.width;
/** @param {Box} box */
export const bottom = (box) => box.y + box.height;
/** @param {Box} one @param {Box} other */
export const sharedArea = (one, other) => area(intersect(one, other));

/** The part of a line's box that its letters fill. @param {Box} line */
export function letters(line) {
  return { ...line, y: line.y + line.height * 0.25, height: line.height * 0.55 };
}

/** The letters of a line that no ancestor cuts off. @param {Box} line @param {Block} block */
export function shownLetters(line, block) {
  return intersect(letters(line), block.inner);
}

/** The part of a block that no ancestor cuts off. @param {Block} block */
export function shownBox(block) {
  return intersect(block.box, block.window);
}

/** @param {Block} block */
export function isMoved({ style, element }) {
  const transformed = style.transform !== "none" || style.translate !== "none" || style.rotate !== "none";
  return transformed || element.getAnimations().length > 0;
}

/** @param {Block} block */
export function isOutOfFlow({ style }) {
  return style.position === "absolute" || style.position === "fixed";
}

/** Whether a negative margin or an offset takes it from its place in the flow. @param {Block} block */
export function isPulled({ style }) {
  return style.margin.includes("-") || (style.position === "relative" && /[1-9]/.test(style.inset));
}

/** Whether its author has put it where it is, so that it leaves or overlaps other boxes on purpose. @param {Block} block */
export function isPlaced(block) {
  return isOutOfFlow(block) || isMoved(block) || isPulled(block);
}

const BAND_HEIGHT = 64;
const MAX_BANDS = 5000;

/** The numbers of the horizontal bands that a box crosses. @param {Box} box */
function bandsOf(box) {
  const first = Math.floor(box.y / BAND_HEIGHT);
  const last = Math.min(Math.floor(bottom(box) / BAND_HEIGHT), first + MAX_BANDS);
  const bands = [];
  for (let band = first; band <= last; band++) bands.push(band);
  return bands;
}

/**
 * Gives a function that finds the items which overlap a box, without comparing each with each.
 * @template {{box: Box}} Item
 * @param {Item[]} items
 * @returns {(box: Box) => Item[]}
 */
export function indexByPlace(items) {
  /** @type {Map<number, Item[]>} */
  const itemsByBand = new Map();
  for (const item of items) {
    for (const band of bandsOf(item.box)) {
      const inBand = itemsByBand.get(band) ?? [];
      inBand.push(item);
      itemsByBand.set(band, inBand);
    }
  }

  return (box) => {
    /** @type {Set<Item>} */
    const overlapping = new Set();
    for (const band of bandsOf(box)) {
      for (const item of itemsByBand.get(band) ?? []) {
        if (sharedArea(item.box, box) > 0) overlapping.add(item);
      }
    }
    return [...overlapping];
  };
}
