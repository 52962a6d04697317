// Brings an element out of the panes and frames that hide it, for its picture. The page hears nothing of that.
import { boxOf, intersect, lineage, nextFrame } from "../dom/dom.js";
import { element } from "../dom/refs.js";
import { surfaceOf } from "../dom/visible.js";
import { activity, frameOwners } from "../dom/watch.js";
import { across, HIDDEN } from "./overlays.js";
import { positionsOf, putBack } from "./positions.js";
import { impose, lift, onEach } from "./sheets.js";
import { withinColumn } from "./sideways.js";
import { survey } from "./survey.js";

/** @type {import("./positions.js").Position[] | null} */
let positions = null;

/** @param {Element | undefined} inner */
function notePositions(inner) {
  if (positions || !inner) return;
  positions = positionsOf(lineage(inner));
  activity.hushed.scroll++;
}

/**
 * Gets ready for an element of a frame to scroll this document too.
 * @param {string} id
 */
export function aroundFrame(id) {
  notePositions(frameOwners.get(id));
}

/**
 * Hides the bars that lie across a frame.
 * @param {string} id
 */
export function clearFrame(id) {
  const owner = frameOwners.get(id);
  if (!owner) return;
  const bars = across(survey().stuck, owner, boxOf(owner));
  impose("bars", onEach(bars, HIDDEN));
}

/**
 * Whether a pane has scrolled a part of a box out of sight.
 * @param {Element} pane
 * @param {import("../dom/dom.js").Box} box
 */
function hidesPartOf(pane, box) {
  if (pane === document.scrollingElement || getComputedStyle(pane).overflow === "visible") return false;
  const shown = intersect(box, pane.getBoundingClientRect());
  const cutsHeight = shown.height < box.height - 1 && pane.scrollHeight > pane.clientHeight;
  const cutsWidth = shown.width < box.width - 1 && pane.scrollWidth > pane.clientWidth;
  return cutsHeight || cutsWidth;
}

/**
 * The box of an element, after scrolling any pane that hides it, or null if it has gone. restore undoes that.
 * @param {number} ref
 */
export async function bring(ref) {
  const target = element(ref);
  if (!target) return null;

  const box = boxOf(target);
  const isInFrame = window !== top;
  const isHidden = [...lineage(target)].some((outer) => outer !== target && hidesPartOf(outer, box));
  if (isHidden || isInFrame) {
    notePositions(target);
    target.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    await nextFrame();
  }
  // Another site's frame is scrolled to by its parent, and painted only after that.
  if (isInFrame) await nextFrame();

  return withinColumn(boxOf(surfaceOf(target) ?? target));
}

export async function restore() {
  lift("bars");
  if (!positions) return;
  const moved = putBack(positions);
  positions = null;
  if (moved) await nextFrame();
  activity.hushed.scroll--;
}
