// Why a part of an element is cut off, or sticks out.
import { boxOf, intersect, lineage, parentOf } from "../dom/dom.js";
import { movers } from "./hidden.js";
import { automaticMinimum, sizeSuspects } from "./size.js";
import {
  flexesAlong,
  isOutOfFlow,
  itemKind,
  labelOf,
  layoutParent,
  px,
  specified,
  styleOf,
  suspect,
  trial,
  unlessNeutral,
} from "./suspect.js";

/** @typedef {import("./suspect.js").Suspect} Suspect */
/** @typedef {import("./suspect.js").Finding} Finding */
/** @typedef {import("./suspect.js").Axis} Axis */
/** @typedef {import("./suspect.js").Candidate} Candidate */

const AXES = /** @type {const} */ (["width", "height"]);
const OVERFLOW = { width: "overflow-x", height: "overflow-y" };
/** Makes a box endless from top to bottom. */
const ANY_HEIGHT = { y: -1e7, height: 2e7 };
const CONTAINING = ["transform", "translate", "scale", "rotate", "filter", "perspective", "backdrop-filter"];
const MAX_DEPTH = 30;
const MAX_CHILDREN = 500;
const MAX_OVERFLOWED_ANCESTORS = 6;

/** @param {Element} element @param {Axis} axis */
function excessOf(element, axis) {
  return axis === "width" ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
}

/**
 * Whether an element is the containing block even of what is fixed.
 * @param {Element} element
 */
function holdsFixed(element) {
  if (CONTAINING.some((property) => styleOf(element, property) !== "none")) return true;
  if (/paint|layout|strict|content/.test(styleOf(element, "contain"))) return true;
  return styleOf(element, "will-change").includes("transform");
}

/**
 * The ancestors whose overflow applies to an element. One that is positioned escapes those in between.
 * @param {Element} element
 */
function* containers(element) {
  if (element.matches(":modal,:popover-open")) return;

  let innerPosition = styleOf(element, "position");
  for (const outer of lineage(parentOf(element))) {
    const position = styleOf(outer, "position");
    const hasBox = !/^(inline|contents)$/.test(styleOf(outer, "display"));
    const escapes = innerPosition === "fixed" || (innerPosition === "absolute" && position === "static");
    if (!hasBox || (escapes && !holdsFixed(outer))) continue;
    yield outer;
    innerPosition = position;
  }
}

/**
 * The box that clips. The page's own overflow belongs to the viewport.
 * @param {Element} box
 */
function windowOf(box) {
  const rootPassesOn = styleOf(document.documentElement, "overflow") === "visible";
  const isPage = box === document.documentElement || (box === document.body && rootPassesOn);
  return isPage ? { x: 0, width: innerWidth, ...ANY_HEIGHT } : boxOf(box);
}

/** @param {Element} element @param {Axis} axis @returns {Finding | undefined} */
function whyClippedByAncestor(element, axis) {
  const size = () => boxOf(element)[axis];
  for (const outer of containers(element)) {
    const overflow = styleOf(outer, OVERFLOW[axis]);
    const lost = () => size() - intersect(boxOf(element), windowOf(outer))[axis];

    // What can be scrolled to is not cut off, but a menu in a short pane is as good as that.
    const isCutMenu = isOutOfFlow(element) && lost() >= 1;
    if (/auto|scroll/.test(overflow) && !isCutMenu) return undefined;
    const clips = overflow !== "visible" || /paint|strict|content/.test(styleOf(outer, "contain"));
    if (!clips || lost() < 1) continue;

    const where = axis === "width" ? " at the side" : "";
    const summary = `is clipped: ${Math.round(lost())} of its ${px(size())} are cut off${where}`;
    const clipper = suspect(outer, overflow === "visible" ? "contain" : `${OVERFLOW[axis]} overflow-x overflow-y`);
    const isAllLost = () => lost() >= size();
    const moved = isAllLost() ? movers(element, isAllLost).slice(0, 1) : [];
    const small = sizeSuspects(outer, axis).slice(0, 1);
    return { effect: "clipped", summary, suspects: [clipper, ...moved, ...small] };
  }
  return undefined;
}

