// Asks Angular's debugging functions.
import { addComponent } from "./component.js";
import { addHandler, addSite } from "./findings.js";

const MAX_SITES = 20;

/** @param {any} element @param {import("./findings.js").Findings} found */
export function readAngular(element, found) {
  if (!element.closest("[ng-version]")) return false;
  const { ng } = /** @type {any} */ (window);
  found.framework = "angular";
  found.production = !ng?.getOwningComponent;
  if (found.production) return true;
  /** @param {any} component */
  const about = (component) => component?.constructor.ɵcmp?.debugInfo;
  let owner = ng.getOwningComponent(element);
  found.component = about(owner ?? ng.getComponent(element))?.className ?? "";
  found.file ||= about(owner ?? ng.getComponent(element))?.filePath ?? "";
  if (owner) addComponent(found, found.component, {}, owner);
  for (
    let at = element.parentElement, up = 1;
    at && owner && found.sites.length < MAX_SITES;
    at = at.parentElement, up++
  ) {
    if (ng.getComponent(at) !== owner) continue;
    owner = ng.getOwningComponent(at);
    if (about(owner)?.filePath)
      addSite(found, {
        via: "angular",
        up,
        file: about(owner).filePath,
        component: about(owner).className,
        call: true,
      });
  }
  for (const { name, callback, type } of ng.getListeners(element))
    if (type === "dom") addHandler(found, name, callback);
  return true;
}
