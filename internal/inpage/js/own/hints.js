// Reads what frameworks leave on an element. It runs in the page's own world, so Go trusts none of it.
import { readAngular } from "./angular.js";
import { addHandler } from "./findings.js";
import { readAstro, readInspectors } from "./inspectors.js";
import { readPreact } from "./preact.js";
import { fiberOf, readReact } from "./react.js";
import { readSvelte } from "./svelte.js";
import { readVue, readVue2 } from "./vue.js";

/** @typedef {import("./findings.js").Findings} Findings */

const MAX_TEXT = 1000;

/** @param {any} element */
export function hints(element) {
  /** @type {Findings} */
  const found = {
    framework: "",
    production: false,
    serverMade: false,
    foreign: false,
    component: "",
    file: "",
    sites: [],
    handlers: [],
    keys: [],
    kept: [],
  };

  for (const read of [readInspectors, readFramework, readDelegated, readCellKeys]) {
    try {
      read(element, found);
    } catch {
      // A framework's internals differ from what is expected, and the other readers may still know.
    }
  }
  return { __proto__: null, ...found.kept, json: encode({ ...found, kept: [] }) };
}

/** @param {any} element @param {Findings} found */
function readFramework(element, found) {
  for (const read of [readReact, readSvelte, readAstro, readVue, readVue2, readAngular, readPreact]) {
    if (read(element, found)) return;
  }
  readAnnounced(found);
}

/**
 * Table libraries key a cell by its column, or by its row and column.
 * @param {any} element @param {Findings} found
 */
function readCellKeys(element, found) {
  const cell = element.closest("td, th");
  if (!cell) return;

  const fiber = fiberOf(cell);
  const keys = [cell.__vnode?.key, cell.__vueParentComponent?.vnode.key, fiber?.key, fiber?.return?.key];
  found.keys = keys.filter((key) => typeof key === "string");
}

/**
 * The handlers that Solid, Svelte and jQuery keep for themselves, and call from a listener of their own.
 * @param {any} element @param {Findings} found
 */
function readDelegated(element, found) {
  for (const key of Object.keys(element)) {
    const event = /^(?:\$\$|__)([a-z]+)$/.exec(key)?.[1];
    if (event) addHandler(found, event, element[key]);
  }

  for (const symbol of Object.getOwnPropertySymbols(element)) {
    if (symbol.description !== "events") continue;
    for (const event in element[symbol]) addHandler(found, event, element[symbol][event]);
  }

  const ofJQuery = /** @type {any} */ (window).jQuery?._data?.(element, "events") ?? {};
  for (const event in ofJQuery) addHandler(found, event, ofJQuery[event][0]?.handler);
}

/**
 * These leave nothing on an element, but announce themselves to the page.
 * @param {Findings} found
 */
function readAnnounced(found) {
  if ("Solid$$" in window || "_$DX_DELEGATE" in document) {
    found.framework = "solid";
    found.production = !("Solid$$" in window);
    return;
  }

  if (!("__svelte" in window)) return;
  const hasRecords = [...document.querySelectorAll("body *")].some((element) => "__svelte_meta" in element);
  if (hasRecords) return;
  found.framework = "svelte";
  found.production = true;
}

/**
 * JSON, without the page's JSON object, which the page may have replaced.
 * @param {any} value @returns {string}
 */
function encode(value) {
  if (typeof value === "string") return encodeText(value);
  if (typeof value === "boolean") return `${value}`;
  if (typeof value === "number") {
    const isFiniteNumber = value - value === 0;
    return isFiniteNumber ? `${value}` : "0";
  }
  if (typeof value !== "object" || value === null) return "null";

  const isList = Array.isArray(value);
  let members = "";
  for (const key of Object.keys(value)) {
    if (members) members += ",";
    if (!isList) members += `"${key}":`;
    members += encode(value[key]);
  }
  return isList ? `[${members}]` : `{${members}}`;
}

/** @param {string} text */
function encodeText(text) {
  const quotesBackslashesAndControls = /[^ !#-[\]-\uffff]/g;
  const escapeUnit = (/** @type {string} */ unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${text.slice(0, MAX_TEXT).replace(quotesBackslashesAndControls, escapeUnit)}"`;
}
