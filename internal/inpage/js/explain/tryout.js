// Tries declarations and words in the live page, until they are reset or the page loads again.
import { EVERY, squash } from "../dom/dom.js";
import { counter, element, resume } from "../dom/refs.js";
import { lay, lift } from "../picture/sheets.js";
import { quietly, styleOf, trial } from "./suspect.js";
import { holderOf, inactive, longhandsOf } from "./why.js";

// An attribute follows its element when the list around it changes, and a selector of its place would not.
const MARK = "data-sightline-try";

/** @type {Map<Element, {style: CSSStyleDeclaration, texts: Map<Text, string>}>} */
const tried = new Map();

function apply() {
  lift("tried");
  /** @type {Map<Document | ShadowRoot, string>} */
  const sheets = new Map();
  for (const [index, [subject, { style }]] of [...tried].entries()) {
    if (!subject.isConnected || style.length === 0) continue;
    const root = /** @type {Document | ShadowRoot} */ (subject.getRootNode());
    subject.setAttribute(MARK, String(index));
    sheets.set(root, `${sheets.get(root) ?? ""}[${MARK}="${index}"]${EVERY}{${style.cssText}}`);
  }
  for (const [root, rules] of sheets) lay("tried", root, rules);
}

/** @param {Element} subject @param {string} property */
const lookOf = (subject, property) =>
  longhandsOf(property)
    .map((name) => styleOf(subject, name))
    .join();

/** @param {Element} subject @param {string} property @param {string} value */
function holdsAlready(subject, property, value) {
  const { style } = document.createElement("div");
  style.setProperty(property, value);
  const forced = style.cssText.replace(/;$/, "");
  return forced !== "" && trial(subject, forced, () => lookOf(subject, property)) === lookOf(subject, property);
}

/** @param {Element} subject */
function textsOf(subject) {
  const walker = document.createTreeWalker(subject, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode())
    if (walker.currentNode.nodeValue?.trim()) texts.push(/** @type {Text} */ (walker.currentNode));
  return texts;
}

/** What each declaration would replace. @param {{next: number[], ref: number, declarations: [string, string][]}} request */
export function inspect({ next, ref, declarations }) {
  resume(next);
  const subject = /** @type {Element} */ (element(ref));
  const each = declarations.map(([property, value]) => ({
    valid: CSS.supports(property, value),
    longhands: longhandsOf(property),
    from: styleOf(subject, property),
    holds: CSS.supports(property, value) && quietly(subject, () => holdsAlready(subject, property, value)),
  }));
  const text = squash(
    textsOf(subject)
      .map((node) => node.data)
      .join(""),
  );
  return { holder: holderOf(subject), each, text, next: counter.next };
}

/** @param {number} ref @param {[string, string][]} declarations @param {string | null} text */
export function put(ref, declarations, text) {
  const subject = /** @type {Element} */ (element(ref));
  const own = tried.get(subject) ?? { style: document.createElement("div").style, texts: new Map() };
  tried.set(subject, own);
  for (const [property, value] of declarations) own.style.setProperty(property, value, "important");
  for (const [index, node] of text === null ? [] : textsOf(subject).entries()) {
    if (!own.texts.has(node)) own.texts.set(node, node.data);
    node.data = index === 0 ? (text ?? "") : "";
  }
  return quietly(subject, () => {
    apply();
    return declarations.map(([property]) => ({
      to: styleOf(subject, property),
      inactive: inactive(subject, property),
    }));
  });
}

/** @param {number} ref Zero for every element. @returns {number} How many elements had been changed. */
export function reset(ref) {
  const chosen = [...tried].filter(([subject]) => !ref || subject === element(ref));
  for (const [subject, { texts }] of chosen) {
    for (const [node, data] of texts) node.data = data;
    tried.delete(subject);
    quietly(subject, () => subject.removeAttribute(MARK));
  }
  apply();
  return chosen.length;
}
