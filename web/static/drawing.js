// Lettered regions, and the marks that a person draws on them.
import { button, byId, outline, shape } from "./dom.js";
import { revise, state, watch } from "./state.js";

/** @typedef {import("./state.js").Point} Point */
/** @typedef {import("./state.js").Mark} Mark */

const MAX_MARKS = 256;
const MAX_POINTS = 4096;
/** @type {Record<string, string>} */
const TOOLS = { s: "region", p: "pen", a: "arrow", r: "rectangle", o: "ellipse", h: "highlighter" };
let tool = "region";

/** @param {string} chosen */
function setTool(chosen) {
  tool = chosen;
  for (const choice of byId("tool-buttons").children) choice.ariaPressed = String(choice.value === tool);
}

/** The service bakes the same shapes into the saved picture. @param {Mark} mark */
function pathOf({ tool, points, width }) {
  const [a, b] = [points[0], points[points.length - 1]];
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  if (tool === "rectangle") return `M${a.x} ${a.y}h${dx}v${dy}h${-dx}z`;
  if (tool === "ellipse")
    return `M${a.x} ${a.y + dy / 2}a${dx / 2} ${dy / 2} 0 1 0 ${dx} 0a${dx / 2} ${dy / 2} 0 1 0 ${-dx} 0`;
  const barb = (/** @type {number} */ turn) =>
    `${b.x + Math.cos(Math.atan2(-dy, -dx) + turn) * (8 + 2 * width)} ${b.y + Math.sin(Math.atan2(-dy, -dx) + turn) * (8 + 2 * width)}`;
  if (tool === "arrow") return `M${a.x} ${a.y}L${b.x} ${b.y}M${barb(0.5)}L${b.x} ${b.y}L${barb(-0.5)}`;
  return `M${a.x} ${a.y}${points.map(({ x, y }) => `L${x} ${y}`).join("")}`;
}

/** @param {Mark} mark */
function drawMark(mark) {
  const opacity = mark.tool === "highlighter" ? 0.35 : 1;
  return shape("path", {
    d: pathOf(mark),
    fill: "none",
    stroke: mark.color,
    "stroke-width": mark.width,
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
    opacity,
  });
}

export function drawRegions() {
  return (state.draft?.regions ?? []).flatMap(({ region, marks }, index) => {
    const { x, y, width, height } = region;
    const sheet = shape("svg", { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` });
    sheet.append(...marks.map(drawMark));
    const label = shape("g", { transform: `translate(${x} ${y}) scale(${1 / state.zoom})` });
    const letter = shape("text", { x: 10, y: 15, class: "letter" });
    label.append(shape("rect", { width: 20, height: 20, rx: 3, class: "label" }), letter);
    letter.textContent = String.fromCharCode(65 + index);
    return [outline(region, index === state.draft?.active ? "faint" : "faint idle"), sheet, label];
  });
}

/** @param {Point} point */
export function regionAt({ x, y }) {
  return (state.draft?.regions ?? []).findLastIndex(
    ({ region }) => x >= region.x && y >= region.y && x <= region.x + region.width && y <= region.y + region.height,
  );
}

/** Starts a mark, if a tool is chosen and the point is in a region. @param {Point} start */
export function beginMark(start) {
  const active = regionAt(start);
  const region = state.draft?.regions[active];
  if (tool === "region" || !region || region.marks.length >= MAX_MARKS) return null;
  const width = Number(byId("ink-width").value) * (tool === "highlighter" ? 5 : 1);
  const mark = { tool, color: byId("ink").value, width, points: [start] };
  return {
    /** @param {Point} point */
    move(point) {
      if (tool !== "pen" && tool !== "highlighter") mark.points = [start, point];
      else if (mark.points.length < MAX_POINTS) mark.points.push(point);
      byId("hover").replaceChildren(drawMark(mark));
    },
    end() {
      region.marks.push(mark);
      region.undone = [];
      revise({ active });
    },
  };
}

/** @param {"undo" | "redo"} direction */
function step(direction) {
  const region = state.draft?.regions[state.draft.active];
  if (!region) return;
  const [from, to] = direction === "undo" ? [region.marks, region.undone] : [region.undone, region.marks];
  to.push(...from.splice(-1));
  revise({});
}

function dropRegion() {
  const regions = state.draft?.regions.filter((_, index) => index !== state.draft?.active) ?? [];
  revise({ regions, active: regions.length - 1 });
}

/** Handles a key of the drawing tools, and reports whether it was one. @param {KeyboardEvent} event @param {boolean} inText */
export function drawingKey(event, inText) {
  const key = event.key.toLowerCase();
  const shortcut = event.ctrlKey || event.metaKey;
  const chosen = event.altKey && !shortcut && TOOLS[event.code.replace("Key", "").toLowerCase()];
  // On a Mac, Option and a letter types another letter, which a note may need.
  if (!state.draft?.regions.length || (inText && !(chosen && /^[a-z]$/.test(key)))) return false;
  if (chosen) setTool(chosen);
  else if (shortcut && (key === "z" || key === "y")) step(key === "y" || event.shiftKey ? "redo" : "undo");
  else if (key === "delete" || key === "backspace") dropRegion();
  else return false;
  return true;
}

export function startDrawing() {
  for (const [key, name] of Object.entries(TOOLS)) {
    byId("tool-buttons").append(
      button(name[0].toUpperCase() + name.slice(1), () => setTool(name), {
        value: name,
        title: `Alt+${key.toUpperCase()}`,
      }),
    );
  }
  byId("undo").onclick = () => step("undo");
  byId("redo").onclick = () => step("redo");
  byId("drop").onclick = dropRegion;
  watch(["draft"], () => {
    const region = state.draft?.regions[state.draft.active];
    byId("tools").hidden = !region;
    byId("hint").hidden = Boolean(region);
    byId("undo").disabled = !region?.marks.length;
    byId("redo").disabled = !region?.undone.length;
    setTool(region ? tool : "region");
  });
}
