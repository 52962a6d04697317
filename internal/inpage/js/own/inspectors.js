// Reads the attributes with which Astro and inspector plugins mark an element's place.
import { addSite } from "./findings.js";

/** @param {any} element @param {import("./findings.js").Findings} found */
export function readInspectors(element, found) {
  const attribute = (/** @type {string} */ name) => element.getAttribute(name) ?? element[name];
  const inspector = attribute("data-v-inspector") ?? element.__vnode?.props?.__v_inspector;
  for (const [text, base] of [
    [attribute("data-insp-path"), 0],
    [inspector, 0],
    [attribute("data-locatorjs"), 1],
    [attribute("data-source-loc"), 0],
  ]) {
    const parts = /^(?:(.*?):)?(\d+):(\d+)(?::[\w.$-]+)?$/.exec(typeof text === "string" ? text : "");
    if (parts)
      addSite(found, {
        via: "attribute",
        file: parts[1] ?? attribute("data-source-file"),
        line: Number(parts[2]),
        column: Number(parts[3]) + base,
      });
  }
  const file = attribute("data-source-file");
  if (file && attribute("data-source-line"))
    addSite(found, { via: "attribute", file, line: Number(attribute("data-source-line")) });
  found.file = file ?? "";
}

/** @param {any} element @param {import("./findings.js").Findings} found */
export function readAstro(element, found) {
  const removed = /** @type {any} */ (window)[Symbol.for("sightline.removed")];
  /** @param {any} of @param {string} name */
  const attribute = (of, name) => of.getAttribute(name) ?? removed?.(of, name);
  const file = attribute(element, "data-astro-source-file");
  if (file) {
    const [line, column] = (attribute(element, "data-astro-source-loc") ?? "").split(":").map(Number);
    addSite(found, { via: "astro", file, line, column, component: /([^/\\]+)\.astro$/.exec(file)?.[1] });
    found.file = file;
  } else if (
    element.closest("astro-island") ||
    !document.querySelector('astro-dev-toolbar, astro-island, meta[content^="Astro "]')
  ) {
    return false;
  }
  found.framework = "astro";
  return true;
}
