// Measures what is to be drawn over a picture: masks, secrets and the labels of refs.
import { allRoots, boxOf, eachChild, intersect, lineage, textRects, viewportBox } from "../dom/dom.js";
import { locate } from "../dom/frames.js";
import { counter, element, refOf, remember, resume, sight } from "../dom/refs.js";
import { isOnTop, surfaceOf } from "../dom/visible.js";
import { frameOwners } from "../dom/watch.js";
import { buildTree } from "../snapshot/tree.js";
import { withinScreen } from "./whole.js";

/** @typedef {import("../dom/dom.js").Box} Box */

/** The boxes of an element and of the text and children that stick out of it. @param {Element} outer @returns {Box[]} */
function paintedBoxes(outer) {
  const own = boxOf(outer);
  const { display, overflowX, overflowY } = getComputedStyle(outer);
  if (display === "none") return [];
  const clips = overflowX !== "visible" && overflowY !== "visible" && display !== "inline" && display !== "contents";
  /** @type {Box[]} */
  const inner = [];
  eachChild(outer, (child) => {
    if (child instanceof Text) inner.push(...(clips ? [] : textRects(child)));
    else if (child instanceof Element && (!clips || escapes(child, outer))) inner.push(...paintedBoxes(child));
  });
  return [own, ...inner.filter((box) => sticksOut(box, own))];
}

/** Whether a child is placed against something outside its parent, which then does not clip it. @param {Element} child @param {Element} parent */
function escapes(child, parent) {
  return (
    child instanceof HTMLElement &&
    /absolute|fixed/.test(getComputedStyle(child).position) &&
    child.offsetParent !== parent
  );
}

/** A tall font reaches a little past its line, with no ink there. @param {Box} box @param {Box} outer */
function sticksOut(box, outer) {
  const shared = intersect(box, outer);
  return (
    box.width * box.height > 0 &&
    (shared.width < box.width - 2 || shared.height < box.height - Math.min(box.height / 3, 12))
  );
}

/** The boxes to paint over, or null if one of the elements has left the page. @param {number[]} refs */
export function boxes(refs) {
  const masked = refs.flatMap((ref) => element(ref) ?? []);
  if (masked.length < refs.length) return null;
  return masked.flatMap((one) =>
    paintedBoxes(one).map(({ x, y, width, height }) => withinScreen(one, { x, y, width, height })),
  );
}

/** The box of a frame, and whether it is turned or mirrored, so that a place in it is not known outside. @param {string} id */
export function frameBox(id) {
  const owner = frameOwners.get(id);
  if (!owner) return null;
  const turned = [...lineage(owner)].some((outer) => {
    const { transform, rotate, scale, offsetPath } = getComputedStyle(outer);
    const { a, b, c, d, is2D } = new DOMMatrix(transform);
    return (
      !is2D ||
      a <= 0 ||
      d <= 0 ||
      Math.abs(b) + Math.abs(c) > 1e-4 ||
      /[1-9]/.test(rotate) ||
      scale.includes("-") ||
      offsetPath !== "none"
    );
  });
  return { box: withinScreen(owner, boxOf(owner)), placement: locate(id).placement, turned };
}

/** The boxes of all that can be operated and is not covered. @param {{next: number[]}} request */
export function labels({ next }) {
  resume(next);
  const { nodes } = buildTree(null);
  const labelled = nodes.flatMap(({ operable, element: subject }) => {
    const surface = operable && subject && surfaceOf(subject);
    if (!surface) return [];
    const box = boxOf(surface);
    const inView = intersect(box, viewportBox()).height > 0;
    return inView && !isOnTop(surface) ? [] : [{ ref: refOf(subject), box }];
  });
  remember(sight(nodes), false);
  return { labels: labelled.slice(0, 2000), next: counter.next };
}

/** A short or plain value counts only as a whole word, or "prod" would cover every product. @param {string} value */
function patternOf(value) {
  const literal = value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
  return value.length >= 8 && /\P{L}/u.test(value) ? literal : `(?<![a-z0-9])${literal}(?![a-z0-9])`;
}

/** The boxes of the words and fields that show any of some values. @param {string[]} values */
export function boxesShowing(values) {
  const patterns = values.filter((value) => [...value.trim()].length >= 4).map(patternOf);
  if (patterns.length === 0) return [];
  const secret = new RegExp(patterns.join("|"), "gi");
  const rects = [];
  for (const root of allRoots()) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node instanceof Text; node = walker.nextNode()) {
      for (const match of node.data.matchAll(secret)) {
        const range = new Range();
        range.setStart(node, match.index);
        range.setEnd(node, match.index + match[0].length);
        rects.push(
          ...[...range.getClientRects()].map((rect) => withinScreen(node.parentElement ?? document.body, rect)),
        );
      }
    }
    for (const field of root.querySelectorAll("input,textarea,select"))
      if ("value" in field && String(field.value).search(secret) >= 0) rects.push(field.getBoundingClientRect());
  }
  return rects.map(({ x, y, width, height }) => ({ x, y, width, height }));
}
