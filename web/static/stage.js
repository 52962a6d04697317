// The picture of the page: its size on the screen, and the way between its pixels and the workbench's.
import { byId, outline } from "./dom.js";
import { clamp } from "./geometry.js";
import { state, update, watch } from "./state.js";

/** @import { Box, Point, Size } from "./types.js" */

const DEFAULT_SIZE = { width: 1280, height: 720 };
const FLASH_MS = 900;

/** Over a person's own tab, the picture lies exactly on the page. */
const PANE_PADDING = location.protocol.startsWith("http") ? 32 : 0;

/**
 * How much of the page the picture shows, in its CSS pixels.
 * @returns {Size}
 */
export function pageSize() {
  if (state.draft) return state.draft.capture;
  if (!state.page) return DEFAULT_SIZE;
  const { viewport, scale } = state.page;
  return { width: viewport.width / scale, height: viewport.height / scale };
}

/** The room that the pane has for the page. */
export function paneSize() {
  const { width, height } = byId("pane").getBoundingClientRect();
  return { width: Math.floor(width) - PANE_PADDING, height: Math.floor(height) - PANE_PADDING };
}

/** Gives the keyboard to the picture. */
export function focusStage() {
  byId("keys").focus({ preventScroll: true });
}

/**
 * Where in the page an event of the workbench points, to a tenth of a pixel.
 * @param {MouseEvent} event
 * @returns {Point}
 */
export function pointOf(event) {
  const shown = byId("screen").getBoundingClientRect();
  const { width, height } = pageSize();
  const x = clamp(((event.clientX - shown.x) / shown.width) * width, 0, width - 0.5);
  const y = clamp(((event.clientY - shown.y) / shown.height) * height, 0, height - 0.5);
  return { x: Math.round(x * 10) / 10, y: Math.round(y * 10) / 10 };
}

/**
 * Puts an element of the workbench at a point of the page.
 * @param {HTMLElement} element
 * @param {Point} point
 */
export function place(element, { x, y }) {
  element.style.left = `${x * state.zoom}px`;
  element.style.top = `${y * state.zoom}px`;
}

/**
 * Shows for a moment where an agent acts.
 * @param {Box} box
 */
export function flash(box) {
  const drawn = outline(box, "agent");
  byId("flash").append(drawn);
  setTimeout(() => drawn.remove(), FLASH_MS);
}

function layOut() {
  const { width, height } = pageSize();
  const room = paneSize();
  const natural = state.page?.scale ?? 1;
  const zoom = state.fit ? Math.min(natural, room.width / width, room.height / height) : natural;

  byId("screen").style.width = `${width * zoom}px`;
  byId("screen").style.height = `${height * zoom}px`;
  byId("overlay").setAttribute("viewBox", `0 0 ${width} ${height}`);
  if (zoom !== state.zoom) update({ zoom });
}

export function startStage() {
  new ResizeObserver(layOut).observe(byId("pane"));
  watch(["page", "draft", "fit"], layOut);
}
