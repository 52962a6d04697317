// Text that runs into a picture beside it.
import { intersect } from "../../dom/dom.js";
import { isMoved, isOutOfFlow, isPulled, letters } from "../geometry.js";
import { addRule } from "../rules.js";
import { area, encloses, indexByPlace, outward } from "../scene.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Scene} Scene */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */

/** @type {Finding} */
const RUNS_INTO = {
  name: "intopicture",
  kind: "overlap",
  severity: "error",
  message: "the text of {it} runs into {other}",
  overlaps: true,
};

/** A caption is put on its picture by a position, a margin or a shared grid cell. @param {Block} text @param {Block} picture */
function isLaidOn(text, picture) {
  const sides = [
    [...outward(text)].filter((at) => !encloses(at, picture)),
    [...outward(picture)].filter((at) => !encloses(at, text)),
  ];
  if (
    sides
      .flat()
      .some(
        (at) => isOutOfFlow(at) || isMoved(at) || isPulled(at) || at.floating !== text.floating || at.box.height === 0,
      )
  )
    return true;
  const [one, other] = sides.map((side) => side.at(-1));
  return Boolean(one && other && one.parent?.style.display.endsWith("grid") && area(intersect(one.box, other.box)) > 0);
}

/** @param {Scene} scene @returns {Defect[]} */
function intoPictures({ runs, blocks }) {
  const pictures = blocks
    .filter(({ element, box }) => /^(img|video)$/.test(element.localName) && box.width >= 16 && box.height >= 16)
    .filter(
      ({ style }) => /fill|cover/.test(style.objectFit) && style.padding === "0px" && style.shapeOutside === "none",
    )
    .map((block) => ({ block, box: intersect(block.box, block.window) }));
  if (pictures.length === 0) return [];
  const picturesAt = indexByPlace(pictures);
  return runs.flatMap(({ block, lines }) =>
    lines.flatMap((whole) => {
      const line = intersect(letters(whole), block.inner);
      return picturesAt(line)
        .map((picture) => ({ finding: RUNS_INTO, block, other: picture.block, probe: intersect(line, picture.box) }))
        .filter(({ other, probe }) => probe.width >= 6 && probe.height >= line.height * 0.6 && !isLaidOn(block, other));
    }),
  );
}

addRule({ order: 43, find: intoPictures });
