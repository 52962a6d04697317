// Style sheets that are laid over the page for a moment. An adopted sheet is no change to the DOM, so the page does not notice it.
import { EVERY } from "../dom/dom.js";

/** @typedef {Document | ShadowRoot} Root */

/** @type {Map<string, Map<Root, CSSStyleSheet>>} */
const laid = new Map();

/** Gives a root a sheet, or new rules for the one of that name. @param {string} name @param {Root} root @param {string} rules */
export function lay(name, root, rules) {
  const sheets = laid.get(name) ?? new Map();
  const sheet = sheets.get(root) ?? new CSSStyleSheet();
  sheet.replaceSync(rules);
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
  laid.set(name, sheets.set(root, sheet));
}

/** @param {string} name */
export function lift(name) {
  for (const [root, sheet] of laid.get(name) ?? [])
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
  laid.delete(name);
}

/** A selector of one element, by its place. @param {Element} element @returns {string} */
export function placeOf(element) {
  const parent = element.parentNode;
  if (parent === document) return ":root";
  const own = `${CSS.escape(element.localName)}:nth-child(${[...(parent?.children ?? [])].indexOf(element) + 1})`;
  return `${parent instanceof Element ? placeOf(parent) : ":host"}>${own}`;
}

/** Forces declarations on single elements, in place of those of that name. @param {string} name @param {Iterable<readonly [Element, string]>} declarations */
export function impose(name, declarations) {
  /** @type {Map<Root, string>} */
  const rules = new Map([...(laid.get(name)?.keys() ?? [])].map((root) => [root, ""]));
  for (const [element, declared] of declarations) {
    if (!element.isConnected) continue;
    const root = /** @type {Root} */ (element.getRootNode());
    rules.set(
      root,
      `${rules.get(root) ?? ""}${placeOf(element)}${EVERY}{${declared.replaceAll(";", "!important;")}!important}`,
    );
  }
  for (const [root, text] of rules) lay(name, root, text);
}

/** Whether a sheet is one of these, and not the page's. @param {CSSStyleSheet} sheet */
export function isLaid(sheet) {
  return [...laid.values()].some((sheets) => [...sheets.values()].includes(sheet));
}
