// Reads the attributes with which Astro and inspector plugins mark an element's place.
import { addSite } from "./findings.js";

/** @typedef {import("./findings.js").Findings} Findings */

/** file:line:column, where the file may be left out and a tag's name may follow. */
const PLACE = /^(?:(.*?):)?(\d+):(\d+)(?::[\w.$-]+)?$/;

/** @param {any} element @param {Findings} found */
export function readInspectors(element, found) {
  const attribute = (/** @type {string} */ name) => element.getAttribute(name) ?? element[name];
  const file = attribute("data-source-file");

  /** @param {unknown} text @param {number} firstColumn What the plugin calls the first column. */
  function addPlace(text, firstColumn) {
    const parts = typeof text === "string" && PLACE.exec(text);
    if (!parts) return;
    const column = Number(parts[3]) - firstColumn + 1;
    addSite(found, { via: "attribute", file: parts[1] ?? file, line: Number(parts[2]), column });
  }
  addPlace(attribute("data-insp-path"), 1);
  addPlace(attribute("data-v-inspector") ?? element.__vnode?.props?.__v_inspector, 1);
  addPlace(attribute("data-locatorjs"), 0);
  addPlace(attribute("data-source-loc"), 1);

  const line = attribute("data-source-line");
  if (file && line) addSite(found, { via: "attribute", file, line: Number(line) });
  found.file = file ?? "";
}

/** @param {any} element @param {Findings} found */
export function readAstro(element, found) {
  // Astro's toolbar takes the attributes off, and Sightline notes what it took.
  const removed = /** @type {any} */ (window)[Symbol.for("sightline.removed")];
  const attribute = (/** @type {string} */ name) => element.getAttribute(name) ?? removed?.(element, name);

  const file = attribute("data-astro-source-file");
  if (!file && !isAstroMarkup(element)) return false;
  found.framework = "astro";
  if (!file) return true;

  const place = attribute("data-astro-source-loc") ?? "";
  const [line, column] = place.split(":").map(Number);
  addSite(found, { via: "astro", file, line, column, component: /([^/\\]+)\.astro$/.exec(file)?.[1] });
  found.file = file;
  return true;
}

/** What lies in an island is another framework's. @param {Element} element */
function isAstroMarkup(element) {
  const isAstroPage = document.querySelector('astro-dev-toolbar, astro-island, meta[content^="Astro "]') !== null;
  return isAstroPage && !element.closest("astro-island");
}
