// A selector that finds one element, and is likely to find it again after a rebuild.
import { lineage, queryAll, shadowOf } from "./dom.js";
import { activity } from "./watch.js";

/** Names that a framework or a bundler made up, and will make differently next time. */
const GENERATED =
  /[:«»]|\d{3,}|^_r_|^(css|sc|jsx|jss|svelte|emotion|mui|radix|ember|ng|headlessui|react-aria|ui-id|s)-|__[\w-]{5,}$|_[a-z\d]{5}_\d+$/;
const PASSING_STATE = /^(is-|has-)|(^|-)(active|hover|focus(ed)?|open|selected|checked|visible|hidden|show|disabled)$/;
const MAX_PATH = 6;
const TELLING = ["data-testid", "data-test", "data-cy", "name", "aria-label", "data-id", "data-key", "for"];

/** Whether a name is likely to be the same after a rebuild. @param {string} value */
export function isStable(value) {
  if (value.length > 60 || GENERATED.test(value)) return false;
  const withoutWords = value.replace(/[a-z]+[-_ ]/gi, " ");
  const holdsHash = /[\w-]{20,}/.test(withoutWords);
  return !holdsHash;
}

/** @param {Element} element */
function stableClasses(element) {
  const plain = [...element.classList].filter((name) => /^[a-z][\w-]*$/i.test(name));
  return plain.filter((name) => isStable(name) && !PASSING_STATE.test(name));
}

/** @param {Element} element */
function stableId(element) {
  const id = element.getAttribute("id");
  return id && isStable(id) ? id : "";
}

/** A plain number is a record's key, and not a made-up name. @param {string} value */
function fitsInSelector(value) {
  return (/^\d+$/.test(value) || isStable(value)) && !/["\\\n]/.test(value);
}

/** Ways to name the element by itself, best first. @param {Element} element */
function descriptions(element) {
  const tag = CSS.escape(element.localName);
  const found = [];
  for (const name of TELLING) {
    const value = element.getAttribute(name);
    const prefix = name.startsWith("data-test") ? "" : tag;
    if (value && fitsInSelector(value)) found.push(`${prefix}[${name}="${value}"]`);
  }

  // An id comes before all but a test id.
  const id = stableId(element);
  if (id) found.splice(element.hasAttribute("data-testid") ? 1 : 0, 0, `#${CSS.escape(id)}`);

  const classes = stableClasses(element).slice(0, 4);
  return [...found, ...classes.map((name) => `${tag}.${name}`), tag];
}

/**
 * A selector that tells an element from its siblings.
 * @param {Element} element
 * @param {string[]} own Its descriptions.
 */
function amongSiblings(element, own) {
  const siblings = [...(element.parentNode?.children ?? [])];
  const plain = own.find((description) => siblings.filter((sibling) => sibling.matches(description)).length === 1);
  if (plain) return plain;
  const sameTag = siblings.filter((sibling) => sibling.localName === element.localName);
  return `${CSS.escape(element.localName)}:nth-of-type(${sameTag.indexOf(element) + 1})`;
}

/**
 * Goes outwards from an element until a selector is unique.
 * @param {Element} element
 * @param {(selector: string) => boolean} isUnique
 */
function within(element, isUnique) {
  /** @type {string[]} */
  const below = [];
  for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
    const own = descriptions(at);
    const unique = own.map((description) => [description, ...below].join(" > ")).find(isUnique);
    if (unique) return unique;
    below.unshift(amongSiblings(at, own));
  }
  return below.join(" > ");
}

/** Where a selector must cross into a shadow root to be unique, it has ` >>> `. @param {Element} element @returns {string} */
export function selectorOf(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const local = within(element, (selector) => root.querySelectorAll(selector).length === 1);
  if (!(root instanceof ShadowRoot) || (activity.hasShadowRoots && queryAll(local).length === 1)) return local;
  return `${selectorOf(root.host)} >>> ${local}`;
}

/** The inverse of selectorOf. @param {string} selector @param {Element | Document} [scope] */
export function selectAll(selector, scope = document) {
  const [first, ...deeper] = selector.split(" >>> ");
  let all = queryAll(first, scope);
  for (const part of deeper) all = all.flatMap((host) => [...(shadowOf(host)?.querySelectorAll(part) ?? [])]);
  return all;
}

/** @param {Element} element */
function shortName(element) {
  const id = stableId(element);
  if (id) return `${element.localName}#${id}`;
  const [kind] = stableClasses(element);
  return kind ? `${element.localName}.${kind}` : element.localName;
}

/** The element's ancestry as a person would say it. @param {Element} element */
export function pathOf(element) {
  const steps = [...lineage(element)].filter((at) => at !== document.documentElement && at.localName !== "slot");
  const names = steps.slice(0, MAX_PATH).map(shortName);
  if (steps.length > MAX_PATH) names.push("…");
  return names.reverse().join(" > ") || "html";
}
