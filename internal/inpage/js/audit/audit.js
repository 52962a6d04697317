// The audit's entry points in the page.

import { clip, closest, holds, intersect, nextFrame, queryAll, shadowOf, squash } from "../dom/dom.js";
import { takeSecrets } from "../dom/field.js";
import { locate } from "../dom/frames.js";
import { counter, element, refOf, resume } from "../dom/refs.js";
import { selectorOf } from "../dom/selector.js";
import { activity, frameIds, revision } from "../dom/watch.js";
import { metrics } from "../pick/capture.js";
import { eraseText } from "../picture/still.js";
import { isBusy } from "../step/settle.js";
import { inks } from "./contrast.js";
import { findDefects } from "./rules.js";
import { area, buildScene, OPT_OUT, outward, PICTURES } from "./scene.js";

/** @typedef {import("./scene.js").Block} Block */

const VERBATIM = "code,pre,kbd,samp,var,tt,[translate=no],[contenteditable]";
const ERROR_OVERLAYS =
  "vite-error-overlay,#webpack-dev-server-client-overlay,#react-refresh-overlay,[data-nextjs-dialog],#__parcel__error__overlay__,body.sb-show-errordisplay";

/** What frameworks put on a page while it is developed. */
const DEV_TOOLS =
  "#__vue-devtools-container__,#nuxt-devtools-container,nextjs-portal,astro-dev-toolbar,#svelte-inspector-host,.tsqd-parent-container,#djDebug,.sf-toolbar[id^=sfwdt],.phpdebugbar";

/** @type {Block[]} */
let lastBlocks = [];

let seenRevision = 0;

/** The selectors that the caller ignores. */
let ignored = "";

/** "all", or the kinds that an element has opted out of. @param {Element} subject */
function optOutOf(subject) {
  if (ignored && closest(subject, ignored)) return "all";
  if (closest(subject, DEV_TOOLS) && !subject.matches(ERROR_OVERLAYS)) return "all";
  const kinds = closest(subject, `[${OPT_OUT}]`)?.getAttribute(OPT_OUT);
  return kinds === "" ? "all" : (kinds ?? undefined);
}

/** @param {{element: Element, box: import("../dom/dom.js").Box}} block */
export function about({ element, box }) {
  return { ref: refOf(element), box, ignores: optOutOf(element) };
}

/** Lets entrances end, since a page is judged as it comes to rest. */
export function atRest() {
  const finite = document
    .getAnimations()
    .filter(
      (animation) =>
        Number.isFinite(animation.effect?.getComputedTiming().endTime) && animation.playState === "running",
    );
  for (const animation of finite) animation.finish();
}

/** Changes when the page switches to another layout, and not when it merely stretches. @param {Block[]} blocks */
function layoutOf(blocks) {
  let hash = 0;
  for (const { style } of blocks.slice(0, 1500)) {
    const traits = `${style.display} ${style.float} ${style.flexDirection} ${style.display.endsWith("grid") ? style.gridTemplateColumns.split(" ").length : 0}`;
    for (let i = 0; i < traits.length; i++) hash = Math.imul(hash ^ traits.charCodeAt(i), 16777619);
  }
  return hash;
}

/** @param {{next: number[], ignored: string, sweeping: boolean, whole: boolean, vision: boolean}} request */
export async function inspect({ next, sweeping, whole, vision, ...request }) {
  ignored = request.ignored;
  // The frame in which a new width arrives is the same for the page and for the frames that it holds.
  if (window === top) await nextFrame();
  atRest();
  resume(next);
  seenRevision = revision();
  const scene = buildScene();
  lastBlocks = scene.blocks;
  const defects = findDefects(scene, sweeping, whole).map(({ finding, block, other, probe, once }) => ({
    finding,
    once,
    probe,
    ...about(block),
    other: other && about(other),
    group: groupOf(finding, block, other),
  }));
  const frames = framesIn(scene);
  const optsOut = (/** @type {Block} */ { element }) =>
    element.matches(`[${OPT_OUT}],${DEV_TOOLS}`) || (ignored !== "" && element.matches(ignored));
  const spared = vision ? scene.blocks.filter(optsOut).map(about) : [];
  const found = { defects, frames, spared, layout: sweeping ? layoutOf(scene.blocks) : 0, ...metrics() };
  return { ...found, ...(whole ? content(scene) : {}), next: counter.next, secrets: takeSecrets() };
}

/** @param {ReturnType<typeof buildScene>} scene */
export function framesIn({ blocks }) {
  return blocks.filter(showsDocument).map((block) => ({ ...about(block), ...frameOf(block) }));
}

/** Smaller frames are trackers and helpers. @param {Block} block */
function showsDocument({ element, box }) {
  return /^i?frame$/.test(element.localName) && box.width > 8 && box.height > 8;
}

/** @param {Block} block */
function frameOf({ element, box, window }) {
  const id = frameIds.get(element);
  const foreign = /** @type {HTMLIFrameElement} */ (element).contentDocument === null;
  if (!id) return { foreign };
  const { placement } = locate(id);
  const [x, y] = [placement.x + scrollX, placement.y + scrollY];
  const inside = { x, y, width: box.width - 2 * (x - box.x), height: box.height - 2 * (y - box.y) };
  return { id, foreign, placement: { ...placement, x, y }, window: intersect(inside, window) };
}

