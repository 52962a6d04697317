// The shapes of the marks that a person draws. The service bakes the same shapes into the saved picture.
import { shape } from "../dom.js";

/** @import { Mark, Point } from "../types.js" */

/** The angle between an arrow's shaft and each of its barbs, in radians. */
const BARB_ANGLE = 0.5;
const HIGHLIGHTER_OPACITY = 0.35;

/** @param {Point[]} points */
function lineThrough(points) {
  const segments = points.map(({ x, y }) => `L${x} ${y}`);
  return `M${points[0].x} ${points[0].y}${segments.join("")}`;
}

/**
 * @param {Point} tail
 * @param {Point} head
 * @param {number} lineWidth
 */
function arrow(tail, head, lineWidth) {
  const backwards = Math.atan2(tail.y - head.y, tail.x - head.x);
  const length = 8 + 2 * lineWidth;
  const barb = (/** @type {number} */ angle) => ({
    x: head.x + Math.cos(backwards + angle) * length,
    y: head.y + Math.sin(backwards + angle) * length,
  });
  return lineThrough([tail, head]) + lineThrough([barb(BARB_ANGLE), head, barb(-BARB_ANGLE)]);
}

/** @param {Mark} mark */
function pathOf({ tool, points, width }) {
  const first = points[0];
  const last = points[points.length - 1];
  const across = last.x - first.x;
  const down = last.y - first.y;

  switch (tool) {
    case "rectangle":
      return `M${first.x} ${first.y}h${across}v${down}h${-across}z`;
    case "ellipse": {
      const halfTurn = `a${across / 2} ${down / 2} 0 1 0`;
      return `M${first.x} ${first.y + down / 2}${halfTurn} ${across} 0${halfTurn} ${-across} 0`;
    }
    case "arrow":
      return arrow(first, last, width);
    default:
      return lineThrough(points);
  }
}

/** @param {Mark} mark */
export function drawMark(mark) {
  return shape("path", {
    d: pathOf(mark),
    fill: "none",
    stroke: mark.color,
    "stroke-width": mark.width,
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
    opacity: mark.tool === "highlighter" ? HIGHLIGHTER_OPACITY : 1,
  });
}
