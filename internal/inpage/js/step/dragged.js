// What a drag can move without changing a snapshot.
import { boxOf, closest, lineage } from "../dom/dom.js";
import { element } from "../dom/refs.js";

const MAX_DESCENDANTS = 200;

/**
 * A text that differs when an element, its parts, or a pane around it has moved or changed its size.
 * canTell is false for a drawing, whose changes leave no trace in the document.
 * @param {{ref: number}} request
 */
export function placeOf({ ref }) {
  const dragged = element(ref);
  if (!dragged) return { place: "gone", canTell: true };

  const parts = [dragged, ...[...dragged.querySelectorAll("*")].slice(0, MAX_DESCENDANTS)];
  const boxes = parts.map(boxOf).map((box) => [box.x, box.y, box.width, box.height].map(Math.round));
  const scrolls = [...lineage(dragged)].map((pane) => [pane.scrollLeft, pane.scrollTop]);
  const place = JSON.stringify([boxes, scrolls, parts.length, getSelection()?.toString()]);
  return { place, canTell: !parts.some((part) => part.matches("canvas,iframe,video")) };
}

/**
 * Whether the browser's own drag and drop moves an element.
 * @param {{ref: number}} request
 */
export function isDraggable({ ref }) {
  const dragged = element(ref);
  return dragged ? closest(dragged, "[draggable=true]") !== null : false;
}
