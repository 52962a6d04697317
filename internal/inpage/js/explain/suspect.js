// What the parts of an explanation share: suspects, and trials that switch one off between two frames.
import { boxOf, EVERY, lineage, parentOf } from "../dom/dom.js";
import { pathOf } from "../dom/selector.js";
import { impose, lay, lift } from "../picture/sheets.js";

/**
 * An element's property that brings an effect about. Go asks Chromium which declaration sets it.
 * @typedef {object} Suspect
 * @property {Element} element
 * @property {string[]} properties Longhands. The first one that is declared is the cause.
 * @property {string} [remark]
 * @property {boolean} [trapsZIndex] It makes a stacking context that a z-index cannot reach out of.
 * @property {Suspect[]} [near] Give the line, if none of the properties is declared.
 */

/**
 * A suspect that is yet to be confirmed.
 * @typedef {object} Candidate
 * @property {Suspect} suspect
 * @property {string} off The declarations that switch it off.
 */

/** @typedef {{effect: string, summary: string, suspects: Suspect[]}} Finding */
/** @typedef {"width" | "height"} Axis */

const MAX_WATCHED_DESCENDANTS = 2000;

/**
 * @param {Element} element
 * @param {string} properties Separated by spaces.
 * @param {string} [remark]
 * @returns {Suspect}
 */
export function suspect(element, properties, remark) {
  return { element, properties: properties.split(" "), remark };
}

/**
 * A candidate for each of some properties that does not have its neutral value.
 * @param {Element} element
 * @param {Record<string, string>} neutralValues
 * @returns {Candidate[]}
 */
export function unlessNeutral(element, neutralValues) {
  return Object.entries(neutralValues)
    .filter(([property, neutral]) => specified(element, property) !== neutral)
    .map(([property, neutral]) => ({ suspect: suspect(element, property), off: `${property}:${neutral}` }));
}

/** @param {Element} element */
export function labelOf(element) {
  return pathOf(element).split(" > ").at(-1) ?? "";
}

/** @param {Element} element @param {string} property */
export function styleOf(element, property) {
  return getComputedStyle(element).getPropertyValue(property);
}

/**
 * The value before layout turns auto and percentages into pixels.
 * @param {Element} element @param {string} property
 */
export function specified(element, property) {
  return String(element.computedStyleMap().get(property) ?? "");
}

/** @param {number} length */
export function px(length) {
  return `${Math.round(length * 10) / 10} px`;
}

/** @param {string} computedColor */
export function isTransparent(computedColor) {
  return /^rgba.*, 0\)$/.test(computedColor);
}

/** @param {Element} element */
export function isOutOfFlow(element) {
  return /absolute|fixed/.test(styleOf(element, "position"));
}

/** @param {Element} element */
export function firstOwnText(element) {
  return [...element.childNodes].find((node) => node instanceof Text && node.data.trim());
}

/** @param {Element} element */
export function rootOf(element) {
  return /** @type {Document | ShadowRoot} */ (element.getRootNode());
}

/**
 * The nearest ancestor that has a box.
 * @param {Element} element
 */
export function layoutParent(element) {
  return [...lineage(parentOf(element))].find((outer) => styleOf(outer, "display") !== "contents");
}

/**
 * The kind of container that lays an element out: "flex", "grid", or "" for any other.
 * @param {Element} element
 */
export function itemKind(element) {
  const parent = layoutParent(element);
  if (!parent || isOutOfFlow(element)) return "";
  return /flex|grid/.exec(styleOf(parent, "display"))?.[0] ?? "";
}

/**
 * Whether an element is a flex item whose main axis is this one.
 * @param {Element} element @param {Axis} axis
 */
export function flexesAlong(element, axis) {
  const parent = layoutParent(element);
  if (!parent || itemKind(element) !== "flex") return false;
  const mainAxis = styleOf(parent, "flex-direction").startsWith("row") ? "width" : "height";
  return mainAxis === axis;
}

/**
 * Measures with some declarations forced. No frame is drawn meanwhile and the DOM stays as it is,
 * so the page cannot tell.
 * @template T
 * @param {Element} element @param {string} declarations @param {() => T} measure
 */
export function trial(element, declarations, measure) {
  impose("trial", [[element, declarations]]);
  try {
    return measure();
  } finally {
    impose("trial", []);
  }
}

/**
 * Runs trials, and keeps them from starting transitions or moving what is scrolled.
 * @template T
 * @param {Element} element @param {() => T} work
 */
export function quietly(element, work) {
  const descendants = [...element.querySelectorAll("*")].slice(0, MAX_WATCHED_DESCENDANTS);
  const around = [...lineage(element), ...descendants];
  const positions = around.map((box) => ({ box, left: box.scrollLeft, top: box.scrollTop }));

  const noTransitions = `${EVERY} { transition-duration: 0s !important; transition-delay: 0s !important }`;
  for (const root of new Set(around.map(rootOf))) lay("quiet", root, noTransitions);

  try {
    return work();
  } finally {
    lift("trial");
    boxOf(element); // the old styles must be back before transitions are
    for (const { box, left, top } of positions) {
      const hasMoved = box.scrollLeft !== left || box.scrollTop !== top;
      if (hasMoved) box.scrollTo({ left, top, behavior: "instant" });
    }
    lift("quiet");
  }
}
