// The audit's entry points in the page.

import { nextFrame, shadowOf } from "../dom/dom.js";
import { element, refOf } from "../dom/refs.js";
import { selectorOf } from "../dom/selector.js";
import { activity, revision } from "../dom/watch.js";
import { metrics } from "../pick/capture.js";
import { eraseText } from "../picture/still.js";
import { coloursOf, contentsOf } from "./contents.js";
import { findDefects } from "./rules.js";
import { buildScene, outward, paneOfContent } from "./scene.js";
import { about, buildOf, framesIn, optsOut, placeIn, setIgnored } from "./subjects.js";

/** @typedef {import("./scene.js").Block} Block */
/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {import("./rules.js").Defect} Defect */

/**
 * @typedef {object} Inspection
 * @property {string} ignored The selectors to leave alone, as one list.
 * @property {boolean} sweeping
 * @property {boolean} whole Whether to look at the content too, and not only at boxes and lines.
 * @property {boolean} vision Whether a model will see the page.
 * @property {boolean} unrolled Whether to look at what panes hide, as if they hid nothing.
 */

/** The first blocks are enough to tell one layout from another. */
const BLOCKS_OF_A_LAYOUT = 1500;
const FNV_PRIME = 16777619;
/** An em in a media query is the browser's default size, whatever the page sets. */
const PIXELS_IN_AN_EM = 16;

/** @type {Block[]} */
let inspectedBlocks = [];
let inspectedRevision = 0;

/** Lets entrances end, since a page is judged as it comes to rest. */
export function finishAnimations() {
  for (const animation of document.getAnimations()) {
    const ends = Number.isFinite(animation.effect?.getComputedTiming().endTime);
    if (ends && animation.playState === "running") animation.finish();
  }
}

/** A hash that changes when the page switches to another layout, and not when it merely stretches. @param {Scene} scene */
function layoutOf({ blocks }) {
  let hash = 0;
  for (const { style } of blocks.slice(0, BLOCKS_OF_A_LAYOUT)) {
    const columns = style.display.endsWith("grid") ? style.gridTemplateColumns.split(" ").length : 0;
    const traits = `${style.display} ${style.float} ${style.flexDirection} ${columns}`;
    for (let i = 0; i < traits.length; i++) hash = Math.imul(hash ^ traits.charCodeAt(i), FNV_PRIME);
  }
  return hash;
}

/** @param {Block} block */
function originOf(block) {
  return buildOf(block) || `e${refOf(block.element)}`;
}

/** Elements that are built alike and break alike have one cause. @param {Defect} defect */
function groupOf({ finding, block, other }) {
  if (finding.shared) return finding.name;
  if (!other || !finding.overlaps) return `${finding.name} ${originOf(block)}`;

  // Whatever one misplaced box lands on is one issue.
  const ancestors = [...outward(other), ...outward(block)];
  const misplaced = ancestors.find(({ style }) => style.position === "absolute" || style.margin.includes("-"));
  if (misplaced) return `overlap ${originOf(misplaced)}`;
  return `overlap ${originOf(block)} ${originOf(other)}`;
}

/** @param {Defect} defect */
function aboutDefect(defect) {
  const { finding, block, other, probe, once } = defect;
  const place = probe ? placeIn(block, probe, paneOfContent(block)) : placeIn(block, block.box, block.pane);
  return { ...about(block), ...place, finding, once, probe, other: other && about(other), group: groupOf(defect) };
}

/** Whether scrolling, other than the page's own, would show more. @param {Scene} scene */
function hidesContent({ blocks }) {
  const { height, pageHeight, width, pageWidth } = metrics();
  const frameScrolls = window !== top && (pageHeight > height || pageWidth > width);
  return frameScrolls || blocks.some((block) => block.scrolls);
}

/** @param {Inspection} request */
export async function inspect({ ignored, sweeping, whole, vision, unrolled }) {
  setIgnored(ignored);
  // The frame in which a new width arrives is the same for the page and for the frames that it holds.
  if (window === top && !unrolled) await nextFrame();
  finishAnimations();

  const scene = buildScene(unrolled);
  inspectedBlocks = scene.blocks;
  inspectedRevision = revision();

  const found = {
    defects: findDefects(scene, sweeping, whole).map(aboutDefect),
    frames: framesIn(scene),
    spared: vision ? scene.blocks.filter(optsOut).map(about) : [],
    layout: sweeping ? layoutOf(scene) : 0,
    hidesContent: hidesContent(scene),
    partial: scene.partial,
    ...metrics(),
  };
  if (!whole) return found;
  return { ...found, ...(unrolled ? coloursOf(scene) : contentsOf(scene)) };
}

/** Whether the page has changed both after a time and after it was last inspected. @param {number} time */
export function changedSince(time) {
  return revision() !== inspectedRevision && activity.changedAt >= time;
}

/** Hides the text of the page that was last inspected. */
export function erase() {
  const shadowRoots = inspectedBlocks.flatMap(({ element }) => shadowOf(element) ?? []);
  eraseText([document, ...shadowRoots]);
}

/** A selector for each ref, which is empty if its element has gone. @param {number[]} refs */
export function selectors(refs) {
  return refs.map((ref) => {
    const subject = element(ref);
    return subject ? selectorOf(subject) : "";
  });
}

/** @param {MediaList | undefined} media */
function widthsIn(media) {
  if (!media?.mediaText.includes("width")) return [];
  const lengths = [...media.mediaText.matchAll(/([\d.]+)(px|r?em)/g)];
  return lengths.map(([, number, unit]) => Math.round(Number(number) * (unit === "px" ? 1 : PIXELS_IN_AN_EM)));
}

/** @param {CSSStyleSheet | CSSRule} holder @returns {CSSRule[]} */
function rulesIn(holder) {
  const sheet = holder instanceof CSSImportRule ? holder.styleSheet : holder;
  if (!sheet || !("cssRules" in sheet)) return [];
  try {
    return [...sheet.cssRules];
  } catch {
    // Another origin's rules cannot be read. The search between the widths still finds what they break.
    return [];
  }
}

/** The widths that the page's media queries name. */
export function breakpoints() {
  /** @type {Set<number>} */
  const widths = new Set();
  /** @param {CSSStyleSheet | CSSRule} holder */
  function visit(holder) {
    const { media } = /** @type {CSSMediaRule} */ (holder);
    for (const width of widthsIn(media)) widths.add(width);
    for (const rule of rulesIn(holder)) visit(rule);
  }
  for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) visit(sheet);
  return [...widths];
}
