// Text that CSS draws with `content`.
import { styleAfter, styleBefore } from "./kept.js";

/** An address, a string, or the slash before the text for screen readers. */
const PART = /url\("(?:[^"\\]|\\.)*"\)|"(?:[^"\\]|\\.)*"|\//g;
const ESCAPE = /\\([0-9a-f]{1,6}) ?|\\(.)/g;
/** Icon fonts draw private-use characters, which read as nothing. */
const PRIVATE_USE = /\p{Co}/gu;
/** Beside other text, any other mark is decoration, such as a bullet or an arrow. */
const MEANINGFUL = /[\p{L}\p{N}\p{Sc}%*+✓✔✗✘-]/u;

/** @param {string} text */
export function withoutIcons(text) {
  return text.replace(PRIVATE_USE, "");
}

/** @param {string[]} parts */
function textOfParts(parts) {
  const strings = parts.filter((part) => part.startsWith('"')).map((part) => part.slice(1, -1));
  const unescaped = (/** @type {string} */ _, /** @type {string} */ hex, /** @type {string} */ plain) =>
    plain ?? String.fromCodePoint(Number.parseInt(hex, 16));
  return strings.map((text) => text.replace(ESCAPE, unescaped)).join("");
}

/**
 * What a pseudo-element draws, and what it gives a screen reader.
 * @param {CSSStyleDeclaration} style
 */
export function generatedText(style) {
  const content = style.content;
  if (!content.includes('"') || style.display === "none" || style.visibility !== "visible") return null;

  /** @type {string[]} */
  const parts = content.match(PART) ?? [];
  const slash = parts.indexOf("/");
  const gap = style.display === "inline" ? "" : " ";
  return {
    drawn: gap + textOfParts(slash < 0 ? parts : parts.slice(0, slash)) + gap,
    spoken: gap + textOfParts(parts.slice(slash + 1)) + gap,
  };
}

/**
 * The text that a person sees at one end of an element.
 * @param {Element} element
 * @param {"before" | "after"} side
 */
export function drawnText(element, side) {
  const style = side === "before" ? styleBefore(element) : styleAfter(element);
  const text = withoutIcons(generatedText(style)?.drawn ?? "");
  if (text.trim() === "") return "";

  const isScaledAway = style.scale === "0" || style.transform.startsWith("matrix(0, 0, 0, 0");
  if (style.opacity === "0" || style.fontSize === "0px" || isScaledAway) return "";
  const standsAlone = !element.hasChildNodes();
  return standsAlone || MEANINGFUL.test(text) ? text : "";
}
