// Reads the records that Svelte leaves on elements.
import { addSite } from "./findings.js";

const MAX_WALK = 5000;
const MAX_SITES = 20;

/** @param {any} element @param {import("./findings.js").Findings} found */
export function readSvelte(element, found) {
  const meta = element.__svelte_meta;
  if (!meta) return false;
  found.framework = "svelte";
  // Svelte 4 counts lines from 0, and marks its records with a character offset.
  const base = "char" in meta.loc ? 1 : 0;
  /** @param {string} file */
  const component = (file) => /([^/]+)\.svelte$/.exec(file)?.[1];
  const all = [element, ...document.querySelectorAll("body *")].slice(0, MAX_WALK);
  /** @param {string} file */
  const peers = (file) => {
    const byLine = new Map();
    for (const { localName: tag, __svelte_meta: other } of all)
      if (other?.loc?.file === file && byLine.size < 20)
        byLine.set(other.loc.line, { tag, line: other.loc.line + base });
    return [...byLine.values()];
  };
  addSite(found, {
    via: "svelte",
    peers: peers(meta.loc.file),
    file: meta.loc.file,
    line: meta.loc.line + base,
    column: meta.loc.column + 1,
    component: component(meta.loc.file),
  });
  found.file ||= meta.loc.file;
  for (let at = meta.parent, i = 0; at && i < MAX_WALK && found.sites.length < MAX_SITES; at = at.parent, i++) {
    if (at.type === "component")
      addSite(found, {
        via: "svelte",
        peers: peers(at.file),
        file: at.file,
        line: at.line,
        column: at.column + 1,
        component: component(at.file),
        call: true,
      });
  }
  return true;
}
