// The text that fields show, which has no text node to measure.
import { intersect, isListBox } from "../dom/dom.js";

/** @typedef {import("./scene.js").Block} Block */

/**
 * A field's value, as a run of text. `size` is its font's, `needed` its width, and `room` the width that the field gives it.
 * @typedef {import("./scene.js").Run & {size: number, needed: number, room: number}} FieldValue
 */

const INPUTS_WITHOUT_TEXT = /^(checkbox|radio|range|color|file|image)$/;

const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));

/** @param {CSSStyleDeclaration} style @param {string} [size] */
export function fontOf(style, size = style.fontSize) {
  return `${style.fontStyle} ${style.fontWeight} ${size} ${style.fontFamily}`;
}

/** @param {Element} element */
function shownValue(element) {
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLSelectElement && !isListBox(element)) return element.selectedOptions[0]?.label ?? "";
  if (!(element instanceof HTMLInputElement) || INPUTS_WITHOUT_TEXT.test(element.type)) return "";
  return element.type === "password" ? "x".repeat(element.value.length) : element.value;
}

/** A field that is transparent, tiny or indented away is drawn by something else. @param {Block} block */
function isDrawnByAnother({ style, box }) {
  if (style.opacity === "0" || style.visibility !== "visible") return true;
  if (box.width < 5 || box.height < 5 || Number.parseFloat(style.fontSize) < 4) return true;
  return Math.abs(Number.parseFloat(style.textIndent)) > 50;
}

/** @param {Block} block @param {string} text @returns {FieldValue} */
function measure(block, text) {
  const { element, style, box } = block;
  const size = Number.parseFloat(style.fontSize);
  pen.font = fontOf(style);
  const needed = pen.measureText(text).width;
  const paddingLeft = Number.parseFloat(style.paddingLeft);
  const room = element.clientWidth - paddingLeft - Number.parseFloat(style.paddingRight);

  const above = element.localName === "textarea" ? Number.parseFloat(style.paddingTop) : (box.height - size) / 2;
  const line = {
    x: box.x + element.clientLeft + paddingLeft,
    y: box.y + above,
    width: /start|left/.test(style.textAlign) ? Math.min(needed, room) : room,
    height: size,
  };
  return { block, text, size, needed, room, lines: [intersect(line, box)] };
}

/** @param {Block[]} blocks */
export function fieldValues(blocks) {
  /** @type {FieldValue[]} */
  const values = [];
  for (const block of blocks) {
    const text = shownValue(block.element).trim().slice(0, 200);
    if (text && !isDrawnByAnother(block)) values.push(measure(block, text));
  }
  return values;
}
