// Why a part of an element is cut off, or sticks out.
import { boxOf, intersect, lineage, parentOf } from "../dom/dom.js";
import { movers } from "./hidden.js";
import { automaticMinimum, sizeSuspects } from "./size.js";
import { flexesAlong, itemKind, labelOf, layoutParent, px, specified, styleOf, suspect, trial } from "./suspect.js";

/** @typedef {import("./suspect.js").Suspect} Suspect */
/** @typedef {import("./suspect.js").Finding} Finding */
/** @typedef {import("./suspect.js").Axis} Axis */

const AXES = /** @type {const} */ (["width", "height"]);
const OVERFLOW = { width: "overflow-x", height: "overflow-y" };

/** @param {Element} element @param {Axis} axis */
const excessOf = (element, axis) =>
  axis === "width" ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;

/** @param {Element} element */
const holdsFixed = (element) =>
  ["transform", "translate", "scale", "rotate", "filter", "perspective", "backdrop-filter"].some(
    (name) => styleOf(element, name) !== "none",
  ) ||
  /paint|layout|strict|content/.test(styleOf(element, "contain")) ||
  /transform/.test(styleOf(element, "will-change"));

/** The ancestors whose overflow applies to an element. One that is positioned escapes those in between. @param {Element} element */
function* containers(element) {
  let position = styleOf(element, "position");
  if (element.matches(":modal,:popover-open")) return;
  for (const outer of lineage(parentOf(element))) {
    const own = styleOf(outer, "position");
    const escapes = position === "fixed" || (position === "absolute" && own === "static");
    if (/^(inline|contents)$/.test(styleOf(outer, "display")) || (escapes && !holdsFixed(outer))) continue;
    yield outer;
    position = own;
  }
}

/** The page's own overflow belongs to the viewport. @param {Element} box */
function windowOf(box) {
  const isPage =
    box === document.documentElement ||
    (box === document.body && styleOf(document.documentElement, "overflow") === "visible");
  return isPage ? { x: 0, y: -1e7, width: innerWidth, height: 2e7 } : boxOf(box);
}

/** @param {Element} element @returns {Finding | undefined} */
export function whyClipped(element) {
  const box = boxOf(element);
  for (const axis of AXES) {
    for (const outer of containers(element)) {
      const overflow = styleOf(outer, OVERFLOW[axis]);
      const contains = /paint|strict|content/.test(styleOf(outer, "contain"));
      const lost = () => boxOf(element)[axis] - intersect(boxOf(element), windowOf(outer))[axis];
      const scrolls = /auto|scroll/.test(overflow);
      // What can be scrolled to is not cut off, but a menu in a short pane is as good as that.
      if (scrolls && !(/absolute|fixed/.test(styleOf(element, "position")) && lost() >= 1)) break;
      if ((overflow === "visible" && !contains) || lost() < 1) continue;
      const summary = `is clipped: ${Math.round(lost())} of its ${px(box[axis])} are cut off${axis === "width" ? " at the side" : ""}`;
      const clipper = suspect(outer, overflow === "visible" ? "contain" : `${OVERFLOW[axis]} overflow-x overflow-y`);
      const moved = lost() >= box[axis] ? movers(element, () => lost() >= boxOf(element)[axis]).slice(0, 1) : [];
      const small = sizeSuspects(outer, axis).slice(0, 1);
      return { effect: "clipped", summary, suspects: [clipper, ...moved, ...small] };
    }
  }
  for (const axis of AXES) {
    const excess = excessOf(element, axis);
    if (excess < 2 || !/hidden|clip/.test(styleOf(element, OVERFLOW[axis])) || element.matches("html,body,input"))
      continue;
    const clamp = styleOf(element, "-webkit-line-clamp") === "none" ? [] : [suspect(element, "-webkit-line-clamp")];
    const suspects = [
      ...clamp,
      suspect(element, OVERFLOW[axis]),
      ...remedies(element, element, axis, () => excessOf(element, axis)).slice(0, 2),
    ];
    return { effect: "clipped", summary: `clips its content: ${px(excess)} of its ${axis} are cut off`, suspects };
  }
}

/** From an element down to the innermost one that reaches as far. @param {Element} element @param {Axis} axis */
function farthest(element, axis) {
  const endOf = (/** @type {Element} */ part) => {
    const reach = styleOf(part, OVERFLOW[axis]) === "visible" ? Math.max(excessOf(part, axis), 0) : 0;
    return boxOf(part)[axis === "width" ? "x" : "y"] + boxOf(part)[axis] + reach;
  };
  const chain = [element];
  for (let at = element; at.children.length > 0 && chain.length < 30 && at.localName !== "svg"; chain.push(at)) {
    const children = [...at.children].slice(0, 500).filter((child) => child.checkVisibility());
    if (children.length === 0) break;
    at = children.reduce((best, child) => (endOf(child) > endOf(best) ? child : best));
  }
  return chain;
}

