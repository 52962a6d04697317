// Follows the elements of earlier picks. It hands out no refs.
import { boxOf, intersect, lineage, viewportBox } from "../dom/dom.js";
import { findAll } from "../dom/identity.js";
import { element } from "../dom/refs.js";

/**
 * Whether a pane around an element has scrolled it out of sight.
 * @param {Element} subject
 */
function isScrolledAway(subject) {
  const box = boxOf(subject);
  for (const outer of lineage(subject)) {
    const { position, overflow } = getComputedStyle(outer);
    const isPane = outer !== subject && /auto|scroll|hidden/.test(overflow) && !outer.matches("html,body");
    const shown = intersect(box, boxOf(outer));
    if (isPane && shown.width * shown.height === 0) return true;
    if (position === "fixed") break; // no pane further out clips it
  }
  return false;
}

/**
 * Where some elements are now. One that is not surely there gives null.
 * @param {import("../dom/identity.js").Identity[]} identities
 */
export function locate(identities) {
  const each = findAll(identities).map(({ element: found }) => {
    return found ? { box: boxOf(found), hidden: isScrolledAway(found) } : null;
  });
  return { each, scroll: { x: scrollX, y: scrollY } };
}

/** @param {import("../dom/dom.js").Point} to */
export function scrollPage(to) {
  scrollTo({ left: to.x, top: to.y, behavior: "instant" });
}

/**
 * Scrolls an element into sight, unless some of it is.
 * @param {number} ref
 */
export function reveal(ref) {
  const subject = element(ref);
  if (!subject) return;

  const shown = intersect(boxOf(subject), viewportBox());
  const isOutOfSight = shown.width * shown.height === 0 || isScrolledAway(subject);
  // A frame cannot tell whether it is in sight itself.
  if (isOutOfSight) subject.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  else if (window !== window.top) subject.scrollIntoView({ block: "nearest", behavior: "instant" });
}
