// Describes an element in the terms that its source would use, for matching the two.
import { clip, squash } from "./dom.js";
import { element } from "./refs.js";

const COMPARED = ["id", "type", "name", "href", "src", "alt", "title", "placeholder", "for", "role", "aria-label", "value"];
const LONGEST_CHAIN = 40;

/** @param {Element} of */
function outer(of) {
  return of.parentElement ?? (of.parentNode instanceof ShadowRoot ? of.parentNode.host : null);
}

/** The element, then each of its ancestors. @param {number} ref */
export function chain(ref) {
  const shapes = [];
  for (let at = element(ref); at && shapes.length < LONGEST_CHAIN; at = outer(at)) {
    const { localName, attributes } = at;
    const twins = [...(at.parentNode?.children ?? [])].filter((sibling) => sibling.localName === localName);
    const own = [...at.childNodes].filter((child) => child instanceof Text).map((text) => text.data);
    const compared = [...attributes].filter(({ name }) => COMPARED.includes(name) || name.startsWith("data-"));
    shapes.push({
      tag: localName,
      classes: [...at.classList].slice(0, 60),
      attributes: Object.fromEntries(compared.slice(0, 30).map(({ name, value }) => [name, value.slice(0, 300)])),
      text: clip(squash(own.join("")), 2000),
      content: shapes.length < 3 ? squash((at.textContent ?? "").slice(0, 2000)) : "",
      index: twins.indexOf(at),
      twins: twins.length,
    });
  }
  return shapes;
}

/** @param {number} ref @param {number} steps */
export function ancestor(ref, steps) {
  let at = element(ref);
  for (let i = 0; at && i < steps; i++) at = outer(at);
  return at;
}
