// Style sheets that are laid over the page for a moment.
// An adopted sheet is no change to the DOM, so the page does not notice it.
import { EVERY } from "../dom/dom.js";

/** @typedef {Document | ShadowRoot} Root */
/** @typedef {readonly [element: Element, declarations: string]} Imposed */

/**
 * The sheets of each name.
 * @type {Map<string, Map<Root, CSSStyleSheet>>}
 */
const laid = new Map();

/**
 * Gives a root a sheet, or new rules for the one of that name.
 * @param {string} name
 * @param {Root} root
 * @param {string} rules
 */
export function lay(name, root, rules) {
  const sheets = laid.get(name) ?? new Map();
  const sheet = sheets.get(root) ?? new CSSStyleSheet();
  sheet.replaceSync(rules);
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
  sheets.set(root, sheet);
  laid.set(name, sheets);
}

/** @param {string} name */
export function lift(name) {
  for (const [root, sheet] of laid.get(name) ?? []) {
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
  }
  laid.delete(name);
}

/**
 * A selector of one element, by its place.
 * @param {Element} element
 * @returns {string}
 */
export function placeOf(element) {
  const parent = element.parentNode;
  if (parent === document) return ":root";

  const position = [...(parent?.children ?? [])].indexOf(element) + 1;
  const around = parent instanceof Element ? placeOf(parent) : ":host";
  return `${around}>${CSS.escape(element.localName)}:nth-child(${position})`;
}

/**
 * Makes each declaration important. A semicolon in a quoted string, as in a data address, ends none.
 * @param {string} declarations
 */
export function important(declarations) {
  const each = declarations.match(/(?:"[^"]*"|[^;])+/g) ?? [];
  return each.map((declaration) => `${declaration}!important`).join(";");
}

/**
 * Forces declarations on single elements, in place of those that were forced under that name.
 * @param {string} name
 * @param {Iterable<Imposed>} imposed
 */
export function impose(name, imposed) {
  /** @type {Map<Root, string>} */
  const rules = new Map();
  for (const root of laid.get(name)?.keys() ?? []) rules.set(root, "");

  for (const [element, declarations] of imposed) {
    if (!element.isConnected) continue;
    const root = /** @type {Root} */ (element.getRootNode());
    const rule = `${placeOf(element)}${EVERY}{${important(declarations)}}`;
    rules.set(root, (rules.get(root) ?? "") + rule);
  }
  for (const [root, text] of rules) lay(name, root, text);
}

/**
 * The same declarations for each of some elements.
 * @param {Element[]} elements
 * @param {string} declarations
 * @returns {Imposed[]}
 */
export function onEach(elements, declarations) {
  return elements.map((element) => [element, declarations]);
}

/**
 * Whether a sheet is one of these, and not the page's.
 * @param {CSSStyleSheet} sheet
 */
export function isLaid(sheet) {
  return [...laid.values()].some((sheets) => [...sheets.values()].includes(sheet));
}
