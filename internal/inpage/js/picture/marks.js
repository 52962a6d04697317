// Measures what is to be drawn over a picture: masks, secrets and the labels of refs.
import { allRoots, boxOf, intersect, viewportBox } from "../dom/dom.js";
import { counter, element, refOf, remember, resume, sight } from "../dom/refs.js";
import { isOnTop, surfaceOf } from "../dom/visible.js";
import { buildTree } from "../snapshot/tree.js";

/** @param {number[]} refs */
export function boxes(refs) {
  return refs.flatMap((ref) => element(ref) ?? []).map(boxOf);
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
        rects.push(...range.getClientRects());
      }
    }
    for (const field of root.querySelectorAll("input,textarea,select"))
      if ("value" in field && String(field.value).search(secret) >= 0) rects.push(field.getBoundingClientRect());
  }
  return rects.map(({ x, y, width, height }) => ({ x, y, width, height }));
}
