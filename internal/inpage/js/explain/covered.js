// Why another element is painted over an element.
import { boxOf, EVERY, holds, intersect, lineage, viewportBox } from "../dom/dom.js";
import { lay, lift } from "../picture/sheets.js";
import { firstOwnText, isTransparent, itemKind, labelOf, rootOf, styleOf, suspect, trial } from "./suspect.js";

/** @typedef {import("./suspect.js").Suspect} Suspect */

/** An element is probed at this many places across, and as many down. */
const GRID = 5;
const IS_STATIC = "it has no effect, as the position is static";
const TOP_LAYER = ":modal,:popover-open,:modal *,:popover-open *";

/** The properties that make a stacking context, with the value at which they do not. */
const NEUTRAL = Object.entries({
  opacity: "1",
  transform: "none",
  translate: "none",
  scale: "none",
  rotate: "none",
  filter: "none",
  "backdrop-filter": "none",
  perspective: "none",
  "clip-path": "none",
  "mask-image": "none",
  isolation: "auto",
  "mix-blend-mode": "normal",
  "view-transition-name": "none",
});

/** @param {Element} element */
function takesZIndex(element) {
  return styleOf(element, "position") !== "static" || itemKind(element) !== "";
}

/**
 * The declarations by which an element makes a stacking context.
 * @param {Element} element
 * @returns {Suspect[]}
 */
function contextMakers(element) {
  if (element === document.documentElement) return [];

  const properties = [];
  const hasZIndex = styleOf(element, "z-index") !== "auto" && takesZIndex(element);
  if (hasZIndex) properties.push("z-index");
  for (const [property, neutral] of NEUTRAL) {
    const value = styleOf(element, property);
    if (value !== "" && value !== neutral) properties.push(property);
  }
  if (!hasZIndex && /fixed|sticky/.test(styleOf(element, "position"))) properties.push("position");
  if (/layout|paint|strict|content/.test(styleOf(element, "contain"))) properties.push("contain");
  if (/transform|opacity|filter|translate|scale|rotate/.test(styleOf(element, "will-change"))) {
    properties.push("will-change");
  }
  return properties.map((property) => suspect(element, property));
}

/**
 * An element and its ancestors, as far up as they do not hold another.
 * @param {Element} element @param {Element} other
 */
function branchOf(element, other) {
  return [...lineage(element)].filter((outer) => !holds(outer, other));
}

/**
 * The outermost stacking context of a branch. It is what two branches are ordered by.
 * @param {Element[]} branch
 */
function layerOf(branch) {
  return branch.findLast((outer) => contextMakers(outer).length > 0);
}

/** @param {Element} element */
function paints(element) {
  if (!element.checkVisibility({ opacityProperty: true })) return false;
  if (firstOwnText(element) || element.matches("img,svg,video,canvas,iframe")) return true;
  const style = getComputedStyle(element);
  return !isTransparent(style.backgroundColor) || style.backgroundImage !== "none" || style.backdropFilter !== "none";
}

/**
 * What lies over an element, once for each place of the grid at which it does.
 * @param {Element} element @param {(above: Element) => boolean} counts
 */
function coverers(element, counts) {
  const box = intersect(boxOf(element), viewportBox());
  const found = [];
  for (let row = 0; row < GRID; row++) {
    for (let column = 0; column < GRID; column++) {
      const x = box.x + (box.width * (column + 0.5)) / GRID;
      const y = box.y + (box.height * (row + 0.5)) / GRID;
      const stack = rootOf(element).elementsFromPoint(x, y);
      const above = stack.slice(0, Math.max(stack.indexOf(element), 0));
      const nearest = above.findLast((other) => !holds(element, other) && counts(other));
      if (nearest) found.push(nearest);
    }
  }
  return found;
}

/**
 * What lifts the covering element over the other.
 * @param {Element} above @param {Element[]} branch
 * @returns {Suspect}
 */
