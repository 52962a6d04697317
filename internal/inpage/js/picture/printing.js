// Gets a page ready for a PDF.
import { lineage, parentOf } from "../dom/dom.js";
import { emptyScreens } from "./gaps.js";
import { awaitPaint } from "./picture.js";
import { currentPlan } from "./planning.js";
import { page } from "./scroller.js";
import { important, impose, lay, lift } from "./sheets.js";

const FLOWING = "height:auto;min-height:min-content;max-height:none;overflow:visible;contain:none;transition:none";

/**
 * The last size that some rules give the paper, or "".
 * @param {CSSStyleSheet | CSSGroupingRule | null} holder
 * @returns {string}
 */
function paperSizeIn(holder) {
  let rules;
  try {
    rules = [...(holder?.cssRules ?? [])];
  } catch {
    return ""; // another origin's sheet cannot be read
  }

  let size = "";
  for (const rule of rules) {
    if (rule instanceof CSSPageRule) size = rule.style.getPropertyValue("size") || size;
    else if (rule instanceof CSSImportRule) size = paperSizeIn(rule.styleSheet) || size;
    else if (rule instanceof CSSGroupingRule) size = paperSizeIn(rule) || size;
  }
  return size;
}

/**
 * A paper's size with its longer side across.
 * @param {string} size A name, lengths, an orientation, or "".
 */
function turned(size) {
  const words = size.split(" ").filter((word) => word && !/^(auto|portrait|landscape)$/.test(word));
  if (words.length === 0) return "letter landscape";
  if (!/^[\d.]/.test(words[0])) return `${words[0]} landscape`;

  const pixelsOf = (/** @type {string} */ length) => CSSNumericValue.parse(length).to("px").value;
  return words.sort((a, b) => pixelsOf(b) - pixelsOf(a)).join(" ");
}

/**
 * Overrules the page's own paper with what was asked for.
 * @param {{size: string, margin: string, landscape: boolean}} paper
 */
export function setPaper({ size, margin, landscape }) {
  const ownSize = () => [...document.styleSheets, ...document.adoptedStyleSheets].map(paperSizeIn).findLast(Boolean);
  const wanted = landscape ? turned(size || (ownSize() ?? "")) : size;

  const declarations = [];
  if (wanted) declarations.push(`size:${wanted}`);
  if (margin) declarations.push(`margin:${margin}`);
  if (declarations.length > 0) lay("paper", document, `@page{${important(declarations.join(";"))}}`);
}

/** @param {Element} box */
function flowingOf(box) {
  const declarations = [FLOWING];
  // A fixed box is printed anew on each sheet, and one that is tied to the bottom cannot grow.
  if (/absolute|fixed/.test(getComputedStyle(box).position)) declarations.push("position:absolute;bottom:auto");
  // Only its overflow kept a wide table from widening it.
  if (parentOf(box)) declarations.push("min-width:0");
  return declarations.join(";");
}

/** Lets the main pane and the boxes around it grow to its content. It reports whether all of that is drawn. */
export async function openPane() {
  const { scroller, gaps, found } = currentPlan();
  if (scroller !== page()) {
    const boxes = [...lineage(scroller)];
    impose(
      "flowing",
      boxes.map((box) => [box, flowingOf(box)]),
    );
  }
  await awaitPaint();
  if (gaps.length === 0) return true;
  // A list that follows its pane's size has now drawn every row.
  return (
    emptyScreens(
      page(),
      found.stuck.filter((bar) => !bar.contains(scroller)),
    ).length === 0
  );
}

export function end() {
  lift("paper");
  lift("flowing");
}
