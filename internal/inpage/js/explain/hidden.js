// Why an element cannot be seen at all.
import { boxOf, lineage, parentOf, textRects } from "../dom/dom.js";
import { isBeyond, isClippedAway, isPinned, pageLimits } from "../dom/visible.js";
import { sizeSuspects } from "./size.js";
import { labelOf, specified, styleOf, suspect, trial } from "./suspect.js";

/** @typedef {import("./suspect.js").Suspect} Suspect */

const MOVERS = "left right top bottom transform translate margin-left margin-top margin-right".split(" ");

/** @param {Element} element @param {Element} outer @returns {Suspect | false} */
function hider(element, outer) {
  const style = getComputedStyle(outer);
  const around = outer !== element;
  if (style.display === "none")
    return suspect(outer, "display", outer.hasAttribute("hidden") ? "it has the hidden attribute" : "");
  if (around && outer.matches("details:not([open])") && !element.closest("summary"))
    return suspect(outer, "open", "it is closed");
  if (around && style.contentVisibility === "hidden") return suspect(outer, "content-visibility");
  if (Number(style.opacity) < 0.02) return suspect(outer, "opacity");
  if (/opacity\(0\)/.test(style.filter)) return suspect(outer, "filter");
  if (isClippedAway(style) || /^circle\(0/.test(style.clipPath))
    return suspect(outer, style.clipPath === "none" ? "clip" : "clip-path");
  const isFlat = style.transform !== "none" && Math.abs(determinant(new DOMMatrix(style.transform))) < 1e-4;
  if (isFlat || /^0( |$)| 0$/.test(style.scale)) return suspect(outer, isFlat ? "transform" : "scale");
  return false;
}

/** @param {DOMMatrix} matrix */
const determinant = ({ a, b, c, d }) => a * d - b * c;

/** Whether it lies where nobody can scroll to. @param {Element} element */
function isAway(element) {
  const around = [...lineage(element)];
  if (around.some((outer) => outer !== document.scrollingElement && (outer.scrollTop !== 0 || outer.scrollLeft !== 0)))
    return false;
  const scrolls = around
    .slice(1)
    .some((outer) => /auto|scroll/.test(styleOf(outer, "overflow-y")) && outer.scrollHeight > outer.clientHeight);
  const fixed = !scrolls && around.some((outer) => styleOf(outer, "position") === "fixed" && isPinned(outer));
  return isBeyond(element.getBoundingClientRect(), pageLimits(fixed));
}

/** What moves an element, such that a test of its place fails without it. @param {Element} element @param {() => boolean} holds */
export function movers(element, holds) {
  return [...lineage(element)]
    .slice(0, 12)
    .flatMap((outer) =>
      MOVERS.filter(
        (name) => !/^(auto|none|0px)$/.test(specified(outer, name)) && !trial(outer, `${name}:initial`, holds),
      ).map((name) => suspect(outer, name)),
    );
}

/** @param {Element} element @returns {[string, Suspect[]] | undefined} */
function unreadable(element) {
  const text = [...element.childNodes].find((node) => node instanceof Text && node.data.trim());
  if (!text) return;
  const style = getComputedStyle(element);
  if (style.fontSize === "0px") return ["its text has no size", [suspect(element, "font-size")]];
  if (Number.parseFloat(style.textIndent) < -100 && textRects(text).every((rect) => rect.right < boxOf(element).x))
    return ["its text is moved away", [suspect(element, "text-indent")]];
  if (/^rgba.*, 0\)$/.test(style.color) && style.backgroundClip !== "text")
    return ["its text is transparent", [suspect(element, "color")]];
  const ground = backgroundOf(element);
  if (
    ground
      ? styleOf(ground, "background-color") === style.color && styleOf(ground, "background-image") === "none"
      : style.color === "rgb(255, 255, 255)"
  )
    return [
      "its text has the colour of its background",
      [suspect(element, "color"), ...(ground ? [suspect(ground, "background-color")] : [])],
    ];
}

/** @param {Element} element */
export function backgroundOf(element) {
  return [...lineage(element)].find(
    (outer) =>
      !/^rgba.*, 0\)$/.test(styleOf(outer, "background-color")) || styleOf(outer, "background-image") !== "none",
  );
}

/** @param {Element} element @returns {import("./suspect.js").Finding | undefined} */
export function whyHidden(element) {
  /** @param {string} how @param {Suspect[]} suspects */
  const found = (how, suspects) => ({ effect: "invisible", summary: `is invisible${how && `: ${how}`}`, suspects });
  const hiders = [...lineage(element)].flatMap((outer) => hider(element, outer) || []);
  if (styleOf(element, "visibility") !== "visible") hiders.push(suspect(element, "visibility"));
  if (hiders.length > 0) return found("", hiders);
  const parent = parentOf(element);
  if (!element.checkVisibility() && styleOf(element, "display") !== "contents")
    return found(`${parent ? labelOf(parent) : "the page"} does not render it, as when it has no slot`, []);
  const box = boxOf(element);
  const shows = styleOf(element, "overflow") === "visible" && element.scrollHeight > 0 && element.scrollWidth > 0;
  const flat = /** @type {const} */ (["height", "width"]).filter((axis) => box[axis] < 0.5);
  if (flat.length > 0 && !shows)
    return found(
      `it has no ${flat.join(" and no ")}`,
      flat.flatMap((axis) => sizeSuspects(element, axis)),
    );
  if (isAway(element))
    return found(
      "it lies outside the page",
      movers(element, () => isAway(element)),
    );
  const text = unreadable(element);
  return text && found(...text);
}
