// The text that fields show, which has no text node to measure.
import { intersect, isListBox } from "../dom/dom.js";

/** @typedef {import("./scene.js").Block} Block */

const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));

/** @param {CSSStyleDeclaration} style @param {string} [size] */
export const fontOf = (style, size = style.fontSize) =>
  `${style.fontStyle} ${style.fontWeight} ${size} ${style.fontFamily}`;

/** @param {Element} element */
function shownValue(element) {
  if (element instanceof HTMLSelectElement) return isListBox(element) ? "" : (element.selectedOptions[0]?.label ?? "");
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (!(element instanceof HTMLInputElement) || /^(checkbox|radio|range|color|file|image)$/.test(element.type))
    return "";
  return element.type === "password" ? "x".repeat(element.value.length) : element.value;
}

/**
 * Each field that shows a value, with the width that the value needs and the room that it has.
 * @param {Block[]} blocks
 */
export function fieldValues(blocks) {
  return blocks.flatMap((block) => {
    const { element, style, box } = block;
    const text = shownValue(element).trim().slice(0, 200);
    // A field that is transparent, tiny or indented away is drawn by something else.
    if (!text || style.opacity === "0" || style.visibility !== "visible" || box.width < 5 || box.height < 5) return [];
    const size = Number.parseFloat(style.fontSize);
    if (size < 4 || Math.abs(Number.parseFloat(style.textIndent)) > 50) return [];
    pen.font = fontOf(style);
    const needed = pen.measureText(text).width;
    const [before, after] = [Number.parseFloat(style.paddingLeft), Number.parseFloat(style.paddingRight)];
    const room = element.clientWidth - before - after;
    const y =
      element.localName === "textarea" ? box.y + Number.parseFloat(style.paddingTop) : box.y + (box.height - size) / 2;
    const width = /start|left/.test(style.textAlign) ? Math.min(needed, room) : room;
    return [
      {
        block,
        text,
        size,
        needed,
        room,
        lines: [intersect({ x: box.x + element.clientLeft + before, y, width, height: size }, box)],
      },
    ];
  });
}
