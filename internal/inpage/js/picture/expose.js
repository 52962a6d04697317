// Brings an element out of the panes and frames that hide it, for its picture. The page hears nothing of that.
import { boxOf, intersect, lineage, nextFrame } from "../dom/dom.js";
import { element } from "../dom/refs.js";
import { surfaceOf } from "../dom/visible.js";
import { activity, frameOwners } from "../dom/watch.js";
import { across } from "./overlays.js";
import { impose, lift } from "./sheets.js";
import { survey } from "./survey.js";

/** @type {[Element, number, number][] | null} */
let scrolled = null;

/** @param {Element | undefined} inner */
function notePositions(inner) {
  if (scrolled || !inner) return;
  scrolled = [...lineage(inner)].map((outer) => [outer, outer.scrollLeft, outer.scrollTop]);
  activity.hushed.scroll++;
}

/** Gets ready for an element of a frame to scroll this document too. @param {string} id */
export function aroundFrame(id) {
  notePositions(frameOwners.get(id));
}

/** Hides the bars that lie across a frame. @param {string} id */
export function clearFrame(id) {
  const owner = frameOwners.get(id);
  if (owner)
    impose(
      "bars",
      across(survey().stuck, owner, boxOf(owner)).map((bar) => [bar, "opacity:0;transition:none"]),
    );
}

/** The box of an element, after scrolling any pane that hides it. restore undoes that. @param {number} ref */
export async function bring(ref) {
  const target = element(ref);
  if (!target) return null;
  const panes = [...lineage(target)]
    .slice(1)
    .filter((outer) => outer !== document.scrollingElement && getComputedStyle(outer).overflow !== "visible");
  const box = boxOf(target);
  const cut = panes.some((pane) => {
    const shown = intersect(box, pane.getBoundingClientRect());
    return (
      (shown.height < box.height - 1 && pane.scrollHeight > pane.clientHeight) ||
      (shown.width < box.width - 1 && pane.scrollWidth > pane.clientWidth)
    );
  });
  if (cut || window !== top) {
    notePositions(target);
    target.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    await nextFrame();
    // Another site's frame is scrolled to by its parent, and painted only after that.
    if (window !== top) await nextFrame();
  }
  return boxOf(surfaceOf(target) ?? target);
}

export async function restore() {
  lift("bars");
  if (!scrolled) return;
  const moved = scrolled.filter(([pane, left, top]) => pane.scrollLeft !== left || pane.scrollTop !== top);
  scrolled = null;
  for (const [pane, left, top] of moved) pane.scrollTo({ left, top, behavior: "instant" });
  if (moved.length > 0) await nextFrame();
  activity.hushed.scroll--;
}
