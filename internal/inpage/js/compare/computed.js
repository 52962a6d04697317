// The computed styles of elements, as a comparison records them.
import { isStretched } from "../picture/stretching.js";

/** @param {string} pattern Its star stands for a side. */
function sides(pattern) {
  return ["top", "right", "bottom", "left"].map((side) => pattern.replace("*", side));
}

/** @param {string} text */
function words(text) {
  return text.trim().split(/\s+/);
}

/** Layout turns these into pixels, and then they would change with whatever moves. So they are read as specified. */
const LAID_OUT = [
  ...words("width height min-width min-height transform translate grid-template-columns grid-template-rows"),
  ...["*", "margin-*", "padding-*"].flatMap(sides),
];
const PLAIN = [
  ...words(`
    display position float z-index opacity visibility overflow-x overflow-y box-sizing max-width max-height aspect-ratio
    color background-color background-image background-size background-position box-shadow text-shadow filter clip-path
    outline-style outline-color font-family font-size font-weight font-style line-height letter-spacing text-align
    text-transform text-decoration-line text-overflow white-space vertical-align list-style-type flex-direction
    flex-wrap flex-grow flex-shrink flex-basis order justify-content align-items align-self row-gap column-gap
    grid-column-start grid-column-end object-fit rotate scale fill stroke
    border-top-left-radius border-top-right-radius border-bottom-right-radius border-bottom-left-radius`),
  ...["border-*-width", "border-*-color", "border-*-style"].flatMap(sides),
];
export const PROPERTIES = [...LAID_OUT, ...PLAIN];

/** These attributes hold content, and hardly ever choose a style. */
const CONTENT_ATTRIBUTE =
  /^(href|src|srcset|alt|title|value|for|name|aria-(label.*|describedby|controls)|data-sightline-try)$/;
const LONGEST_VALUE = 400;

/**
 * Two builds of one app differ in their port.
 * @param {string} text
 */
export function withoutOrigin(text) {
  return text.replaceAll(location.origin, "");
}

/** @param {string} text */
export function hash(text) {
  let sum = 0;
  for (let i = 0; i < text.length; i++) sum = (Math.imul(sum, 31) + text.charCodeAt(i)) | 0;
  return (sum >>> 0).toString(36);
}

/**
 * Elements that share it match the same rules, but for rare selectors. So the styles of one stand for all.
 * @param {Element} element
 */
export function kindOf(element) {
  const previousClass = element.previousElementSibling?.className ?? "(first)";
  let kind = `${element.localName} ${previousClass}|${element.nextElementSibling ? "" : "last"}`;
  for (const name of element.getAttributeNames()) {
    kind += CONTENT_ATTRIBUTE.test(name) ? ` ${name}` : ` ${name}=${element.getAttribute(name)}`;
  }
  return kind;
}

/** @param {string} value */
function shortened(value) {
  if (value.length <= LONGEST_VALUE) return value;
  return value.slice(0, LONGEST_VALUE / 2) + hash(withoutOrigin(value));
}

/**
 * One line for each of the PROPERTIES.
 * @param {Element} element
 */
export function stylesOf(element) {
  const specified = element.computedStyleMap();
  const style = getComputedStyle(element);
  const values = [
    ...LAID_OUT.map((name) => String(specified.get(name))),
    ...PLAIN.map((name) => style.getPropertyValue(name)),
  ];
  if (isStretched(element)) values[PROPERTIES.indexOf("min-height")] = "auto";
  return withoutOrigin(values.map(shortened).join("\n"));
}
