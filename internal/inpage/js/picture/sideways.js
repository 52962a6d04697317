// Scrolls a pane sideways under an element that is wider than it, so that Go can picture it column by column.
import { boxOf, intersect, nextFrame, queryAll } from "../dom/dom.js";
import { element } from "../dom/refs.js";
import { positionsOf, putBack } from "./positions.js";
import { page, panesAround, viewOf, zoomOf } from "./scroller.js";
import { impose, lift, onEach } from "./sheets.js";

/** @typedef {import("../dom/dom.js").Box} Box */

/** @type {{subject: Element, pane: Element, positions: import("./positions.js").Position[]} | null} */
let columns = null;

/**
 * The nearest pane that scrolls sideways, and cannot show all of an element's width at once.
 * @param {Element} subject
 */
function narrowPaneAround(subject) {
  const { width } = boxOf(subject);
  /** @param {Element} pane */
  const cuts = (pane) => pane.scrollWidth > pane.clientWidth + 1 && viewOf(pane).width < width - 1;

  const pane = panesAround(subject).find(
    (outer) => cuts(outer) && /auto|scroll/.test(getComputedStyle(outer).overflowX),
  );
  if (pane) return pane;
  return window !== top && cuts(page()) ? page() : undefined;
}

/**
 * Gives the box of an element that is wider than its pane, or else null. It changes nothing.
 * @param {number} ref
 */
export function begin(ref) {
  const subject = element(ref);
  const pane = subject && narrowPaneAround(subject);
  if (!subject || !pane) return null;
  columns = { subject, pane, positions: positionsOf([pane]) };
  return boxOf(subject);
}

/**
 * Scrolls to a distance from the element's left edge, and says which part of it then shows.
 * @param {number} from
 */
export async function show(from) {
  if (!columns) throw new Error("the picture has ended");
  const { subject, pane } = columns;
  // A table's first column would otherwise show in each part.
  const sticky = queryAll("*", pane).filter((part) => getComputedStyle(part).position === "sticky");
  impose("columns", [...onEach(sticky, "left:auto;right:auto"), [pane, "scroll-snap-type:none;scroll-padding:0"]]);

  const view = viewOf(pane);
  const before = boxOf(subject);
  const wanted = Math.min(from, before.width - view.width);
  pane.scrollBy({ left: (before.x + wanted - view.x) / zoomOf(pane), behavior: "instant" });
  await nextFrame();

  const after = boxOf(subject);
  const shown = withinColumn(after);
  return { from: shown.x - after.x, to: shown.x + shown.width - after.x };
}

/**
 * Cuts the element's box to the column that shows.
 * @param {Box} box
 */
export function withinColumn(box) {
  if (!columns) return box;
  const { x, width } = viewOf(columns.pane);
  return intersect(box, { x, width, y: box.y, height: box.height });
}

export async function end() {
  const moved = columns !== null && putBack(columns.positions);
  columns = null;
  lift("columns");
  if (moved) await nextFrame();
}
