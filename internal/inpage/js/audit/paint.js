// Colours, as numbers.

/** Red, green and blue are from 0 to 255, and alpha from 0 to 1. @typedef {{red: number, green: number, blue: number, alpha: number}} Colour */

/** @type {Colour} */
export const TRANSPARENT = { red: 0, green: 0, blue: 0, alpha: 0 };
/** @type {Colour} */
export const WHITE = { red: 255, green: 255, blue: 255, alpha: 1 };

/** @type {Map<string, Colour>} */
const parsed = new Map();
const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);

/** @param {string} computed @returns {Colour} */
function parse(computed) {
  if (computed.startsWith("rgb")) {
    const [red, green, blue, alpha = 1] = (computed.match(/[\d.]+/g) ?? []).map(Number);
    return { red, green, blue, alpha };
  }
  // The canvas converts every other colour space to sRGB.
  canvas.clearRect(0, 0, 1, 1);
  canvas.fillStyle = computed;
  canvas.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = canvas.getImageData(0, 0, 1, 1).data;
  return { red, green, blue, alpha: alpha / 255 };
}

/** @param {string} computed A colour as getComputedStyle gives it. */
export function colourOf(computed) {
  const colour = parsed.get(computed) ?? parse(computed);
  parsed.set(computed, colour);
  return colour;
}

/** Equal for equal colours. @param {Colour} colour */
export function keyOfColour({ red, green, blue, alpha }) {
  return `${red},${green},${blue},${alpha}`;
}

/** The colour that one gives when it is painted over another. @param {Colour} top @param {Colour} under @returns {Colour} */
export function paintOver(top, under) {
  const showing = under.alpha * (1 - top.alpha);
  const alpha = top.alpha + showing;
  if (alpha === 0) return TRANSPARENT;
  return {
    red: (top.red * top.alpha + under.red * showing) / alpha,
    green: (top.green * top.alpha + under.green * showing) / alpha,
    blue: (top.blue * top.alpha + under.blue * showing) / alpha,
    alpha,
  };
}

/** @param {Colour} colour @param {number} opacity @returns {Colour} */
export function faded(colour, opacity) {
  return { ...colour, alpha: colour.alpha * opacity };
}
