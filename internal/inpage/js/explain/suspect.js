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
 * @property {Suspect} [near] Gives the line, if none of the properties is declared.
 */

/** @typedef {{effect: string, summary: string, suspects: Suspect[]}} Finding */
/** @typedef {"width" | "height"} Axis */

/** @param {Element} element @param {string} properties @param {string} [remark] @returns {Suspect} */
export const suspect = (element, properties, remark) => ({ element, properties: properties.split(" "), remark });

/** @param {Element} element */
export const labelOf = (element) => pathOf(element).split(" > ").at(-1) ?? "";

/** @param {Element} element @param {string} property */
export const styleOf = (element, property) => getComputedStyle(element).getPropertyValue(property);

/** The value before layout turns auto and percentages into pixels. @param {Element} element @param {string} property */
export const specified = (element, property) => String(element.computedStyleMap().get(property) ?? "");

/** @param {number} length */
export const px = (length) => `${Math.round(length * 10) / 10} px`;

/** The nearest ancestor that has a box. @param {Element} element */
export const layoutParent = (element) =>
  [...lineage(parentOf(element))].find((outer) => styleOf(outer, "display") !== "contents");

/** Whether an element is laid out by a flex or a grid container. @param {Element} element */
export function itemKind(element) {
  const parent = layoutParent(element);
  return (
    (parent &&
      !/absolute|fixed/.test(styleOf(element, "position")) &&
      /flex|grid/.exec(styleOf(parent, "display"))?.[0]) ||
    ""
  );
}

/** Whether an element is a flex item whose main axis is this one. @param {Element} element @param {Axis} axis */
export function flexesAlong(element, axis) {
  const parent = layoutParent(element);
  return (
    itemKind(element) === "flex" &&
    !!parent &&
    styleOf(parent, "flex-direction").startsWith("row") === (axis === "width")
  );
}

/**
 * Measures with some declarations forced. No frame is drawn meanwhile and the DOM stays as it is, so the page cannot tell.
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

/** Runs trials, and keeps them from starting transitions or moving what is scrolled. @template T @param {Element} element @param {() => T} work */
export function quietly(element, work) {
  const around = [...lineage(element), ...[...element.querySelectorAll("*")].slice(0, 2000)];
  const scrolled = around.map((box) => ({ box, left: box.scrollLeft, top: box.scrollTop }));
  const roots = new Set(around.map((box) => /** @type {Document | ShadowRoot} */ (box.getRootNode())));
  for (const root of roots)
    lay("quiet", root, `${EVERY} { transition-duration: 0s !important; transition-delay: 0s !important }`);
  try {
    return work();
  } finally {
    lift("trial");
    boxOf(element); // the old styles must be back before transitions are
    for (const { box, left, top } of scrolled)
      if (box.scrollLeft !== left || box.scrollTop !== top) box.scrollTo({ left, top, behavior: "instant" });
    lift("quiet");
  }
}
