// What the cascade needs to know from the page, and the protocol does not tell.
import { element } from "../dom/refs.js";

/**
 * The longhands of a property, or none if the browser does not know it.
 * @param {string} property
 */
export function longhandsOf(property) {
  const { style } = document.createElement("div");
  style.setProperty(property, property.startsWith("--") ? "0" : "inherit");
  return [...style];
}

/** @param {string[]} properties */
export function longhandsOfEach(properties) {
  return Object.fromEntries(properties.map((property) => [property, longhandsOf(property)]));
}

/** @param {number} ref */
export function isRightToLeft(ref) {
  const subject = element(ref);
  return subject !== null && getComputedStyle(subject).direction === "rtl";
}
