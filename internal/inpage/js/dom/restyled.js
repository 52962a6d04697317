// Finds the elements whose style may have changed although neither they nor their ancestors have.
import { selectorsOf } from "./cssindex.js";
import { perRevision } from "./kept.js";
import { touch } from "./stale.js";

/** The properties that a walk reads outside of measuring, and those that alter their computed values. */
const READ =
  /^(all|display|position|float|opacity|visibility|overflow(-[xy]|-block|-inline)?|content(-visibility)?|cursor|transform|scale|rotate|translate|clip(-path)?|left|right|order|flex-direction|writing-mode|appearance|(-webkit-)?(line-clamp|box-orient))$/;
/** A function whose result may depend on more than the element's own attributes. */
const OPEN_FUNCTION =
  /(?<!url|attr|counters?|(?:translate|scale|rotate|skew|matrix)(?:[XYZ]|3d)?|inset|rect|circle|polygon)\(/;
/** A sibling combinator or a pseudo-class. Any other selector looks only at attributes, whose changes are seen. */
const DEPENDS_ON_STATE = /[+]|~(?!=)|:(?!(is|not|where)\(|root\b)/;
const WITHOUT_SELECTORS = /Keyframes|Page|FontFace|PositionTry|Function/;
const FOLLOWED_GROUPS = /^CSS(Style|Media|Supports|LayerBlock|Import|StartingStyle)Rule$/;
/** A walk takes about as long for one element as this takes for so many letters of CSS. */
const LETTERS_PER_ELEMENT = 300;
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

/** Whether a value can change while its rule stays as it is. @param {string} value */
function isComputed(value) {
  // The part of a shorthand that holds a var() reads as empty.
  return value === "" || OPEN_FUNCTION.test(value.replace(QUOTED, ""));
}

/**
 * What some declarations give the properties that a walk reads.
 * @param {CSSStyleDeclaration} style
 * @returns {"" | "fixed" | "computed"}
 */
function effectOf(style) {
  const values = [...style].filter((name) => READ.test(name)).map((name) => style.getPropertyValue(name));
  if (values.length === 0) return "";
  return values.some(isComputed) ? "computed" : "fixed";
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
  else if (DEPENDS_ON_STATE.test(masked(subject))) into.stateful.set(subject, []);
}

/** @param {Survey} into @param {MediaList} media */
function applies(into, { mediaText }) {
  if (!into.media.has(mediaText)) into.media.set(mediaText, matchMedia(mediaText).matches);
  return into.media.get(mediaText);
}

/**
 * The selectors that a rule's declarations and inner rules apply to.
 * @param {any} rule
 * @param {string[]} outer Those of the rule around it.
 */
function selectorsFor(rule, outer) {
  const kind = rule.constructor.name;
  if (kind === "CSSScopeRule") throw new Error("no query takes a scope");
  if (kind !== "CSSStyleRule") return outer;
  const parents = outer.filter((selector) => pseudoElementAt(selector) < 0);
  return selectorsOf(rule.selectorText, `:is(${parents.join()})`);
}

/**
 * @param {Survey} into
 * @param {CSSRuleList} rules
 * @param {() => string[]} outer The selectors of the rule around them, which most rules never need.
 * @param {boolean} unsure Whether that rule holds under a condition that cannot be followed.
 */
function addRules(into, rules, outer, unsure) {
  for (const rule of /** @type {Iterable<any>} */ (rules)) {
    const kind = rule.constructor.name;
    if (kind === "CSSNamespaceRule") throw new Error("no query takes a namespace");
    if (WITHOUT_SELECTORS.test(kind)) continue;
    if (rule.media && !applies(into, rule.media)) continue;

    const own = () => selectorsFor(rule, outer());
    const effect = rule.style ? effectOf(rule.style) : "";
    for (const selector of effect ? own() : []) addSelector(into, selector, unsure || effect === "computed");

    const inner = rule.cssRules ?? rule.styleSheet?.cssRules;
    if (inner) addRules(into, inner, own, unsure || !FOLLOWED_GROUPS.test(kind));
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

/** @param {Survey} known */
function hasMediaChanged({ media }) {
  return [...media].some(([query, held]) => matchMedia(query).matches !== held);
}

/**
 * Touches each element whose style may differ from what it was at the last call.
 * @param {number} elements How many the page has.
 * @returns {number} About how many elements could have been walked in that time, or Infinity if there is no telling.
 */
export function touchRestyled(elements) {
  try {
    const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
    const rules = sheets.reduce((sum, sheet) => sum + sheet.cssRules.length, 0);
    if (rules > elements) return Infinity;

    const text = sheets.map(textOf).join("");
    if (survey?.text !== text || hasMediaChanged(survey)) {
      touch(document.documentElement, true);
      survey = surveyOf(sheets, text);
    }
    touchMatches(survey);
    return (text.length + (survey.stateful.size + survey.unsure.size) * elements) / LETTERS_PER_ELEMENT;
  } catch {
    // A sheet is of another origin, or has a rule that cannot be followed.
    survey = null;
    return Infinity;
  }
}
