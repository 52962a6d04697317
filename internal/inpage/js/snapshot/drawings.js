// What is only drawn, in SVG or on a canvas. A diff of lines cannot show that it changed.
import { boxOf, intersect, viewportBox } from "../dom/dom.js";
import { perRevision } from "../dom/kept.js";

const MAX_DRAWINGS = 12;
/** Anything smaller is an icon. */
const MIN_SIDE = 48;
const SAMPLE_SIDE = 96;

const candidates = perRevision(() =>
  [...document.querySelectorAll("canvas,svg:not(svg svg,a svg,button svg)")].slice(0, 500),
);

/** @param {ArrayLike<number>} units */
function digestOf(units) {
  let hash = 0;
  for (let i = 0; i < units.length; i++) hash = Math.imul(hash ^ units[i], 16777619) + 1;
  return hash | 0;
}

/** @param {HTMLCanvasElement} canvas */
function pixelsOf(canvas) {
  try {
    const sample = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(SAMPLE_SIDE, SAMPLE_SIDE).getContext("2d")
    );
    sample.imageSmoothingQuality = "high";
    sample.drawImage(canvas, 0, 0, SAMPLE_SIDE, SAMPLE_SIDE);
    return sample.getImageData(0, 0, SAMPLE_SIDE, SAMPLE_SIDE).data;
  } catch {
    return []; // it is empty, or holds a picture of another origin
  }
}

/** The drawings in view, each with a digest of what it shows. */
export function drawings() {
  return candidates()
    .map((element) => ({ element, box: intersect(boxOf(element), viewportBox()) }))
    .filter(({ box }) => Math.min(box.width, box.height) >= MIN_SIDE)
    .slice(0, MAX_DRAWINGS)
    .map(({ element, box }) => ({
      tag: element.localName,
      box,
      digest: digestOf(
        element instanceof HTMLCanvasElement ? pixelsOf(element) : new TextEncoder().encode(element.innerHTML),
      ),
    }));
}
