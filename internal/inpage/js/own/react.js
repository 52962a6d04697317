// Reads React's fibers.
import { addReactComponent } from "./component.js";
import { addProps, addSite, append, keep, MAX_SITES, MAX_WALK, nameOf } from "./findings.js";

/** @typedef {import("./findings.js").Findings} Findings */

/** @param {any} element @param {Findings} found */
export function readReact(element, found) {
  const attached = fiberOf(element);
  if (!attached) return false;

  const current = currentFibers(attached);
  const currentOf = (/** @type {any} */ copy) => current.get(copy) ?? copy;
  const fiber = currentOf(attached);

  found.framework = "react";
  found.production = !("_debugOwner" in fiber);
  addProps(found, fiber.memoizedProps);
  addReactComponent(found, currentOf(fiber._debugOwner));

  let next = found.production ? null : fiber;
  while (next && found.sites.length < MAX_SITES) {
    const made = currentOf(next);
    addPlaceOf(found, made, made !== fiber);
    next = ownerOf(made);
  }

  // Before React 19, an element of a server component arrives with no owner and no source.
  const hasNoOrigin = !fiber._debugOwner && !fiber._debugSource && !fiber._debugStack;
  found.serverMade = "__next_f" in window && hasNoOrigin;
  return true;
}

/**
 * A server component is a plain record, whose fields have other names than a fiber's.
 * @param {any} fiber
 */
function ownerOf(fiber) {
  return fiber._debugOwner ?? fiber.owner;
}

/** @param {Findings} found @param {any} fiber @param {boolean} isCall */
function addPlaceOf(found, fiber, isCall) {
  const stacks = keepStacks(found, fiber);
  const source = stacks.length === 0 ? fiber._debugSource : undefined;
  const owner = ownerOf(fiber);
  addSite(found, {
    via: "react",
    stacks,
    component: nameOf(owner?.type) || owner?.name,
    call: isCall,
    file: source?.fileName,
    line: source?.lineNumber,
    column: source?.columnNumber,
  });
}

/**
 * The stacks at which a fiber's element was made: those that Sightline noted, or else React's own.
 * @param {Findings} found @param {any} fiber
 */
function keepStacks(found, fiber) {
  const noted = /** @type {any} */ (window)[Symbol.for("sightline.made")];
  const ours = fiber.memoizedProps && noted?.get(fiber.memoizedProps);
  const errors = ours || [fiber._debugStack ?? fiber.debugStack];

  /** @type {number[]} */
  const stacks = [];
  for (let i = 0; i < errors.length; i++) {
    if (errors[i]) append(stacks, keep(found, errors[i]));
  }
  return stacks;
}

/** @param {any} element */
export function fiberOf(element) {
  for (const key of Object.keys(element)) {
    if (key.startsWith("__reactFiber$")) return element[key];
  }
}

/**
 * React keeps two copies of a fiber, and an element or an owner may point at the outdated one.
 * Only the way down from the root tells.
 * @param {any} fiber
 * @returns {Map<any, any>} The current copy of the fiber and of each ancestor, under both copies.
 */
function currentFibers(fiber) {
  /** @type {any[]} */
  const path = [];
  for (let at = fiber; at && path.length < MAX_WALK; at = at.return) append(path, at);

  let siblingsLeft = 100 * MAX_WALK;
  /** @param {any} parent @param {any} either One of the child's copies. */
  function currentChild(parent, either) {
    for (let child = parent.child; child && siblingsLeft > 0; child = child.sibling) {
      if (child === either || child === either.alternate) return child;
      siblingsLeft--;
    }
  }

  const current = new Map();
  let at = path[path.length - 1].stateNode?.current;
  for (let i = path.length - 2; at && i >= 0; i--) {
    at = currentChild(at, path[i]);
    if (at) current.set(at, at).set(at.alternate, at);
  }
  return current;
}
