// Tells one of several like elements by the row that it is in, which holds however the rows are sorted.
import { closest, fold, queryAll, squash } from "./dom.js";
import { nameOf } from "./name.js";
import { CONTROLS, roleOf } from "./role.js";
import { activity } from "./watch.js";

const HOLDERS = "tr,[role=row],li,[role=listitem],article,[role=article]";

const HOLDER_ROLES = new Set(["row", "listitem", "article"]);
const MAX_TEXTS = 8;

/**
 * Whether a control is the only one of its role and name in an element.
 * @param {Element} control
 * @param {Element} holder
 */
function isAloneIn(control, holder) {
  const role = roleOf(control);
  const name = CONTROLS.has(role) ? fold(nameOf(control, role)) : "";
  if (!name) return false;
  const isTwin = (/** @type {Element} */ inner) => roleOf(inner) === role && fold(nameOf(inner, role)) === name;
  return queryAll("*", holder).filter(isTwin).length <= 1;
}

/** The first few short texts of a row that no other row has. @param {Element} holder */
function tellingTexts(holder) {
  const holders = activity.hasShadowRoots ? queryAll(HOLDERS) : [...document.querySelectorAll(HOLDERS)];
  const others = holders.filter((other) => other !== holder).map((other) => other.textContent);
  const otherText = fold(others.join(" "));

  const telling = [];
  const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node instanceof Text && telling.length < MAX_TEXTS; node = walker.nextNode()) {
    const parent = node.parentElement;
    if (!parent?.checkVisibility() || closest(parent, "[aria-hidden=true],button,select")) continue;
    const text = squash(node.data);
    if (text.length > 2 && text.length <= 60 && !otherText.includes(fold(text))) telling.push(text);
  }
  return telling;
}

/** A target for the row, item or card in which a control is the only one of its name, or else "". @param {Element} control */
export function holderOf(control) {
  const holder = closest(control, HOLDERS);
  if (!holder || !HOLDER_ROLES.has(roleOf(holder)) || !isAloneIn(control, holder)) return "";

  const telling = tellingTexts(holder);
  // A number is likelier than a word to be another in the next run.
  const best = telling.find((text) => !/\d/.test(text)) ?? telling[0];
  return best ? `${roleOf(holder)} ${JSON.stringify(best)}` : "";
}
