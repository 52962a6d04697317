// Finds the empty stretches of a scroller, as where a list draws its rows only when they are in view.
import { boxOf, eachChild, shadowOf, textRects } from "../dom/dom.js";
import { contentTopOf, heightOf, viewOf } from "./scroller.js";

/** @typedef {import("../dom/dom.js").Box} Box */

const MEDIA = "img,svg,canvas,video,iframe,input,textarea";
/** The view is judged in this many bands. */
const VIEW_BANDS = 10;
/** An empty screen may begin at any of this many bands of one. */
const SCREEN_BANDS = 4;

/**
 * @typedef {object} Bands Stripes across the viewport, of one height.
 * @property {number} top
 * @property {number} height
 * @property {number} count
 */

/**
 * Whether an element with nothing in it is to be seen all the same. A tall one is the ground of a list, and no row.
 * @param {Element} element
 */
function isPaintedLeaf(element) {
  if (element.firstElementChild || element.clientHeight > innerHeight * 1.25) return false;
  const { backgroundColor, backgroundImage } = getComputedStyle(element);
  return backgroundImage !== "none" || backgroundColor !== "rgba(0, 0, 0, 0)";
}

/**
 * @param {Node} node
 * @returns {Box[]}
 */
function contentBoxesOf(node) {
  if (node instanceof Text) return node.data.trim() ? textRects(node) : [];
  if (!(node instanceof Element)) return [];
  const isContent = node.matches(MEDIA) || (!shadowOf(node) && isPaintedLeaf(node));
  return isContent ? [boxOf(node)] : [];
}

/**
 * Says for each band whether any of a scroller's content lies in it.
 * @param {Element} scroller
 * @param {Set<Node>} stuck What stays in view, and so fills no part of the content.
 * @param {Bands} bands
 */
function filledBands(scroller, stuck, { top, height, count }) {
  /** @type {boolean[]} */
  const filled = new Array(count).fill(false);
  /** @param {Node} node */
  const visit = (node) => {
    if (stuck.has(node) || !filled.includes(false)) return;
    for (const box of contentBoxesOf(node)) {
      const first = Math.floor((box.y - top) / height);
      const end = Math.ceil((box.y + box.height - top) / height);
      if (box.height > 0 && end > 0) filled.fill(true, Math.max(0, first), end);
    }
    if (node instanceof Element && !(node instanceof SVGElement)) eachChild(node, visit);
  };
  eachChild(scroller, visit);
  return filled;
}

/**
 * The offsets of the whole screens of a scroller's content that are empty.
 * @param {Element} scroller
 * @param {Element[]} stuck
 */
export function emptyScreens(scroller, stuck) {
  const height = viewOf(scroller).height / SCREEN_BANDS;
  if (height === 0) return [];
  const bands = { top: contentTopOf(scroller), height, count: Math.floor(heightOf(scroller) / height) };

  const offsets = [];
  let run = 0;
  for (const [index, isFilled] of filledBands(scroller, new Set(stuck), bands).entries()) {
    run = isFilled ? 0 : run + 1;
    if (run < SCREEN_BANDS) continue;
    offsets.push((index + 1 - SCREEN_BANDS) * height);
    run = 0;
  }
  return offsets;
}

/**
 * Whether a screen of a scroller's content has anything in it.
 * @param {Element} scroller
 * @param {Element[]} stuck
 * @param {number} offset
 */
export function isScreenFilled(scroller, stuck, offset) {
  const screen = { top: contentTopOf(scroller) + offset, height: viewOf(scroller).height, count: 1 };
  return filledBands(scroller, new Set(stuck), screen)[0];
}

/**
 * The longest empty stretch of what a scroller shows now, as a share of its view.
 * @param {Element} scroller
 * @param {Element[]} stuck
 */
export function blankShareOf(scroller, stuck) {
  const view = viewOf(scroller);
  const bands = { top: view.y, height: view.height / VIEW_BANDS, count: VIEW_BANDS };
  let longest = 0;
  let run = 0;
  for (const isFilled of filledBands(scroller, new Set(stuck), bands)) {
    run = isFilled ? 0 : run + 1;
    longest = Math.max(longest, run);
  }
  return longest / VIEW_BANDS;
}