function lifterOf(above, branch) {
  const layer = layerOf(branch);
  if (layer) {
    const makers = contextMakers(layer);
    return makers.find(({ properties }) => /z-index|position/.test(properties[0])) ?? makers[0];
  }
  const positioned = branch.find((outer) => styleOf(outer, "position") !== "static");
  return positioned ? suspect(positioned, "position") : suspect(above, "margin-top margin-left grid-row-start");
}

/**
 * What makes the stacking context that traps an element's z-index. Those without which it is free come first.
 * @param {Element} trap @param {number} zIndex @param {() => boolean} isUncovered
 * @returns {Suspect[]}
 */
function trapSuspects(trap, zIndex, isUncovered) {
  const remark = `it makes a stacking context, so z-index: ${zIndex} counts only inside it`;
  const makers = contextMakers(trap).map((maker) => ({ ...maker, remark, trapsZIndex: true }));
  const deciding = makers.filter((maker) => trial(trap, `${maker.properties[0]}:initial`, isUncovered));
  return [...deciding, ...makers.filter((maker) => !deciding.includes(maker))];
}

/** @param {Element} element @param {Element} above @returns {Suspect[]} */
function orderSuspects(element, above) {
  if (above.matches(TOP_LAYER)) return [suspect(above, "position", "it is in the top layer, above every z-index")];

  const ownBranch = branchOf(element, above);
  const otherBranch = branchOf(above, element);
  const lifter = lifterOf(above, otherBranch);
  const raised = ownBranch.find((outer) => styleOf(outer, "z-index") !== "auto");
  if (!raised) return [lifter];
  if (!takesZIndex(raised)) return [suspect(raised, "z-index", IS_STATIC), lifter];

  const zIndex = Number(styleOf(raised, "z-index"));
  if (zIndex < 0) return [suspect(raised, "z-index"), lifter];

  const ownLayer = layerOf(ownBranch) ?? raised;
  const otherLayer = layerOf(otherBranch);
  const otherZIndex = otherLayer ? Number(styleOf(otherLayer, "z-index")) || 0 : 0;
  if (ownLayer !== raised && zIndex >= otherZIndex) {
    const isUncovered = () => coverers(element, (hit) => hit === above).length === 0;
    return [...trapSuspects(ownLayer, zIndex, isUncovered), lifter];
  }
  return [lifter, suspect(ownLayer, "z-index")];
}

/** @param {Element[]} elements */
function commonest(elements) {
  const count = (/** @type {Element} */ one) => elements.filter((other) => other === one).length;
  return elements.toSorted((a, b) => count(b) - count(a))[0];
}

/** @param {Element} element @returns {import("./suspect.js").Finding | undefined} */
export function whyCovered(element) {
  const inView = intersect(boxOf(element), viewportBox());
  if (inView.width * inView.height === 0) element.scrollIntoView({ block: "center", behavior: "instant" });
  const blockers = trial(element, "pointer-events:auto", () => coverers(element, () => true));

  // A hit test finds what is painted only if that takes the pointer.
  lay("solid", rootOf(element), `${EVERY} { pointer-events: auto !important }`);
  try {
    const painted = coverers(element, paints);
    const all = painted.length > 0 ? painted : blockers;
    if (all.length === 0) return undefined;

    const above = commonest(all);
    const how = painted.length > 0 ? "" : ", which shows nothing but takes its clicks";
    const percent = (100 * all.length) / GRID ** 2;
    const summary = `is covered by ${labelOf(above)}${how}: about ${percent}% of it`;
    return { effect: "covered", summary, suspects: orderSuspects(element, above) };
  } finally {
    lift("solid");
  }
}

/**
 * Why a z-index does less than its number says.
 * @param {Element} element
 * @returns {Suspect[]}
 */
export function zIndexSuspects(element) {
  if (styleOf(element, "z-index") === "auto") return [];
  if (!takesZIndex(element)) return [suspect(element, "z-index", IS_STATIC)];
  return whyCovered(element)?.suspects.filter((found) => found.trapsZIndex) ?? [];
}
