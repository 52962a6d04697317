// Tells which hovers have brought an element into sight, so that a recording can repeat them.
//
// A style rule says so itself. What a script shows is known only by watching what appears while the mouse rests.
import { lineage } from "../dom/dom.js";

const CONTROLS = "a[href],button,input,select,summary,[role],[onclick],[tabindex]";
const MAX_WATCHED = 3000;
const LONGEST_CHAIN = 4;
/** What appears this soon after a click or a key is taken for its effect, and not for a hover's. */
const ACT_ECHO_MS = 300;
/** The properties by which a rule shows or hides. */
const SHOWING = ["display", "visibility", "opacity"];
/** The pseudo-class, and not the end of an escaped class name such as `.md\:hover`. */
const HOVER = /(?<!\\):hover(?![\w\\-])/g;

/** For each control that shows, what was under the mouse when it came, if that was its cause. @type {Map<Element, Element | null> | null} */
let causes = null;
/** @type {{on: Element | null, at: number}} */
let lastAct = { on: null, at: 0 };

/** The innermost element under the mouse. */
export function hovered() {
  return [...document.querySelectorAll(":hover")].at(-1) ?? null;
}

/** @param {Element} element */
function isShown(element) {
  return element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

/** Whether the mouse has been seen to move in this document. */
export function isWatching() {
  return causes !== null;
}

/** Notes a click or a key. */
export function acted() {
  lastAct = { on: hovered(), at: Date.now() };
}

/**
 * What to hover for a control that has just appeared, or null if the mouse had nothing to do with it.
 * @param {Element} control @param {Element} under @param {Set<Element>} appeared
 */
function causeOf(control, under, appeared) {
  const isOnNewControl = [...lineage(under)].some((outer) => appeared.has(outer));
  const holder = control.parentElement?.closest("tr,li,article,[role=row],[role=listitem],[role=treeitem]");
  // The mouse can land right where a row's button is about to be.
  if (isOnNewControl) return holder?.contains(under) && isFilledBefore(holder, appeared) ? holder : null;

  const invitesHover = under.closest(`${CONTROLS},li`) !== null || getComputedStyle(under).cursor === "pointer";
  return invitesHover || holder?.contains(under) || isBeside(control, under) ? under : null;
}

/** Whether an element has words of its own beside the controls that have just appeared in it. @param {Element} holder @param {Set<Element>} appeared */
function isFilledBefore(holder, appeared) {
  let ownLength = holder.textContent.trim().length;
  for (const control of appeared) {
    if (control.contains(holder)) return false;
    if (holder.contains(control)) ownLength -= control.textContent.trim().length;
  }
  return ownLength > 0;
}

/** Whether a control is within a trigger, or within its next of kin, as a menu is. @param {Element} control @param {Element} trigger */
function isBeside(control, trigger) {
  const wrapper = trigger.parentElement;
  const isPageItself = !wrapper || wrapper === document.body || wrapper === document.documentElement;
  return !isPageItself && wrapper.childElementCount <= 3 && wrapper.contains(control);
}

/** Notes what has come into sight under the resting mouse. It is called before each move. */
export function moved() {
  const before = causes;
  const visible = [...document.querySelectorAll(CONTROLS)].slice(0, MAX_WATCHED).filter(isShown);
  const appeared = new Set(visible.filter((control) => before !== null && !before.has(control)));
  const under = hovered();
  const followsAct = under === lastAct.on || Date.now() - lastAct.at <= ACT_ECHO_MS;

  causes = new Map();
  for (const control of visible) {
    const mayBeHover = appeared.has(control) && under !== null && !followsAct;
    causes.set(control, mayBeHover ? causeOf(control, under, appeared) : (before?.get(control) ?? null));
  }
}

/**
 * Yields the selector of each rule that shows or hides, with those of nested rules made whole.
 * @param {CSSRuleList} rules @param {string} outer
 * @returns {Generator<string>}
 */
function* showingSelectors(rules, outer = "") {
  for (const rule of rules) {
    if (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) continue;
    const selector = rule instanceof CSSStyleRule ? rule.selectorText.replaceAll("&", `:is(${outer})`) : outer;
    const style = "style" in rule && rule.style instanceof CSSStyleDeclaration ? rule.style : null;
    if (style && selector.includes(":hover") && SHOWING.some((name) => style.getPropertyValue(name))) yield selector;
    if (rule instanceof CSSImportRule) yield* showingSelectors(readableRules(rule.styleSheet), outer);
    if ("cssRules" in rule && rule.cssRules instanceof CSSRuleList) yield* showingSelectors(rule.cssRules, selector);
  }
}

/** @param {CSSStyleSheet | null} sheet @returns {CSSRuleList} */
function readableRules(sheet) {
  const none = new CSSStyleSheet().cssRules;
  try {
    return sheet && !sheet.disabled ? sheet.cssRules : none;
  } catch {
    return none; // another origin's, whose menus are left to the watching
  }
}

/** @param {Element} element */
function hoverRulesFor(element) {
  const root = element.getRootNode();
  if (!(root instanceof Document || root instanceof ShadowRoot)) return [];
  const sheets = [...root.styleSheets, ...root.adoptedStyleSheets];
  return sheets.flatMap((sheet) => [...showingSelectors(readableRules(sheet))]);
}

/**
 * The nearest element around another whose being hovered makes a rule apply to that one, or stop applying.
 * @param {Element} element @param {string} selector
 */
function hoveredAncestorFor(element, selector) {
  const appliesNow = element.matches(selector);
  if (appliesNow === element.matches(selector.replace(HOVER, ":not(*)"))) return null;
  const asIfHovered = selector.replace(HOVER, ":scope");
  for (let outer = element.parentElement; outer; outer = outer.parentElement) {
    if ([...outer.querySelectorAll(asIfHovered)].includes(element) === appliesNow) return outer;
  }
  return null;
}

/** What a person would point at to open a part of a group: the control before that part, or else the group. @param {Element} group @param {Element} part */
function triggerIn(group, part) {
  if (group.matches("tr,[role=row],article")) return group;
  const precedesPart = (/** @type {Element} */ other) =>
    other.compareDocumentPosition(part) === Node.DOCUMENT_POSITION_FOLLOWING;
  return [...group.querySelectorAll(CONTROLS)].find((control) => precedesPart(control) && isShown(control)) ?? group;
}

/** The hovers that style rules ask for, outermost first. @param {Element} element */
function hoversByStyle(element) {
  const selectors = hoverRulesFor(element);
  const triggers = new Set();
  for (const part of [...lineage(element)].reverse()) {
    for (const selector of selectors) {
      const group = hoveredAncestorFor(part, selector);
      if (group && group !== document.body) triggers.add(triggerIn(group, part));
    }
  }
  // A control's own icon or tooltip needs no more than the click does.
  return [...triggers].filter((trigger) => !trigger.contains(element) || trigger !== element.closest(CONTROLS));
}

/** The hovers that were seen to show an element, outermost first. @param {Element} element */
function hoversByWatching(element) {
  /** @type {Element[]} */
  const chain = [];
  let shown = element;
  while (chain.length < LONGEST_CHAIN) {
    const cause = causes?.get(shown.closest(CONTROLS) ?? shown);
    if (!cause?.checkVisibility() || chain.includes(cause)) break;
    chain.unshift(cause);
    shown = cause;
  }
  return chain;
}

/** What must be under the mouse, in turn, for an element to show. @param {Element} element @returns {Element[]} */
export function hoversFor(element) {
  const byStyle = hoversByStyle(element);
  if (byStyle.length === 0) return hoversByWatching(element);
  // A script may have shown the menu in which a rule then shows a part.
  return [...new Set([...hoversByWatching(byStyle[0]), ...byStyle])];
}
