// The order in which a person sees things, where that is not the order of the markup.
import { boxOf, queryAll } from "./dom.js";
import { perRevision, styleOf } from "./kept.js";
import { doubt } from "./stale.js";
import { activity } from "./watch.js";

/**
 * A grid whose rows say where they belong. It may draw them in any order, and each in parts, as for pinned columns.
 * @typedef {object} Grid
 * @property {Element} element
 * @property {Map<number, Element[]>} rows The parts of each row, by its index.
 * @property {boolean} isInOrder Whether the markup has each row whole, and in its place.
 * @property {Element} lastPart The last of them in the markup.
 */

const GRIDS = "[role=grid],[role=treegrid],[role=table],table";
const INDEXED_ROWS = "[aria-rowindex]:is(tr,[role=row])";
/** A grid with more rows does not draw them as they are needed, so it is taken as it is if they are in order. */
const MOST_VIRTUAL_ROWS = 500;

/** @param {Element} row */
function rowIndexOf(row) {
  return Number(row.getAttribute("aria-rowindex"));
}

/** @param {Element[]} indexedRows */
function gridsOf(indexedRows) {
  /** @type {Map<Element, Grid>} */
  const byElement = new Map();
  const numbered = indexedRows.filter((row) => rowIndexOf(row) > 0);
  for (const [element, parts] of Map.groupBy(numbered, (row) => row.closest(GRIDS))) {
    const isInOrder = parts.every((part, i) => i === 0 || rowIndexOf(parts[i - 1]) < rowIndexOf(part));
    if (!element || (isInOrder && parts.length > MOST_VIRTUAL_ROWS)) continue;

    const sorted = parts.toSorted((a, b) => rowIndexOf(a) - rowIndexOf(b));
    const rows = Map.groupBy(sorted, rowIndexOf);
    // One table cannot draw a row in parts. It counts anew in each of its sections.
    if (element instanceof HTMLTableElement && rows.size < parts.length) continue;

    const grid = { element, rows, isInOrder, lastPart: parts[parts.length - 1] };
    for (const member of [element, ...parts]) byElement.set(member, grid);
  }
  return byElement;
}

const gridsInDocument = perRevision(() => gridsOf([...document.querySelectorAll(INDEXED_ROWS)]));

/** The page's grids, by their own elements and by those of their rows. */
export function indexedGrids() {
  return activity.hasShadowRoots ? gridsOf(queryAll(INDEXED_ROWS)) : gridsInDocument();
}

/**
 * All the parts of the row that one is a part of.
 * @param {Grid} grid
 * @param {Element} part
 */
export function partsOfRow(grid, part) {
  return grid.rows.get(rowIndexOf(part)) ?? [part];
}

/**
 * Groups the parts of one index by the line that they lie on, since a page may give two rows the same index.
 * @param {Element[]} parts
 */
export function byLine(parts) {
  /** @param {Element} one @param {Element} other */
  function areAbreast(one, other) {
    const [a, b] = [boxOf(one), boxOf(other)];
    const overlap = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
    const least = Math.min(a.height, b.height);
    return least === 0 || overlap >= least / 2;
  }

  /** @type {Element[][]} */
  const lines = [];
  for (const part of parts) {
    const line = lines.find(([first]) => areAbreast(first, part));
    if (line) line.push(part);
    else lines.push([part]);
  }
  return lines;
}

/** @param {Node} cell A cell, or what wraps some. */
function columnIndexOf(cell) {
  if (!(cell instanceof Element)) return Number.NaN;
  const indexed = cell.hasAttribute("aria-colindex") ? cell : cell.querySelector("[aria-colindex]");
  return indexed ? Number(indexed.getAttribute("aria-colindex")) : Number.NaN;
}

/**
 * Sorts cells by their columns. One that names no column stays after the cell before it.
 * @param {Node[]} cells
 */
export function byColumn(cells) {
  let column = 0;
  const placed = cells.map((cell) => {
    column = columnIndexOf(cell) || column;
    return { cell, column };
  });
  return placed.sort((a, b) => a.column - b.column).map(({ cell }) => cell);
}

/**
 * @param {Element} box
 * @param {CSSStyleDeclaration} style
 * @returns {Node[] | null}
 */
function flexOrder(box, style) {
  const isReversed = style.flexDirection.endsWith("reverse");
  let isReordered = false;
  for (let item = box.firstElementChild; item && !isReordered; item = item.nextElementSibling) {
    isReordered = styleOf(item).order !== "0";
  }
  if (!isReversed && !isReordered) return null;

  const orderOf = (/** @type {Node} */ item) => (item instanceof Element ? Number(styleOf(item).order) : 0);
  const items = [...box.childNodes].sort((a, b) => orderOf(a) - orderOf(b));
  return isReversed ? items.reverse() : items;
}

/**
 * A list that reuses its items places each by itself, and leaves the markup in any order.
 * @param {Element} box
 * @returns {Node[] | null}
 */
function placedOrder(box) {
  // The first child may be there only to give the list its height.
  const sample = box.firstElementChild?.nextElementSibling;
  if (!sample || box.childElementCount < 3 || styleOf(sample).position !== "absolute") return null;

  const items = [...box.children];
  const isItem = (/** @type {Element} */ item) =>
    item.localName === sample.localName &&
    item.classList[0] === sample.classList[0] &&
    styleOf(item).position === "absolute";
  const showsNothing = (/** @type {Element} */ item) => !item.hasChildNodes() || !item.checkVisibility();
  const hasOwnText = [...box.childNodes].some((child) => child instanceof Text && child.data.trim() !== "");
  if (hasOwnText || !items.every((item) => isItem(item) || showsNothing(item))) return null;

  doubt();
  const placed = items.map((item) => ({ item, rect: item.getBoundingClientRect() }));
  placed.sort((a, b) => Math.round(a.rect.top) - Math.round(b.rect.top) || a.rect.left - b.rect.left);
  return placed.map(({ item }) => item);
}

/**
 * An element's children as they are seen, or null if that is how the markup has them.
 * @param {Element} box
 * @param {CSSStyleDeclaration} style
 * @param {string} display
 * @param {boolean} inPane Whether a box that scrolls or clips lies around them.
 */
export function seenOrder(box, style, display, inPane) {
  const isFlex = display === "flex" || display === "inline-flex";
  if (!isFlex && (!inPane || display === "inline")) return null;
  if (box.childElementCount < 2) return null;
  if (inPane && box.firstElementChild?.hasAttribute("aria-colindex")) return byColumn([...box.childNodes]);
  return (inPane ? placedOrder(box) : null) ?? (isFlex ? flexOrder(box, style) : null);
}
