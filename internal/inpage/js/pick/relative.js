// Hands Go an element near the picked one.
import { relative } from "./shape.js";

/** @param {{ref: number, up: number, twin: number}} relation */
export function relativeOf({ ref, up, twin }) {
  return relative(ref, up, twin);
}
