// Asks Angular's debugging functions.
import { addComponent } from "./component.js";
import { addHandler, addSite, MAX_SITES } from "./findings.js";

/** @typedef {import("./findings.js").Findings} Findings */

/** @param {any} component @returns {{className?: string, filePath?: string} | undefined} */
function debugInfoOf(component) {
  return component?.constructor.ɵcmp?.debugInfo;
}

/** @param {any} element @param {Findings} found */
export function readAngular(element, found) {
  if (!element.closest("[ng-version]")) return false;

  const { ng } = /** @type {any} */ (window);
  found.framework = "angular";
  found.production = !ng?.getOwningComponent;
  if (found.production) return true;

  const owner = ng.getOwningComponent(element);
  const info = debugInfoOf(owner ?? ng.getComponent(element));
  found.component = info?.className ?? "";
  found.file ||= info?.filePath ?? "";
  if (owner) addComponent(found, found.component, {}, owner);
  addHosts(found, ng, element);

  for (const { name, callback, type } of ng.getListeners(element)) {
    if (type === "dom") addHandler(found, name, callback);
  }
  return true;
}

/**
 * Adds the tag of the component whose template holds an element, then that of its owner, and so on.
 * @param {Findings} found @param {any} ng @param {Element} element
 */
function addHosts(found, ng, element) {
  let owner = ng.getOwningComponent(element);
  let up = 0;
  for (let host = element.parentElement; host; host = host.parentElement) {
    if (!owner || found.sites.length >= MAX_SITES) return;
    up++;
    if (ng.getComponent(host) !== owner) continue;

    owner = ng.getOwningComponent(host);
    const info = debugInfoOf(owner);
    if (!info?.filePath) continue;
    addSite(found, { via: "angular", up, file: info.filePath, component: info.className, call: true });
  }
}
