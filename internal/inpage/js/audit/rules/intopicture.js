// Text that runs into a picture beside it.
import { intersect } from "../../dom/dom.js";
import { indexByPlace, isPlaced, sharedArea, shownBox, shownLetters } from "../geometry.js";
import { addRule } from "../rules.js";
import { branchApart } from "../scene.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */
/** @typedef {import("../rules.js").Scene} Scene */

/** @type {Finding} */
const RUNS_INTO = {
  name: "intopicture",
  kind: "overlap",
  severity: "error",
  message: "the text of {it} runs into {other}",
  overlaps: true,
};

/** Whether a block is a picture that fills its box, and is larger than an icon. @param {Block} block */
function isSolidPicture({ element, box, style }) {
  if (element.localName !== "img" && element.localName !== "video") return false;
  if (box.width < 16 || box.height < 16) return false;
  return /fill|cover/.test(style.objectFit) && style.padding === "0px" && style.shapeOutside === "none";
}

/** A caption is put on its picture by a position, a margin or a shared grid cell. @param {Block} text @param {Block} picture */
function isLaidOn(text, picture) {
  const aroundText = branchApart(text, picture);
  const aroundPicture = branchApart(picture, text);
  for (const block of [...aroundText, ...aroundPicture]) {
    if (isPlaced(block) || block.floating !== text.floating || block.box.height === 0) return true;
  }

  const textCell = aroundText.at(-1);
  const pictureCell = aroundPicture.at(-1);
  if (!textCell || !pictureCell || !textCell.parent?.style.display.endsWith("grid")) return false;
  return sharedArea(textCell.box, pictureCell.box) > 0;
}

/** @param {Scene} scene */
function intoPictures({ runs, blocks }) {
  const pictures = blocks.filter(isSolidPicture).map((block) => ({ block, box: shownBox(block) }));
  if (pictures.length === 0) return [];
  const picturesAt = indexByPlace(pictures);

  /** @type {Defect[]} */
  const found = [];
  for (const { block, lines } of runs) {
    for (const line of lines) {
      const shown = shownLetters(line, block);
      for (const picture of picturesAt(shown)) {
        const probe = intersect(shown, picture.box);
        const onlyGrazes = probe.width < 6 || probe.height < shown.height * 0.6;
        if (onlyGrazes || isLaidOn(block, picture.block)) continue;
        found.push({ finding: RUNS_INTO, block, other: picture.block, probe });
      }
    }
  }
  return found;
}

addRule({ order: 43, find: intoPictures });
