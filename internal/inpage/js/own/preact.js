// Reads Preact's vnodes. Their fields have short names in every build:
// __ is the parent, __k the children, __e the element, __c the component and __o the owner.
import { addComponent } from "./component.js";
import { addProps, addSite, MAX_SITES, MAX_WALK, nameOf } from "./findings.js";

/** @typedef {import("./findings.js").Findings} Findings */

const MAX_DEPTH = 200;

/** @param {any} vnode */
function isComponent(vnode) {
  return typeof vnode.type === "function";
}

/** @param {any} element @param {Findings} found */
export function readPreact(element, found) {
  let root = element;
  while (root && !root.__k) root = root.parentElement;
  const own = root && vnodeOf(element, root.__k);
  if (!own) return false;

  const app = root.__k.__k?.[0];
  found.framework = "preact";
  found.production = !sourceOf(own) && !app?.__source;
  addProps(found, own.props);

  const maker = ancestorOf(own, isComponent);
  if (maker) addComponent(found, nameOf(maker.type), maker.props, maker.__c?.state);

  let vnode = own;
  for (let i = 0; vnode && i < MAX_DEPTH && found.sites.length < MAX_SITES; i++) {
    if (vnode === own || isComponent(vnode)) addPlaceOf(found, vnode, vnode !== own);
    vnode = vnode.__;
  }
  return true;
}

/** @param {any} element @param {any} vnode Where to search. @returns {any} */
function vnodeOf(element, vnode) {
  if (typeof vnode?.type === "string") {
    if (vnode.__e === element) return vnode;
    if (!vnode.__e?.contains(element)) return null;
  }

  for (const child of vnode?.__k ?? []) {
    const match = vnodeOf(element, child);
    if (match) return match;
  }
}

/** @param {any} vnode @param {(ancestor: any) => boolean} isWanted */
function ancestorOf(vnode, isWanted) {
  let ancestor = vnode.__;
  for (let i = 0; ancestor && i < MAX_WALK; i++) {
    if (isWanted(ancestor)) return ancestor;
    ancestor = ancestor.__;
  }
}

/** @param {Findings} found @param {any} vnode @param {boolean} isCall */
function addPlaceOf(found, vnode, isCall) {
  const source = sourceOf(vnode);
  if (!source) return;

  const owner = vnode.__o ?? ancestorOf(vnode, (ancestor) => isComponent(ancestor) && ancestor.__source);
  addSite(found, {
    via: "preact",
    file: source.fileName,
    line: source.lineNumber,
    column: source.columnNumber,
    component: nameOf(owner?.type),
    call: isCall,
  });
}

/**
 * Preact copies a vnode that is rendered again, without its source. The original is still in an ancestor's props.
 * @param {any} vnode
 */
function sourceOf(vnode) {
  let visitsLeft = MAX_WALK;
  /** @param {any} value @returns {any} */
  function search(value) {
    visitsLeft--;
    if (visitsLeft < 0 || !value || typeof value !== "object") return;
    if (value.props === vnode.props && value.__source) return value.__source;

    for (const inner of valuesIn(value)) {
      const source = search(inner);
      if (source) return source;
    }
  }

  let source = vnode.__source;
  for (let at = vnode.__; at && !source && visitsLeft > 0; at = at.__) source = search(at);
  return source;
}

/** A list's items, or a vnode's props. @param {any} value @returns {any[]} */
function valuesIn(value) {
  if (Array.isArray(value)) return value;
  return "__k" in value ? Object.values(value.props ?? {}) : [];
}
