// Measures what is to be drawn over a picture: masks, secrets and the labels of refs.
import { allRoots, boxOf, eachChild, intersect, lineage, parentOf, textRects, viewportBox } from "../dom/dom.js";
import { locate } from "../dom/frames.js";
import { refOf, remember } from "../dom/refs.js";
import { isOnTop, surfaceOf } from "../dom/visible.js";
import { frameOwners } from "../dom/watch.js";
import { buildTree } from "../snapshot/tree.js";
import { newCutouts } from "./cutouts.js";

/** @typedef {import("../dom/dom.js").Box} Box */
/** @typedef {import("./cutouts.js").Cutouts} Cutouts */

const MAX_LABELS = 2000;
/** A shorter secret is too common to find. */
const SHORTEST_SECRET = 4;

/**
 * What shows of an element, and of the text and children that stick out of it.
 * @param {Element} outer
 * @param {Cutouts} cutouts
 * @returns {Box[]}
 */
export function paintedBoxes(outer, cutouts) {
  if (getComputedStyle(outer).display === "none") return [];
  const own = intersect(boxOf(outer), cutouts.around(outer));

  /** @type {Box[]} */
  const inner = [];
  eachChild(outer, (child) => {
    if (child instanceof Element) inner.push(...paintedBoxes(child, cutouts));
    if (child instanceof Text) inner.push(...textRects(child).map((rect) => intersect(rect, cutouts.inside(outer))));
  });
  return [own, ...inner.filter((box) => sticksOut(box, own))];
}

/**
 * A tall font reaches a little past its line, with no ink there.
 * @param {Box} box
 * @param {Box} outer
 */
function sticksOut(box, outer) {
  if (box.width * box.height === 0) return false;
  const shared = intersect(box, outer);
  const slackInHeight = Math.min(box.height / 3, 12);
  return shared.width < box.width - 2 || shared.height < box.height - slackInHeight;
}

/**
 * A short or plain value counts only as a whole word, or "prod" would cover every product.
 * @param {string} value
 */
function patternOf(value) {
  const literal = value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
  const isDistinctive = value.length >= 8 && /\P{L}/u.test(value);
  return isDistinctive ? literal : `(?<![a-z0-9])${literal}(?![a-z0-9])`;
}

/**
 * A pattern that finds any of some secrets, or null if none can be looked for.
 * @param {string[]} secrets
 */
export function secretPattern(secrets) {
  const findable = secrets.filter((secret) => [...secret.trim()].length >= SHORTEST_SECRET);
  return findable.length > 0 ? new RegExp(findable.map(patternOf).join("|"), "gi") : null;
}

/**
 * @param {Text} node
 * @param {RegExp} pattern
 * @param {Cutouts} cutouts
 */
function matchBoxes(node, pattern, cutouts) {
  return [...node.data.matchAll(pattern)].flatMap((match) => {
    const range = new Range();
    range.setStart(node, match.index);
    range.setEnd(node, match.index + match[0].length);
    return [...range.getClientRects()].map((rect) => intersect(rect, cutouts.inside(parentOf(node))));
  });
}

/**
 * The boxes of the words and fields that show a secret.
 * @param {RegExp} pattern
 * @param {Cutouts} cutouts
 */
export function secretBoxes(pattern, cutouts) {
  /** @type {Box[]} */
  const boxes = [];
  for (const root of allRoots()) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node instanceof Text; node = walker.nextNode()) {
      boxes.push(...matchBoxes(node, pattern, cutouts));
    }
    for (const field of root.querySelectorAll("input,textarea,select")) {
      const holdsSecret = "value" in field && String(field.value).search(pattern) >= 0;
      if (holdsSecret && field.checkVisibility()) boxes.push(intersect(boxOf(field), cutouts.around(field)));
    }
  }
  return boxes;
}

/** @param {Element} element */
function isTurned(element) {
  const { transform, rotate, scale, offsetPath } = getComputedStyle(element);
  const { a, b, c, d, is2D } = new DOMMatrix(transform);
  const isMirrored = a <= 0 || d <= 0 || scale.includes("-");
  const isRotated = !is2D || Math.abs(b) + Math.abs(c) > 1e-4 || /[1-9]/.test(rotate);
  return isMirrored || isRotated || offsetPath !== "none";
}

/**
 * Where a frame lies, or null if it has gone.
 * @param {string} id
 */
export function frameBox(id) {
  const owner = frameOwners.get(id);
  if (!owner) return null;
  return {
    box: intersect(boxOf(owner), newCutouts().around(owner)),
    placement: locate(id).placement,
    turned: [...lineage(owner)].some(isTurned),
  };
}

/** The refs and boxes of all that can be operated and is not covered. */
export function labels() {
  const tree = buildTree(null);
  const labelled = [];
  for (const { operable, element } of tree.nodes) {
    const surface = operable && element ? surfaceOf(element) : null;
    if (!element || !surface) continue;
    const box = boxOf(surface);
    // Only what is in view can be known to be covered.
    const isCovered = intersect(box, viewportBox()).height > 0 && !isOnTop(surface);
    if (!isCovered) labelled.push({ ref: refOf(element), box });
  }
  remember(tree, false);
  return labelled.slice(0, MAX_LABELS);
}
