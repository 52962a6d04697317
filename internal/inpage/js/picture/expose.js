// Brings an element out of the panes that hide it, for its picture.
import { boxOf, intersect, lineage, nextFrame, viewportBox } from "../dom/dom.js";
import { element } from "../dom/refs.js";
import { surfaceOf } from "../dom/visible.js";

/** @type {[Element, number, number][]} */
let scrolled = [];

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
  if (cut || (window !== top && intersect(box, viewportBox()).height < box.height - 1)) {
    scrolled = [...lineage(target)].map((outer) => [outer, outer.scrollLeft, outer.scrollTop]);
    target.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    await nextFrame();
  }
  return boxOf(surfaceOf(target) ?? target);
}

export function restore() {
  for (const [pane, left, top] of scrolled) pane.scrollTo({ left, top, behavior: "instant" });
  scrolled = [];
}
