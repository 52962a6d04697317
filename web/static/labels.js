// How elements, places and steps are named to the person.
/** @import { PickedElement, Source, Step } from "./types.js" */

const MAX_NAME_LENGTH = 60;

/** @param {PickedElement} element */
export function nameOf({ tag, name, text }) {
  const words = name || text;
  return words ? `${tag} “${words.slice(0, MAX_NAME_LENGTH)}”` : tag;
}

/**
 * The file, line and component to edit, or "".
 * @param {Source | undefined} source
 */
export function placeOf(source) {
  const place = source?.edit_at ?? source;
  if (!place?.file) return "";
  const line = place.line ? `:${place.line}` : "";
  const component = place.component ? ` · ${place.component}` : "";
  return place.file + line + component;
}

/**
 * The letter of a region.
 * @param {number} index
 */
export function letterOf(index) {
  return String.fromCharCode("A".charCodeAt(0) + index);
}

/** @param {Step} step */
export function describeStep({ action, target, url, text, value, key }) {
  return [action, target ?? url, text ?? value ?? key].filter(Boolean).join(" ");
}

/** @param {string} text */
export function capitalize(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
