// The few rules of a page's style sheets that a walk must know of. Asking each element instead would double its time.

/** @typedef {"display" | "opacity" | "visibility" | "place"} Concealment How an element is kept out of sight. */

/**
 * @typedef {object} Index
 * @property {string[]} generating Selectors of elements whose ::before or ::after may draw text.
 * @property {Record<Concealment, string[]>} revealed Selectors of elements that a hover may bring into sight.
 * @property {string[]} concealing Selectors of elements that may be scaled, clipped, moved or faded out of sight.
 * @property {boolean} unreadable Whether a sheet of another origin is missing from it.
 */

/** An escape, a string, or any one character. */
const TOKEN = /\\.|"(?:[^"\\]|\\.)*"|./gs;
const PSEUDO_ELEMENT = /::(?:before|after)$/;
const HOVER = /(?<!\\):hover\b/g;
const NOT_HOVER = /:not\(:hover\)/g;
/** A text that is more than white space and the private characters of icon fonts, or one that is worked out. */
const DRAWS_TEXT = /attr\(|var\(|"[^"]*[^"\s\ue000-\uf8ff][^"]*"/;
const PLACING = ["position", "left", "right", "top", "transform", "scale", "translate", "clip", "clip-path"];

/** Declarations that can hide what is rendered, in the ways that concealed.js tells. */
const CONCEALING = new RegExp(
  [
    /\b(clip-path|backface-visibility|scale|rotate|translate): (?!none|visible)/,
    /\btransform: [^;]*(scale|rotate[XY3]|matrix|var\(|translate(X|3d)?\((-|calc))/,
    /\b(left|margin|inset|inline(-start)?|text-indent): [^;]*-(\d{3}|\d\d(r?em|vw))/,
    /(^| )right: \d{3}/,
    /\bfont(-size)?: 0(?!\.)/,
    /(^| )color: (transparent|rgba\([^)]*, 0\))/,
    /opacity\(/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
);

/** @param {CSSStyleDeclaration} style */
export function mayConceal(style) {
  return CONCEALING.test(style.cssText);
}

/** @type {WeakMap<CSSStyleSheet, {length: number, index: Index}>} */
const indexes = new WeakMap();

/** @returns {Index} */
function newIndex() {
  const revealed = { display: [], opacity: [], visibility: [], place: [] };
  return { generating: [], concealing: [], revealed, unreadable: false };
}

/**
 * The selectors of a list, with any nesting written out.
 * @param {string} list
 * @param {string} parent What "&" stands for.
 */
export function selectorsOf(list, parent) {
  const selectors = [""];
  let depth = 0;
  for (const token of list.match(TOKEN) ?? []) {
    if (token === "(") depth++;
    if (token === ")") depth--;
    if (token === "," && depth === 0) selectors.push("");
    else selectors[selectors.length - 1] += token === "&" ? parent : token;
  }
  return selectors.map((selector) => selector.trim());
}

/**
 * The concealments that some declarations lift.
 * @param {CSSStyleDeclaration} style
 * @param {boolean} whenAway Whether they hold while the mouse is away, and so lift what they impose.
 */
function liftedBy(style, whenAway) {
  /** @type {Concealment[]} */
  const lifted = [];
  const { display, opacity, visibility } = style;
  if (display && (display === "none") === whenAway) lifted.push("display");
  if (opacity && (opacity === "0") === whenAway) lifted.push("opacity");
  if (visibility && (visibility === "hidden") === whenAway) lifted.push("visibility");
  if (PLACING.some((name) => style.getPropertyValue(name))) lifted.push("place");
  return lifted;
}

/**
 * @param {Index} index
 * @param {string} selector
 * @param {CSSStyleDeclaration} style
 */
function addSelector(index, selector, style) {
  if (PSEUDO_ELEMENT.test(selector)) {
    if (DRAWS_TEXT.test(style.content)) index.generating.push(selector.replace(PSEUDO_ELEMENT, ":is(*)"));
    return;
  }
  // What a sibling's hover reveals has no holder that could be named.
  if (selector.search(HOVER) < 0 || selector.includes("::") || /:hover.*[+~]/.test(selector)) return;
  const subject = selector.replace(NOT_HOVER, ":is(*)").replace(HOVER, ":is(*)");
  const whenAway = selector.search(NOT_HOVER) >= 0;
  for (const way of liftedBy(style, whenAway)) index.revealed[way].push(subject);
}

/**
 * @param {Index} index
 * @param {CSSRuleList} rules
 * @param {string} outer The selector list of the rule around them, or "".
 */
function addRules(index, rules, outer) {
  for (let i = 0, count = rules.length; i < count; i++) {
    const rule = /** @type {Partial<CSSStyleRule & CSSImportRule>} */ (rules[i]);
    if (rule.styleSheet) addSheet(index, rule.styleSheet);
    if (rule instanceof CSSKeyframesRule) continue;

    let list = rule.selectorText ?? outer;
    if (outer && rule.selectorText) list = selectorsOf(list, `:is(${outer})`).join();
    const style = rule.style;
    if (style && list) {
      if (mayConceal(style)) index.concealing.push(list);
      const selectors = /:(hover|before|after)/.test(list) ? selectorsOf(list, ":root") : [];
      for (const selector of selectors) addSelector(index, selector, style);
    }
    const inner = rule.cssRules;
    if (inner?.length) addRules(index, inner, list);
  }
}

/** @param {CSSStyleSheet} sheet */
function rulesOf(sheet) {
  try {
    return sheet.cssRules;
  } catch {
    return null; // it is of another origin
  }
}

/**
 * A sheet is read again only when its number of rules changes.
 * @param {Index} into
 * @param {CSSStyleSheet} sheet
 */
function addSheet(into, sheet) {
  const rules = rulesOf(sheet);
  if (!rules) {
    into.unreadable = true;
    return;
  }
  let known = indexes.get(sheet);
  if (known?.length !== rules.length) {
    known = { length: rules.length, index: newIndex() };
    addRules(known.index, rules, "");
    indexes.set(sheet, known);
  }

  into.unreadable ||= known.index.unreadable;
  into.generating.push(...known.index.generating);
  into.concealing.push(...known.index.concealing);
  for (const way of /** @type {Concealment[]} */ (Object.keys(into.revealed))) {
    into.revealed[way].push(...known.index.revealed[way]);
  }
}

/** @param {Document | ShadowRoot} root */
function sheetsOf(root) {
  return [...root.styleSheets, ...root.adoptedStyleSheets].filter((sheet) => !sheet.disabled);
}

/** @param {Document | ShadowRoot} root */
export function cssIndexOf(root) {
  const index = newIndex();
  for (const sheet of sheetsOf(root)) addSheet(index, sheet);
  return index;
}

/** One selector for a list of them, in which any that no query takes is passed over. @param {string[]} selectors */
export function anyOf(selectors) {
  return `:is(${selectors.join()})`;
}

/** @type {WeakMap<CSSStyleSheet, {length: number, text: string}>} */
const selectorTexts = new WeakMap();

/**
 * @param {CSSRuleList} rules
 * @returns {string}
 */
function selectorTextOf(rules) {
  let text = "";
  for (const rule of /** @type {Iterable<Partial<CSSStyleRule & CSSImportRule>>} */ (rules)) {
    const inner = rule.styleSheet ? rulesOf(rule.styleSheet) : rule.cssRules;
    text += `${rule.selectorText ?? ""} ${inner ? selectorTextOf(inner) : ""}`;
  }
  return text;
}

/**
 * Whether a selector of a root's sheets may hold a name. One that cannot be read may hold any.
 * @param {Document | ShadowRoot} root
 * @param {string} name A class with its dot, or an attribute with its opening bracket.
 */
export function isStyledBy(root, name) {
  return sheetsOf(root).some((sheet) => {
    const rules = rulesOf(sheet);
    if (!rules) return true;
    let known = selectorTexts.get(sheet);
    if (known?.length !== rules.length) {
      known = { length: rules.length, text: selectorTextOf(rules) };
      selectorTexts.set(sheet, known);
    }
    const followers = known.text.split(name).slice(1);
    return followers.some((rest) => !/^[\w-]/.test(rest));
  });
}
