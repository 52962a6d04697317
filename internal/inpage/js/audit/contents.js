// The words, colours and pictures of a page, which Go judges.
import { clip, closest, holds, queryAll, squash } from "../dom/dom.js";
import { inks } from "./contrast.js";
import { area } from "./geometry.js";
import { keyOfColour } from "./paint.js";
import { blockOf, PICTURES, paneOfContent } from "./scene.js";
import { about, ERROR_OVERLAYS, optOutOf, placeIn } from "./subjects.js";

/** @typedef {import("./scene.js").Block} Block */
/** @typedef {import("./scene.js").Scene} Scene */

const VERBATIM = "code,pre,kbd,samp,var,tt,[translate=no],[contenteditable]";
const MAX_INKS = 3000;
const MAX_PICTURES = 2000;
const MAX_TEXT_LENGTH = 3000;
const MAX_ADDRESS_LENGTH = 2000;
/** So many lines of a text are enough to tell what is painted behind it. */
const SAMPLED_LINES = 4;

/** The text that stands directly in each block. @param {Scene} scene */
function textsByBlock({ runs }) {
  /** @type {Map<Block, string>} */
  const texts = new Map();
  for (const { block, text } of runs) texts.set(block, (texts.get(block) ?? "") + text);
  return texts;
}

/** @param {Map<Block, string>} texts */
function proseOf(texts) {
  const prose = [...texts].filter(([block]) => !block.element.closest(VERBATIM));
  return prose.map(([block, text]) => ({
    ...about(block),
    text: clip(squash(text), MAX_TEXT_LENGTH),
    lang: closest(block.element, "[lang]")?.getAttribute("lang") ?? undefined,
  }));
}

/** Most text shares a few plain colours, and one example of each pair is enough. @param {Scene} scene */
function distinctInks(scene) {
  const pairs = new Set();
  return inks(scene).filter(({ front, behind, large, block }) => {
    if (!behind) return true;
    const pair = `${keyOfColour(front)} ${keyOfColour(behind)} ${large} ${optOutOf(block.element)}`;
    if (pairs.has(pair)) return false;
    pairs.add(pair);
    return true;
  });
}

/** @param {import("./contrast.js").Ink} ink */
function aboutInk({ block, boxes, front, behind, large }) {
  const lines = behind ? [] : boxes.slice(0, SAMPLED_LINES);
  return { ...about(block), ...placeIn(block, boxes[0], paneOfContent(block)), front, behind, large, lines };
}

/** @param {Element} element */
function isBroken(element) {
  if (!(element instanceof HTMLImageElement) || !element.complete || element.currentSrc === "") return false;
  // A vector picture may have no size of its own.
  return element.naturalWidth === 0 && !/\.svg|image\/svg/.test(element.currentSrc);
}

/** @param {Block} block */
function aboutPicture(block) {
  const { element } = block;
  const address = /** @type {HTMLImageElement} */ (element).currentSrc?.slice(0, MAX_ADDRESS_LENGTH);
  return { ...about(block), tag: element.localName, url: address, broken: isBroken(element) };
}

/** @param {Element} overlay @param {Map<Block, string>} texts */
function aboutOverlay(overlay, texts) {
  const own = [...texts].filter(([block]) => holds(overlay, block.element));
  const words = own.map(([, text]) => text).join(" ");
  const viewport = { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight };
  return { ...about(blockOf(overlay)), box: viewport, text: clip(squash(words), 300) };
}

/** @param {Block} block */
function showsSomething({ element, box, style }) {
  if (area(box) <= 64) return false;
  const isControl = element.matches("input,select,textarea,button");
  return isControl || PICTURES.test(element.localName) || style.backgroundImage.includes("url(");
}

/** The colours of a scene's text. @param {Scene} scene */
export function coloursOf(scene) {
  const all = distinctInks(scene);
  return { inks: all.slice(0, MAX_INKS).map(aboutInk), partial: scene.partial || all.length > MAX_INKS };
}

/** All that does not depend on the width. @param {Scene} scene */
export function contentsOf(scene) {
  const texts = textsByBlock(scene);
  const colours = coloursOf(scene);
  const pictures = scene.blocks.filter(({ element }) => PICTURES.test(element.localName));
  // Drawings have no file to lose, and icons by the thousand must not crowd out the images.
  const loaded = pictures.filter(({ element }) => element.localName !== "svg");
  return {
    inks: colours.inks,
    texts: proseOf(texts),
    pictures: loaded.slice(0, MAX_PICTURES).map(aboutPicture),
    overlays: queryAll(ERROR_OVERLAYS).map((overlay) => aboutOverlay(overlay, texts)),
    blank: scene.runs.length === 0 && !scene.blocks.some(showsSomething),
    partial: colours.partial || loaded.length > MAX_PICTURES,
  };
}
