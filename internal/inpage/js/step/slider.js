// Sliders that a page draws itself.
import { boxOf, lineage, nextFrame } from "../dom/dom.js";
import { element } from "../dom/refs.js";

const MAX_LEVELS_TO_TRACK = 5;

/**
 * The box along which a thumb travels.
 * @param {Element} thumb @param {"width" | "height"} axis
 */
function trackOf(thumb, axis) {
  const size = boxOf(thumb)[axis];
  const boxes = [...lineage(thumb)].slice(1, MAX_LEVELS_TO_TRACK + 1).map(boxOf);
  return boxes.find((box) => box[axis] > 3 * size);
}

/**
 * Reads a slider once it has been drawn. travel is how far its thumb would go from the least value to the most.
 * @param {{ref: number}} request
 */
export async function readSlider({ ref }) {
  await nextFrame();
  const thumb = element(ref);
  if (!thumb) return { problem: "gone" };

  const isVertical = thumb.ariaOrientation === "vertical";
  const track = trackOf(thumb, isVertical ? "height" : "width");
  const direction = getComputedStyle(thumb).direction === "rtl" ? -1 : 1;
  const travel = isVertical ? { x: 0, y: -(track?.height ?? 0) } : { x: direction * (track?.width ?? 0), y: 0 };
  return {
    now: thumb.ariaValueNow ?? "",
    least: Number(thumb.ariaValueMin ?? 0) || 0,
    most: Number(thumb.ariaValueMax ?? 100) || 0,
    travel,
  };
}
