// Text or a field that something else lies on.
import { intersect } from "../../dom/dom.js";
import { CONTROLS, roleOf } from "../../dom/role.js";
import { backdropsOf } from "../backdrops.js";
import { area, indexByPlace, sharedArea, shownBox, shownLetters } from "../geometry.js";
import { addRule } from "../rules.js";
import { branchApart, encloses, isRoot, outward } from "../scene.js";

/** @typedef {import("../rules.js").Block} Block */
/** @typedef {import("../rules.js").Box} Box */
/** @typedef {import("../rules.js").Defect} Defect */
/** @typedef {import("../rules.js").Finding} Finding */
/** @typedef {import("../rules.js").Run} Run */
/** @typedef {import("../rules.js").Scene} Scene */
/** The letters of one line. `order` is its run's place in the page. @typedef {{run: Run, order: number, box: Box}} Line */
/** A block that hides what is under it. @typedef {{block: Block, box: Box}} Solid */

/** @type {Finding} */
const COVERED = {
  name: "covered",
  kind: "overlap",
  severity: "error",
  message: "{it} is covered by {other}",
  overlaps: true,
  hidesText: true,
};

/** @type {Finding} */
const COLLIDES = {
  name: "collides",
  kind: "overlap",
  severity: "error",
  message: "the text of {it} collides with that of {other}",
  overlaps: true,
};

/** @param {Block} block */
function isSolid(block) {
  if (block.element.localName === "img") return true;
  return block.fill.alpha > 0.85 && !isRoot(block) && block.style.display !== "inline";
}

/** @param {Block} block */
function isRaised(block) {
  return [...outward(block)].some(
    ({ style }) => Number.parseInt(style.zIndex, 10) > 0 || style.position === "absolute",
  );
}

/** Whether a solid lies where it would hide a line. The pixels tell which of the two is on top. @param {Solid} solid @param {Line} line */
function mayCover(solid, { run, box }) {
  if (solid.block.floating || encloses(solid.block, run.block)) return false;
  const isBadge = area(solid.box) < 900 && run.text.trim().length <= 2;
  if (isBadge) return false;

  const common = intersect(box, solid.box);
  if (common.width < Math.min(12, box.width * 0.6) || common.height < box.height * 0.6) return false;
  // What stays in the flow cannot cover a fixed bar, so something else hides that text.
  return !run.block.floating || isRaised(solid.block);
}

/** The same words in nearly the same place are a shadow or an outline. @param {Line} one @param {Line} other */
function isEcho(one, other) {
  const isNear = Math.abs(one.box.x - other.box.x) < 4 && Math.abs(one.box.y - other.box.y) < 4;
  return isNear && one.run.text.trim() === other.run.text.trim();
}

/** @param {Line} one @param {Line} other @param {(box: Box) => Solid[]} solidsAt */
function collide(one, other, solidsAt) {
  const common = intersect(one.box, other.box);
  const lower = Math.min(one.box.height, other.box.height);
  const taller = Math.max(one.box.height, other.box.height);
  if (common.width < 4 || common.height < lower * 0.3 || taller >= 4 * lower) return false;
  if (one.run.block.floating !== other.run.block.floating || isEcho(one, other)) return false;

  // With something solid between the two, one covers the other, and mayCover decides.
  return !solidsAt(common).some((solid) => {
    const holdsJustOne = encloses(solid.block, one.run.block) !== encloses(solid.block, other.run.block);
    return holdsJustOne && sharedArea(solid.box, common) > area(common) * 0.9;
  });
}

/** @param {Block} block */
function isField({ element, box, style }) {
  if (!/^(input|select|textarea)$/.test(element.localName)) return false;
  return CONTROLS.has(roleOf(element)) && area(box) > 600 && style.opacity !== "0";
}

/** A field has no text node to look for in the pixels, so the order of painting must tell. @param {Solid} solid @param {Block} field */
function coversField({ block, box }, field) {
  if (block.floating || encloses(block, field) || sharedArea(box, field.box) <= area(field.box) / 2) return false;

  const outermost = branchApart(field, block).at(-1) ?? field;
  if (field.style.position !== "static" || outermost.style.position !== "static") return false;
  return branchApart(block, field).some(({ style }) => style.position !== "static" && !style.zIndex.startsWith("-"));
}

/** @param {Scene} scene @returns {Line[]} */
function linesOf(scene) {
  const backdrops = backdropsOf(scene);
  const runs = scene.runs.filter((run) => !backdrops.has(run));
  const lines = runs.flatMap((run, order) =>
    run.lines.map((line) => ({ run, order, box: shownLetters(line, run.block) })),
  );
  return lines.filter(({ box }) => area(box) > 0);
}

/** @param {Scene} scene */
function overlaps(scene) {
  const lines = linesOf(scene);
  const linesAt = indexByPlace(lines);
  const solidsAt = indexByPlace(scene.blocks.filter(isSolid).map((block) => ({ block, box: shownBox(block) })));

  /** @type {Defect[]} */
  const found = [];
  for (const line of lines) {
    const { block } = line.run;
    for (const solid of solidsAt(line.box)) {
      if (!mayCover(solid, line)) continue;
      found.push({ finding: COVERED, block, other: solid.block, probe: intersect(line.box, solid.box) });
    }
    for (const later of linesAt(line.box)) {
      if (later.order <= line.order || !collide(line, later, solidsAt)) continue;
      found.push({ finding: COLLIDES, block: later.run.block, other: block, probe: intersect(line.box, later.box) });
    }
  }
  for (const field of scene.blocks.filter(isField)) {
    const cover = solidsAt(field.box).find((solid) => coversField(solid, field));
    if (cover) found.push({ finding: COVERED, block: field, other: cover.block });
  }
  return found;
}

addRule({ order: 40, find: overlaps });
