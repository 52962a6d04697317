// Text that serves as the background of other text.
import { indexByPlace, shownLetters } from "./geometry.js";
import { colourOf } from "./paint.js";

/** @typedef {import("./scene.js").Run} Run */
/** @typedef {import("./scene.js").Scene} Scene */

/** Text that is fainter than this leaves what is written over it easy to read. */
const FAINT = 0.3;

/** @type {WeakMap<Scene, Set<Run>>} */
const known = new WeakMap();

/** @param {Run} run */
const sizeOf = (run) => Number.parseFloat(run.block.style.fontSize);

/** @param {Run} run */
function isFaint({ block: { style } }) {
  return colourOf(style.color).alpha * Number(style.opacity) <= FAINT;
}

/** @param {Scene} scene */
function findBackdrops({ runs }) {
  const faint = new Set(runs.filter(isFaint));
  if (faint.size === 0) return faint;

  const legible = runs.filter((run) => !faint.has(run));
  const linesAt = indexByPlace(legible.flatMap((run) => run.lines.map((box) => ({ run, box }))));
  /** @param {Run} run */
  function hasSmallerTextOnIt(run) {
    const over = run.lines.flatMap((line) => linesAt(shownLetters(line, run.block)));
    return over.some((line) => sizeOf(line.run) * 1.5 <= sizeOf(run));
  }
  return new Set([...faint].filter(hasSmallerTextOnIt));
}

/** The faint runs over which smaller text is written. They are there to be seen, and not to be read. @param {Scene} scene */
export function backdropsOf(scene) {
  const backdrops = known.get(scene) ?? findBackdrops(scene);
  known.set(scene, backdrops);
  return backdrops;
}
