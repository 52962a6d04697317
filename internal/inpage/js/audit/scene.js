// What the audit's rules look at: the page's boxes and lines of text, in the document's coordinates.

import { intersect, parentOf, textRects } from "../dom/dom.js";
import { flow } from "../dom/flow.js";

/** @typedef {import("../dom/dom.js").Box} Box */
/** Red, green and blue from 0 to 255, and alpha from 0 to 1. @typedef {number[]} Colour */

/**
 * @typedef {object} Block
 * @property {Element} element
 * @property {CSSStyleDeclaration} style
 * @property {Block | null} parent
 * @property {Box} box
 * @property {Box} window What the ancestors that clip or scroll leave in view.
 * @property {Box} inner The same for its content.
 * @property {Colour} fill
 * @property {boolean} paints Whether it has a background, a border or a picture of its own.
 * @property {boolean} floating Whether it is, or is in, something that is meant to lie over the page.
 * @property {Block[]} children
 */

/** @typedef {{block: Block, text: string, lines: Box[]}} Run */

export const OPT_OUT = "data-sightline-ignore";
export const PICTURES = /^(img|video|canvas|svg|iframe|picture|object|embed)$/;
export const OPERABLE =
  "a[href],button,input:not([type=hidden]),select,textarea,summary,[role=button],[role=link],[role=checkbox],[role=radio],[role=switch],[role=tab],[role=menuitem],[role=slider]";
const OVERLAYS =
  "dialog,[popover],[role=dialog],[role=alertdialog],[role=menu],[role=listbox],[role=tooltip],[role=alert],[role=status]";
const OVERLAY_NAMES = /menu|dropdown|popover|popup|tooltip|toast|modal|drawer|overlay|backdrop|lightbox|loader|ribbon/i;
const EVERYWHERE = { x: -1e7, y: -1e7, width: 2e7, height: 2e7 };

/** @type {Map<string, Colour>} */
const colours = new Map();
const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);

/** The canvas converts every colour space to sRGB. @param {string} computed @returns {Colour} */
export function colourOf(computed) {
  let colour = colours.get(computed);
  if (colour) return colour;
  if (computed.startsWith("rgb")) colour = [...(computed.match(/[\d.]+/g) ?? []).map(Number), 1].slice(0, 4);
  else {
    canvas.clearRect(0, 0, 1, 1);
    canvas.fillStyle = computed;
    canvas.fillRect(0, 0, 1, 1);
    colour = [...canvas.getImageData(0, 0, 1, 1).data].map((channel, i) => (i === 3 ? channel / 255 : channel));
  }
  colours.set(computed, colour);
  return colour;
}

/** @param {Box} box */
export const area = (box) => box.width * box.height;
/** @param {Block} block */
export const isRoot = ({ element }) => element === document.body || element === document.documentElement;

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

/** The block and its ancestors, innermost first. @param {Block | null} block */
export function* outward(block) {
  for (let at = block; at; at = at.parent) yield at;
}

/** @param {Block} outer @param {Block} inner */
export function encloses(outer, inner) {
  for (let at = /** @type {Block | null} */ (inner); at; at = at.parent) if (at === outer) return true;
  return false;
}

/** @param {Block} block @param {Block | null} parent */
function windowFor(block, parent) {
  if (block.style.position === "fixed") return EVERYWHERE;
  if (block.style.position !== "absolute") return parent?.inner ?? EVERYWHERE;
  return (
    [...outward(parent)].find(({ style }) => style.position !== "static" || style.transform !== "none")?.inner ??
    EVERYWHERE
  );
}

/** @param {Block} block */
function clipOf({ style, box }) {
  const { x, width } = style.overflowX === "visible" ? EVERYWHERE : box;
  const { y, height } = style.overflowY === "visible" ? EVERYWHERE : box;
  return { x, y, width, height };
}

