// A selector that finds one element, and is likely to find it again after a rebuild.
import { lineage, queryAll, shadowOf } from "./dom.js";
import { activity } from "./watch.js";

/** Names that a framework or a bundler made up, and will make differently next time. */
const GENERATED =
  /[:«»]|\d{3,}|^_r_|^(css|sc|jsx|jss|svelte|emotion|mui|radix|ember|ng|headlessui|react-aria|ui-id|s)-|__[\w-]{5,}$|_[a-z\d]{5}_\d+$/;
const PASSING_STATE = /^(is-|has-)|(^|-)(active|hover|focus(ed)?|open|selected|checked|visible|hidden|show|disabled)$/;
const TELLING = ["data-testid", "data-test", "data-cy", "name", "aria-label", "data-id", "data-key", "for"];

/** @param {string} value */
export function isStable(value) {
  return value.length <= 60 && !GENERATED.test(value) && !/[\w-]{20,}/.test(value.replace(/[a-z]+[-_ ]/gi, " "));
}

/** @param {Element} element */
function stableClasses(element) {
  return [...element.classList].filter(
    (name) => /^[a-z][\w-]*$/i.test(name) && isStable(name) && !PASSING_STATE.test(name),
  );
}

/** Ways to name the element by itself, best first. @param {Element} element */
function descriptions(element) {
  const tag = CSS.escape(element.localName);
  const found = [];
  for (const name of TELLING) {
    const value = element.getAttribute(name);
    if (value && isStable(value.replace(/^\d+$/, "")) && !/["\\\n]/.test(value))
      found.push(`${name.startsWith("data-test") ? "" : tag}[${name}="${value}"]`);
  }
  const id = element.getAttribute("id");
  if (id && isStable(id)) found.splice(element.hasAttribute("data-testid") ? 1 : 0, 0, `#${CSS.escape(id)}`);
  return [
    ...found,
    ...stableClasses(element)
      .slice(0, 4)
      .map((name) => `${tag}.${name}`),
    tag,
  ];
}

/** @param {Element} element @param {(selector: string) => boolean} isUnique */
function within(element, isUnique) {
  let below = "";
  for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
    const own = descriptions(at);
    const unique = own.map((description) => description + below).find(isUnique);
    if (unique) return unique;
    const siblings = [...(at.parentNode?.children ?? [])];
    const plain = own.find((description) => siblings.filter((sibling) => sibling.matches(description)).length === 1);
    const { localName } = at;
    const step =
      plain ??
      `${CSS.escape(localName)}:nth-of-type(${siblings.filter((sibling) => sibling.localName === localName).indexOf(at) + 1})`;
    below = ` > ${step}${below}`;
  }
  return below.slice(3);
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

/** The element's ancestry as a person would say it. @param {Element} element */
export function pathOf(element) {
  const steps = [...lineage(element)].filter((at) => at !== document.documentElement && at.localName !== "slot");
  const named = steps.slice(0, 6).map((at) => {
    const id = at.getAttribute("id");
    const [kind] = stableClasses(at);
    return at.localName + (id && isStable(id) ? `#${id}` : kind ? `.${kind}` : "");
  });
  return (steps.length > 6 ? "… > " : "") + (named.reverse().join(" > ") || "html");
}
