// Reads the records that Svelte leaves on elements.
import { addSite, MAX_SITES, MAX_WALK } from "./findings.js";

/** @typedef {import("./findings.js").Findings} Findings */

const MAX_PEERS = 20;

/** @param {any} element @param {Findings} found */
export function readSvelte(element, found) {
  const meta = element.__svelte_meta;
  if (!meta) return false;

  // Svelte 4 counts lines from 0, and marks its records with a character offset.
  const lineShift = "char" in meta.loc ? 1 : 0;
  const elements = [element, ...document.querySelectorAll("body *")].slice(0, MAX_WALK);

  /** @param {{file: string, line: number, column: number}} place */
  const siteAt = ({ file, line, column }) => ({
    via: "svelte",
    peers: peersFrom(file, elements, lineShift),
    file,
    line,
    column: column + 1,
    component: /([^/]+)\.svelte$/.exec(file)?.[1],
  });

  found.framework = "svelte";
  found.file ||= meta.loc.file;
  addSite(found, siteAt({ ...meta.loc, line: meta.loc.line + lineShift }));

  let block = meta.parent;
  for (let i = 0; block && i < MAX_WALK && found.sites.length < MAX_SITES; i++) {
    if (block.type === "component") addSite(found, { ...siteAt(block), call: true });
    block = block.parent;
  }
  return true;
}

/**
 * One element for each of some lines of a file.
 * @param {string} file @param {any[]} elements @param {number} lineShift
 */
function peersFrom(file, elements, lineShift) {
  const byLine = new Map();
  for (const element of elements) {
    const place = element.__svelte_meta?.loc;
    if (place?.file !== file) continue;
    byLine.set(place.line, { tag: element.localName, line: place.line + lineShift });
    if (byLine.size === MAX_PEERS) break;
  }
  return [...byLine.values()];
}
