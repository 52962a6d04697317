// What the audit's rules look at: the page's boxes and lines of text, in the document's coordinates.

import { intersect, parentOf, textRects } from "../dom/dom.js";
import { flow } from "../dom/flow.js";
import { colourOf, TRANSPARENT } from "./paint.js";

/** @typedef {import("../dom/dom.js").Box} Box */
/** @typedef {import("./paint.js").Colour} Colour */

/**
 * An element that is rendered.
 * @typedef {object} Block
 * @property {Element} element
 * @property {CSSStyleDeclaration} style
 * @property {Block | null} parent
 * @property {Block[]} children
 * @property {Box} box
 * @property {Box} window What the ancestors that clip or scroll leave in view.
 * @property {Box} inner The same for its content.
 * @property {boolean} clips Whether it hides or scrolls what overflows it.
 * @property {boolean} scrolls Whether it is a pane: it has more than it shows, and a person can scroll to that.
 * @property {Block | null} pane The nearest pane whose scrolling moves it.
 * @property {Colour} fill
 * @property {boolean} paints Whether it has a background, a border or a picture of its own.
 * @property {boolean} floating Whether it is, or is in, something that is meant to lie over the page.
 */

/** One text node, with the box of each of its lines. @typedef {{block: Block, text: string, lines: Box[]}} Run */

/**
 * @typedef {object} Scene
 * @property {Block[]} blocks
 * @property {Run[]} runs
 * @property {boolean} unrolled Whether its panes hide nothing. What is found then is only a suspicion.
 * @property {boolean} partial Whether the page is too large or too deep for all of it to be here.
 */

export const PICTURES = /^(img|video|canvas|svg|iframe|picture|object|embed)$/;
export const OPERABLE =
  "a[href],button,input:not([type=hidden]),select,textarea,summary,[role=button],[role=link],[role=checkbox],[role=radio],[role=switch],[role=tab],[role=menuitem],[role=slider]";
const OVERLAYS =
  "dialog,[popover],[role=dialog],[role=alertdialog],[role=menu],[role=listbox],[role=tooltip],[role=alert],[role=status]";
const OVERLAY_NAMES = /menu|dropdown|popover|popup|tooltip|toast|modal|drawer|overlay|backdrop|lightbox|loader|ribbon/i;
const EVERYWHERE = { x: -1e7, y: -1e7, width: 2e7, height: 2e7 };
const MAX_BLOCKS = 60000;

/** @param {Block} block */
export function isRoot({ element }) {
  return element === document.body || element === document.documentElement;
}

/** The block and its ancestors, innermost first. @param {Block | null} block */
export function* outward(block) {
  for (let at = block; at; at = at.parent) yield at;
}

/** @param {Block} outer @param {Block} inner */
export function encloses(outer, inner) {
  /** @type {Block | null} */
  let at = inner;
  while (at && at !== outer) at = at.parent;
  return at !== null;
}

/** The block and those of its ancestors that do not hold other, innermost first. @param {Block} block @param {Block} other */
export function branchApart(block, other) {
  return [...outward(block)].filter((at) => !encloses(at, other));
}

/** The pane whose scrolling moves a block's content. @param {Block} block */
export function paneOfContent(block) {
  return block.scrolls ? block : block.pane;
}

/**
 * Computes once for each block. A computed style is worked out anew at each read, and many blocks share their ancestors.
 * @template T
 * @param {(block: Block) => T} compute
 * @returns {(block: Block) => T}
 */
export function perBlock(compute) {
  /** @type {WeakMap<Block, T>} */
  const known = new WeakMap();
  return (block) => {
    if (!known.has(block)) known.set(block, compute(block));
    return /** @type {T} */ (known.get(block));
  };
}

/** The axes along which a person can scroll an element to more. @param {Element} element @param {CSSStyleDeclaration} style */
export function scrollingOf(element, style) {
  // The root's overflow is the viewport's. So is the body's, unless the root has one of its own.
  const root = document.documentElement;
  const isViewport = element === root || (element === document.body && getComputedStyle(root).overflow === "visible");
  if (isViewport) return { across: false, down: false };
  return {
    across: /auto|scroll/.test(style.overflowX) && element.scrollWidth > element.clientWidth + 1,
    down: /auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 1,
  };
}

/** The ancestor whose clipping and scrolling apply to an element. @param {string} position @param {Block | null} parent */
function containerOf(position, parent) {
  if (position === "fixed") return null;
  if (position !== "absolute") return parent;
  return [...outward(parent)].find(({ style }) => style.position !== "static" || style.transform !== "none") ?? null;
}

