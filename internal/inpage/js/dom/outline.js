// An outline is a copy of what a page showed at one moment: its elements and their texts.
// It never changes, so it still says what an element was after the page has reused it. Nothing here reads the DOM.

/**
 * @typedef {object} Outline
 * @property {Element} element
 * @property {string} tag
 * @property {string} classes
 * @property {string} role
 * @property {string} label A name that stands in for its text.
 * @property {string} hook Its test id, id or field name.
 * @property {(string | Outline)[]} content
 * @property {Digest | null} digest That of all its text, once it has been asked for.
 */

/**
 * A hash that can be joined to another, so that a text has one digest however elements divide it.
 * @typedef {{hash: number, scale: number}} Digest
 */

/**
 * An element of an outline, with its position there.
 * @typedef {object} Place
 * @property {Outline} node
 * @property {Place | null} parent
 * @property {Place[]} children
 * @property {number} index Its position among its parent's children.
 * @property {number} depth
 * @property {number} shape The digest of the tags that lead to it. The rows of a list have the same.
 * @property {Outline | null} heading The last heading before it.
 */

/**
 * @typedef {object} Page
 * @property {Place} root
 * @property {Map<Element, Place>} byElement
 * @property {Map<number, Place[]>} byShape
 */

const BASE = 16777619;
const SPACE = 32;
const NO_BREAK_SPACE = 160;
const ROW_ROLES = new Set(["row", "listitem", "article"]);
const ROW_TAGS = new Set(["tr", "li", "article"]);
const ROW_CLASS = /(^|[\s_-])(row|card|item|tile|entry)(\s|$)/i;

/**
 * @param {Element} element
 * @param {string} tag
 * @param {string} classes
 * @param {string} role
 * @returns {Outline}
 */
export function newOutline(element, tag, classes, role) {
  return { element, tag, classes, role, label: "", hook: "", content: [], digest: null };
}

/**
 * Frameworks split a text into nodes as they please, so those that follow each other become one.
 * @param {Outline} node
 * @param {string} text
 */
export function addText(node, text) {
  const last = node.content.length - 1;
  if (last >= 0 && typeof node.content[last] === "string") node.content[last] += text;
  else node.content.push(text);
}

/**
 * @param {Digest} digest
 * @param {string} text
 */
function extend(digest, text) {
  let { hash, scale } = digest;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit <= SPACE || unit === NO_BREAK_SPACE) continue;
    hash = (Math.imul(hash, BASE) + unit) | 0;
    scale = Math.imul(scale, BASE);
  }
  digest.hash = hash;
  digest.scale = scale;
}

/** White space does not count, and an empty text gives 0. @param {string} text */
export function digestOf(text) {
  const digest = { hash: 0, scale: 1 };
  extend(digest, text);
  return digest.hash;
}

/** The digest of a text without its digits, which stays while a count or a clock runs. @param {string} text */
export function wordingOf(text) {
  return digestOf(text.replace(/\d+/g, ""));
}

/**
 * @param {Outline} node
 * @returns {Digest}
 */
function fullDigest(node) {
  if (node.digest) return node.digest;
  const digest = { hash: 0, scale: 1 };
  for (const item of node.content) {
    if (typeof item === "string") {
      extend(digest, item);
      continue;
    }
    const inner = fullDigest(item);
    digest.hash = (Math.imul(digest.hash, inner.scale) + inner.hash) | 0;
    digest.scale = Math.imul(digest.scale, inner.scale);
  }
  node.digest = digest;
  return digest;
}

/** The digest of all the text in an element. @param {Outline} node */
export function textDigest(node) {
  return fullDigest(node).hash;
}

/**
 * The texts in an element, in order. Those of buttons are left out, since they say what can be done and not to what.
 * @param {Outline} node
 * @param {Outline} [without] An element whose texts are left out too.
 * @param {string[]} [texts]
 */
export function textsOf(node, without, texts = []) {
  if (node === without || node.role === "button") return texts;
  for (const item of node.content) {
    if (typeof item !== "string") textsOf(item, without, texts);
    else if (item.trim() !== "") texts.push(item);
  }
  return texts;
}

/** Whether an element says that it is a row, an item or a card. @param {Outline} node */
export function isRow(node) {
  return ROW_TAGS.has(node.tag) || ROW_ROLES.has(node.role) || ROW_CLASS.test(node.classes);
}

/** @type {WeakMap<Outline, Page>} */
const pages = new WeakMap();

/** Indexes an outline. @param {Outline} root */
export function pageOf(root) {
  const known = pages.get(root);
  if (known) return known;

  /** @type {Map<Element, Place>} */
  const byElement = new Map();
  /** @type {Map<number, Place[]>} */
  const byShape = new Map();
  /** @type {Outline | null} */
  let heading = null;

  /**
   * @param {Outline} node
   * @param {Place | null} parent
   * @returns {Place}
   */
  function add(node, parent) {
    const shape = (Math.imul(parent?.shape ?? 0, 31) + digestOf(node.tag)) | 0;
    const index = parent ? parent.children.length : 0;
    const depth = parent ? parent.depth + 1 : 0;
    /** @type {Place} */
    const place = { node, parent, children: [], index, depth, shape, heading };
    byElement.set(node.element, place);

    const alike = byShape.get(shape);
    if (alike) alike.push(place);
    else byShape.set(shape, [place]);

    for (const item of node.content) {
      if (typeof item !== "string") place.children.push(add(item, place));
    }
    if (node.role === "heading") heading = node;
    return place;
  }

  /** @type {Page} */
  const page = { root: add(root, null), byElement, byShape };
  pages.set(root, page);
  return page;
}

/**
 * A place and all that it holds, in order.
 * @param {Place} place
 * @param {Place[]} [all]
 */
export function placesIn(place, all = []) {
  all.push(place);
  for (const child of place.children) placesIn(child, all);
  return all;
}

/** A place and those around it, innermost first. @param {Place} place */
export function placesAround(place) {
  const all = [];
  for (let at = /** @type {Place | null} */ (place); at; at = at.parent) all.push(at);
  return all;
}

/**
 * Keeps what is worked out about a page, which never changes.
 * @template T
 * @returns {(page: Page, key: string | number, compute: () => T) => T}
 */
export function pageCache() {
  /** @type {WeakMap<Page, Map<string | number, T>>} */
  const caches = new WeakMap();
  return (page, key, compute) => {
    const cache = caches.get(page) ?? new Map();
    caches.set(page, cache);
    if (!cache.has(key)) cache.set(key, compute());
    return cache.get(key);
  };
}
