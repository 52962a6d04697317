// Lettered regions, and the tools that draw on them.
import { byId, fill, outline, plainButton, shape } from "../dom.js";
import { contains } from "../geometry.js";
import { capitalize, letterOf } from "../labels.js";
import { revise, state, watch } from "../state.js";
import { focusCardAfterDrawing } from "./focus.js";
import { drawMark } from "./marks.js";

/** @import { Point, Region } from "../types.js" */

const MAX_MARKS = 256;
const MAX_POINTS = 4096;
const HIGHLIGHTER_WIDENING = 5;
/** This tool makes regions, and the others draw in them. */
const REGION_TOOL = "region";

/**
 * By the letter that goes with Alt.
 * @type {Record<string, string>}
 */
const TOOLS = { S: REGION_TOOL, P: "pen", A: "arrow", R: "rectangle", O: "ellipse", H: "highlighter" };

let tool = REGION_TOOL;

/** @param {string} chosen */
function setTool(chosen) {
  tool = chosen;
  for (const choice of byId("tool-buttons").children) choice.ariaPressed = String(choice.value === tool);
}

function activeRegion() {
  return state.draft?.regions[state.draft.active];
}

/**
 * @param {Region} drawn
 * @param {number} index
 */
function drawRegion({ region, marks }, index) {
  const { x, y, width, height } = region;
  const border = outline(region, index === state.draft?.active ? "faint" : "faint idle");

  // An inner <svg> cuts the marks off at the region's edge.
  const sheet = shape("svg", { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` });
  sheet.append(...marks.map(drawMark));

  const letter = shape("text", { x: 10, y: 15, class: "letter" });
  letter.textContent = letterOf(index);
  const label = shape("g", { transform: `translate(${x} ${y}) scale(${1 / state.zoom})` });
  label.append(shape("rect", { width: 20, height: 20, rx: 3, class: "label" }), letter);

  return [border, sheet, label];
}

export function drawRegions() {
  return state.draft?.regions.flatMap(drawRegion) ?? [];
}

/**
 * The index of the topmost region at a point, or -1.
 * @param {Point} point
 */
export function regionAt(point) {
  return state.draft?.regions.findLastIndex(({ region }) => contains(region, point)) ?? -1;
}

/**
 * Starts a mark, if a tool is chosen and the point is in a region.
 * @param {Point} start
 */
export function beginMark(start) {
  const active = regionAt(start);
  const region = state.draft?.regions[active];
  if (tool === REGION_TOOL || !region || region.marks.length >= MAX_MARKS) return null;

  const isFreehand = tool === "pen" || tool === "highlighter";
  const width = Number(byId("ink-width").value) * (tool === "highlighter" ? HIGHLIGHTER_WIDENING : 1);
  const mark = { tool, color: byId("ink").value, width, points: [start] };
  return {
    /** @param {Point} point */
    extend(point) {
      if (!isFreehand) mark.points = [start, point];
      else if (mark.points.length < MAX_POINTS) mark.points.push(point);
      fill(byId("hover"), drawMark(mark));
    },
    end() {
      region.marks.push(mark);
      region.undone = [];
      revise({ active });
    },
  };
}

function undo() {
  const region = activeRegion();
  region?.undone.push(...region.marks.splice(-1));
  revise({});
}

function redo() {
  const region = activeRegion();
  region?.marks.push(...region.undone.splice(-1));
  revise({});
}

function dropRegion() {
  if (!state.draft) return;
  const regions = state.draft.regions.toSpliced(state.draft.active, 1);
  revise({ regions, active: regions.length - 1 });
}

/**
 * What a key does to the drawing, if anything. Backspace is not among them: it belongs to the words.
 * @param {KeyboardEvent} event
 */
export function drawingActionFor({ key, code, altKey, ctrlKey, metaKey, shiftKey }) {
  if (!activeRegion()) return undefined;
  if (ctrlKey || metaKey) {
    const letter = key.toLowerCase();
    if (letter === "z") return shiftKey ? redo : undo;
    return letter === "y" ? redo : undefined;
  }
  const chosen = TOOLS[code.replace("Key", "")];
  if (altKey && chosen) return () => setTool(chosen);
  return key === "Delete" ? dropRegion : undefined;
}

/**
 * A button that kept the focus after a click would be pressed again by each space in the words.
 * @param {MouseEvent} event
 */
function leaveButton({ target, detail: clicks }) {
  const isByMouse = clicks > 0;
  if (isByMouse && target instanceof HTMLButtonElement) focusCardAfterDrawing();
}

function render() {
  const region = activeRegion();
  byId("tools").hidden = !region;
  byId("hint").hidden = Boolean(region);
  byId("undo").disabled = !region?.marks.length;
  byId("redo").disabled = !region?.undone.length;
  setTool(region ? tool : REGION_TOOL);
}

export function startDrawing() {
  const buttons = Object.entries(TOOLS).map(([letter, name]) =>
    plainButton(capitalize(name), () => setTool(name), { value: name, title: `Alt+${letter}` }),
  );
  fill(byId("tool-buttons"), ...buttons);
  byId("undo").onclick = undo;
  byId("redo").onclick = redo;
  byId("drop").onclick = dropRegion;
  byId("tools").addEventListener("click", leaveButton);
  watch(["draft"], render);
}
