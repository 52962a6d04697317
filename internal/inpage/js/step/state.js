// What an expectation may ask of an element.
import { focused, holds } from "../dom/dom.js";
import { isDisabled } from "../dom/field.js";
import { element } from "../dom/refs.js";

/** @param {number} ref @param {string[]} names */
export function of(ref, names) {
  const subject = element(ref);
  if (!subject) return {};
  const attributes = Object.fromEntries(names.map((name) => [name, subject.getAttribute(name)]));
  return { enabled: !isDisabled(subject), focused: holds(subject, focused()), attributes };
}
