// Remembers where things were scrolled to, and puts them back.

/** @typedef {{scroller: Element, left: number, top: number}} Position */

/**
 * @param {Iterable<Element>} scrollers
 * @returns {Position[]}
 */
export function positionsOf(scrollers) {
  return [...scrollers].map((scroller) => ({ scroller, left: scroller.scrollLeft, top: scroller.scrollTop }));
}

/**
 * Reports whether anything had moved.
 * @param {Position[]} positions
 */
export function putBack(positions) {
  const moved = positions.filter(
    ({ scroller, left, top }) => scroller.scrollLeft !== left || scroller.scrollTop !== top,
  );
  for (const { scroller, left, top } of moved) scroller.scrollTo({ left, top, behavior: "instant" });
  return moved.length > 0;
}
