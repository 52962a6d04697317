// Describes an element in the terms that its source would use, for matching the two.
import { clip, squash } from "./dom.js";
import { element } from "./refs.js";

const COMPARED = ["id", "type", "name", "href", "src", "alt", "title", "placeholder", "for", "role", "aria-label", "value"];
const LONGEST_CHAIN = 40;

/** @param {Element} of */
function outer(of) {
  return of.parentElement ?? (of.parentNode instanceof ShadowRoot ? of.parentNode.host : null);
}

/** @param {Element} of */
function twinsOf(of) {
  return [...(of.parentNode?.children ?? [])].filter((sibling) => sibling.localName === of.localName);
}

/** The element, then each of its ancestors. @param {number} ref */
export function chain(ref) {
  const shapes = [];
  for (let at = element(ref); at && shapes.length < LONGEST_CHAIN; at = outer(at)) {
    const { localName, attributes } = at;
    const twins = twinsOf(at);
    const own = [...at.childNodes].filter((child) => child instanceof Text).map((text) => text.data);
    const compared = [...attributes].filter(({ name }) => COMPARED.includes(name) || name.startsWith("data-"));
    shapes.push({
      tag: localName,
      classes: [...at.classList].slice(0, 60),
      attributes: Object.fromEntries(compared.slice(0, 30).map(({ name, value }) => [name, value.slice(0, 300)])),
      text: clip(squash(own.join("")), 2000),
      content: shapes.length < 3 ? squash((at.textContent ?? "").slice(0, 2000)) : "",
      children: [...at.children].slice(0, 8).map((child) => child.localName),
      index: twins.indexOf(at),
      twins: twins.length,
    });
  }
  return shapes;
}

/** An ancestor, or one of its twins unless that index is -1. @param {number} ref @param {number} steps @param {number} twin */
export function relative(ref, steps, twin) {
  let at = element(ref);
  for (let i = 0; at && i < steps; i++) at = outer(at);
  return at && twin >= 0 ? twinsOf(at)[twin] : at;
}