/** A block for an element that need not be in the scene. Only its style, box and ancestors are known. @param {Element} element @param {number} [levels] @returns {Block} */
export function blockOf(element, levels = 3) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const [style, outer] = [getComputedStyle(element), parentOf(element)];
  const parent = outer && levels > 1 ? blockOf(outer, levels - 1) : null;
  const box = { x: x + scrollX, y: y + scrollY, width, height };
  return {
    element,
    style,
    parent,
    box,
    window: EVERYWHERE,
    inner: EVERYWHERE,
    fill: [0, 0, 0, 0],
    paints: false,
    floating: false,
    children: [],
  };
}

export function buildScene() {
  /** @type {Block[]} */
  const blocks = [];
  /** @type {Run[]} */
  const runs = [];
  /** @type {Block | null} */
  let parent = null;
  const [left, top] = [scrollX, scrollY];
  /** @param {DOMRect} rect */
  const inDocument = (rect) => ({ x: rect.x + left, y: rect.y + top, width: rect.width, height: rect.height });
  flow(null, {
    done: () => blocks.length > 60000,
    text(node) {
      if (!parent || !node.data.trim()) return;
      const lines = textRects(node).filter((rect) => rect.width > 1 && rect.height > 3);
      if (lines.length > 0) runs.push({ block: parent, text: node.data, lines: lines.map(inDocument) });
    },
    element(element, tag, style, _block, content) {
      const outer = parent;
      const fill = colourOf(style.backgroundColor);
      const position = style.position;
      const lifted =
        position === "absolute" && OVERLAY_NAMES.test(`${element.getAttribute("class")} ${element.getAttribute("id")}`);
      const bordered =
        style.borderStyle !== "none" &&
        style.borderRightWidth !== "0px" &&
        style.borderBottomWidth !== "0px" &&
        colourOf(style.borderRightColor)[3] > 0;
      /** @type {Block} */
      const block = {
        element,
        style,
        parent,
        fill,
        box: inDocument(element.getBoundingClientRect()),
        window: EVERYWHERE,
        inner: EVERYWHERE,
        children: [],
        paints: fill[3] > 0 || bordered || style.backgroundImage !== "none" || PICTURES.test(tag),
        floating:
          Boolean(outer?.floating) ||
          position === "fixed" ||
          position === "sticky" ||
          lifted ||
          (position !== "static" && element.matches(OVERLAYS)),
      };
      block.window = windowFor(block, outer);
      const clips =
        tag !== "html" &&
        tag !== "body" &&
        style.overflow !== "visible" &&
        style.display !== "inline" &&
        style.display !== "contents";
      block.inner = clips ? intersect(block.window, clipOf(block)) : block.window;
      outer?.children.push(block);
      blocks.push(block);
      parent = block;
      if (tag !== "svg") content();
      parent = outer;
    },
  });
  return { blocks, runs };
}

/**
 * Finds boxes that may touch, without comparing each with each.
 * @template {{box: Box}} Item
 * @param {Item[]} items
 * @returns {(box: Box) => Item[]}
 */
export function indexByPlace(items) {
  const BAND = 64;
  /** @type {Map<number, Item[]>} */
  const bands = new Map();
  /** @param {Box} box */
  function bandsOf({ y, height }) {
    const crossed = [];
    for (let band = Math.floor(y / BAND); band * BAND <= y + height && crossed.length < 5000; band++)
      crossed.push(band);
    return crossed;
  }
  for (const item of items)
    for (const band of bandsOf(item.box)) if (!bands.get(band)?.push(item)) bands.set(band, [item]);
  return (box) => {
    /** @type {Set<Item>} */
    const touching = new Set();
    for (const band of bandsOf(box))
      for (const item of bands.get(band) ?? []) if (area(intersect(item.box, box)) > 0) touching.add(item);
    return [...touching];
  };
}

/** A huge, faint numeral is decoration, and is often set behind a heading. @param {Run} run */
export function isWatermark({ block: { style }, text }) {
  return (
    /^\s*\d{1,3}\s*$/.test(text) &&
    Number.parseFloat(style.fontSize) >= 64 &&
    colourOf(style.color)[3] * Number(style.opacity) <= 0.3
  );
}
