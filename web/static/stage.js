// The picture of the page: its size on the screen, and what is drawn over it while browsing.

import { button, byId, outline } from "./dom.js";
import { betweenClicks } from "./press.js";
import { spread } from "./spread.js";
import { state, update, watch } from "./state.js";

const PANE_PADDING = location.protocol.startsWith("http") ? 32 : 0; // over a person's own tab, the picture lies exactly on the page

/** How much of the page the picture shows, in its CSS pixels. */
export function pageSize() {
  const { viewport, scale } = state.page ?? { viewport: { width: 1280, height: 720 }, scale: 1 };
  return state.draft?.capture ?? { width: viewport.width / scale, height: viewport.height / scale };
}

/** The room that the pane has for the page. */
export function paneSize() {
  const { width, height } = byId("pane").getBoundingClientRect();
  return { width: Math.floor(width) - PANE_PADDING, height: Math.floor(height) - PANE_PADDING };
}

function layOut() {
  const { width, height } = pageSize();
  const room = paneSize();
  const natural = state.page?.scale ?? 1;
  const zoom = state.fit ? Math.min(natural, room.width / width, room.height / height) : natural;
  Object.assign(byId("screen").style, { width: `${width * zoom}px`, height: `${height * zoom}px` });
  byId("overlay").setAttribute("viewBox", `0 0 ${width} ${height}`);
  if (zoom !== state.zoom) update({ zoom });
}

/** Where in the page an event of the workbench points. @param {MouseEvent} event */
export function pointOf(event) {
  const shown = byId("screen").getBoundingClientRect();
  const { width, height } = pageSize();
  /** @param {number} offset @param {number} shownSize @param {number} size */
  const within = (offset, shownSize, size) =>
    Math.round(Math.min(Math.max((offset / shownSize) * size, 0), size - 0.5) * 10) / 10;
  return {
    x: within(event.clientX - shown.x, shown.width, width),
    y: within(event.clientY - shown.y, shown.height, height),
  };
}

/** Puts an element of the workbench at a point of the page. @param {HTMLElement} element @param {number} x @param {number} y */
export function place(element, x, y) {
  Object.assign(element.style, { left: `${x * state.zoom}px`, top: `${y * state.zoom}px` });
}

/** @param {import("./state.js").Box} box */
export function flash(box) {
  const drawn = outline(box, "agent");
  byId("flash").append(drawn);
  setTimeout(() => drawn.remove(), 900);
}

/** @param {string} id */
function reveal(id) {
  if (!byId(`note-${id}`)) Object.assign(byId("filter"), { value: "all" }).dispatchEvent(new Event("change"));
  update({ selected: id });
  byId(`note-${id}`)?.focus();
}

let markers = state.markers;

function drawMarkers() {
  const { width, height } = pageSize();
  if (!state.draft) markers = state.markers; // on a frozen picture they freeze too
  const shown = markers.filter(
    ({ id, box, hidden }) =>
      state.notes.has(id) &&
      !hidden &&
      box.y + box.height > 0 &&
      box.y < height &&
      box.x + box.width > 0 &&
      box.x < width,
  );
  byId("outlines").replaceChildren(
    ...shown.map(({ id, box, gone }) => outline(box, gone ? "faint gone" : id === state.selected ? "" : "faint")),
  );
  const focused = document.activeElement?.id;
  const places = spread(
    shown.map(({ box }) => box),
    24 / state.zoom,
    width,
  );
  byId("markers").replaceChildren(
    ...shown.map(({ id, gone }, index) => {
      const number = state.notes.get(id)?.number;
      const label = `Note ${number}${gone ? ", whose element is gone" : ""}`;
      const marker = button(`${number}`, () => reveal(id), {
        id: `marker-${id}`,
        className: gone ? "marker gone" : "marker",
        ariaLabel: label,
      });
      place(marker, places[index].x, places[index].y);
      return marker;
    }),
  );
  if (focused?.startsWith("marker-")) byId(focused)?.focus();
}

export function startStage() {
  new ResizeObserver(layOut).observe(byId("pane"));
  watch(["page", "draft", "fit"], layOut);
  watch(["markers", "notes", "zoom", "draft", "selected"], betweenClicks(drawMarkers));
}
