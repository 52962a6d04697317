// Finds the elements whose style may have changed although neither they nor their ancestors have.
import { perRevision } from "./kept.js";
import { touch } from "./stale.js";

/** The properties that a walk reads outside of measuring, and those that alter their computed values. */
const READ =
  /^(all|display|position|float|opacity|visibility|overflow(-[xy]|-block|-inline)?|content(-visibility)?|cursor|transform|scale|rotate|translate|clip(-path)?|left|right|order|flex-direction|writing-mode|appearance|(-webkit-)?(line-clamp|box-orient))$/;
/** An escape, a string, or any one character. */
const TOKEN = /\\.|"(?:[^"\\]|\\.)*"|./gs;
const QUOTED = /\\.|"(?:[^"\\]|\\.)*"/gs;

/**
 * @typedef {object} Survey
 * @property {string} text All of the page's CSS.
 * @property {Map<string, boolean>} media Whether each query held.
 * @property {Map<string, Element[]>} stateful Selectors that depend on states or on other elements, with their last matches.
 * @property {Set<string>} unsure Selectors of rules whose effect can change while they match.
 */

/** @type {Survey | null} */
let survey = null;
/** The elements whose style could not be vouched for the last time. @type {Element[]} */
let restless = [];

/** It throws for a sheet of another origin. @param {CSSStyleSheet} sheet @returns {string} */
function textOf(sheet) {
  let text = `\0${sheet.disabled} ${sheet.title} ${sheet.media.mediaText}`;
  const rules = sheet.cssRules;
  for (let i = 0, count = rules.length; i < count; i++) {
    const rule = rules[i];
    text += rule.cssText;
    if (rule instanceof CSSImportRule && rule.styleSheet) text += textOf(rule.styleSheet);
  }
  return text;
}

/** @param {CSSStyleDeclaration} style @returns {"" | "fixed" | "computed"} What it gives the properties that are read. */
function effectOf(style) {
  const values = [...style].filter((name) => READ.test(name)).map((name) => style.getPropertyValue(name));
  if (values.length === 0) return "";
  // The part of a shorthand that holds a var() reads as empty.
  return values.some((value) => value === "" || /(?<!url|attr|counters?)\(/.test(value.replace(QUOTED, "")))
    ? "computed"
    : "fixed";
}

/** The selectors of a list, with any nesting written out. @param {string} list @param {string[]} outer */
function selectorsOf(list, outer) {
  const selectors = [""];
  let depth = 0;
  for (const token of list.match(TOKEN) ?? []) {
    depth += Number(token === "(") - Number(token === ")");
    if (token === "," && depth === 0) selectors.push("");
    else
      selectors[selectors.length - 1] +=
        token === "&" ? `:is(${outer.filter((one) => pseudoElementAt(one) < 0)})` : token;
  }
  return selectors;
}

/** @param {string} selector */
function masked(selector) {
  return selector.replace(QUOTED, (quoted) => "_".repeat(quoted.length));
}

/** @param {string} selector */
function pseudoElementAt(selector) {
  return masked(selector).indexOf("::");
}

/** @param {Survey} into @param {string} selector @param {boolean} unsure */
function addSelector(into, selector, unsure) {
  const cut = pseudoElementAt(selector);
  const subject = cut < 0 ? selector : `${selector.slice(0, cut)}:is(*)`;
  const pseudoHasState = cut >= 0 && /[^:]:[^:]/.test(selector.slice(cut));
  if (unsure || pseudoHasState) into.unsure.add(subject);
  // Any other selector looks only at the attributes of an element and its ancestors, and a change to those is seen.
  else if (/[+]|~(?!=)|:(?!(is|not|where)\(|root\b)/.test(masked(subject))) into.stateful.set(subject, []);
}

/** @param {Survey} into @param {MediaList} media */
function applies(into, { mediaText }) {
  if (!into.media.has(mediaText)) into.media.set(mediaText, matchMedia(mediaText).matches);
  return into.media.get(mediaText);
}

/** @param {Survey} into @param {CSSRuleList} rules @param {() => string[]} outer The selectors of the rule around them. @param {boolean} unsure */
function addRules(into, rules, outer, unsure) {
  for (const rule of /** @type {Iterable<any>} */ (rules)) {
    const kind = rule.constructor.name;
    if (kind === "CSSNamespaceRule") throw new Error("no query takes a namespace");
    if (/Keyframes|Page|FontFace|PositionTry|Function/.test(kind) || (rule.media && !applies(into, rule.media)))
      continue;
    const own = () => {
      if (kind === "CSSScopeRule") throw new Error("no query takes a scope");
      const around = outer();
      return kind === "CSSStyleRule" ? selectorsOf(rule.selectorText, around) : around;
    };
    const effect = rule.style ? effectOf(rule.style) : "";
    if (effect) for (const selector of own()) addSelector(into, selector, unsure || effect === "computed");
    const inner = rule.cssRules ?? rule.styleSheet?.cssRules;
    if (inner)
      addRules(
        into,
        inner,
        own,
        unsure || !/^CSS(Style|Media|Supports|LayerBlock|Import|StartingStyle)Rule$/.test(kind),
      );
  }
}

/** @param {CSSStyleSheet[]} sheets @param {string} text */
function surveyOf(sheets, text) {
  /** @type {Survey} */
  const made = { text, media: new Map(), stateful: new Map(), unsure: new Set() };
  made.media.set("print", matchMedia("print").matches);
  for (const sheet of sheets) if (applies(made, sheet.media)) addRules(made, sheet.cssRules, () => [":root"], false);
  return made;
}

const styledByFunction = perRevision(() =>
  [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('[style*="("]'))].filter(
    ({ style }) => style && effectOf(style) === "computed",
  ),
);

// The browser's own sheet styles these by their state.
const layers = perRevision(() => [...document.querySelectorAll("[popover],dialog")]);

/** @param {Survey} known */
function touchMatches({ stateful, unsure }) {
  for (const [selector, before] of stateful) {
    const now = [...document.querySelectorAll(selector)];
    if (now.length === before.length && now.every((match, i) => match === before[i])) continue;
    for (const changed of new Set(now).symmetricDifference(new Set(before))) touch(changed, true);
    stateful.set(selector, now);
  }
  const now = [
    ...[...unsure].flatMap((selector) => [...document.querySelectorAll(selector)]),
    ...styledByFunction(),
    ...layers().filter((layer) => layer.matches(":popover-open,:modal")),
    ...(document.fullscreenElement ? [document.documentElement] : []),
    ...document.getAnimations().flatMap(({ effect }) => (effect instanceof KeyframeEffect && effect.target) || []),
  ];
  for (const element of [...restless, ...now]) touch(element, true);
  restless = now;
}

/**
 * Touches each element whose style may differ from what it was at the last call.
 * @param {number} elements How many the page has.
 * @returns {number} About how many elements could have been walked in that time, or Infinity if there is no telling.
 */
export function touchRestyled(elements) {
  try {
    const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
    if (sheets.reduce((sum, sheet) => sum + sheet.cssRules.length, 0) > elements) return Infinity;
    const text = sheets.map(textOf).join("");
    if (survey?.text !== text || [...survey.media].some(([query, held]) => matchMedia(query).matches !== held)) {
      touch(document.documentElement, true);
      survey = surveyOf(sheets, text);
    }
    touchMatches(survey);
    return (text.length + (survey.stateful.size + survey.unsure.size) * elements) / 300;
  } catch {
    survey = null;
    return Infinity;
  }
}
