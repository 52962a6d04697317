// Why an element cannot be seen at all.
import { boxOf, lineage, parentOf, textRects } from "../dom/dom.js";
import { isBeyond, isClippedAway, isPinned, pageLimits } from "../dom/visible.js";
import { sizeSuspects } from "./size.js";
import { firstOwnText, isTransparent, labelOf, specified, styleOf, suspect, trial } from "./suspect.js";

/** @typedef {import("./suspect.js").Suspect} Suspect */
/** @typedef {import("./suspect.js").Finding} Finding */

const MAX_MOVING_ANCESTORS = 12;
const MOVERS = "left right top bottom transform translate margin-left margin-top margin-right".split(" ");

/**
 * What an element or one of its ancestors does to hide it.
 * @param {Element} element @param {Element} outer
 * @returns {Suspect | undefined}
 */
function hider(element, outer) {
  const style = getComputedStyle(outer);
  if (style.display === "none") {
    return suspect(outer, "display", outer.hasAttribute("hidden") ? "it has the hidden attribute" : "");
  }

  if (outer !== element) {
    const isFolded = outer.matches("details:not([open])") && !element.closest("summary");
    if (isFolded) return suspect(outer, "open", "it is closed");
    if (style.contentVisibility === "hidden") return suspect(outer, "content-visibility");
  }

  if (Number(style.opacity) < 0.02) return suspect(outer, "opacity");
  if (style.filter.includes("opacity(0)")) return suspect(outer, "filter");
  if (isClippedAway(style) || style.clipPath.startsWith("circle(0")) {
    return suspect(outer, style.clipPath === "none" ? "clip" : "clip-path");
  }
  if (flattens(style.transform)) return suspect(outer, "transform");
  if (/^0( |$)| 0$/.test(style.scale)) return suspect(outer, "scale");
  return undefined;
}

/** @param {string} transform */
function flattens(transform) {
  if (transform === "none") return false;
  const { a, b, c, d } = new DOMMatrix(transform);
  return Math.abs(a * d - b * c) < 1e-4;
}

/** @param {Element} box */
function isScrolledPane(box) {
  return box !== document.scrollingElement && (box.scrollTop !== 0 || box.scrollLeft !== 0);
}

/** @param {Element} box */
function scrollsDown(box) {
  return /auto|scroll/.test(styleOf(box, "overflow-y")) && box.scrollHeight > box.clientHeight;
}

/** Whether it lies where nobody can scroll to. @param {Element} element */
function isAway(element) {
  const around = [...lineage(element)];
  if (around.some(isScrolledPane)) return false;

  const isInPane = around.slice(1).some(scrollsDown);
  const isFixed = around.some((outer) => styleOf(outer, "position") === "fixed" && isPinned(outer));
  return isBeyond(element.getBoundingClientRect(), pageLimits(isFixed && !isInPane));
}

/**
 * What moves an element, such that a test of its place fails without it.
 * @param {Element} element @param {() => boolean} holds
 */
export function movers(element, holds) {
  const found = [];
  for (const outer of [...lineage(element)].slice(0, MAX_MOVING_ANCESTORS)) {
    for (const property of MOVERS) {
      const isNeutral = /^(auto|none|0px)$/.test(specified(outer, property));
      if (!isNeutral && !trial(outer, `${property}:initial`, holds)) found.push(suspect(outer, property));
    }
  }
  return found;
}

/** @param {string} how @param {Suspect[]} suspects @returns {Finding} */
function invisible(how, suspects) {
  return { effect: "invisible", summary: how ? `is invisible: ${how}` : "is invisible", suspects };
}

/** @param {Element} element @returns {Finding | undefined} */
function whyUnreadable(element) {
  const text = firstOwnText(element);
  if (!text) return undefined;

  const style = getComputedStyle(element);
  if (style.fontSize === "0px") return invisible("its text has no size", [suspect(element, "font-size")]);

  const isIndentedFar = Number.parseFloat(style.textIndent) < -100;
  if (isIndentedFar && textRects(text).every((rect) => rect.right < boxOf(element).x)) {
    return invisible("its text is moved away", [suspect(element, "text-indent")]);
  }

  const color = suspect(element, "color");
  if (isTransparent(style.color) && style.backgroundClip !== "text") {
    return invisible("its text is transparent", [color]);
  }

  const blendsIn = "its text has the colour of its background";
  const ground = backgroundOf(element);
  if (!ground) return style.color === "rgb(255, 255, 255)" ? invisible(blendsIn, [color]) : undefined;
  if (styleOf(ground, "background-color") === style.color && styleOf(ground, "background-image") === "none") {
    return invisible(blendsIn, [color, suspect(ground, "background-color")]);
  }
  return undefined;
}

/** @param {Element} element */
function backgroundOf(element) {
  return [...lineage(element)].find(
    (outer) => !isTransparent(styleOf(outer, "background-color")) || styleOf(outer, "background-image") !== "none",
  );
}

/** @param {Element} element @returns {Finding | undefined} */
function whyFlat(element) {
  const box = boxOf(element);
  const flatAxes = /** @type {const} */ (["height", "width"]).filter((axis) => box[axis] < 0.5);
  const contentShows =
    styleOf(element, "overflow") === "visible" && element.scrollHeight > 0 && element.scrollWidth > 0;
  if (flatAxes.length === 0 || contentShows) return undefined;

  const suspects = flatAxes.flatMap((axis) => sizeSuspects(element, axis));
  return invisible(`it has no ${flatAxes.join(" and no ")}`, suspects);
}

/** @param {Element} element @returns {Finding | undefined} */
function whyAway(element) {
  if (!isAway(element)) return undefined;
  const suspects = movers(element, () => isAway(element));
  return invisible("it lies outside the page", suspects);
}

/** @param {Element} element @returns {Finding | undefined} */
export function whyHidden(element) {
  const hiders = [...lineage(element)].flatMap((outer) => hider(element, outer) ?? []);
  if (styleOf(element, "visibility") !== "visible") hiders.push(suspect(element, "visibility"));
  if (hiders.length > 0) return invisible("", hiders);

  if (!element.checkVisibility() && styleOf(element, "display") !== "contents") {
    const parent = parentOf(element);
    return invisible(`${parent ? labelOf(parent) : "the page"} does not render it, as when it has no slot`, []);
  }
  return whyFlat(element) ?? whyAway(element) ?? whyUnreadable(element);
}
