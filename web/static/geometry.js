// Points and boxes.
/** @import { Box, Point } from "./types.js" */

/**
 * The lower bound wins where the two cross.
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

/**
 * @param {Point} from
 * @param {Point} to
 * @returns {Box}
 */
export function boxBetween(from, to) {
  return {
    x: Math.min(from.x, to.x),
    y: Math.min(from.y, to.y),
    width: Math.abs(to.x - from.x),
    height: Math.abs(to.y - from.y),
  };
}

/**
 * @param {Point} centre
 * @param {number} side
 * @returns {Box}
 */
export function squareAt(centre, side) {
  return { x: centre.x - side / 2, y: centre.y - side / 2, width: side, height: side };
}

/**
 * The smallest box that holds them all.
 * @param {Box[]} boxes
 */
export function boxAround(boxes) {
  const topLeft = {
    x: Math.min(...boxes.map((box) => box.x)),
    y: Math.min(...boxes.map((box) => box.y)),
  };
  const bottomRight = {
    x: Math.max(...boxes.map((box) => box.x + box.width)),
    y: Math.max(...boxes.map((box) => box.y + box.height)),
  };
  return boxBetween(topLeft, bottomRight);
}

/**
 * @param {Box} box
 * @param {Point} point
 */
export function contains(box, { x, y }) {
  const across = x >= box.x && x <= box.x + box.width;
  const down = y >= box.y && y <= box.y + box.height;
  return across && down;
}

/**
 * Puts a marker at the top right corner of each box, and beside any marker that is there already.
 * @param {Box[]} boxes
 * @param {number} size A marker's.
 * @param {number} pageWidth
 */
export function spreadMarkers(boxes, size, pageWidth) {
  /** @type {Point[]} */
  const places = [];
  /** @param {Point} spot */
  const isTaken = (spot) =>
    places.some((place) => Math.abs(place.x - spot.x) < size - 1 && Math.abs(place.y - spot.y) < size - 1);

  for (const box of boxes) {
    const spot = {
      x: Math.min(box.x + box.width - size / 3, pageWidth - size),
      y: Math.max(box.y - size * 0.7, 0),
    };
    const towardsMiddle = spot.x > pageWidth / 2 ? -size : size;
    while (isTaken(spot)) spot.x += towardsMiddle;
    places.push(spot);
  }
  return places;
}
