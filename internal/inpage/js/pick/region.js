// What a rectangle of the viewport holds.

import { clip, inside, intersect, lineage, parentOf, squash, textRects } from "../dom/dom.js";
import { takeSecrets } from "../dom/field.js";
import { counter, refOf, resume } from "../dom/refs.js";
import { CONTROLS, roleOf } from "../dom/role.js";
import { frameIds } from "../dom/watch.js";
import { hasChanged, survey, viewChange } from "./capture.js";
import { showsAt, withSolid } from "./painted.js";
import { details } from "./pick.js";

/** @typedef {import("../dom/dom.js").Box} Box */

const MAX_VISITED = 6000;
const MAX_ELEMENTS = 256;

/** @param {Element} element @param {Box} box */
function showsIn(element, box) {
  if (box.width <= 0 || box.height <= 0) return false;
  return [0.5, 0.1, 0.9].some((across) =>
    [0.5, 0.1, 0.9].some((down) => showsAt(element, { x: box.x + box.width * across, y: box.y + box.height * down })),
  );
}

/** The part of an element that the boxes around it leave in view. @param {Element} element @param {Box} box */
function unclipped(element, box) {
  let shown = box;
  for (const outer of lineage(element)) {
    const { overflow, position } = getComputedStyle(outer);
    if (outer !== element && outer !== document.body && outer !== document.documentElement && overflow !== "visible") {
      const clipped = intersect(shown, outer.getBoundingClientRect());
      if (clipped.width * clipped.height > 0) shown = clipped;
    }
    if (position === "fixed") break;
  }
  return shown;
}

/** @param {Element} element @param {Box} area */
function ownText(element, area) {
  if (element.localName === "textarea" || (element instanceof HTMLElement && element.isContentEditable)) return "";
  const texts = [...element.childNodes].filter((child) => child instanceof Text);
  return squash(
    texts
      .filter((text) => textRects(text).some((rect) => showsIn(element, intersect(rect, area))))
      .map((text) => text.data)
      .join(" "),
  );
}

/** @param {Element} element */
function placeInTable(element) {
  const cell = element.closest("td,th,[role=cell],[role=gridcell]");
  const row = cell?.closest("tr,[role=row]");
  const table = row?.closest("table,[role=table],[role=grid],[role=treegrid]");
  if (!cell || !row || !table) return {};
  const rows = table instanceof HTMLTableElement ? [...table.rows] : [...table.querySelectorAll("[role=row]")];
  const headings = rows.filter(
    (candidate) =>
      [...candidate.children].every((child) => child.matches("th,[role=columnheader]")) || candidate.closest("thead"),
  );
  // Spans shift the indexes of cells, and not their places.
  const { x, width } = cell.getBoundingClientRect();
  const above = headings
    .flatMap((heading) => [...heading.children])
    .findLast((header) => {
      const box = header.getBoundingClientRect();
      return inside(box, { x: x + Math.min(width / 2, 4), y: box.y });
    });
  const number = rows.filter((candidate) => !headings.includes(candidate)).indexOf(row) + 1;
  return {
    column_header: above instanceof HTMLElement ? squash(above.innerText) : undefined,
    row_number: number || undefined,
  };
}

/** A control, a picture or a run of text is one thing, whatever is inside it. @param {Element} element */
function isAtom(element) {
  const hasText = [...element.childNodes].some((child) => child instanceof Text && child.data.trim());
  return hasText || element.localName === "svg" || CONTROLS.has(roleOf(element));
}

/** @param {{next: number[], capture: string, area: Box, leavesOnly: boolean}} request */
export function contents({ next, capture, area, leavesOnly }) {
  resume(next);
  const all = survey(area);
  const stale = viewChange(capture) || (hasChanged(capture, area, all) ? "what lay in the region has changed" : "");
  if (stale) return { stale };
  const records = all
    .slice(0, MAX_VISITED)
    .filter(({ element }) => element !== document.documentElement && element !== document.body);
  return withSolid(
    records.map((record) => record.element),
    () => {
      /** @type {Map<Element, {visible: Box, enclosed: boolean}>} */
      const crossed = new Map();
      let truncated = all.length > MAX_VISITED;
      for (const { element, box } of records) {
        const visible = unclipped(element, box);
        const part = intersect(visible, area);
        const inDrawing = element instanceof SVGElement && element.ownerSVGElement && element.localName !== "text";
        if (inDrawing || !showsIn(element, part)) continue;
        truncated ||= !leavesOnly && crossed.size === MAX_ELEMENTS;
        if (truncated && crossed.size === MAX_ELEMENTS) break;
        const whole = element.getBoundingClientRect();
        crossed.set(element, { visible, enclosed: part.width >= whole.width - 1 && part.height >= whole.height - 1 });
      }
      const canvas = [...crossed].some(([element, { visible }]) => {
        const part = intersect(visible, area);
        return element.localName === "canvas" && part.width * part.height > (area.width * area.height) / 2;
      });
      const enclosed = [...crossed].filter(([, { enclosed }]) => enclosed).map(([element]) => element);
      const atoms = new Set(enclosed.filter(isAtom));
      const separate = enclosed.filter((element) => ![...lineage(parentOf(element))].some((outer) => atoms.has(outer)));
      const wrappers = new Set(separate.flatMap((element) => [...lineage(parentOf(element))]));
      const leaves = new Set(separate.filter((element) => !wrappers.has(element)));
      const elements = [...crossed]
        .filter(([element]) => !leavesOnly || leaves.has(element) || frameIds.has(element))
        .slice(0, MAX_ELEMENTS)
        .map(([element, { visible, enclosed }]) => {
          const parent = [...lineage(parentOf(element))].find((outer) => crossed.has(outer));
          const described = {
            ...details(element),
            ...placeInTable(element),
            text: clip(ownText(element, area), 2000),
            link: /** @type {HTMLAnchorElement | null} */ (element.closest("a[href]"))?.href?.toString(),
            visible_box: visible,
            relation: enclosed ? "inside" : "intersects",
          };
          return {
            element: described,
            parent: parent && refOf(parent),
            leaf: leaves.has(element),
            frame: frameIds.get(element),
          };
        });
      return { elements, canvas, truncated, next: counter.next, secrets: takeSecrets() };
    },
  );
}
