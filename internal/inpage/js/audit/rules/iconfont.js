// Icons whose font is missing, so that they show as empty boxes, as their names, or not at all.
import { area } from "../geometry.js";
import { addRule } from "../rules.js";
import { outward } from "../scene.js";
import { fontOf } from "../values.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Run} Run */
/** @typedef {import("../rules.js").Scene} Scene */

const PRIVATE_USE = /\p{Co}/u;
/** No font has the last private character, so it shows how a missing one is drawn. */
const NO_SUCH_CHARACTER = "\u{10fffd}";
const LIGATURE_FONT = /material.?(icons|symbols)/i;
const LIGATURE_CLASS = /(?<=^|\s)material-(icons|symbols)(-(outlined|round|rounded|sharp|two-tone))?(?=\s|$)/;
/** The classes of the common icon sets, each of which a style sheet must give a character. */
const ICON_CLASS = /(?:^|\s)(fa|bi|mdi|glyphicon)-[a-z]/;
/** A style sheet may give these a ::before, but it is never drawn. */
const WITHOUT_PSEUDO_ELEMENTS = "svg,img,video,canvas,iframe,select,textarea,br";

const MAX_TEXT_DEFECTS = 20;
const MAX_KINDS_OF_ELEMENT = 3000;
const CANVAS_SIDE = 32;

const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(CANVAS_SIDE, CANVAS_SIDE).getContext("2d", { willReadFrequently: true })
);

/** One font is one cause. @param {string} what @param {Block} block @returns {Defect} */
function missing(what, block) {
  return {
    block,
    finding: {
      name: `icons ${what}`,
      kind: "broken_image",
      severity: "error",
      message: `icons do not show, since ${what} is missing`,
      detail: ", as in {it}",
      shared: true,
    },
  };
}

/** @param {string} family */
const unquoted = (family) => family.trim().replace(/^["']|["']$/g, "");
/** @param {CSSStyleDeclaration} style */
const familyOf = (style) => unquoted(style.fontFamily.split(",")[0]);

/** @param {CSSStyleDeclaration} style @param {Block} block */
function missingFont(style, block) {
  // An icon in the page's ordinary font was given none of its own, so that font is not the one to blame.
  const ordinary = getComputedStyle(document.body ?? document.documentElement).fontFamily;
  if (style.fontFamily === ordinary) return missing("their font", block);
  return missing(`the font ${JSON.stringify(familyOf(style).slice(0, 60))}`, block);
}

/** @param {string} character @param {CSSStyleDeclaration} style */
function pixelsOf(character, style) {
  pen.clearRect(0, 0, CANVAS_SIDE, CANVAS_SIDE);
  pen.font = fontOf(style, "24px");
  pen.fillText(character, 2, 24);
  return pen.getImageData(0, 0, CANVAS_SIDE, CANVAS_SIDE).data.join();
}

/** How far each face of the first font has loaded. @param {CSSStyleDeclaration} style */
function statusesOf(style) {
  const family = familyOf(style).toLowerCase();
  const faces = [...document.fonts].filter((face) => unquoted(face.family).toLowerCase() === family);
  return faces.map((face) => face.status);
}

/** @param {CSSStyleDeclaration} style */
function hasWebFont(style) {
  return statusesOf(style).some((status) => status === "loading" || status === "loaded");
}

/** @param {string} text @param {CSSStyleDeclaration} style */
function lacksGlyph(text, style) {
  const character = PRIVATE_USE.exec(text)?.[0];
  if (!character || hasWebFont(style)) return false;
  if (statusesOf(style).includes("error")) return true;
  return pixelsOf(character, style) === pixelsOf(NO_SUCH_CHARACTER, style);
}

/** An icon that is written as text: a private character, or a name that its font should turn into one. @param {Run} run */
function defectOfText({ block, text, lines }) {
  if (text.length > 40) return undefined;
  const { style, element } = block;

  const isSpeltOut = /^\s*[a-z_\d]{3,}\s*$/.test(text) && lines[0].width > lines[0].height * 1.3;
  if (isSpeltOut && LIGATURE_FONT.test(familyOf(style))) {
    return hasWebFont(style) ? undefined : missingFont(style, block);
  }
  const ligatureClass = isSpeltOut && LIGATURE_CLASS.exec(element.getAttribute("class") ?? "")?.[0];
  if (ligatureClass && !statusesOf(style).includes("loading")) {
    return missing(`the style sheet for "${ligatureClass}"`, block);
  }
  if (text.trim().length <= 2 && lacksGlyph(text, style)) return missingFont(style, block);
  return undefined;
}

/** One block of each tag, class and parent's class, since reading a pseudo-element's style is slow. @param {Block[]} blocks */
function oneOfEachKind(blocks) {
  /** @type {Map<string, Block>} */
  const examples = new Map();
  for (const block of blocks) {
    const { element } = block;
    const kind = [
      element.localName,
      element.getAttribute("class"),
      element.parentElement?.getAttribute("class"),
    ].join();
    if (!examples.has(kind)) examples.set(kind, block);
    if (examples.size > MAX_KINDS_OF_ELEMENT) break;
  }
  return [...examples.values()];
}

/** The styles of a block's ::before and ::after, where it has them. @param {Block} block */
function marksOf({ element }) {
  if (element.matches(WITHOUT_PSEUDO_ELEMENTS)) return [];
  const styles = ["::before", "::after"].map((pseudo) => getComputedStyle(element, pseudo));
  return styles.filter(({ content }) => content !== "none");
}

/** An icon that is the content of a pseudo-element. @param {Block} block */
function defectOfMark(block) {
  if (block.box.width === 0) return undefined;
  const lost = marksOf(block).find((mark) => mark.display !== "none" && lacksGlyph(mark.content, mark));
  return lost && missingFont(lost, block);
}

/** The prefix of the icon set that a block's class belongs to, or "". @param {Block} block */
function iconSetOf({ element }) {
  if (!element.matches("i,span") || element.childElementCount > 0) return "";
  return ICON_CLASS.exec(element.getAttribute("class") ?? "")?.[1] ?? "";
}

/** @param {Block} block */
function drawsSomething(block) {
  const { element, style } = block;
  if (marksOf(block).length > 0 || element.textContent?.trim()) return true;
  return style.backgroundImage.includes("url(") || style.maskImage !== "none";
}

/** The icon sets of which no icon draws anything. @param {Block[]} blocks */
function missingSheets(blocks) {
  /** @type {Defect[]} */
  const found = [];
  for (const [set, icons] of Map.groupBy(blocks, iconSetOf)) {
    // One empty icon may be a wrong name, and a script may have drawn the others as SVG.
    if (set === "" || icons.length < 2 || icons.some(drawsSomething)) continue;
    if (document.querySelector(`svg[class*="${set}-"]`)) continue;
    const around = [...outward(icons[0])].find(({ box }) => area(box) > 0);
    found.push(missing(`the style sheet for "${set}-" classes`, around ?? icons[0]));
  }
  return found;
}

/** @param {Scene} scene */
function missingIcons({ blocks, runs }) {
  /** @type {Defect[]} */
  const inText = [];
  for (const run of runs) {
    const defect = defectOfText(run);
    if (defect) inText.push(defect);
    if (inText.length > MAX_TEXT_DEFECTS) break;
  }
  const examples = oneOfEachKind(blocks);
  const inMarks = examples.flatMap((block) => defectOfMark(block) ?? []);
  return [...inText, ...inMarks, ...missingSheets(examples)];
}

addRule({ order: 70, once: true, find: missingIcons });
