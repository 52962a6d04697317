// Tells one of several like elements by the row that it is in, which holds however the rows are sorted.
import { closest, fold, queryAll, squash } from "./dom.js";
import { nameOf } from "./name.js";
import { CONTROLS, roleOf } from "./role.js";
import { activity } from "./watch.js";

const HOLDERS = "tr,[role=row],li,[role=listitem],article,[role=article]";

/** A target for the row, item or card in which a control is the only one of its name, or else "". @param {Element} control */
export function holderOf(control) {
  const role = roleOf(control);
  const name = CONTROLS.has(role) ? fold(nameOf(control, role)) : "";
  const holder = name ? closest(control, HOLDERS) : null;
  const kind = holder ? roleOf(holder) : "";
  if (!holder || !/^(row|listitem|article)$/.test(kind)) return "";
  if (queryAll("*", holder).filter((inner) => roleOf(inner) === role && fold(nameOf(inner, role)) === name).length > 1)
    return "";
  const holders = activity.hasShadowRoots ? queryAll(HOLDERS) : [...document.querySelectorAll(HOLDERS)];
  const others = fold(holders.reduce((text, other) => (other === holder ? text : `${text} ${other.textContent}`), ""));
  const telling = [];
  const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node instanceof Text && telling.length < 8; node = walker.nextNode()) {
    const text = squash(node.data);
    const shown =
      node.parentElement?.checkVisibility() && !closest(node.parentElement, "[aria-hidden=true],button,select");
    if (shown && text.length > 2 && text.length <= 60 && !others.includes(fold(text))) telling.push(text);
  }
  // A number is likelier than a word to be another in the next run.
  const best = telling.find((text) => !/\d/.test(text)) ?? telling[0];
  return best ? `${kind} ${JSON.stringify(best)}` : "";
}