/** What may make one element too large, with the declarations that switch each off. @param {Element} part @param {Axis} axis @returns {[Suspect, string][]} */
function candidates(part, axis) {
  /** @type {[Suspect, string][]} */
  const all = [];
  /** @param {string} property @param {string} neutral @param {string} [remark] */
  const own = (property, neutral, remark) =>
    specified(part, property) !== neutral && all.push([suspect(part, property, remark), `${property}:${neutral}`]);
  if (itemKind(part) && specified(part, `min-${axis}`) === "auto" && specified(part, axis) === "auto")
    all.push([automaticMinimum(part, axis), `min-${axis}:0`]);
  own(`min-${axis}`, "auto");
  own(axis, "auto");
  own(`max-${axis}`, "none");
  if (flexesAlong(part, axis)) {
    own("flex-shrink", "1");
    own("flex-basis", "auto");
  }
  const sides = axis === "width" ? ["left", "right"] : ["top", "bottom"];
  for (const side of sides) own(side, "auto");
  for (const side of sides) own(`margin-${side}`, "0px");
  for (const property of ["transform", "translate"]) own(property, "none");
  if (axis === "height") return all;
  own("text-wrap-mode", "wrap");
  if (styleOf(part, "display").includes("grid")) own("grid-template-columns", "none");
  all.push([
    suspect(
      part,
      "box-sizing padding-left padding-right",
      "its padding adds to its width; give it box-sizing: border-box",
    ),
    "box-sizing:border-box",
  ]);
  if (styleOf(part, "display").includes("flex"))
    all.push([suspect(part, "flex-wrap display", "its items do not wrap"), "flex-wrap:wrap"]);
  if (part.matches("img,video,svg,canvas,iframe"))
    all.push([suspect(part, "max-width", "give it max-width: 100%"), "max-width:100%"]);
  if (part.children.length === 0)
    all.push([
      suspect(part, "overflow-wrap", "a long word does not break; give it overflow-wrap: anywhere"),
      "overflow-wrap:anywhere",
    ]);
  return all;
}

/**
 * The suspects without which an excess is smaller, the most effective first.
 * @param {Element} element @param {Element} holder @param {Axis} axis @param {() => number} excess
 */
function remedies(element, holder, axis, excess) {
  const before = excess();
  const around = [...lineage(element)];
  const parts = [...farthest(element, axis).reverse(), ...around.slice(1, around.indexOf(holder) + 1)];
  const tried = parts
    .flatMap((part) => candidates(part, axis))
    .map(([found, off]) => ({ found, left: Math.max(Math.round(trial(found.element, off, excess)), 0) }));
  // Of equal remedies, the one that stops the content from shrinking is the mistake, and the holder's size is most likely meant.
  const rank = (/** @type {Suspect} */ found) =>
    found.near
      ? -1
      : found.element === holder && found.properties[0].endsWith(axis) && axis === "width"
        ? 2
        : found.remark
          ? 1
          : 0;
  return tried
    .filter(({ left }) => left < before - 1)
    .sort((a, b) => a.left - b.left || rank(a.found) - rank(b.found))
    .map(({ found }) => found)
    .slice(0, 3);
}

/** @param {Element} element @returns {Finding | undefined} */
export function whyOverflowing(element) {
  if (!/absolute|fixed/.test(styleOf(element, "position"))) {
    let holder = layoutParent(element);
    for (let level = 0; holder && level < 6; holder = layoutParent(holder), level++) {
      const outer = holder;
      const beyond = () =>
        boxOf(element).width - intersect(boxOf(element), { ...boxOf(outer), y: -1e7, height: 2e7 }).width;
      if (styleOf(outer, "overflow-x") !== "visible") break;
      if (styleOf(outer, "display") === "inline" || beyond() < 2) continue;
      return {
        effect: "overflowing",
        summary: `overflows ${labelOf(outer)} by ${px(beyond())}`,
        suspects: remedies(element, outer, "width", beyond),
      };
    }
  }
  for (const axis of AXES) {
    const excess = excessOf(element, axis);
    const isTight =
      axis === "height" &&
      (excess < Number.parseFloat(styleOf(element, "font-size")) / 2 || element.matches("html,body"));
    if (
      excess < 2 ||
      isTight ||
      styleOf(element, OVERFLOW[axis]) !== "visible" ||
      styleOf(element, "display") === "inline"
    )
      continue;
    const suspects = remedies(element, element, axis, () => excessOf(element, axis));
    if (suspects.length > 0)
      return { effect: "overflowing", summary: `has content that overflows its ${axis} by ${px(excess)}`, suspects };
  }
}
