// Tries declarations and words in the live page, until they are reset or the page loads again.
import { longhandsOf } from "../css/longhands.js";
import { EVERY, squash } from "../dom/dom.js";
import { element } from "../dom/refs.js";
import { lay, lift } from "../picture/sheets.js";
import { whyInactive } from "./inactive.js";
import { quietly, rootOf, styleOf, trial } from "./suspect.js";
import { holderOf } from "./why.js";

/** @typedef {{property: string, value: string}} Declaration */

/**
 * What is being tried on one element.
 * @typedef {object} Tryout
 * @property {CSSStyleDeclaration} style
 * @property {Map<Text, {written: string, tried: string}>} texts
 */

// An attribute follows its element when the list around it changes, and a selector of its place would not.
const MARK = "data-sightline-try";

/** @type {Map<Element, Tryout>} */
const tryouts = new Map();

function layRules() {
  lift("tried");

  /** @type {Map<Document | ShadowRoot, string>} */
  const sheets = new Map();
  let index = 0;
  for (const [subject, { style }] of tryouts) {
    if (!subject.isConnected || style.length === 0) continue;
    subject.setAttribute(MARK, String(index));
    const rule = `[${MARK}="${index}"]${EVERY}{${style.cssText}}`;
    const root = rootOf(subject);
    sheets.set(root, (sheets.get(root) ?? "") + rule);
    index++;
  }

  for (const [root, rules] of sheets) lay("tried", root, rules);
}

/** @param {Element} subject @param {Declaration} declaration */
function holdsAlready(subject, { property, value }) {
  const { style } = document.createElement("div");
  style.setProperty(property, value);
  const forced = style.cssText.replace(/;$/, "");
  if (forced === "") return false;

  const longhands = longhandsOf(property);
  const look = () => longhands.map((longhand) => styleOf(subject, longhand)).join();
  return trial(subject, forced, look) === look();
}

/** @param {Element} subject */
function textsOf(subject) {
  const walker = document.createTreeWalker(subject, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) {
    const text = /** @type {Text} */ (walker.currentNode);
    if (text.data.trim()) texts.push(text);
  }
  return texts;
}

/**
 * What each declaration would replace.
 * @param {{ref: number, declarations: Declaration[]}} request
 */
export function inspect({ ref, declarations }) {
  const subject = /** @type {Element} */ (element(ref));

  const each = declarations.map((declaration) => {
    const valid = CSS.supports(declaration.property, declaration.value);
    return {
      valid,
      longhands: longhandsOf(declaration.property),
      from: styleOf(subject, declaration.property),
      holds: valid && quietly(subject, () => holdsAlready(subject, declaration)),
    };
  });
  const words = textsOf(subject).map((text) => text.data);
  return { holder: holderOf(subject), each, text: squash(words.join("")) };
}

/**
 * Puts the words in the first run of text, and empties the others.
 * @param {Element} subject @param {Tryout} tryout @param {string} words
 */
function putWords(subject, tryout, words) {
  restoreTexts(tryout);
  for (const [index, text] of textsOf(subject).entries()) {
    const tried = index === 0 ? words : "";
    tryout.texts.set(text, { written: text.data, tried });
    text.data = tried;
  }
}

/** @param {Tryout} tryout */
function restoreTexts({ texts }) {
  for (const [text, { written, tried }] of texts) {
    // What the page has written since, as by a hot update, is newer than both.
    if (text.data === tried) text.data = written;
  }
  texts.clear();
}

/** @param {{ref: number, declarations: Declaration[], text: string | null}} request */
export function put({ ref, declarations, text }) {
  const subject = /** @type {Element} */ (element(ref));
  const tryout = tryouts.get(subject) ?? { style: document.createElement("div").style, texts: new Map() };
  tryouts.set(subject, tryout);

  for (const { property, value } of declarations) tryout.style.setProperty(property, value, "important");
  if (text !== null) putWords(subject, tryout, text);

  return quietly(subject, () => {
    layRules();
    return declarations.map(({ property }) => ({
      to: styleOf(subject, property),
      inactive: whyInactive(subject, property),
    }));
  });
}

/**
 * @param {number} ref Zero for every element.
 * @returns {number} How many elements had been changed.
 */
export function reset(ref) {
  const chosen = [...tryouts].filter(([subject]) => ref === 0 || subject === element(ref));
  for (const [subject, tryout] of chosen) {
    restoreTexts(tryout);
    tryouts.delete(subject);
    quietly(subject, () => subject.removeAttribute(MARK));
  }
  layRules();
  return chosen.length;
}