/** @param {Element} element @param {Axis} axis @returns {Finding | undefined} */
function whyClipsContent(element, axis) {
  const excess = excessOf(element, axis);
  const clips = /hidden|clip/.test(styleOf(element, OVERFLOW[axis]));
  if (excess < 2 || !clips || element.matches("html,body,input")) return undefined;

  const suspects = [];
  if (styleOf(element, "-webkit-line-clamp") !== "none") suspects.push(suspect(element, "-webkit-line-clamp"));
  suspects.push(suspect(element, OVERFLOW[axis]));
  suspects.push(...remedies(element, element, axis, () => excessOf(element, axis)).slice(0, 2));
  return { effect: "clipped", summary: `clips its content: ${px(excess)} of its ${axis} are cut off`, suspects };
}

/** @param {Element} element @returns {Finding | undefined} */
export function whyClipped(element) {
  for (const why of [whyClippedByAncestor, whyClipsContent]) {
    for (const axis of AXES) {
      const finding = why(element, axis);
      if (finding) return finding;
    }
  }
  return undefined;
}

/**
 * How far an element reaches, with what overflows it.
 * @param {Element} element @param {Axis} axis
 */
function endOf(element, axis) {
  const box = boxOf(element);
  const start = axis === "width" ? box.x : box.y;
  const overflows = styleOf(element, OVERFLOW[axis]) === "visible";
  const excess = overflows ? Math.max(excessOf(element, axis), 0) : 0;
  return start + box[axis] + excess;
}

/**
 * From an element down to the innermost one that reaches as far.
 * @param {Element} element @param {Axis} axis
 */
function farthest(element, axis) {
  const chain = [element];
  let current = element;
  while (chain.length < MAX_DEPTH && current.localName !== "svg") {
    const children = [...current.children].slice(0, MAX_CHILDREN).filter((child) => child.checkVisibility());
    if (children.length === 0) break;
    current = children.reduce((best, child) => (endOf(child, axis) > endOf(best, axis) ? child : best));
    chain.push(current);
  }
  return chain;
}

/** @param {Element} part @returns {Candidate[]} */
function widthCandidates(part) {
  const display = styleOf(part, "display");
  const all = unlessNeutral(part, { "text-wrap-mode": "wrap" });
  /** @param {string} properties @param {string} off @param {string} remark */
  const add = (properties, off, remark) => all.push({ suspect: suspect(part, properties, remark), off });

  if (display.includes("grid")) all.push(...unlessNeutral(part, { "grid-template-columns": "none" }));
  const paddingRemark = "its padding adds to its width; give it box-sizing: border-box";
  add("box-sizing padding-left padding-right", "box-sizing:border-box", paddingRemark);
  if (display.includes("flex")) add("flex-wrap display", "flex-wrap:wrap", "its items do not wrap");
  if (part.matches("img,video,svg,canvas,iframe")) add("max-width", "max-width:100%", "give it max-width: 100%");
  if (part.children.length === 0) {
    add("overflow-wrap", "overflow-wrap:anywhere", "a long word does not break; give it overflow-wrap: anywhere");
  }
  return all;
}

/**
 * What may make one element too large.
 * @param {Element} part @param {Axis} axis
 * @returns {Candidate[]}
 */
