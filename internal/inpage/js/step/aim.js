// The checks before a step that uses the mouse.
import { boxOf, centre, elementAt, holds, intersect, lineage, nextFrame, parentOf, viewportBox } from "../dom/dom.js";
import { isDisabled } from "../dom/field.js";
import { locate } from "../dom/frames.js";
import { element } from "../dom/refs.js";
import { CONTROLS, roleOf } from "../dom/role.js";
import { isInert, isPaintedOver, surfaceOf } from "../dom/visible.js";
import { frameIds, frameOwners } from "../dom/watch.js";
import { summary } from "../snapshot/target.js";
import { guard } from "./clickguard.js";
import { describeCover, findPoint, modalOver, pointsOn, reaches, wholeCover } from "./clickpoint.js";
import { awaitPassingCovers, inViewTransition, isAnimated, isMoving, isPassing, twoFrames } from "./movement.js";

/** @typedef {import("../dom/dom.js").Point} Point */
/** @typedef {import("../dom/dom.js").Box} Box */

/** A sticky bar may cover the middle, or either end. @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ["center", "end", "start"];

/** @param {Element} surface */
function hitAtCentre(surface) {
  const [middle] = pointsOn(surface);
  return middle ? elementAt(middle) : null;
}

/**
 * @param {Element} hit
 * @param {Element} target
 */
function coveredBy(hit, target) {
  const cover = wholeCover(hit, target);
  return { problem: "covered", cover: describeCover(cover), passing: isPassing(hit, cover) };
}

/**
 * @param {Element} target
 * @param {Element} surface
 */
function whyUnreachable(target, surface) {
  const hit = hitAtCentre(surface);
  if (!hit) return { problem: "outside" };

  const modal = modalOver(target);
  if (modal && [...lineage(target)].some((outer) => isPaintedOver(outer, modal))) {
    return { problem: modal.matches(":modal") ? "inert" : "inherited" };
  }
  if (!modal && holds(hit, target)) return { problem: isInert(target) ? "inert" : "unclickable" };
  return coveredBy(hit, target);
}

/**
 * Scrolls until the mouse reaches the target, if any scrolling helps.
 * @param {Element} target
 * @param {Element} surface
 * @returns {boolean} Whether it has moved.
 */
function scrollIntoReach(target, surface) {
  let moved = false;
  for (const block of ALIGNMENTS) {
    const before = boxOf(surface);
    surface.scrollIntoView({ block, inline: "center", behavior: "instant" });
    const after = boxOf(surface);
    moved ||= after.x !== before.x || after.y !== before.y;
    if (findPoint(target, surface)) break;
  }
  return moved;
}

/**
 * Brings an element into view and finds a point where a click reaches it.
 * @param {object} request
 * @param {number} request.ref
 * @param {boolean} request.enabled Whether a disabled element is a problem.
 * @param {boolean} request.guard Whether a click follows, which is to be guarded.
 * @param {boolean} request.force Scroll even if it is in this document's view, to bring its frame into the tab's.
 */
export async function aim(request) {
  const target = element(request.ref);
  if (!target) return { problem: "gone" };
  const surface = surfaceOf(target);
  if (!surface) {
    const isAppearing = target.checkVisibility() && isAnimated(target);
    return { problem: isAppearing ? "moving" : "hidden" };
  }
  if (request.enabled && isDisabled(target)) return { problem: "disabled" };
  // During a view transition, the page is a picture that takes no clicks.
  if (inViewTransition()) return { problem: "moving" };

  const hit = hitAtCentre(surface);
  await awaitPassingCovers(surface, reaches(target, surface, hit) ? null : hit);
  if (!target.isConnected) return { problem: "gone" };
  if (await isMoving(surface)) return { problem: "moving" };

  let point = request.force ? null : findPoint(target, surface);
  let scrolled = false;
  if (!point) {
    scrolled = scrollIntoReach(target, surface) || request.force;
    // The page may answer the scroll by moving things, and input is routed by what was last painted.
    if (scrolled) await twoFrames();
    if (!target.isConnected) return { problem: "gone" };
    point = findPoint(target, surface);
  }
  if (!point) return whyUnreachable(target, surface);

  if (request.guard) guard(target, surface);
  return { point, box: boxOf(surface), scrolled };
}

/**
 * Maps a point and a box from a frame to this document, and checks that the frame is what shows there.
 * @param {{frame: string, point: Point, box: Box}} inner
 */
export async function throughFrame(inner) {
  const owner = frameOwners.get(inner.frame);
  if (!owner) return { problem: "gone" };
  if (await isMoving(owner)) return { problem: "moving" };

  const { x, y, scaleX, scaleY } = locate(inner.frame).placement;
  const point = { x: x + inner.point.x * scaleX, y: y + inner.point.y * scaleY };
  const hit = elementAt(point);
  if (hit !== owner) return !hit || holds(hit, owner) ? { problem: "outside" } : coveredBy(hit, owner);

  // The browser sends input to a frame by where that was last painted.
  await twoFrames();
  const box = {
    x: x + inner.box.x * scaleX,
    y: y + inner.box.y * scaleY,
    width: inner.box.width * scaleX,
    height: inner.box.height * scaleY,
  };
  return { point, box };
}

/**
 * What lies at a point, for a step that names no element.
 * @param {Point} point
 */
export function at(point) {
  const hit = elementAt(point);
  if (!hit) return {};

  const control = [...lineage(hit)].find((outer) => CONTROLS.has(roleOf(outer)));
  const slotHolder = hit instanceof HTMLSlotElement ? parentOf(hit) : null;
  const named = control ?? slotHolder ?? hit;
  return { match: summary(named), frame: frameIds.get(hit), disabled: isDisabled(named) };
}

/**
 * Where to let go of a drag: the middle of the part that is in view.
 * @param {{ref: number}} request
 */
export async function dropPoint({ ref }) {
  const target = element(ref);
  if (!target) return { problem: "gone" };
  if (!surfaceOf(target)) return { problem: "hidden" };

  let box = intersect(boxOf(target), viewportBox());
  if (box.width * box.height === 0) {
    target.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    await nextFrame();
    box = intersect(boxOf(target), viewportBox());
  }
  return { point: centre(box), box };
}
