// Small tools for the document. Text always goes in as text, never as markup.
/** @import { Box } from "./types.js" */

/** @typedef {Node | string | false | undefined | null} Child A false one is left out. */

const TOAST_BASE_MS = 3000;
const TOAST_MS_PER_LETTER = 40;

/**
 * @param {string} id
 * @returns {any}
 */
export function byId(id) {
  return document.getElementById(id);
}

/**
 * Replaces an element's children.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [properties]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

/**
 * A button with a border.
 * @param {string} label
 * @param {() => unknown} action
 * @param {Record<string, unknown>} [properties]
 */
export function button(label, action, properties = {}) {
  return make("button", { type: "button", onclick: guarded(action), ...properties }, label);
}

/**
 * A button that is only its label.
 * @param {string} label
 * @param {() => unknown} action
 * @param {Record<string, unknown>} [properties]
 */
export function plainButton(label, action, properties = {}) {
  return button(label, action, { className: "plain", ...properties });
}

/**
 * Sets a list's options. It leaves them alone unless they differ, since the list may be open.
 * @param {HTMLSelectElement} select
 * @param {{value: string, label: string}[]} options
 * @param {string} chosen
 */
export function setOptions(select, options, chosen) {
  if (hasChanged(select, options)) fill(select, ...options.map(({ value, label }) => make("option", { value }, label)));
  select.value = chosen;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Reports whether an element is to show other data than when this was last asked.
 * @param {Element} element
 * @param {unknown} data
 */
export function hasChanged(element, data) {
  const encoded = JSON.stringify(data);
  if (drawnFrom.get(element) === encoded) return false;
  drawnFrom.set(element, encoded);
  return true;
}

/**
 * An element of SVG.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/**
 * @param {Box} box
 * @param {string} [classes]
 */
export function outline({ x, y, width, height }, classes = "") {
  return shape("rect", { x, y, width, height, rx: 2, class: `box ${classes}` });
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  const readingTime = TOAST_BASE_MS + text.length * TOAST_MS_PER_LETTER;
  toastTimer = window.setTimeout(() => fill(byId("toast")), readingTime);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Tells the person of a failure.
 * @param {unknown} error
 */
export function report(error) {
  toast(messageOf(error));
}

/**
 * Makes a handler whose failure the person is told of.
 * @param {(event: any) => unknown} action
 */
export function guarded(action) {
  return async (/** @type {Event} */ event) => {
    try {
      await action(event);
    } catch (error) {
      report(error);
    }
  };
}

/**
 * Shows a word and a spinner in the address bar while some work lasts.
 * @template T
 * @param {string} word
 * @param {Promise<T>} work
 */
export async function whileShowing(word, work) {
  byId("working").textContent = word;
  try {
    return await work;
  } finally {
    fill(byId("working"));
  }
}
