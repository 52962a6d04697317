// The checks before a step that uses the mouse, and the guard that sees where its click really goes.
import {
  boxOf,
  centre,
  closest,
  elementAt,
  holds,
  inside,
  intersect,
  lineage,
  nextFrame,
  parentOf,
  textRects,
  viewportBox,
} from "../dom/dom.js";
import { isDisabled } from "../dom/field.js";
import { locate } from "../dom/frames.js";
import { counter, element, refOf, resume } from "../dom/refs.js";
import { CONTROLS, roleOf } from "../dom/role.js";
import { isInert, isPaintedOver, openModal, surfaceOf } from "../dom/visible.js";
import { activity, frameIds, frameOwners, listen, pendingWork } from "../dom/watch.js";
import { summary } from "../snapshot/target.js";
import { changesLayout } from "./settle.js";

/** @typedef {import("../dom/dom.js").Point} Point */
/** @typedef {import("../dom/dom.js").Box} Box */

const FRACTIONS = [0.5, 0.2, 0.8, 0.05, 0.95];
const MAX_PASSING_MS = 1000;

/** Points to try, the centre first. An inline element has a box for each line. @param {Element} surface @returns {Point[]} */
function pointsOn(surface) {
  const own = [...surface.getClientRects()].filter((rect) => rect.width > 0 && rect.height > 0);
  const boxes = (own.length > 0 ? own : [...textRects(surface), boxOf(surface)]).map((rect) =>
    intersect(rect, viewportBox()),
  );
  return FRACTIONS.flatMap((across) =>
    FRACTIONS.flatMap((down) =>
      boxes
        .filter((box) => box.width >= 1 && box.height >= 1)
        .slice(0, 5)
        .map((box) => ({ x: box.x + box.width * across, y: box.y + box.height * down })),
    ),
  );
}

/** Whether a click on hit is a click on target. @param {Element} target @param {Element} surface @param {Element | null} hit */
function reaches(target, surface, hit) {
  if (holds(target, hit) || holds(surface, hit)) return true;
  // The label of a shape in a diagram lets clicks through to that shape.
  if (
    target instanceof SVGElement &&
    hit instanceof SVGGeometryElement &&
    getComputedStyle(target).pointerEvents === "none"
  ) {
    return hit.parentElement?.localName === "g" && [...lineage(target)].slice(0, 4).includes(hit.parentElement);
  }
  return /** @type {HTMLLabelElement | null} */ (closest(hit, "label"))?.control === target;
}

/** Whether a control inside the target would take the click for itself. @param {Element} target @param {Element | null} hit */
function isTakenInside(target, hit) {
  for (const inner of lineage(hit)) {
    if (inner === target) return false;
    if (inner.matches("a[href],button,input,select,textarea") || CONTROLS.has(inner.role ?? "")) return true;
  }
  return false;
}

/** @param {HTMLAreaElement} area @param {Element} image */
function pointInArea(area, image) {
  const box = boxOf(image);
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  const round = area.shape.startsWith("circ");
  const [xs, ys] = [0, 1].map((axis) => (round ? [numbers[axis]] : numbers.filter((_, i) => i % 2 === axis)));
  const between = (/** @type {number[]} */ all, /** @type {number} */ part) =>
    Math.min(...all) * (1 - part) + Math.max(...all) * part;
  const points = FRACTIONS.flatMap((across) =>
    FRACTIONS.map((down) => ({ x: box.x + between(xs, across), y: box.y + between(ys, down) })),
  );
  return [...(area.coords ? points : []), ...pointsOn(image)].find((point) => elementAt(point) === area) ?? null;
}

/** @param {Element} target @param {Element} surface */
function findPoint(target, surface) {
  if (target instanceof HTMLAreaElement) return pointInArea(target, surface);
  let fallback = null;
  for (const point of pointsOn(surface)) {
    const hit = elementAt(point);
    if (!reaches(target, surface, hit)) continue;
    // A wrapper with no role of its own, as a web component is, stands for the control that it holds.
    const isWrapper = !CONTROLS.has(roleOf(target)) && target.localName.includes("-");
    if (isWrapper || !isTakenInside(surface === target ? target : surface, hit) || hit === target) return point;
    fallback ??= point;
  }
  return fallback;
}

/** @param {Animation} animation */
function timeLeft(animation) {
  return Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);
}

/** The animations that move an element, and that will end. @param {Element} surface */
function movingAnimations(surface) {
  return [...lineage(surface)]
    .flatMap((ancestor) => ancestor.getAnimations())
    .filter((animation) => changesLayout(animation) && Number.isFinite(timeLeft(animation)));
}

function inViewTransition() {
  return (
    CSS.supports("selector(:active-view-transition)") && document.documentElement.matches(":active-view-transition")
  );
}