function candidates(part, axis) {
  const all = [];
  const isUnsized = specified(part, `min-${axis}`) === "auto" && specified(part, axis) === "auto";
  if (itemKind(part) && isUnsized) all.push(automaticMinimum(part, axis));
  all.push(...unlessNeutral(part, { [`min-${axis}`]: "auto", [axis]: "auto", [`max-${axis}`]: "none" }));
  if (flexesAlong(part, axis)) all.push(...unlessNeutral(part, { "flex-shrink": "1", "flex-basis": "auto" }));

  const [start, end] = axis === "width" ? ["left", "right"] : ["top", "bottom"];
  all.push(...unlessNeutral(part, { [start]: "auto", [end]: "auto" }));
  all.push(...unlessNeutral(part, { [`margin-${start}`]: "0px", [`margin-${end}`]: "0px" }));
  all.push(...unlessNeutral(part, { transform: "none", translate: "none" }));
  return axis === "width" ? [...all, ...widthCandidates(part)] : all;
}

/**
 * Orders remedies that do equally well. What stops the content from shrinking is most likely the mistake,
 * and the holder's own width is most likely meant.
 * @param {Suspect} found @param {Element} holder @param {Axis} axis
 */
function innocenceOf(found, holder, axis) {
  const isAutomaticMinimum = found.near !== undefined;
  if (isAutomaticMinimum) return -1;
  if (found.element === holder && axis === "width" && found.properties[0].endsWith(axis)) return 2;
  return found.remark ? 1 : 0;
}

/**
 * The suspects without which an excess is smaller, the most effective first.
 * @param {Element} element @param {Element} holder @param {Axis} axis @param {() => number} excess
 */
function remedies(element, holder, axis, excess) {
  const before = excess();
  const around = [...lineage(element)];
  const upToHolder = around.slice(1, around.indexOf(holder) + 1);
  const parts = [...farthest(element, axis).reverse(), ...upToHolder];

  const helpful = [];
  for (const candidate of parts.flatMap((part) => candidates(part, axis))) {
    const left = Math.max(Math.round(trial(candidate.suspect.element, candidate.off, excess)), 0);
    const innocence = innocenceOf(candidate.suspect, holder, axis);
    if (left < before - 1) helpful.push({ suspect: candidate.suspect, left, innocence });
  }

  helpful.sort((a, b) => a.left - b.left || a.innocence - b.innocence);
  return helpful.slice(0, 3).map((remedy) => remedy.suspect);
}

/** @param {Element} element @returns {Finding | undefined} */
function whyOverflowsAncestor(element) {
  if (isOutOfFlow(element)) return undefined;

  let next = layoutParent(element);
  for (let level = 0; next && level < MAX_OVERFLOWED_ANCESTORS; level++) {
    const outer = next;
    if (styleOf(outer, "overflow-x") !== "visible") break;

    const beyond = () => boxOf(element).width - intersect(boxOf(element), { ...boxOf(outer), ...ANY_HEIGHT }).width;
    if (styleOf(outer, "display") !== "inline" && beyond() >= 2) {
      const summary = `overflows ${labelOf(outer)} by ${px(beyond())}`;
      return { effect: "overflowing", summary, suspects: remedies(element, outer, "width", beyond) };
    }
    next = layoutParent(outer);
  }
  return undefined;
}

/** @param {Element} element @param {Axis} axis @returns {Finding | undefined} */
function whyContentOverflows(element, axis) {
  const excess = excessOf(element, axis);
  if (excess < 2) return undefined;
  if (styleOf(element, OVERFLOW[axis]) !== "visible" || styleOf(element, "display") === "inline") return undefined;

  // Letters reach a little out of a tight line, and a page is meant to be longer than the window.
  const isHarmless = excess < Number.parseFloat(styleOf(element, "font-size")) / 2 || element.matches("html,body");
  if (axis === "height" && isHarmless) return undefined;

  const suspects = remedies(element, element, axis, () => excessOf(element, axis));
  if (suspects.length === 0) return undefined;
  return { effect: "overflowing", summary: `has content that overflows its ${axis} by ${px(excess)}`, suspects };
}

/** @param {Element} element @returns {Finding | undefined} */
export function whyOverflowing(element) {
  return (
    whyOverflowsAncestor(element) ?? whyContentOverflows(element, "width") ?? whyContentOverflows(element, "height")
  );
}
