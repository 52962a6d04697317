/**
 * Puts a marker at the top right corner of each box, and beside any marker that is there already.
 * @param {import("./state.js").Box[]} boxes @param {number} size A marker's. @param {number} width The page's.
 */
export function spread(boxes, size, width) {
  /** @type {import("./state.js").Point[]} */
  const places = [];
  for (const box of boxes) {
    const at = { x: Math.min(box.x + box.width - size / 3, width - size), y: Math.max(box.y - size * 0.7, 0) };
    const step = at.x > width / 2 ? -size : size;
    while (places.some(({ x, y }) => Math.abs(x - at.x) < size - 1 && Math.abs(y - at.y) < size - 1)) at.x += step;
    places.push(at);
  }
  return places;
}
