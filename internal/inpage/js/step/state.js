// What an expectation may ask of an element.
import { focused, holds } from "../dom/dom.js";
import { isDisabled } from "../dom/field.js";
import { element } from "../dom/refs.js";

/**
 * @param {number} ref
 * @param {string[]} attributeNames
 */
export function of(ref, attributeNames) {
  const subject = element(ref);
  if (!subject) return { gone: true };

  /** Those that it has. @type {Record<string, string>} */
  const attributes = {};
  for (const name of attributeNames) {
    const value = subject.getAttribute(name);
    if (value !== null) attributes[name] = value;
  }
  return { enabled: !isDisabled(subject), focused: holds(subject, focused()), attributes };
}
