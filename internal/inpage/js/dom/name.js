// Accessible names, after accname 1.2 and HTML-AAM, and as Chromium computes them where the two leave room.
import { clip, eachChild, shadowOf, squash } from "./dom.js";
import { currentValue, isSecret, isTextField } from "./field.js";
import { labelsOf, styleAfter, styleBefore, styleOf } from "./kept.js";
import { NAMED_BY_CONTENT, roleOf } from "./role.js";
import { doubt } from "./stale.js";

const MAX_NAME = 10_000;
const UNRENDERED = /^(script|style|template|noscript|title|desc|head)$/;
const EMBEDDED = /^(textbox|searchbox|combobox|listbox|slider|spinbutton)$/;
// These are not part of the name of what holds them.
const APART = /^(menu|menubar|tree|treegrid|grid|listbox|dialog|navigation|main|tabpanel|toolbar|tablist|radiogroup)$/;

/**
 * @typedef {object} Traversal
 * @property {Set<Element>} seen
 * @property {boolean} referenced Inside the target of an aria-labelledby.
 * @property {boolean} withHidden That target is itself hidden, so hidden content counts.
 * @property {string} role The role of the element being named.
 */

/** @param {Element} element @param {string} role */
export function nameOf(element, role) {
  const walk = { seen: new Set([element]), referenced: false, withHidden: false, role };
  const name =
    squash(fromAuthor(element, walk)) ||
    squash(fromHost(element, walk)) ||
    (NAMED_BY_CONTENT.has(role) && squash(fromContent(element, styleOf(element), walk))) ||
    squash(fromTooltip(element));
  const kept = clip(name, MAX_NAME);
  // Icon fonts draw private-use characters, which read as nothing.
  return /[\ue000-\uf8ff]/.test(kept) ? squash(kept.replace(/[\ue000-\uf8ff]/g, "")) : kept;
}

/** @param {Element} element @param {Traversal} walk @returns {string} */
function fromAuthor(element, walk) {
  const refers = !walk.referenced && element.hasAttribute("aria-labelledby");
  if (refers) doubt();
  const labels = refers ? (element.ariaLabelledByElements ?? []) : [];
  const referenced = labels.map((label) => {
    const withHidden =
      !label.checkVisibility({ visibilityProperty: true }) || label.closest("[aria-hidden=true]") !== null;
    const inner = { ...walk, referenced: true, withHidden };
    if (label !== element) return fromDescendant(label, inner);
    return (
      element.getAttribute("aria-label") || fromHost(element, inner) || fromContent(element, styleOf(element), inner)
    );
  });
  return referenced.join(" ").trim() || (element.getAttribute("aria-label") ?? "").trim();
}

/** @param {Element} element @param {Traversal} walk @returns {string} */
function fromHost(element, walk) {
  const labels = labelsOf(element);
  if (labels.length > 0) {
    doubt();
    const text = labels
      .map((label) => fromDescendant(label, { ...walk, withHidden: !label.checkVisibility() }))
      .join(" ");
    if (text.trim()) return text;
  }
  /** @param {string} selector */
  const child = (selector) => element.querySelector(`:scope > ${selector}`);
  switch (element.localName) {
    case "input": {
      const { type, value, alt } = /** @type {HTMLInputElement} */ (element);
      if (type === "image") return alt || value || element.getAttribute("title") || "Submit";
      if (type === "file") return element.getAttribute("title") || "Choose File";
      if (type === "button" || (element.hasAttribute("value") && (type === "submit" || type === "reset"))) return value;
      return type === "submit" ? "Submit" : type === "reset" ? "Reset" : "";
    }
    case "img":
    case "area":
      return element.getAttribute("alt") ?? "";
    case "svg":
      return child("title")?.textContent ?? "";
    case "fieldset":
    case "table": {
      const caption = child(":is(legend,caption)");
      return caption ? fromDescendant(caption, walk) : "";
    }
    default:
      return "";
  }
}

/** @param {Element} element */
function fromTooltip(element) {
  const hint = isTextField(element) ? element.placeholder : "";
  return element.getAttribute("title") || hint || element.getAttribute("aria-placeholder") || "";
}

/** @param {CSSStyleDeclaration} style That of a pseudo-element. */
function generated(style) {
  const content = style.content;
  if (!content.includes('"') || style.display === "none" || style.visibility !== "visible") return "";
  /** @type {string[]} */
  const parts = content.match(/url\("(?:[^"\\]|\\.)*"\)|"(?:[^"\\]|\\.)*"|\//g) ?? [];
  const text = parts
    .slice(parts.indexOf("/") + 1)
    .filter((part) => part.startsWith('"'))
    .map((part) =>
      part
        .slice(1, -1)
        .replace(
          /\\([0-9a-f]{1,6}) ?|\\(.)/g,
          (_, hex, plain) => plain ?? String.fromCodePoint(Number.parseInt(hex, 16)),
        ),
    )
    .join("");
  return style.display === "inline" ? text : ` ${text} `;
}

/** @param {string} text @param {string} transform */
export function transformed(text, transform) {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  return transform === "capitalize" ? text.replace(/(^|\s)\p{Ll}/gu, (start) => start.toUpperCase()) : text;
}

/** @param {Element} element @param {CSSStyleDeclaration} style @param {Traversal} walk @returns {string} */
function fromContent(element, style, walk) {
  let text = generated(styleBefore(element));
  const shown = walk.withHidden || style.visibility === "visible";
  eachChild(element, (child) => {
    if (child instanceof Text) text += shown ? child.data : "";
    else if (child instanceof Element && text.length < 2000) text += fromDescendant(child, walk);
  });
  return text + generated(styleAfter(element));
}

/** @param {Element} element @param {Traversal} walk @returns {string} */
function fromDescendant(element, walk) {
  if (walk.seen.has(element) || UNRENDERED.test(element.localName) || walk.seen.size > 500) return "";
  walk.seen.add(element);
  if (/^(svg|input|select|textarea)$/.test(element.localName) || shadowOf(element)) doubt();
  const style = styleOf(element);
  const display = style.display;
  if (!walk.withHidden && (display === "none" || element.getAttribute("aria-hidden") === "true")) return "";
  if (element.localName === "br") return " ";
  const role = roleOf(element);
  if (EMBEDDED.test(role)) return isSecret(element) ? " " : ` ${currentValue(element, role) ?? ""} `;
  if (!walk.referenced && (APART.test(role) || (role === "group" && walk.role === "treeitem"))) return " ";
  const shown = walk.withHidden || style.visibility === "visible";
  const given = shown ? fromAuthor(element, walk) || fromHost(element, walk) : "";
  if (given) return ` ${given} `;
  const text = fromContent(element, style, walk);
  if (!text.trim() && shown && role) return ` ${fromTooltip(element)} `;
  return display === "inline" || display === "contents" ? text : ` ${text} `;
}
