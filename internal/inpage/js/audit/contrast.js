// The colours of text and of what lies behind it, as far as styles can tell them.
import { intersect } from "../dom/dom.js";
import { isDisabled } from "../dom/field.js";
import { area, colourOf, encloses, indexByPlace, isRoot, isWatermark, outward, perBlock } from "./scene.js";
import { fieldValues } from "./values.js";

/** @typedef {import("./scene.js").Block} Block */
/** @typedef {import("./scene.js").Colour} Colour */

/** @param {Colour} top @param {Colour} under @returns {Colour} */
function over(top, under) {
  const alpha = top[3] + under[3] * (1 - top[3]);
  return [...[0, 1, 2].map((i) => (alpha ? (top[i] * top[3] + under[i] * under[3] * (1 - top[3])) / alpha : 0)), alpha];
}

const layerOf = perBlock(({ style }) => ({ opacity: Number(style.opacity), filtered: style.filter !== "none" }));

const hasEffects = perBlock(({ style, element }) => {
  if (
    style.backgroundImage !== "none" ||
    style.mixBlendMode !== "normal" ||
    style.backdropFilter !== "none" ||
    style.boxShadow.includes("inset")
  )
    return true;
  if (style.position === "static") return false;
  return ["::before", "::after"].some((pseudo) => {
    const drawn = getComputedStyle(element, pseudo);
    return (
      drawn.content !== "none" &&
      drawn.position !== "static" &&
      (drawn.backgroundImage !== "none" || colourOf(drawn.backgroundColor)[3] > 0)
    );
  });
});

/** WCAG exempts what is disabled, and marks that are not words. @param {import("./scene.js").Run} run */
function isExempt({ block: { element }, text }) {
  const control = element.closest("label")?.control;
  return (
    !/[\p{L}\p{N}]/u.test(text) ||
    isDisabled(element) ||
    Boolean(control && isDisabled(control)) ||
    element.closest(":disabled,.disabled,[role=img]") !== null
  );
}

/**
 * For each piece of text: its colour, and the colour behind it if that is plain. Where it is not, only pixels can tell.
 * @param {ReturnType<typeof import("./scene.js").buildScene>} scene
 */
export function inks({ runs, blocks }) {
  const paintedAt = indexByPlace(
    blocks.filter((block) => block.paints).map((block) => ({ block, box: intersect(block.box, block.window) })),
  );
  // A frame with no background shows the page that holds it.
  const onWhite = window === top && !/dark/.test(getComputedStyle(document.documentElement).colorScheme);
  /** @typedef {{block: Block, large: boolean, boxes: import("../dom/dom.js").Box[], front: number[], behind: Colour | undefined}} Ink */
  return [...runs, ...fieldValues(blocks)].flatMap(
    /** @returns {Ink[]} */ (run) => {
      const { block } = run;
      const boxes = run.lines
        .map((line) => intersect(line, block.inner))
        .filter((box) => area(box) > 0 && box.x + box.width > 0);
      const colour = colourOf(block.style.getPropertyValue("-webkit-text-fill-color"));
      if (boxes.length === 0 || colour[3] === 0 || isExempt(run) || isWatermark(run)) return [];
      let [front, behind, opacity] = [colour, [0, 0, 0, 0], 1];
      let plain =
        block.style.textShadow === "none" &&
        !paintedAt(boxes[0]).some(
          (other) => !encloses(other.block, block) && area(intersect(other.box, boxes[0])) > area(boxes[0]) / 5,
        );
      for (const at of outward(block)) {
        const { opacity: share, filtered } = layerOf(at);
        if (
          behind[3] < 1 &&
          (hasEffects(at) ||
            (at.fill[3] > 0 && !isRoot(at) && area(intersect(at.box, boxes[0])) < area(boxes[0]) * 0.7))
        )
          plain = false;
        if (filtered) plain = false;
        if (at.fill[3] === 0 && share === 1) continue;
        [front, behind] = [front, behind]
          .map((layer) => over(layer, at.fill))
          .map(([r, g, b, a]) => [r, g, b, a * share]);
        opacity *= share;
      }
      const size = Number.parseFloat(block.style.fontSize);
      const large = size >= 24 || (size >= 18.66 && Number(block.style.fontWeight) >= 700);
      const white = [255, 255, 255, 1];
      if (plain && (behind[3] === 1 || onWhite))
        return [{ block, large, boxes, front: over(front, white), behind: over(behind, white) }];
      return [{ block, large, boxes, front: [...colour.slice(0, 3), colour[3] * opacity], behind: undefined }];
    },
  );
}
