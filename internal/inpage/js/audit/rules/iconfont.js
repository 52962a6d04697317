// Icons whose font is missing, so that they show as empty boxes, as their names, or not at all.
import { addRule } from "../rules.js";
import { area, outward } from "../scene.js";
import { fontOf } from "../values.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Scene} Scene */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */

const PRIVATE_USE = /\p{Co}/u;
const LIGATURE_FONT = /material.?(icons|symbols)/i;
const LIGATURE_CLASS = /(?<=^|\s)material-(icons|symbols)(-(outlined|round|rounded|sharp|two-tone))?(?=\s|$)/;
/** The classes of the common icon sets, each of which a style sheet must give a character. */
const ICON_CLASS = /(?:^|\s)(fa|bi|mdi|glyphicon)-[a-z]/;
const SIDE = 32;

const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(SIDE, SIDE).getContext("2d", { willReadFrequently: true })
);

/** One font is one cause. @param {string} what @returns {Finding} */
function missing(what) {
  return {
    name: `icons ${what}`,
    kind: "broken_image",
    severity: "error",
    message: `icons do not show, since ${what} is missing, as in {it}`,
    shared: true,
  };
}

/** @param {string} family */
const unquoted = (family) => family.trim().replace(/^["']|["']$/g, "");
/** @param {CSSStyleDeclaration} style */
const familyOf = (style) => unquoted(style.fontFamily.split(",")[0]);

/** @param {string} character @param {CSSStyleDeclaration} style */
function drawn(character, style) {
  pen.clearRect(0, 0, SIDE, SIDE);
  pen.font = fontOf(style, "24px");
  pen.fillText(character, 2, 24);
  return pen.getImageData(0, 0, SIDE, SIDE).data.join();
}

/** @param {CSSStyleDeclaration} style */
const statesOf = (style) =>
  [...document.fonts]
    .filter((face) => unquoted(face.family).toLowerCase() === familyOf(style).toLowerCase())
    .map((face) => face.status);

/** @param {string} text @param {CSSStyleDeclaration} style */
function lacksGlyph(text, style) {
  const character = PRIVATE_USE.exec(text)?.[0];
  if (!character) return false;
  const states = statesOf(style);
  if (states.includes("loading")) return false;
  if (states.includes("error") && !states.includes("loaded")) return true;
  // No font has the last private character, so it shows how a missing one is drawn.
  return !states.includes("loaded") && drawn(character, style) === drawn("\u{10fffd}", style);
}

/** An icon in the page's ordinary font was given none of its own, so that font is not the one to blame. @param {CSSStyleDeclaration} style */
const nameOfFont = (style) =>
  style.fontFamily === getComputedStyle(document.body ?? document.documentElement).fontFamily
    ? "their font"
    : `the font ${JSON.stringify(familyOf(style).slice(0, 60))}`;

/** @param {Scene} scene @returns {Defect[]} */
function missingIcons({ blocks, runs }) {
  /** @type {Defect[]} */
  const found = [];
  /** @param {Block} block @param {CSSStyleDeclaration} style */
  const report = (block, style) => found.push({ finding: missing(nameOfFont(style)), block });
  for (const { block, text, lines } of runs) {
    const { style } = block;
    if (text.length > 40 || found.length > 20) continue;
    const spelt = /^\s*[a-z_\d]{3,}\s*$/.test(text) && lines[0].width > lines[0].height * 1.3;
    const ligatures = spelt && LIGATURE_CLASS.exec(block.element.getAttribute("class") ?? "")?.[0];
    if (spelt && LIGATURE_FONT.test(familyOf(style))) {
      if (!statesOf(style).some((state) => /^load/.test(state))) report(block, style);
    } else if (ligatures && !statesOf(style).includes("loading")) {
      found.push({ finding: missing(`the style sheet for "${ligatures}"`), block });
    } else if (text.trim().length <= 2 && lacksGlyph(text, style)) report(block, style);
  }
  const seen = new Set();
  /** For each icon set, its icons that draw nothing, or null once one of them draws. @type {Map<string, Block[] | null>} */
  const sets = new Map();
  for (const block of blocks) {
    const { element, style } = block;
    const classes = element.getAttribute("class") ?? "";
    const key = `${element.localName} ${classes} ${element.parentElement?.getAttribute("class")}`;
    if (seen.has(key) || seen.size > 3000) continue;
    seen.add(key);
    const marks = ["::before", "::after"]
      .map((pseudo) => getComputedStyle(element, pseudo))
      .filter(({ content }) => content !== "none");
    const lost = marks.find((mark) => mark.display !== "none" && lacksGlyph(mark.content, mark));
    if (lost && block.box.width > 0) report(block, lost);
    const set = /^(i|span)$/.test(element.localName) && ICON_CLASS.exec(classes)?.[1];
    if (!set || sets.get(set) === null || element.childElementCount > 0) continue;
    const draws =
      marks.length > 0 ||
      element.textContent?.trim() ||
      style.backgroundImage.includes("url(") ||
      style.maskImage !== "none";
    sets.set(set, draws ? null : [...(sets.get(set) ?? []), block]);
  }
  for (const [set, empty] of sets) {
    // One empty icon may be a wrong name, and a script may have drawn the others as SVG.
    if (empty && empty.length > 1 && !document.querySelector(`svg[class*="${set}-"]`))
      found.push({
        finding: missing(`the style sheet for "${set}-" classes`),
        block: [...outward(empty[0])].find(({ box }) => area(box) > 0) ?? empty[0],
      });
  }
  return found;
}

addRule({ order: 70, once: true, find: missingIcons });
