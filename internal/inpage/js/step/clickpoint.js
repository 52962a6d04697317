// Where the mouse reaches an element, and what is in the way if it does not.
import { boxOf, closest, elementAt, holds, intersect, lineage, textRects, viewportBox } from "../dom/dom.js";
import { CONTROLS, roleOf } from "../dom/role.js";
import { openModal } from "../dom/visible.js";
import { activity } from "../dom/watch.js";
import { summary } from "../snapshot/target.js";

/** @typedef {import("../dom/dom.js").Point} Point */
/** @typedef {import("../dom/dom.js").Box} Box */

/** How far across a box each point lies, in the order in which they are tried. */
const FRACTIONS = [0.5, 0.2, 0.8, 0.05, 0.95];
const MAX_LINES = 5;

/**
 * @param {Box[]} boxes
 * @returns {Point[]} The centres first.
 */
function pointsIn(boxes) {
  const points = [];
  for (const across of FRACTIONS) {
    for (const down of FRACTIONS) {
      for (const box of boxes) points.push({ x: box.x + box.width * across, y: box.y + box.height * down });
    }
  }
  return points;
}

/**
 * The points of the viewport to try. An inline element has a box for each line.
 * @param {Element} surface
 */
export function pointsOn(surface) {
  const own = [...surface.getClientRects()].filter((rect) => rect.width > 0 && rect.height > 0);
  const rects = own.length > 0 ? own : [...textRects(surface), boxOf(surface)];
  const inView = rects.map((rect) => intersect(rect, viewportBox())).filter((box) => box.width >= 1 && box.height >= 1);
  return pointsIn(inView.slice(0, MAX_LINES));
}

/**
 * The label of a shape in a diagram lets clicks through to that shape.
 * @param {Element} target
 * @param {Element | null} hit
 */
function labelsShape(target, hit) {
  if (!(target instanceof SVGElement && hit instanceof SVGGeometryElement)) return false;
  if (getComputedStyle(target).pointerEvents !== "none") return false;

  const group = hit.parentElement;
  const nearAncestors = [...lineage(target)].slice(0, 4);
  return group?.localName === "g" && nearAncestors.includes(group);
}

/**
 * Whether a click on hit is a click on target.
 * @param {Element} target
 * @param {Element} surface What a person sees of the target, such as the label of a hidden checkbox.
 * @param {Element | null} hit
 */
export function reaches(target, surface, hit) {
  if (holds(target, hit) || holds(surface, hit) || labelsShape(target, hit)) return true;
  const label = closest(hit, "label");
  return label instanceof HTMLLabelElement && label.control === target;
}

/**
 * Whether a control inside an element would take the click for itself.
 * @param {Element} outer
 * @param {Element | null} hit
 */
function isTakenInside(outer, hit) {
  for (const inner of lineage(hit)) {
    if (inner === outer) return false;
    if (inner.matches("a[href],button,input,select,textarea") || CONTROLS.has(inner.role ?? "")) return true;
  }
  return false;
}

/**
 * @param {HTMLAreaElement} area
 * @param {Element} image
 * @returns {Box} The box around its corners, or the centre of a circle.
 */
function boundsOfArea(area, image) {
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  const corners = area.shape.startsWith("circ") ? numbers.slice(0, 2) : numbers;
  const xs = corners.filter((_, i) => i % 2 === 0);
  const ys = corners.filter((_, i) => i % 2 === 1);

  const left = Math.min(...xs);
  const top = Math.min(...ys);
  const origin = boxOf(image);
  return { x: origin.x + left, y: origin.y + top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}

/**
 * @param {HTMLAreaElement} area
 * @param {Element} image
 */
function findPointInArea(area, image) {
  const own = area.coords ? pointsIn([boundsOfArea(area, image)]) : [];
  return [...own, ...pointsOn(image)].find((point) => elementAt(point) === area) ?? null;
}

/**
 * A point at which a click reaches the target and, if possible, no other control inside it.
 * @param {Element} target
 * @param {Element} surface
 * @returns {Point | null}
 */
export function findPoint(target, surface) {
  if (target instanceof HTMLAreaElement) return findPointInArea(target, surface);

  // A web component with no role of its own stands for the control that it holds.
  const isWrapper = target.localName.includes("-") && !CONTROLS.has(roleOf(target));
  let fallback = null;
  for (const point of pointsOn(surface)) {
    const hit = elementAt(point);
    if (!reaches(target, surface, hit)) continue;
    if (isWrapper || hit === target || !isTakenInside(surface, hit)) return point;
    fallback ??= point;
  }
  return fallback;
}

/**
 * The open modal dialog, if the target lies outside it.
 * @param {Element} target
 */
export function modalOver(target) {
  const modal = openModal(activity.hasShadowRoots);
  return modal && !holds(modal, target) ? modal : null;
}

/**
 * The outermost part of a cover that does not hold the target: the banner, not one of its words.
 * @param {Element} hit
 * @param {Element} target
 */
export function wholeCover(hit, target) {
  const modal = modalOver(target);
  if (modal) return modal;

  let cover = hit;
  for (const outer of lineage(hit)) {
    if (holds(outer, target)) break;
    if (/fixed|absolute|sticky/.test(getComputedStyle(outer).position)) cover = outer;
  }
  return cover;
}

/**
 * A cover seldom has a role or a name, so its id or first class is given too.
 * @param {Element} cover
 */
export function describeCover(cover) {
  const id = cover.getAttribute("id");
  const firstClass = cover.classList[0];
  let hook = "";
  if (id) hook = `#${id}`;
  else if (firstClass) hook = `.${firstClass}`;
  return { ...summary(cover), hook };
}
