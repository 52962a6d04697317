// Reads React's fibers.
import { addReactComponent } from "./component.js";
import { addProps, addSite, keep, nameOf } from "./findings.js";

const MAX_WALK = 5000;
const MAX_SITES = 20;

/** @param {any} element @param {import("./findings.js").Findings} found */
export function readReact(element, found) {
  const attached = fiberOf(element);
  if (!attached) return false;
  const current = currentFibers(attached);
  const fiber = current.get(attached) ?? attached;
  found.framework = "react";
  found.production = !("_debugOwner" in fiber);
  addProps(found, fiber.memoizedProps);
  addReactComponent(found, current.get(fiber._debugOwner) ?? fiber._debugOwner);
  const made = /** @type {any} */ (window)[Symbol.for("sightline.made")];
  for (let at = fiber; at && !found.production && found.sites.length < MAX_SITES; at = at._debugOwner ?? at.owner) {
    at = current.get(at) ?? at;
    const owner = at._debugOwner ?? at.owner;
    const stacks = [];
    const errors = (at.memoizedProps && made?.get(at.memoizedProps)) || [at._debugStack ?? at.debugStack];
    for (let i = 0; i < errors.length; i++) if (errors[i]) stacks[stacks.length] = keep(found, errors[i]);
    const source = stacks.length === 0 ? at._debugSource : undefined;
    const component = nameOf(owner?.type) || owner?.name;
    addSite(found, {
      via: "react",
      stacks,
      component,
      call: at !== fiber,
      file: source?.fileName,
      line: source?.lineNumber,
      column: source?.columnNumber,
    });
  }
  // Before React 19, an element of a server component arrives with no owner and no source.
  found.serverMade = "__next_f" in window && !fiber._debugOwner && !fiber._debugSource && !fiber._debugStack;
  return true;
}

/** @param {any} element */
export function fiberOf(element) {
  for (const key of Object.keys(element)) if (key.startsWith("__reactFiber$")) return element[key];
}

/**
 * React keeps two copies of a fiber, and an element or an owner may point at the outdated one. Only the way down from the root tells.
 * @param {any} fiber
 * @returns {Map<any, any>} The current copy of the fiber and of each ancestor, under both copies.
 */
function currentFibers(fiber) {
  const path = [];
  for (let at = fiber; at && path.length < MAX_WALK; at = at.return) path[path.length] = at;
  const current = new Map();
  let budget = 100 * MAX_WALK;
  let at = path[path.length - 1].stateNode?.current;
  for (let i = path.length - 2; at && i >= 0; i--) {
    at = at.child;
    while (at && at !== path[i] && at !== path[i].alternate) at = budget-- > 0 && at.sibling;
    if (at) current.set(at, at).set(at.alternate, at);
  }
  return current;
}
