// Why an element is as wide or as high as it is.
import { boxOf } from "../dom/dom.js";
import { flexesAlong, itemKind, layoutParent, px, specified, styleOf, suspect, trial } from "./suspect.js";

/** @typedef {import("./suspect.js").Suspect} Suspect */
/** @typedef {import("./suspect.js").Axis} Axis */

const MAX_LEVELS = 25;

/** An item does not shrink below its content unless it is told to. @param {Element} item @param {Axis} axis @returns {Suspect} */
export function automaticMinimum(item, axis) {
  const kind = itemKind(item);
  const tracks = axis === "width" ? "grid-template-columns" : "grid-template-rows";
  const container = suspect(layoutParent(item) ?? item, kind === "grid" ? `${tracks} display` : "display");
  return {
    ...suspect(item, `min-${axis}`, `a ${kind} item does not shrink below its content; give it min-${axis}: 0`),
    near: kind === "flex" ? { ...suspect(item, "flex-shrink flex-grow flex-basis"), near: container } : container,
  };
}

/** What may set one element's size, with the declarations that switch each off. @param {Element} element @param {Axis} axis @returns {[Suspect, string][]} */
function candidates(element, axis) {
  const [kind, parent] = [itemKind(element), layoutParent(element)];
  const [start, end] = axis === "width" ? ["left", "right"] : ["top", "bottom"];
  const tracks = axis === "width" ? "grid-template-columns" : "grid-template-rows";
  /** @type {[Suspect, string][]} */
  const all = [];
  /** @param {string} property @param {string} neutral */
  const own = (property, neutral) =>
    specified(element, property) !== neutral && all.push([suspect(element, property), `${property}:${neutral}`]);
  if (kind && specified(element, `min-${axis}`) === "auto")
    all.push([automaticMinimum(element, axis), `min-${axis}:0`]);
  else own(`min-${axis}`, "auto");
  own(`max-${axis}`, "none");
  if (flexesAlong(element, axis)) {
    own("flex-grow", "0");
    if (specified(element, axis) + specified(element, "flex-basis") !== "autoauto")
      all.push([
        suspect(element, `flex-shrink ${axis}`, "the flex container has too little room, so it shrinks"),
        "flex-shrink:0",
      ]);
    own("flex-basis", "auto");
  }
  own(axis, "auto");
  own("aspect-ratio", "auto");
  for (const property of ["transform", "scale"]) own(property, "none");
  if (/absolute|fixed/.test(styleOf(element, "position"))) for (const side of [end, start]) own(side, "auto");
  if (parent && kind === "grid")
    all.push([
      suspect(parent, `${tracks} grid-auto-${tracks.slice(14)}`),
      `${tracks}:none;grid-auto-${tracks.slice(14)}:auto`,
    ]);
  if (parent && kind && !flexesAlong(element, axis) && axis === "height")
    all.push([suspect(parent, "align-items display", "it is stretched to its row"), "align-items:start"]);
  return all;
}

/** Those that change the size when they are switched off. @param {Element} subject @param {Element} element @param {Axis} axis */
function confirmed(subject, element, axis) {
  const size = boxOf(subject)[axis];
  const changes = (/** @type {[Suspect, string]} */ [{ element: holder }, off]) =>
    Math.abs(trial(holder, off, () => boxOf(subject)[axis]) - size) > 0.4;
  return candidates(element, axis)
    .filter(changes)
    .map(([found]) => found);
}

/** @param {Element} element @param {Axis} axis @returns {Suspect[]} */
export function sizeSuspects(element, axis) {
  if (
    styleOf(element, "display") === "inline" &&
    !element.matches("img,svg,video,canvas,iframe") &&
    specified(element, axis) !== "auto"
  )
    return [{ ...suspect(element, "display", `an inline element ignores its ${axis}`), near: suspect(element, axis) }];
  const found = [];
  for (
    let at = /** @type {Element | undefined} */ (element), level = 0;
    at && level < MAX_LEVELS;
    at = layoutParent(at), level++
  ) {
    const here = confirmed(element, at, axis);
    found.push(...here);
    // A percentage is a share of what lies around it.
    const isShare = here.every(({ element: holder, properties }) => specified(holder, properties[0]).includes("%"));
    if (!isShare) break;
  }
  if (found.length === 0 && axis === "height" && specified(element, axis).endsWith("%"))
    return [suspect(element, axis, "a percentage needs a parent whose height is set")];
  if (specified(element, axis) !== "auto" && styleOf(element, "box-sizing") === "content-box") {
    const inner = trial(element, "box-sizing:border-box", () => boxOf(element)[axis]);
    const sides =
      axis === "width" ? "padding-left padding-right border-left-width" : "padding-top padding-bottom border-top-width";
    if (boxOf(element)[axis] - inner > 0.4)
      found.push(suspect(element, sides, `adds ${px(boxOf(element)[axis] - inner)}, as box-sizing is content-box`));
  }
  return found;
}

/** @param {Element} element @param {Axis} axis @returns {import("./suspect.js").Finding} */
export function whySize(element, axis) {
  const suspects = sizeSuspects(element, axis);
  const size = boxOf(element)[axis];
  const fills = axis === "width" && trial(element, "width:fit-content", () => boxOf(element).width) < size - 0.4;
  const rest =
    suspects.length > 0 ? "" : fills ? ", as it fills the room that it has" : ", as its content and padding are";
  return { effect: "size", summary: `is ${px(size)} ${axis === "width" ? "wide" : "high"}${rest}`, suspects };
}
