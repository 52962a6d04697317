// What a picture shows of an element. A rendering that is stored beside a baseline holds no more than that.
import { eachChild, intersect, textRects } from "../dom/dom.js";

/** @typedef {import("../dom/dom.js").Box} Box */

/**
 * @param {Box} box
 * @param {Box} area
 */
function overlaps(box, area) {
  const shared = intersect(box, area);
  return shared.width > 1 && shared.height > 1;
}

/**
 * A line's box may reach a little past that of its element, so half of its height is enough.
 * @param {Box} line
 * @param {Box} area
 */
function isReadable(line, area) {
  const shared = intersect(line, area);
  return shared.width >= line.width - 1 && shared.height > line.height / 2;
}

/**
 * An element with no box of its own is as visible as the one around it.
 * @param {Element} element
 * @returns {boolean}
 */
function isVisible(element) {
  const { display, visibility } = getComputedStyle(element);
  if (display !== "contents") return element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  return visibility === "visible" && (!element.parentElement || isVisible(element.parentElement));
}

/**
 * @param {Text} node
 * @param {Box} area
 */
function readableText(node, area) {
  const lines = textRects(node);
  if (!lines.some((line) => overlaps(line, area))) return " ";
  if (lines.every((line) => isReadable(line, area))) return node.data;

  const range = new Range();
  const readable = [...node.data.matchAll(/\S+/g)].filter((word) => {
    range.setStart(node, word.index);
    range.setEnd(node, word.index + word[0].length);
    return [...range.getClientRects()].every((rect) => isReadable(rect, area));
  });
  return readable.map((word) => word[0]).join(" ");
}

/**
 * A field's value cannot be measured word by word, so it counts only where all of it shows.
 * @param {Element} field
 * @param {Box} area
 */
function showsWholeValue(field, area) {
  const overflows = field.scrollWidth > field.clientWidth + 1 || field.scrollHeight > field.clientHeight + 1;
  return !overflows && isReadable(field.getBoundingClientRect(), area);
}

/**
 * Whether any of an element shows in an area of the viewport, and which of its own text does.
 * @param {Element} element
 * @param {string} value What it holds if it is a field.
 * @param {Box} area
 * @param {import("../picture/cutouts.js").Cutouts} cutouts
 */
export function shownPartOf(element, value, area, cutouts) {
  if (!isVisible(element)) return { shown: false, text: "" };
  const forElement = intersect(area, cutouts.around(element));
  const forContent = intersect(area, cutouts.inside(element));

  let text = value && showsWholeValue(element, forElement) ? value : "";
  eachChild(element, (child) => {
    if (child instanceof Text) text += readableText(child, forContent);
  });
  return { shown: text.trim() !== "" || overlaps(element.getBoundingClientRect(), forElement), text };
}
