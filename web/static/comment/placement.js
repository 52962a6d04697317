// Where the card lies: out of the way of its subject, or wherever the person has dragged it.
import { byId } from "../dom.js";
import { boxAround, clamp } from "../geometry.js";
import { state, watch } from "../state.js";

/** @import { Box, Point } from "../types.js" */

/** Between the card and its subject. */
const GAP = 12;
/** Between the card and the edge of the pane. */
const MARGIN = 8;

/** @type {Point | null} */
let draggedTo = null;

/**
 * @param {string} id
 * @returns {DOMRect}
 */
function rectOf(id) {
  return byId(id).getBoundingClientRect();
}

/**
 * A box of the page, in the workbench's pixels.
 * @param {Box} box
 */
function onScreen({ x, y, width, height }) {
  const screen = rectOf("screen");
  const { zoom } = state;
  return new DOMRect(screen.x + x * zoom, screen.y + y * zoom, width * zoom, height * zoom);
}

/**
 * To the right of the subject if there is room, else to its left, under it, or over it.
 * @param {DOMRect} subject
 * @returns {Point}
 */
function besideSubject(subject) {
  const pane = rectOf("pane");
  const card = rectOf("card");
  if (subject.right + GAP + card.width < pane.right) return { x: subject.right + GAP, y: subject.top };
  if (subject.left - GAP - card.width > pane.left) return { x: subject.left - GAP - card.width, y: subject.top };
  if (subject.bottom + GAP + card.height < pane.bottom) return { x: subject.left, y: subject.bottom + GAP };
  return { x: subject.left, y: subject.top - GAP - card.height };
}

/**
 * @param {DOMRect} subject
 * @param {boolean} hasRegions
 * @returns {Point}
 */
function usualPlace(subject, hasRegions) {
  const screen = rectOf("screen");
  const card = rectOf("card");
  // Beside its subject it would hide most of a small picture, and be in the way of further regions.
  const isCrowded = hasRegions || screen.height < 2 * card.height;
  const underPicture = Math.min(screen.bottom + GAP, rectOf("pane").bottom - card.height - GAP);
  if (isCrowded && underPicture > subject.bottom) return { x: subject.left, y: underPicture };
  return besideSubject(subject);
}

function placeCard() {
  const regions = state.draft?.regions.map(({ region }) => region) ?? [];
  const subject = regions.length > 0 ? boxAround(regions) : state.draft?.pick?.box;
  if (!subject) {
    draggedTo = null;
    return;
  }

  const wanted = draggedTo ?? usualPlace(onScreen(subject), regions.length > 0);
  const pane = rectOf("pane");
  const card = rectOf("card");
  const x = clamp(wanted.x, pane.left + MARGIN, pane.right - card.width - MARGIN);
  const y = clamp(wanted.y, pane.top + MARGIN, pane.bottom - card.height - MARGIN);

  const parent = byId("card").parentElement.getBoundingClientRect();
  byId("card").style.left = `${x - parent.x}px`;
  byId("card").style.top = `${y - parent.y}px`;
}

/** @param {PointerEvent} pressed */
function grab(pressed) {
  pressed.preventDefault();
  const handle = byId("card-subject");
  const start = rectOf("card");
  handle.setPointerCapture(pressed.pointerId);
  handle.onpointermove = (/** @type {PointerEvent} */ moved) => {
    draggedTo = { x: start.x + moved.clientX - pressed.clientX, y: start.y + moved.clientY - pressed.clientY };
    placeCard();
  };
  handle.onlostpointercapture = () => {
    handle.onpointermove = null;
  };
}

export function startPlacingCard() {
  byId("card-subject").onpointerdown = grab;
  byId("pane").addEventListener("scroll", placeCard);
  addEventListener("resize", placeCard);
  // It grows when Adjust opens, and when it shows an error.
  new ResizeObserver(placeCard).observe(byId("card"));
  watch(["draft", "zoom"], placeCard);
}
