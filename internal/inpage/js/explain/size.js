// Why an element is as wide or as high as it is.
import { boxOf } from "../dom/dom.js";
import {
  flexesAlong,
  isOutOfFlow,
  itemKind,
  layoutParent,
  px,
  specified,
  styleOf,
  suspect,
  trial,
  unlessNeutral,
} from "./suspect.js";

/** @typedef {import("./suspect.js").Suspect} Suspect */
/** @typedef {import("./suspect.js").Candidate} Candidate */
/** @typedef {import("./suspect.js").Axis} Axis */

const MAX_LEVELS = 25;
/** A smaller difference, in pixels, may come of rounding. */
const NOTICEABLE = 0.4;
const TRACKS = { width: "columns", height: "rows" };

/**
 * An item does not shrink below its content unless it is told to.
 * @param {Element} item @param {Axis} axis
 * @returns {Candidate}
 */
export function automaticMinimum(item, axis) {
  const kind = itemKind(item);
  const container = layoutParent(item) ?? item;
  const near =
    kind === "grid"
      ? [suspect(container, `grid-template-${TRACKS[axis]} display`)]
      : [suspect(item, "flex-shrink flex-grow flex-basis"), suspect(container, "display")];

  const remark = `a ${kind} item does not shrink below its content; give it min-${axis}: 0`;
  return { suspect: { ...suspect(item, `min-${axis}`, remark), near }, off: `min-${axis}:0` };
}

/** @param {Element} item @param {Axis} axis @returns {Candidate[]} */
function flexCandidates(item, axis) {
  const all = unlessNeutral(item, { "flex-grow": "0" });
  const asksForSize = specified(item, axis) !== "auto" || specified(item, "flex-basis") !== "auto";
  if (asksForSize) {
    const remark = "the flex container has too little room, so it shrinks";
    all.push({ suspect: suspect(item, `flex-shrink ${axis}`, remark), off: "flex-shrink:0" });
  }
  return [...all, ...unlessNeutral(item, { "flex-basis": "auto" })];
}

/** @param {Element} item @param {Axis} axis @returns {Candidate[]} */
function containerCandidates(item, axis) {
  const kind = itemKind(item);
  const container = layoutParent(item);
  if (!container || !kind) return [];

  const all = [];
  if (kind === "grid") {
    const template = `grid-template-${TRACKS[axis]}`;
    const automatic = `grid-auto-${TRACKS[axis]}`;
    all.push({ suspect: suspect(container, `${template} ${automatic}`), off: `${template}:none;${automatic}:auto` });
  }
  if (axis === "height" && !flexesAlong(item, axis)) {
    const stretch = suspect(container, "align-items display", "it is stretched to its row");
    all.push({ suspect: stretch, off: "align-items:start" });
  }
  return all;
}

/**
 * What may set one element's size, the likeliest first.
 * @param {Element} element @param {Axis} axis
 * @returns {Candidate[]}
 */
function candidates(element, axis) {
  const all = unlessNeutral(element, { [`min-${axis}`]: "auto" });
  if (all.length === 0 && itemKind(element)) all.push(automaticMinimum(element, axis));
  all.push(...unlessNeutral(element, { [`max-${axis}`]: "none" }));

  if (flexesAlong(element, axis)) all.push(...flexCandidates(element, axis));
  all.push(...unlessNeutral(element, { [axis]: "auto", "aspect-ratio": "auto", transform: "none", scale: "none" }));

  if (isOutOfFlow(element)) {
    const [start, end] = axis === "width" ? ["left", "right"] : ["top", "bottom"];
    all.push(...unlessNeutral(element, { [end]: "auto", [start]: "auto" }));
  }
  return [...all, ...containerCandidates(element, axis)];
}

/**
 * The candidates of one element that change the subject's size when they are switched off.
 * @param {Element} subject @param {Element} element @param {Axis} axis
 */
function confirmed(subject, element, axis) {
  const measure = () => boxOf(subject)[axis];
  const size = measure();
  return candidates(element, axis)
    .filter((candidate) => Math.abs(trial(candidate.suspect.element, candidate.off, measure) - size) > NOTICEABLE)
    .map((candidate) => candidate.suspect);
}

/** @param {Element} element @param {Axis} axis @returns {Suspect[]} */
function confirmedUpwards(element, axis) {
  const found = [];
  /** @type {Element | undefined} */
  let current = element;
  for (let level = 0; current && level < MAX_LEVELS; level++) {
    const here = confirmed(element, current, axis);
    found.push(...here);

    // A percentage is a share of what lies around it.
    const isShare = here.every((one) => specified(one.element, one.properties[0]).includes("%"));
    if (!isShare) break;
    current = layoutParent(current);
  }
  return found;
}

/** @param {Element} element @param {Axis} axis @returns {Suspect[]} */
function paddingSuspects(element, axis) {
  if (specified(element, axis) === "auto" || styleOf(element, "box-sizing") !== "content-box") return [];

  const withoutPadding = trial(element, "box-sizing:border-box", () => boxOf(element)[axis]);
  const added = boxOf(element)[axis] - withoutPadding;
  if (added <= NOTICEABLE) return [];

  const sides =
    axis === "width" ? "padding-left padding-right border-left-width" : "padding-top padding-bottom border-top-width";
  return [suspect(element, sides, `adds ${px(added)}, as box-sizing is content-box`)];
}

/** @param {Element} element @param {Axis} axis @returns {Suspect[]} */
export function sizeSuspects(element, axis) {
  const wanted = specified(element, axis);
  const isInline = styleOf(element, "display") === "inline" && !element.matches("img,svg,video,canvas,iframe");
  if (isInline && wanted !== "auto") {
    const display = suspect(element, "display", `an inline element ignores its ${axis}`);
    return [{ ...display, near: [suspect(element, axis)] }];
  }

  const found = confirmedUpwards(element, axis);
  if (found.length === 0 && axis === "height" && wanted.endsWith("%")) {
    return [suspect(element, axis, "a percentage needs a parent whose height is set")];
  }
  return [...found, ...paddingSuspects(element, axis)];
}

/** @param {Element} element */
function fillsItsRoom(element) {
  const fitted = trial(element, "width:fit-content", () => boxOf(element).width);
  return fitted < boxOf(element).width - NOTICEABLE;
}

/** @param {Element} element @param {Axis} axis @returns {import("./suspect.js").Finding} */
export function whySize(element, axis) {
  const suspects = sizeSuspects(element, axis);
  let summary = `is ${px(boxOf(element)[axis])} ${axis === "width" ? "wide" : "high"}`;
  if (suspects.length === 0) {
    const fills = axis === "width" && fillsItsRoom(element);
    summary += fills ? ", as it fills the room that it has" : ", as its content and padding are";
  }
  return { effect: "size", summary, suspects };
}
