// What a rectangle of the viewport holds.
import { clip, inside, intersect, lineage, parentOf, squash, textRects } from "../dom/dom.js";
import { refOf } from "../dom/refs.js";
import { CONTROLS, roleOf } from "../dom/role.js";
import { frameIds } from "../dom/watch.js";
import { areaOf, hasChanged, isPageItself, survey, viewChange } from "./capture.js";
import { holdsText, showsAt, withSolid } from "./painted.js";
import { details } from "./pick.js";

/** @typedef {import("../dom/dom.js").Box} Box */
/**
 * An element that an area crosses.
 * @typedef {object} Crossing
 * @property {Element} element
 * @property {Box} visible The part of it that is in view.
 * @property {boolean} enclosed Whether all of it lies in the area.
 */

const MAX_VISITED = 6000;
const MAX_ELEMENTS = 256;
const MAX_TEXT = 2000;
/** Where a box is tried, as shares of its width and its height. */
const SAMPLES = [0.5, 0.1, 0.9];

/**
 * Whether an element can be seen anywhere in a box.
 * @param {Element} element
 * @param {Box} box
 */
function showsIn(element, box) {
  if (box.width <= 0 || box.height <= 0) return false;
  for (const across of SAMPLES) {
    for (const down of SAMPLES) {
      if (showsAt(element, { x: box.x + box.width * across, y: box.y + box.height * down })) return true;
    }
  }
  return false;
}

/**
 * The part of an element that the boxes around it leave in view.
 * @param {Element} element
 * @param {Box} box
 */
function unclipped(element, box) {
  let shown = box;
  for (const outer of lineage(element)) {
    const { overflow, position } = getComputedStyle(outer);
    const clips = outer !== element && !isPageItself(outer) && overflow !== "visible";
    const clipped = clips ? intersect(shown, outer.getBoundingClientRect()) : shown;
    if (areaOf(clipped) > 0) shown = clipped;
    if (position === "fixed") break;
  }
  return shown;
}

/**
 * The element's own text nodes that can be seen in an area.
 * @param {Element} element
 * @param {Box} area
 */
function ownText(element, area) {
  const holdsValue = element.localName === "textarea" || (element instanceof HTMLElement && element.isContentEditable);
  if (holdsValue) return "";

  const texts = [...element.childNodes].filter((child) => child instanceof Text);
  const seen = texts.filter((text) => textRects(text).some((rect) => showsIn(element, intersect(rect, area))));
  return squash(seen.map((text) => text.data).join(" "));
}

/** @param {Element} row */
function isHeadingRow(row) {
  return row.closest("thead") !== null || [...row.children].every((cell) => cell.matches("th,[role=columnheader]"));
}

/**
 * The header over a cell. Spans shift the indexes of cells, so it is found by its place.
 * @param {Element} cell
 * @param {Element[]} headingRows
 */
function headerOver(cell, headingRows) {
  const { x, width } = cell.getBoundingClientRect();
  const nearLeftEdge = x + Math.min(width / 2, 4);
  const headers = headingRows.flatMap((row) => [...row.children]);
  return headers.findLast((header) => {
    const box = header.getBoundingClientRect();
    return inside(box, { x: nearLeftEdge, y: box.y });
  });
}

/** @param {Element} element */
function placeInTable(element) {
  const cell = element.closest("td,th,[role=cell],[role=gridcell]");
  const row = cell?.closest("tr,[role=row]");
  const table = row?.closest("table,[role=table],[role=grid],[role=treegrid]");
  if (!cell || !row || !table) return {};

  /** @type {Element[]} */
  const rows = table instanceof HTMLTableElement ? [...table.rows] : [...table.querySelectorAll("[role=row]")];
  const header = headerOver(cell, rows.filter(isHeadingRow));
  const index = rows.filter((candidate) => !isHeadingRow(candidate)).indexOf(row);
  return {
    column_header: header instanceof HTMLElement ? squash(header.innerText) : undefined,
    row_number: index < 0 ? undefined : index + 1,
  };
}

/**
 * A control, a picture or a run of text is one thing, whatever is inside it.
 * @param {Element} element
 */
