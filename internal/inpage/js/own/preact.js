// Reads Preact's vnodes.
import { addComponent } from "./component.js";
import { addProps, addSite, nameOf } from "./findings.js";

const MAX_WALK = 5000;
const MAX_SITES = 20;

/** @param {any} element @param {import("./findings.js").Findings} found */
export function readPreact(element, found) {
  let root = element;
  while (root && !root.__k) root = root.parentElement;
  /** @param {any} vnode @returns {any} */
  const search = (vnode) => {
    if (typeof vnode?.type === "string" && vnode.__e === element) return vnode;
    if (typeof vnode?.type === "string" && !vnode.__e?.contains(element)) return null;
    for (const child of vnode?.__k ?? []) {
      const match = search(child);
      if (match) return match;
    }
  };
  const own = root && search(root.__k);
  if (!own) return false;
  found.framework = "preact";
  found.production = !preactSource(own) && !root.__k.__k?.[0]?.__source;
  addProps(found, own.props);
  let maker = own.__;
  for (let i = 0; maker && typeof maker.type !== "function" && i < MAX_WALK; i++) maker = maker.__;
  if (maker) addComponent(found, nameOf(maker.type), maker.props, maker.__c?.state);
  for (let at = own, i = 0; at && i < 200 && found.sites.length < MAX_SITES; at = at.__, i++) {
    const source = (at === own || typeof at.type === "function") && preactSource(at);
    if (!source) continue;
    let owner = at.__;
    for (let j = 0; j < 200 && owner && (typeof owner.type !== "function" || !owner.__source); j++) owner = owner.__;
    const { fileName: file, lineNumber: line, columnNumber: column } = source;
    addSite(found, { via: "preact", file, line, column, component: nameOf((at.__o ?? owner)?.type), call: at !== own });
  }
  return true;
}

/** Preact copies a vnode that is rendered again, without its source. The original is still in an ancestor's props. @param {any} vnode */
function preactSource(vnode) {
  let budget = MAX_WALK;
  /** @param {any} value @returns {any} */
  const search = (value) => {
    if (budget-- < 0 || !value || typeof value !== "object") return;
    if (value.props === vnode.props && value.__source) return value.__source;
    for (const inner of Array.isArray(value) ? value : "__k" in value ? Object.values(value.props ?? {}) : []) {
      const source = search(inner);
      if (source) return source;
    }
  };
  let source = vnode.__source;
  for (let at = vnode.__; at && !source && budget > 0; at = at.__) source = search(at);
  return source;
}
