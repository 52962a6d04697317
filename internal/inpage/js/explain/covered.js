// Why another element is painted over an element.
import { boxOf, EVERY, holds, intersect, lineage, viewportBox } from "../dom/dom.js";
import { lay, lift } from "../picture/sheets.js";
import { itemKind, labelOf, styleOf, suspect, trial } from "./suspect.js";

/** @typedef {import("./suspect.js").Suspect} Suspect */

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
const takesZIndex = (element) => styleOf(element, "position") !== "static" || itemKind(element) !== "";

/** The declarations by which an element makes a stacking context. @param {Element} element @returns {Suspect[]} */
function contextMakers(element) {
  if (element === document.documentElement) return [];
  const names = NEUTRAL.filter(([name, neutral]) => (styleOf(element, name) || neutral) !== neutral).map(
    ([name]) => name,
  );
  if (styleOf(element, "z-index") !== "auto" && takesZIndex(element)) names.unshift("z-index");
  else if (/fixed|sticky/.test(styleOf(element, "position"))) names.push("position");
  if (/layout|paint|strict|content/.test(styleOf(element, "contain"))) names.push("contain");
  if (/transform|opacity|filter|translate|scale|rotate/.test(styleOf(element, "will-change")))
    names.push("will-change");
  return names.map((name) => suspect(element, name));
}

/** The outermost stacking context that holds one element and not the other. It is what the two are ordered by. @param {Element} element @param {Element} other */
function layerOf(element, other) {
  return [...lineage(element)].findLast((outer) => !holds(outer, other) && contextMakers(outer).length > 0);
}

/** @param {Element} element */
function paints(element) {
  const style = getComputedStyle(element);
  const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  const isClear =
    /^rgba.*, 0\)$/.test(style.backgroundColor) && style.backgroundImage === "none" && style.backdropFilter === "none";
  return (
    element.checkVisibility({ opacityProperty: true }) &&
    (hasText || !isClear || element.matches("img,svg,video,canvas,iframe"))
  );
}

/** What lies over the element, at each of 25 places. @param {Element} element @param {(above: Element) => boolean} counts */
function coverers(element, counts) {
  const box = intersect(boxOf(element), viewportBox());
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  return Array.from({ length: 25 }, (_, i) => {
    const stack = root.elementsFromPoint(
      box.x + (box.width * ((i % 5) + 0.5)) / 5,
      box.y + (box.height * (Math.floor(i / 5) + 0.5)) / 5,
    );
    return stack
      .slice(0, Math.max(stack.indexOf(element), 0))
      .findLast((above) => !holds(element, above) && counts(above));
  }).flatMap((above) => above ?? []);
}

/** @param {Element} element @param {Element} above @returns {Suspect[]} */
function orderSuspects(element, above) {
  const [own, other] = [layerOf(element, above), layerOf(above, element)];
  const raised = [...lineage(element)].find((outer) => !holds(outer, above) && styleOf(outer, "z-index") !== "auto");
  const z = raised ? Number(styleOf(raised, "z-index")) : 0;
  const positioned = [...lineage(above)].find(
    (outer) => !holds(outer, element) && styleOf(outer, "position") !== "static",
  );
  const lifts = other
    ? (contextMakers(other).find(({ properties }) => /z-index|position/.test(properties[0])) ?? contextMakers(other)[0])
    : positioned
      ? suspect(positioned, "position")
      : suspect(above, "margin-top margin-left grid-row-start");
  if (above.matches(":modal,:popover-open,:modal *,:popover-open *"))
    return [suspect(above, "position", "it is in the top layer, above every z-index")];
  if (raised && !takesZIndex(raised))
    return [suspect(raised, "z-index", "it has no effect, as the position is static"), lifts];
  if (raised && z < 0) return [suspect(raised, "z-index"), lifts];
  const wouldWin = z >= (Number(other && styleOf(other, "z-index")) || 0);
  if (own && raised && own !== raised && wouldWin) {
    const remark = `it makes a stacking context, so z-index: ${z} counts only inside it`;
    const isFreed = (/** @type {Suspect} */ maker) =>
      trial(own, `${maker.properties[0]}:initial`, () => coverers(element, (hit) => hit === above).length === 0);
    const makers = contextMakers(own).sort((a, b) => Number(isFreed(b)) - Number(isFreed(a)));
    return [...makers.map((maker) => ({ ...maker, remark })), lifts];
  }
  return raised ? [lifts, suspect(own ?? raised, "z-index")] : [lifts];
}

/** @param {Element} element @returns {import("./suspect.js").Finding | undefined} */
export function whyCovered(element) {
  const inView = intersect(boxOf(element), viewportBox());
  if (inView.width * inView.height === 0) element.scrollIntoView({ block: "center", behavior: "instant" });
  const blockers = trial(element, "pointer-events:auto", () => coverers(element, () => true));
  lay(
    "solid",
    /** @type {Document | ShadowRoot} */ (element.getRootNode()),
    `${EVERY} { pointer-events: auto !important }`,
  );
  try {
    const painted = coverers(element, paints);
    const all = painted.length > 0 ? painted : blockers;
    const [above] = all.toSorted(
      (a, b) => all.filter((one) => one === b).length - all.filter((one) => one === a).length,
    );
    if (!above) return;
    const how = painted.length > 0 ? "" : ", which shows nothing but takes its clicks";
    const summary = `is covered by ${labelOf(above)}${how}: about ${all.length * 4}% of it`;
    return { effect: "covered", summary, suspects: orderSuspects(element, above) };
  } finally {
    lift("solid");
  }
}

/** Why a z-index does less than its number says. @param {Element} element @returns {Suspect[]} */
export function zIndexSuspects(element) {
  const z = styleOf(element, "z-index");
  if (z === "auto") return [];
  if (!takesZIndex(element)) return [suspect(element, "z-index", "it has no effect, as the position is static")];
  return whyCovered(element)?.suspects.filter(({ remark }) => remark?.includes("stacking context")) ?? [];
}
