// Whether a clip path leaves any of a box. Nothing here reads the DOM.

/** @typedef {{width: number, height: number}} Size */

const SHAPE = /^(inset|circle|ellipse|polygon)\((.*)\)/;
/** A length or a percentage, or a sum of them as a computed style writes it. */
const LENGTH = /calc\([^)]*\)|-?[\d.]+(?:e[+-]?\d+)?(?:px|%)/g;
const TERM = /(?:([+-]) )?(-?[\d.]+(?:e[+-]?\d+)?)(px|%)/g;

/**
 * @param {string} length
 * @param {number} whole What 100% is.
 */
function pixelsOf(length, whole) {
  let pixels = 0;
  for (const [, sign, number, unit] of length.matchAll(TERM)) {
    const term = unit === "%" ? (Number(number) * whole) / 100 : Number(number);
    pixels += sign === "-" ? -term : term;
  }
  return pixels;
}

/**
 * @param {string[]} lengths
 * @param {Size} size
 */
function insetIsEmpty([top, right = top, bottom = top, left = right], { width, height }) {
  const across = width - pixelsOf(left, width) - pixelsOf(right, width);
  const down = height - pixelsOf(top, height) - pixelsOf(bottom, height);
  return (width > 0 && across <= 0) || (height > 0 && down <= 0);
}

/**
 * A polygon is empty if all its corners lie on one line, or beyond one edge of the box.
 * @param {string[]} lengths
 * @param {Size} size
 */
function polygonIsEmpty(lengths, { width, height }) {
  const corners = [];
  for (let i = 0; i + 1 < lengths.length; i += 2) {
    corners.push({ x: pixelsOf(lengths[i], width), y: pixelsOf(lengths[i + 1], height) });
  }
  const isBeyond =
    corners.every(({ x }) => x <= 0) ||
    corners.every(({ x }) => x >= width) ||
    corners.every(({ y }) => y <= 0) ||
    corners.every(({ y }) => y >= height);
  if (isBeyond) return true;

  const [first] = corners;
  const second = corners.find(({ x, y }) => x !== first.x || y !== first.y);
  if (!second) return true;
  return corners.every(({ x, y }) => (second.x - first.x) * (y - first.y) === (second.y - first.y) * (x - first.x));
}

/**
 * @param {string} clipPath As it is computed.
 * @param {Size} size
 */
export function clipsAll(clipPath, size) {
  const [, shape, inside] = SHAPE.exec(clipPath) ?? [];
  if (!shape) return false;
  const [geometry] = inside.split(/(?:^| )(?:round|at) /);
  const lengths = geometry.match(LENGTH) ?? [];
  if (lengths.length === 0) return false;

  if (shape === "inset") return insetIsEmpty(lengths, size);
  if (shape === "polygon") return polygonIsEmpty(lengths, size);
  return lengths.some((radius) => pixelsOf(radius, 100) <= 0);
}
