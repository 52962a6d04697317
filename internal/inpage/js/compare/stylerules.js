// Lists a document's style rules.
import { allRoots } from "../dom/dom.js";
import { activity } from "../dom/watch.js";
import { isLaid } from "../picture/sheets.js";
import { withoutOrigin } from "./computed.js";
import { isInPicture } from "./render.js";

/**
 * @typedef {object} Rule
 * @property {string} selector With those of the rules that it is nested in.
 * @property {string} conditions Those of the at-rules around it.
 * @property {string} declarations
 * @property {boolean} dormant Whether it cannot apply now.
 * @property {boolean} shown Whether it matches something that the picture shows.
 */

/** @typedef {Pick<Rule, "selector" | "conditions" | "dormant">} Context What a rule passes on to those inside it. */
/** @typedef {{classes: Set<string>, withDormant: boolean, found: Map<string, Rule>}} Listing */

const LONGEST_SELECTOR = 20000;
const LONGEST_DECLARATIONS = 100000;
const PSEUDO_ELEMENT = /(?<!\\)(?:::([\w-]+)(?:\([^)]*\))?|:(before|after)\b)/g;

function roots() {
  return activity.hasShadowRoots ? allRoots() : [document];
}

/**
 * A selector of the elements that a rule's pseudo-elements belong to, and the names of those.
 * @param {string} selector
 */
export function splitPseudos(selector) {
  return {
    plain: selector.replace(PSEUDO_ELEMENT, ":where(*)"),
    pseudos: [...selector.matchAll(PSEUDO_ELEMENT)].map(([, name, legacyName]) => name ?? legacyName),
  };
}

/**
 * What a selector with no pseudo-elements matches, in any root.
 * @param {string} selector
 * @returns {Element[]}
 */
export function matching(selector) {
  if (selector === ":host") return roots().flatMap((root) => (root instanceof ShadowRoot ? [root.host] : []));
  try {
    return roots().flatMap((root) => [...root.querySelectorAll(selector)]);
  } catch {
    return []; // a sheet may hold a selector that a query does not take
  }
}

/**
 * Whether a selector names only classes that the page has. Most of a library's rules do not.
 * @param {string} selector
 * @param {Set<string>} classes
 */
function mayMatch(selector, classes) {
  if (selector.includes("\\")) return true;
  // A class inside :not() or :is() need not be there.
  const innermostArguments = /\([^()]*\)/g;
  let bare = selector.replace(/\[[^\]]*\]/g, "");
  while (bare.search(innermostArguments) >= 0) bare = bare.replace(innermostArguments, "");

  return bare.split(",").some((part) => {
    const named = part.match(/\.[\w-]+/g) ?? [];
    return named.every((name) => classes.has(name.slice(1)));
  });
}

/**
 * @param {string} own
 * @param {string} outer
 */
function nestedSelector(own, outer) {
  if (!outer) return own;
  const parent = outer.includes(",") ? `:is(${outer})` : outer;
  return own.replace(/(?<!\\)&/g, () => parent);
}

/** @param {CSSRule} rule */
function holdsNow(rule) {
  if (rule instanceof CSSMediaRule) return matchMedia(rule.conditionText).matches;
  if (rule instanceof CSSSupportsRule) return CSS.supports(rule.conditionText);
  return true;
}

/**
 * @param {any} rule Any kind of CSSRule.
 * @param {Context} outer
 * @param {Set<string>} classes
 * @returns {Context}
 */
function contextOf(rule, outer, classes) {
  if (rule instanceof CSSStyleRule) {
    const selector = nestedSelector(rule.selectorText, outer.selector);
    return { selector, conditions: outer.conditions, dormant: outer.dormant || !mayMatch(selector, classes) };
  }
  // Declarations that follow a nested rule belong to the rule around them.
  if (!rule.cssRules) return outer;
  const conditions = `${outer.conditions} ${rule.conditionText ?? rule.name ?? ""}`;
  return { selector: outer.selector, conditions, dormant: outer.dormant || !holdsNow(rule) };
}

/**
 * @param {Listing} listing
 * @param {Iterable<any>} cssRules
 * @param {Context} outer
 */
function addRules(listing, cssRules, outer) {
  for (const rule of cssRules) {
    if (rule instanceof CSSImportRule) addSheet(listing, rule.styleSheet);
    if (rule instanceof CSSKeyframesRule) continue;
    const context = contextOf(rule, outer, listing.classes);
    if (context.selector.length > LONGEST_SELECTOR || (context.dormant && !listing.withDormant)) continue;

    if (context.selector && rule.style?.length > 0) {
      const declarations = withoutOrigin(rule.style.cssText).slice(0, LONGEST_DECLARATIONS);
      const key = [context.selector, context.conditions, declarations].join();
      listing.found.set(key, { ...context, declarations, shown: false });
    }
    if (rule.cssRules) addRules(listing, rule.cssRules, context);
  }
}

/**
 * @param {Listing} listing
 * @param {CSSStyleSheet | null} sheet
 */
function addSheet(listing, sheet) {
  if (!sheet || sheet.disabled || isLaid(sheet) || !matchMedia(sheet.media.mediaText).matches) return;
  let cssRules;
  try {
    cssRules = sheet.cssRules;
  } catch {
    return; // Another origin's sheet cannot be read. Its changes still show in the computed styles.
  }
  addRules(listing, cssRules, { selector: "", conditions: "", dormant: false });
}

/**
 * The rules that are in force.
 * @param {{dormant: boolean, shown: boolean}} wanted Whether to add the other rules, and whether to fill in `shown`.
 */
export function rules(wanted) {
  const classed = roots().flatMap((root) => [...root.querySelectorAll("[class]")]);
  /** @type {Listing} */
  const listing = {
    classes: new Set(classed.flatMap((element) => [...element.classList])),
    withDormant: wanted.dormant,
    found: new Map(),
  };
  for (const root of roots()) {
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) addSheet(listing, sheet);
  }

  const found = [...listing.found.values()];
  if (wanted.shown) {
    for (const rule of found) rule.shown = matching(splitPseudos(rule.selector).plain).some(isInPicture);
  }
  return found;
}

/** The rules that are in force, each as its selector, its conditions and its declarations. */
export function list() {
  const inForce = rules({ dormant: false, shown: false });
  return inForce.map(({ selector, conditions, declarations }) => [selector, conditions, declarations]);
}