function isAtom(element) {
  return holdsText(element) || element.localName === "svg" || CONTROLS.has(roleOf(element));
}

/** @param {Element} element */
function isShapeOfDrawing(element) {
  return element instanceof SVGElement && element.ownerSVGElement !== null && element.localName !== "text";
}

/**
 * The elements that can be seen in an area.
 * @param {{element: Element, box: Box}[]} candidates
 * @param {Box} area
 * @param {number} enough
 */
function crossingsOf(candidates, area, enough) {
  /** @type {Crossing[]} */
  const crossings = [];
  for (const { element, box } of candidates) {
    if (crossings.length === enough) break;
    const visible = unclipped(element, box);
    const part = intersect(visible, area);
    if (isShapeOfDrawing(element) || !showsIn(element, part)) continue;

    const whole = element.getBoundingClientRect();
    const enclosed = part.width >= whole.width - 1 && part.height >= whole.height - 1;
    crossings.push({ element, visible, enclosed });
  }
  return crossings;
}

/** @param {Element} element */
function ancestorsOf(element) {
  return [...lineage(parentOf(element))];
}

/**
 * The innermost of the enclosed elements, where an atom counts as having nothing in it.
 * @param {Crossing[]} crossings
 */
function leavesAmong(crossings) {
  const enclosed = crossings.filter((crossing) => crossing.enclosed).map((crossing) => crossing.element);
  const atoms = new Set(enclosed.filter(isAtom));
  const outsideAtoms = enclosed.filter((element) => !ancestorsOf(element).some((outer) => atoms.has(outer)));
  const wrappers = new Set(outsideAtoms.flatMap(ancestorsOf));
  return new Set(outsideAtoms.filter((element) => !wrappers.has(element)));
}

/**
 * @param {Crossing} crossing
 * @param {Box} area
 */
function describeCrossing({ element, visible, enclosed }, area) {
  const link = element.closest("a[href]");
  return {
    ...details(element),
    ...placeInTable(element),
    text: clip(ownText(element, area), MAX_TEXT),
    link: link instanceof HTMLAnchorElement ? link.href : undefined,
    visible_box: visible,
    relation: enclosed ? "inside" : "intersects",
  };
}

/**
 * @param {{element: Element, box: Box}[]} candidates
 * @param {Box} area
 * @param {boolean} leavesOnly
 */
function listCrossings(candidates, area, leavesOnly) {
  // One more than the limit tells that some are left out.
  const crossings = crossingsOf(candidates, area, leavesOnly ? Infinity : MAX_ELEMENTS + 1);
  const crossed = new Set(crossings.map((crossing) => crossing.element));
  const leaves = leavesAmong(crossings);
  const wanted = crossings.filter(({ element }) => !leavesOnly || leaves.has(element) || frameIds.has(element));

  const elements = wanted.slice(0, MAX_ELEMENTS).map((crossing) => {
    const parent = ancestorsOf(crossing.element).find((outer) => crossed.has(outer));
    return {
      element: describeCrossing(crossing, area),
      parent: parent && refOf(parent),
      leaf: leaves.has(crossing.element),
      frame: frameIds.get(crossing.element),
    };
  });

  const canvas = crossings.some(({ element, visible }) => {
    return element.localName === "canvas" && areaOf(intersect(visible, area)) > areaOf(area) / 2;
  });
  return { elements, canvas, truncated: wanted.length > MAX_ELEMENTS };
}

/** @param {{capture: string, area: Box, leavesOnly: boolean}} query */
export function contents({ capture, area, leavesOnly }) {
  const stale = viewChange(capture);
  if (stale) return { stale };
  const touching = survey(area);
  if (hasChanged(capture, area, touching)) return { stale: "what lay in the region has changed" };

  const candidates = touching.slice(0, MAX_VISITED).filter(({ element }) => !isPageItself(element));
  const elements = candidates.map((candidate) => candidate.element);
  const listed = withSolid(elements, () => listCrossings(candidates, area, leavesOnly));
  return { ...listed, truncated: listed.truncated || touching.length > MAX_VISITED };
}
