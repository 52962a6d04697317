// Partial matches of names and text. scrub.HoldsWords in Go follows the same rule.
import { fold, squash, straighten } from "./dom.js";

const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}ー]/u;
const LETTER = /[\p{L}\p{M}]/u;
const DIGIT = /\p{Nd}/u;

/** Whether a place lies between two digits of one number. @param {string} text @param {number} at */
function insideNumber(text, at) {
  const isDigit = (/** @type {number} */ i) => DIGIT.test(text.charAt(i));
  const isSeparator = (/** @type {number} */ i) => /[.,]/.test(text.charAt(i)) && isDigit(i - 1) && isDigit(i + 1);
  return (isDigit(at - 1) && isDigit(at)) || isSeparator(at) || isSeparator(at - 1);
}

/** A capital after a small letter begins a word, since inline elements run together. @param {string} text @param {number} at */
function insideWord(text, at) {
  const [before, first] = [text.charAt(at - 1), text.charAt(at)];
  if (!LETTER.test(before) || !LETTER.test(first) || UNSPACED.test(before + first)) return false;
  return !(/\p{Ll}/u.test(before) && /\p{Lu}/u.test(first));
}

/**
 * Whether a text holds some words, from the start of a word and not cutting a number.
 * @param {string} text
 * @param {string} wanted Folded.
 */
export function holdsWords(text, wanted) {
  const folded = fold(text);
  if (wanted === "" || !folded.includes(wanted)) return false;
  const plain = straighten(squash(text));
  const cased = plain.length === folded.length ? plain : folded;
  for (let at = folded.indexOf(wanted); at >= 0; at = folded.indexOf(wanted, at + 1)) {
    if (!insideWord(cased, at) && !insideNumber(cased, at) && !insideNumber(cased, at + wanted.length)) return true;
  }
  return false;
}

/** @param {string} text */
function pairsOf(text) {
  return new Set(Array.from({ length: text.length - 1 }, (_, i) => text.slice(i, i + 2)));
}

/** The few names that are most like one that was not found. @param {string[]} names @param {string} wanted Folded. */
export function nearest(names, wanted) {
  const pairs = pairsOf(wanted);
  /** @param {string} name */
  const likeness = (name) => {
    const own = pairsOf(fold(name.slice(0, 200)));
    const shared = [...pairs].filter((pair) => own.has(pair)).length;
    return (2 * shared) / (pairs.size + own.size || 1) + Number(fold(name).includes(wanted));
  };
  return [...new Set(names)]
    .map((name) => ({ name, likeness: likeness(name) }))
    .filter((near) => near.likeness >= 0.5)
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, 3)
    .map((near) => near.name);
}