/** Narrows the window of a block's content, if the block hides or scrolls its overflow. @param {Block} block @param {boolean} unrolled */
function applyOverflow(block, unrolled) {
  const { element, style, box } = block;
  if (style.overflow === "visible" || style.display === "inline" || style.display === "contents") return;

  const { across, down } = scrollingOf(element, style);
  block.scrolls = (across || down) && !element.matches("input,select,textarea");
  block.clips = block.scrolls || !isRoot(block);
  if (!block.clips) return;

  const { x, width } = style.overflowX === "visible" ? EVERYWHERE : box;
  const { y, height } = style.overflowY === "visible" ? EVERYWHERE : box;
  block.inner = intersect(block.window, { x, y, width, height });

  const opens = unrolled && block.inner.width > 0 && block.inner.height > 0;
  if (opens && across) block.inner = { ...block.inner, x: EVERYWHERE.x, width: EVERYWHERE.width };
  if (opens && down) block.inner = { ...block.inner, y: EVERYWHERE.y, height: EVERYWHERE.height };
}

/** @param {CSSStyleDeclaration} style */
function hasBorder(style) {
  if (style.borderStyle === "none") return false;
  const hasWidth = style.borderRightWidth !== "0px" && style.borderBottomWidth !== "0px";
  return hasWidth && colourOf(style.borderRightColor).alpha > 0;
}

/** @param {Element} element @param {string} position */
function liesOverPage(element, position) {
  if (position === "static") return false;
  if (position === "fixed" || position === "sticky" || element.matches(OVERLAYS)) return true;
  const names = `${element.getAttribute("class")} ${element.getAttribute("id")}`;
  return position === "absolute" && OVERLAY_NAMES.test(names);
}

/** @param {DOMRect} rect @param {{x: number, y: number}} scroll */
function inDocument(rect, scroll) {
  return { x: rect.x + scroll.x, y: rect.y + scroll.y, width: rect.width, height: rect.height };
}

/** A block of which only the style, the box and the parent are known. @param {Element} element @param {CSSStyleDeclaration} style @param {Box} box @param {Block | null} parent @returns {Block} */
function bareBlock(element, style, box, parent) {
  return {
    element,
    style,
    parent,
    children: [],
    box,
    window: EVERYWHERE,
    inner: EVERYWHERE,
    clips: false,
    scrolls: false,
    pane: null,
    fill: TRANSPARENT,
    paints: false,
    floating: false,
  };
}

/** A bare block for an element that need not be in the scene, with a few ancestors. @param {Element} element @param {number} [levels] @returns {Block} */
export function blockOf(element, levels = 3) {
  const outer = parentOf(element);
  const parent = outer && levels > 1 ? blockOf(outer, levels - 1) : null;
  const box = inDocument(element.getBoundingClientRect(), { x: scrollX, y: scrollY });
  return bareBlock(element, getComputedStyle(element), box, parent);
}

/** Fills in a bare block. @param {Block} block @param {boolean} unrolled */
function describe(block, unrolled) {
  const { element, style, parent } = block;
  const position = style.position;

  block.fill = colourOf(style.backgroundColor);
  block.paints =
    block.fill.alpha > 0 || hasBorder(style) || style.backgroundImage !== "none" || PICTURES.test(element.localName);
  block.floating = Boolean(parent?.floating) || liesOverPage(element, position);

  const container = containerOf(position, parent);
  if (container) {
    block.window = container.inner;
    block.inner = container.inner;
    block.pane = paneOfContent(container);
  }
  applyOverflow(block, unrolled);
}

/** @param {boolean} [unrolled] @returns {Scene} */
export function buildScene(unrolled = false) {
  /** @type {Block[]} */
  const blocks = [];
  /** @type {Run[]} */
  const runs = [];
  /** @type {Block | null} */
  let parent = null;
  const scroll = { x: scrollX, y: scrollY };
  // A document that was opened and never written has no element at all.
  if (!document.documentElement) return { blocks, runs, unrolled, partial: false };

  const { tooDeep } = flow(null, {
    done: () => blocks.length > MAX_BLOCKS,
    text(node) {
      if (!parent || !node.data.trim()) return;
      const legible = textRects(node).filter((rect) => rect.width > 1 && rect.height > 3);
      if (legible.length === 0) return;
      runs.push({ block: parent, text: node.data, lines: legible.map((rect) => inDocument(rect, scroll)) });
    },
    element(element, tag, style, _isBlock, visitContent) {
      const block = bareBlock(element, style, inDocument(element.getBoundingClientRect(), scroll), parent);
      describe(block, unrolled);
      parent?.children.push(block);
      blocks.push(block);

      parent = block;
      if (tag !== "svg") visitContent();
      parent = block.parent;
    },
  });
  return { blocks, runs, unrolled, partial: tooDeep || blocks.length > MAX_BLOCKS };
}
