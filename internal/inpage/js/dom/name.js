// Accessible names, after accname 1.2 and HTML-AAM, and as Chromium computes them where the two leave room.
import { clip, eachChild, shadowOf, squash } from "./dom.js";
import { currentValue, isSecret, isTextField } from "./field.js";
import { generatedText, withoutIcons } from "./generated.js";
import { labelsOf, styleAfter, styleBefore, styleOf } from "./kept.js";
import { NAMED_BY_CONTENT, roleOf } from "./role.js";
import { doubt } from "./stale.js";

const MAX_NAME = 10_000;
const MAX_CONTENT = 2000;
const MAX_ELEMENTS = 500;
const UNRENDERED = /^(script|style|template|noscript|title|desc|head)$/;
const EMBEDDED = /^(textbox|searchbox|combobox|listbox|slider|spinbutton)$/;
/** These are not part of the name of what holds them. */
const APART = /^(menu|menubar|tree|treegrid|grid|listbox|dialog|navigation|main|tabpanel|toolbar|tablist|radiogroup)$/;
/** What these add to a name can change without a sign. */
const LIVE = /^(svg|input|select|textarea)$/;

/**
 * @typedef {object} Traversal
 * @property {Set<Element>} seen
 * @property {boolean} referenced Inside the target of an aria-labelledby.
 * @property {boolean} withHidden What is being named is itself hidden, so hidden content counts.
 * @property {string} role The role of the element being named.
 */

/** @param {string} text */
function tidy(text) {
  return text === "" ? "" : squash(withoutIcons(text));
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {boolean} [withHidden] Whether to name it as if it were shown.
 */
export function nameOf(element, role, withHidden = false) {
  const walk = { seen: new Set([element]), referenced: false, withHidden, role };
  let name = tidy(fromAuthor(element, walk)) || tidy(fromHost(element, walk));
  if (!name && NAMED_BY_CONTENT.has(role)) name = tidy(fromContent(element, styleOf(element), walk));
  name ||= tidy(fromTooltip(element));
  if (!name && NAMED_BY_CONTENT.has(role)) name = innerTitle(element);
  return clip(name, MAX_NAME);
}

/** The tooltip that a person gets over the icon of a control. @param {Element} control */
export function innerTitle(control) {
  return tidy(control.querySelector("[title]")?.getAttribute("title") ?? "");
}

/**
 * @param {Element} element
 * @param {Traversal} walk
 * @returns {string}
 */
function fromAuthor(element, walk) {
  const label = element.getAttribute("aria-label")?.trim() ?? "";
  if (walk.referenced || !element.hasAttribute("aria-labelledby")) return label;

  doubt();
  const texts = (element.ariaLabelledByElements ?? []).map((source) => {
    const isShown = source.checkVisibility({ visibilityProperty: true }) && !source.closest("[aria-hidden=true]");
    const inner = { ...walk, referenced: true, withHidden: !isShown };
    if (source !== element) return fromDescendant(source, inner);
    return label || fromHost(element, inner) || fromContent(element, styleOf(element), inner);
  });
  return texts.join(" ").trim() || label;
}

/** @param {HTMLInputElement} input */
function fromInput(input) {
  switch (input.type) {
    case "image":
      return input.alt || input.value || input.title || "Submit";
    case "file":
      return input.title || "Choose File";
    case "button":
      return input.value;
    case "submit":
      return input.getAttribute("value") ?? "Submit";
    case "reset":
      return input.getAttribute("value") ?? "Reset";
    default:
      return "";
  }
}

/**
 * The name that HTML or SVG gives an element.
 * @param {Element} element
 * @param {Traversal} walk
 * @returns {string}
 */
function fromHost(element, walk) {
  const labels = labelsOf(element);
  if (labels.length > 0) {
    doubt();
    const texts = labels.map((label) => fromDescendant(label, { ...walk, withHidden: !label.checkVisibility() }));
    if (texts.join("").trim()) return texts.join(" ");
  }

  switch (element.localName) {
    case "input":
      return fromInput(/** @type {HTMLInputElement} */ (element));
    case "img":
    case "area":
      return element.getAttribute("alt") ?? "";
    case "svg":
      return element.querySelector(":scope > title")?.textContent ?? "";
    case "fieldset":
    case "table": {
      const caption = element.querySelector(":scope > :is(legend,caption)");
      return caption ? fromDescendant(caption, walk) : "";
    }
    default:
      return "";
  }
}

/** @param {Element} element */
function fromTooltip(element) {
  const placeholder = isTextField(element) ? element.placeholder : "";
  return element.getAttribute("title") || placeholder || element.getAttribute("aria-placeholder") || "";
}

/**
 * A text as `text-transform` shows it.
 * @param {string} text
 * @param {string} transform
 */
export function transformed(text, transform) {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  if (transform === "capitalize") return text.replace(/(^|\s)\p{Ll}/gu, (start) => start.toUpperCase());
  return text;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Traversal} walk
 * @returns {string}
 */
function fromContent(element, style, walk) {
  const isShown = walk.withHidden || style.visibility === "visible";
  let text = generatedText(styleBefore(element))?.spoken ?? "";
  eachChild(element, (child) => {
    if (child instanceof Text && isShown) text += child.data;
    if (child instanceof Element && text.length < MAX_CONTENT) text += fromDescendant(child, walk);
  });
  return text + (generatedText(styleAfter(element))?.spoken ?? "");
}

/**
 * @param {Element} element
 * @param {Traversal} walk
 * @returns {string}
 */
function fromDescendant(element, walk) {
  const tag = element.localName;
  if (walk.seen.has(element) || UNRENDERED.test(tag) || walk.seen.size > MAX_ELEMENTS) return "";
  walk.seen.add(element);
  if (LIVE.test(tag) || shadowOf(element)) doubt();

  const style = styleOf(element);
  const display = style.display;
  if (!walk.withHidden && (display === "none" || element.getAttribute("aria-hidden") === "true")) return "";
  if (tag === "br") return " ";

  const role = roleOf(element);
  if (EMBEDDED.test(role)) return isSecret(element) ? " " : ` ${currentValue(element, role) ?? ""} `;
  const isSubtree = role === "group" && walk.role === "treeitem";
  if (!walk.referenced && (APART.test(role) || isSubtree)) return " ";

  const isShown = walk.withHidden || style.visibility === "visible";
  const given = isShown ? fromAuthor(element, walk) || fromHost(element, walk) : "";
  if (given) return ` ${given} `;

  const text = fromContent(element, style, walk);
  if (isShown && role && tidy(text) === "") return ` ${fromTooltip(element)} `;
  return display === "inline" || display === "contents" ? text : ` ${text} `;
}