/** The same for elements that one piece of code has made. It is empty where nothing tells. @param {Block} block */
export function buildOf(block) {
  const line = [...outward(block)].slice(0, 3).map(({ element }) => element);
  // With no class, only a list or a table shows that elements are made by one piece of code.
  if (!line.some((outer) => outer.hasAttribute("class") || /^(li|td|th|dd|dt)$/.test(outer.localName))) return "";
  return line
    .map((outer) => `${outer.localName}.${outer.getAttribute("class") ?? ""}#${outer.getAttribute("id") ?? ""}`)
    .join();
}

/** Elements that are built alike and break alike have one cause. @param {import("./rules.js").Finding} finding @param {Block} block @param {Block} [other] */
function groupOf(finding, block, other) {
  if (finding.shared) return finding.name;
  const kind = (/** @type {Block} */ at) => buildOf(at) || `e${refOf(at.element)}`;
  if (!other || !finding.overlaps) return `${finding.name} ${kind(block)}`;
  // Whatever one misplaced box lands on is one issue.
  const displaced = [other, block]
    .flatMap((at) => [...outward(at)])
    .find(({ style }) => style.position === "absolute" || style.margin.includes("-"));
  return `overlap ${displaced ? kind(displaced) : `${kind(block)} ${kind(other)}`}`;
}

/** What does not depend on the width. @param {ReturnType<typeof buildScene>} scene */
function content(scene) {
  /** @type {Map<Block, string>} */
  const prose = new Map();
  for (const { block, text } of scene.runs) prose.set(block, (prose.get(block) ?? "") + text);
  const texts = [...prose].filter(([{ element }]) => !element.closest(VERBATIM));
  // Most text shares a few plain colours, and one example of each pair is enough.
  const pairs = new Set();
  const colours = inks(scene).filter(({ front, behind, large, block }) => {
    const key = `${front} ${behind} ${large} ${optOutOf(block.element)}`;
    return !behind || (!pairs.has(key) && pairs.add(key));
  });
  const pictures = scene.blocks.filter(({ element }) => PICTURES.test(element.localName));
  const isBroken = (/** @type {Element} */ image) =>
    image instanceof HTMLImageElement &&
    image.complete &&
    image.naturalWidth === 0 &&
    image.currentSrc !== "" &&
    !/\.svg|image\/svg/.test(image.currentSrc);
  return {
    texts: texts.map(([block, text]) => ({
      ...about(block),
      text: clip(squash(text), 3000),
      lang: closest(block.element, "[lang]")?.getAttribute("lang"),
    })),
    inks: colours
      .slice(0, 3000)
      .map(({ block, boxes, ...rest }) => ({ ...about(block), ...rest, lines: rest.behind ? [] : boxes.slice(0, 4) })),
    pictures: pictures.slice(0, 2000).map((block) => ({
      ...about(block),
      tag: block.element.localName,
      url: /** @type {HTMLImageElement} */ (block.element).currentSrc?.slice(0, 2000),
      broken: isBroken(block.element),
    })),
    overlays: queryAll(ERROR_OVERLAYS).map((overlay) => ({
      ...about({ element: overlay, box: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight } }),
      text: clip(
        squash([...prose].flatMap(([block, text]) => (holds(overlay, block.element) ? [text] : [])).join(" ")),
        300,
      ),
    })),
    blank:
      scene.runs.length === 0 &&
      !scene.blocks.some(
        ({ element, box, style }) =>
          area(box) > 64 &&
          (PICTURES.test(element.localName) ||
            element.matches("input,select,textarea,button") ||
            style.backgroundImage.includes("url(")),
      ),
  };
}

/**
 * Whether scripts are still at work on a change of width.
 * @param {number} since @param {number} until @param {boolean} first Whether a change since the last look counts too.
 */
export async function isRedrawing(since, until, first) {
  return (await isBusy(since, until, false)) || (first && revision() !== seenRevision && activity.changedAt >= since);
}

export function erase() {
  eraseText([document, ...lastBlocks.flatMap(({ element }) => shadowOf(element) ?? [])]);
}

/** @param {number[]} refs */
export function selectors(refs) {
  return Object.fromEntries(
    refs.flatMap((ref) => {
      const subject = element(ref);
      return subject ? [[ref, selectorOf(subject)]] : [];
    }),
  );
}

/** The widths that the page's media queries name. */
export function breakpoints() {
  /** @type {Set<number>} */
  const widths = new Set();
  /** @param {CSSStyleSheet | CSSRule} holder */
  const visit = (holder) => {
    const { media, styleSheet } = /** @type {CSSImportRule} */ (holder);
    for (const [, length, unit] of media?.mediaText.includes("width")
      ? media.mediaText.matchAll(/([\d.]+)(px|r?em)/g)
      : [])
      widths.add(Math.round(Number(length) * (unit === "px" ? 1 : 16)));
    try {
      for (const rule of /** @type {CSSStyleSheet} */ (styleSheet ?? holder).cssRules ?? []) visit(rule);
    } catch {
      // Another origin's rules cannot be read. The search between the widths still finds what they break.
    }
  };
  for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) visit(sheet);
  return [...widths];
}
