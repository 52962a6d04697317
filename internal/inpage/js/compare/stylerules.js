// Lists a document's style rules, and says how two versions of one differ.
import { allRoots } from "../dom/dom.js";
import { activity } from "../dom/watch.js";
import { isLaid } from "../picture/sheets.js";
import { shownIndexOf, withoutOrigin } from "./render.js";

const roots = () => (activity.hasShadowRoots ? allRoots() : [document]);
const PSEUDO = /(?<!\\)(?:::([\w-]+)(?:\([^)]*\))?|:(before|after)\b)/g;

/** Whether a selector names only classes that the page has. Most of a library's rules do not. @param {string} selector @param {Set<string>} classes */
function mayMatch(selector, classes) {
  if (selector.includes("\\")) return true;
  let bare = selector.replace(/\[[^\]]*\]/g, "");
  while (/\([^()]*\)/.test(bare)) bare = bare.replace(/\([^()]*\)/g, "");
  return bare.split(",").some((part) => (part.match(/\.[\w-]+/g) ?? []).every((name) => classes.has(name.slice(1))));
}

/** The rules that are in force, each as its selector, the at-rules around it, and its declarations. */
export function list() {
  const classes = new Set(
    roots().flatMap((root) => [...root.querySelectorAll("[class]")].flatMap((element) => [...element.classList])),
  );
  /** @type {Map<string, string[]>} */
  const found = new Map();
  /** @param {CSSStyleSheet | null} sheet */
  const read = (sheet) => {
    if (!sheet || sheet.disabled || isLaid(sheet) || !matchMedia(sheet.media.mediaText).matches) return;
    try {
      walk(sheet.cssRules, "", "");
    } catch {
      // Another origin's sheet cannot be read. Its changes still show in the computed styles.
    }
  };
  /** @param {CSSRuleList} rules @param {string} context @param {string} outer */
  const walk = (rules, context, outer) => {
    for (const rule of /** @type {Iterable<any>} */ (rules)) {
      if (rule instanceof CSSImportRule) read(rule.styleSheet);
      if (rule instanceof CSSKeyframesRule || (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches))
        continue;
      if (rule instanceof CSSSupportsRule && !CSS.supports(rule.conditionText)) continue;
      const own = rule instanceof CSSStyleRule ? rule.selectorText : "";
      const selector =
        own && outer ? own.replace(/(?<!\\)&/g, () => (outer.includes(",") ? `:is(${outer})` : outer)) : own || outer;
      if (selector.length > 20000 || (own && !mayMatch(selector, classes))) continue;
      const entry = selector &&
        rule.style?.length > 0 && [selector, context, withoutOrigin(rule.style.cssText).slice(0, 100000)];
      if (entry) found.set(entry.join(), entry);
      if (rule.cssRules?.length > 0)
        walk(rule.cssRules, own ? context : `${context} ${rule.conditionText ?? rule.name ?? ""}`, selector);
    }
  };
  for (const root of roots()) for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) read(sheet);
  return [...found.values()];
}

/** @param {string} text */
function parse(text) {
  const { style } = document.createElement("div");
  style.cssText = text;
  return style;
}

/** @param {CSSStyleDeclaration} style @param {string} name */
const written = (style, name) => style.getPropertyValue(name) + (style.getPropertyPriority(name) ? " !important" : "");

/** The declarations that differ, by the shortest name that covers each change. @param {string} was @param {string} is */
function edits(was, is) {
  const [before, after] = [parse(was), parse(is)];
  const names = new Set([...`${is};${was}`.matchAll(/(?:^|;) ?([\w-]+): /g)].map((match) => match[1]));
  const done = new Set();
  return [...names].flatMap((name) => {
    const all = [...parse(`${name}: ${name.startsWith("--") ? 0 : "inherit"}`)];
    // A shorthand with a variable in it has longhands with no value.
    const isOpaque = all.some((longhand) =>
      [before, after].some((style) => [...style].includes(longhand) && !style.getPropertyValue(longhand)),
    );
    const changed = all.filter((longhand) =>
      isOpaque
        ? written(before, name) !== written(after, name)
        : written(before, longhand) !== written(after, longhand),
    );
    const longhands = changed.filter((longhand) => !done.has(longhand) && done.add(longhand));
    if (longhands.length === 0) return [];
    const narrower = longhands.flatMap((longhand) => [
      longhand,
      longhand.replace(/-(top|right|bottom|left)/, ""),
      longhand.replace(/-[a-z]+$/, ""),
    ]);
    const values = Object.fromEntries(
      [name, ...narrower].map((any) => [any, [written(before, any), written(after, any)]]),
    );
    return [{ name: longhands.length === 1 && !isOpaque ? longhands[0] : name, longhands, values }];
  });
}

/** @param {string} selector */
function matches(selector) {
  try {
    const found = roots().flatMap((root) => [
      ...root.querySelectorAll(selector),
      ...(root instanceof ShadowRoot && selector === ":host" ? [root.host] : []),
    ]);
    return [...new Set(found.map(shownIndexOf))].filter((index) => index >= 0);
  } catch {
    return [];
  }
}

/** @param {{selector: string, was: string, is: string}[]} rules */
export function differ(rules) {
  return rules.map(({ selector, was, is }) => {
    const plain = selector.replace(PSEUDO, ":where(*)");
    const pseudos = [...selector.matchAll(PSEUDO)].map((match) => match[1] ?? match[2]);
    return { plain, pseudos, elements: matches(plain), edits: edits(was, is) };
  });
}