/** @param {Element} surface */
function isAnimated(surface) {
  return movingAnimations(surface).length > 0;
}

/** Comparing two frames takes time, so it is done only when something could be moving the element. @param {Element} surface */
async function isMoving(surface) {
  const animated = isAnimated(surface);
  if (!animated && pendingWork(0, 0).rapid === 0 && Date.now() - activity.scrolledAt > 50) return false;
  const before = boxOf(surface);
  await nextFrame();
  await nextFrame();
  const after = boxOf(surface);
  const shift =
    Math.abs(after.x - before.x) +
    Math.abs(after.y - before.y) +
    Math.abs(after.width - before.width) +
    Math.abs(after.height - before.height);
  return shift > (animated ? 0.01 : 1);
}

/**
 * A menu that shrinks away frees an edge of what it covers, and springs back over it for a moment when its animation ends.
 * A press and its release would then land on two elements.
 * @param {Element} target @param {Element} surface
 */
async function awaitPassingCover(target, surface) {
  const middle = pointsOn(surface)[0];
  const cover = middle && elementAt(middle);
  if (!cover || reaches(target, surface, cover)) return;
  const brief = movingAnimations(cover).filter((animation) => timeLeft(animation) < MAX_PASSING_MS);
  if (brief.length === 0) return;
  const ended = Promise.allSettled(brief.map((animation) => animation.finished));
  await Promise.race([ended, new Promise((resolve) => setTimeout(resolve, 2 * MAX_PASSING_MS))]);
  await nextFrame();
}

/** The outermost part of a cover that does not hold the target: the banner, not one of its words. @param {Element} hit @param {Element} target */
function describeCover(hit, target) {
  const modal = openModal(activity.hasShadowRoots);
  let cover = modal && !holds(modal, target) ? modal : hit;
  if (cover === hit) {
    for (const outer of lineage(hit)) {
      if (holds(outer, target)) break;
      if (/fixed|absolute|sticky/.test(getComputedStyle(outer).position)) cover = outer;
    }
  }
  const id = cover.getAttribute("id");
  return { ...summary(cover), hook: id ? `#${id}` : cover.classList[0] ? `.${cover.classList[0]}` : "" };
}

/**
 * @typedef {object} Guarded
 * @property {Element} target
 * @property {Element} surface
 * @property {string} look What the target is and says, to know it again if the page renders it anew.
 * @property {Point | null} hit Where the press reached it.
 * @property {Element | null} missed What the press reached instead.
 * @property {boolean} clicked Whether any click event followed.
 * @property {boolean} arrived Whether that reached the target, or its like.
 */

/** @type {Guarded | null} */
let guarded = null;

/** @param {EventTarget} target */
function lookOf(target) {
  return target instanceof Element
    ? `${target.localName} ${target.role} ${target.ariaLabel} ${target.textContent?.slice(0, 200)}`
    : "";
}

/**
 * Why a press on the target brought it no click, where that is the page's accident.
 * A menu that acts on the press and then closes or opens has had what it wanted.
 * @param {Guarded} state
 */
function whyLost({ target, surface, look, hit, arrived }) {
  if (arrived || !hit) return "";
  if (!target.isConnected)
    return [...lineage(elementAt(hit))].slice(0, 6).some((outer) => lookOf(outer) === look) ? "replaced" : "";
  const isPressed = target.ariaExpanded === "true" || target.ariaSelected === "true";
  return !isPressed &&
    surfaceOf(target) &&
    ![...surface.getClientRects(), ...textRects(surface)].some((box) => inside(box, hit))
    ? "shifted"
    : "";
}

