// The numbered markers of the open notes, over the picture.
import { button, byId, fill, outline } from "./dom.js";
import { spreadMarkers } from "./geometry.js";
import { revealInList } from "./notes/list.js";
import { betweenClicks } from "./press.js";
import { pageSize, place } from "./stage.js";
import { state, watch } from "./state.js";

/** @import { Marker, Point } from "./types.js" */

const MARKER_SIZE = 24;

/** On a frozen picture the markers freeze too, so these can be older than the state's. */
let markers = state.markers;

/** @param {Marker} marker */
function isInView({ id, box, hidden }) {
  if (hidden || !state.notes.has(id)) return false;
  const { width, height } = pageSize();
  const across = box.x + box.width > 0 && box.x < width;
  const down = box.y + box.height > 0 && box.y < height;
  return across && down;
}

/** @param {Marker} marker */
function drawOutline({ id, box, gone }) {
  if (gone) return outline(box, "faint gone");
  return outline(box, id === state.selected ? "" : "faint");
}

/**
 * @param {Marker} marker
 * @param {Point} spot
 */
function drawNumber({ id, number, gone }, spot) {
  const drawn = button(String(number), () => revealInList(id), {
    id: `marker-${id}`,
    className: gone ? "marker gone" : "marker",
    ariaLabel: gone ? `Note ${number}, whose element is gone` : `Note ${number}`,
  });
  place(drawn, spot);
  return drawn;
}

function render() {
  if (!state.draft) markers = state.markers;
  const shown = markers.filter(isInView);
  const boxes = shown.map(({ box }) => box);
  const spots = spreadMarkers(boxes, MARKER_SIZE / state.zoom, pageSize().width);
  const focusedId = document.activeElement?.id ?? "";

  fill(byId("outlines"), ...shown.map(drawOutline));
  fill(byId("markers"), ...shown.map((marker, index) => drawNumber(marker, spots[index])));
  if (focusedId.startsWith("marker-")) byId(focusedId)?.focus();
}

export function startMarkers() {
  watch(["markers", "notes", "zoom", "draft", "selected"], betweenClicks(render));
}