/** @param {Element} target @param {Element} surface */
function guard(target, surface) {
  listen();
  /** @type {Guarded} */
  const state = { target, surface, look: lookOf(target), hit: null, missed: null, clicked: false, arrived: false };
  guarded = state;
  activity.guard = (event) => {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    const point = { x: event.clientX, y: event.clientY };
    const path = event.composedPath();
    const onPath = path.includes(target) || path.includes(surface);
    // Only the press is swallowed if it misses: what it opens may rightly lie under the release.
    if (!state.hit && !state.missed) {
      const hit = elementAt(point);
      if (reaches(target, surface, hit) || onPath) state.hit = point;
      else state.missed = hit ?? document.documentElement;
    }
    if (event.type === "click") {
      state.clicked = true;
      state.arrived ||=
        onPath ||
        (target.isConnected
          ? reaches(target, surface, elementAt(point))
          : path.slice(0, 6).some((on) => lookOf(on) === state.look));
    }
    if (state.missed) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
}

/**
 * Brings an element into view and finds a point where a click reaches it.
 * @param {{next: number[], ref: number, enabled: boolean, guard: boolean, force: boolean}} request
 */
export async function aim(request) {
  const target = element(request.ref);
  if (!target) return { problem: "gone" };
  const surface = surfaceOf(target);
  if (!surface)
    return { problem: target.checkVisibility() && [...lineage(target)].some(isAnimated) ? "moving" : "hidden" };
  if (request.enabled && isDisabled(target)) return { problem: "disabled" };
  // During a view transition, the page is a picture that takes no clicks.
  if (inViewTransition()) return { problem: "moving" };
  await awaitPassingCover(target, surface);
  if (!target.isConnected) return { problem: "gone" };
  if (await isMoving(surface)) return { problem: "moving" };
  let point = request.force ? null : findPoint(target, surface);
  let scrolled = false;
  // A sticky bar may cover the middle, or either end.
  for (const block of /** @type {ScrollLogicalPosition[]} */ (["center", "end", "start"])) {
    if (point) break;
    const before = boxOf(surface);
    surface.scrollIntoView({ block, inline: "center", behavior: "instant" });
    scrolled ||= request.force || boxOf(surface).y !== before.y || boxOf(surface).x !== before.x;
    point = findPoint(target, surface);
  }
  if (scrolled) {
    // The page may answer the scroll by moving things, and input is routed by what was last painted.
    await nextFrame();
    await nextFrame();
    if (!target.isConnected) return { problem: "gone" };
    point = findPoint(target, surface);
  }
  if (point) {
    if (request.guard) guard(target, surface);
    return { point, box: boxOf(surface), scrolled };
  }
  const tried = pointsOn(surface)[0];
  const hit = tried && elementAt(tried);
  if (!hit) return { problem: "outside" };
  const modal = openModal(activity.hasShadowRoots);
  if (modal && !holds(modal, target) && [...lineage(target)].some((outer) => isPaintedOver(outer, modal))) {
    return { problem: modal.matches(":modal") ? "inert" : "inherited" };
  }
  if (holds(hit, target) && !(modal && !holds(modal, target)))
    return { problem: isInert(target) ? "inert" : "unclickable" };
  resume(request.next);
  return { problem: "covered", cover: describeCover(hit, target), next: counter.next };
}

/** Ends the guard, and says where the click went. @param {{next: number[], tap: boolean}} request */
export async function release({ next, tap }) {
  const state = guarded;
  // The browser makes a click of a tap a little later, and later still on a page that can be zoomed.
  for (let i = 0; tap && state && !state.clicked && !state.missed && i < 40; i++)
    await new Promise((resolve) => setTimeout(resolve, 10));
  guarded = null;
  activity.guard = null;
  resume(next);
  const cover = state?.missed ? describeCover(state.missed, state.target) : undefined;
  return { hit: Boolean(state?.hit), lost: state ? whyLost(state) : "", cover, next: counter.next };
}

/**
 * Maps a point and a box from a frame to this document, and checks that the frame is what shows there.
 * @param {{next: number[], frame: string, point: Point, box: Box}} request
 */
export async function throughFrame({ next, frame, point: inner, box: innerBox }) {
  const owner = /** @type {Element} */ (frameOwners.get(frame));
  if (await isMoving(owner)) return { problem: "moving" };
  const { x, y, scaleX, scaleY } = locate(frame).placement;
  const point = { x: x + inner.x * scaleX, y: y + inner.y * scaleY };
  const box = {
    x: x + innerBox.x * scaleX,
    y: y + innerBox.y * scaleY,
    width: innerBox.width * scaleX,
    height: innerBox.height * scaleY,
  };
  const hit = elementAt(point);
  if (hit === owner) {
    // The browser sends input to a frame by where that was last painted.
    await nextFrame();
    await nextFrame();
    return { point, box };
  }
  if (!hit || holds(hit, owner)) return { problem: "outside" };
  resume(next);
  return { problem: "covered", cover: describeCover(hit, owner), next: counter.next };
}

/** What lies at a point, for a step that names no element. @param {{next: number[], point: Point}} request */
export function at({ next, point }) {
  const hit = elementAt(point);
  resume(next);
  if (!hit) return {};
  const control = [...lineage(hit)].find((outer) => CONTROLS.has(roleOf(outer)));
  const named = control ?? (hit instanceof HTMLSlotElement ? (parentOf(hit) ?? hit) : hit);
  return { match: summary(named), frame: frameIds.get(hit), disabled: isDisabled(named), next: counter.next };
}

/** Where to let go of a drag: the middle of the part that is in view. @param {{ref: number}} request */
export async function dropPoint({ ref }) {
  const target = element(ref);
  if (!target) return { problem: "gone" };
  if (!surfaceOf(target)) return { problem: "hidden" };
  const shown = () => intersect(boxOf(target), viewportBox());
  if (shown().width * shown().height === 0) {
    target.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    await nextFrame();
  }
  return { point: centre(shown()), box: shown(), ref: refOf(target) };
}
