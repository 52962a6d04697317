// The size of the page, and whether its picture is shrunk to the pane.
import { byId, guarded, setOptions } from "../dom.js";
import { clamp } from "../geometry.js";
import { act } from "../service.js";
import { paneSize } from "../stage.js";
import { state, update, watch } from "../state.js";

const PRESETS = {
  Phone: "375x667",
  Tablet: "768x1024",
  Default: "1280x720",
  Laptop: "1280x800",
  Desktop: "1920x1080",
};
const PANE = "pane";
const MIN_SIDE = 240;
const MAX_SIDE = 3840;

/** @param {object} request */
function resize(request) {
  update({ draft: null });
  return act(state.session, "viewport", request);
}

function resizeAsChosen() {
  const chosen = byId("size").value;
  if (chosen !== PANE) return resize({ viewport: chosen });
  const { width, height } = paneSize();
  return resize({ viewport: { width: clamp(width, MIN_SIDE, MAX_SIDE), height: clamp(height, MIN_SIDE, MAX_SIDE) } });
}

function toggleFit() {
  update({ fit: !state.fit });
  byId("fit").ariaPressed = String(state.fit);
}

/**
 * @param {string} name
 * @param {string} size
 */
function optionFor(name, size) {
  return { value: size, label: `${name} ${size.replace("x", " × ")}`.trim() };
}

function render() {
  const viewport = state.page?.viewport;
  const current = viewport ? `${viewport.width}x${viewport.height}` : PRESETS.Default;
  const options = Object.entries(PRESETS).map(([name, size]) => optionFor(name, size));
  if (!Object.values(PRESETS).includes(current)) options.push(optionFor("", current));
  options.push({ value: PANE, label: "Size of the pane" });
  setOptions(byId("size"), options, current);
}

export function startSizes() {
  byId("size").onchange = guarded(resizeAsChosen);
  byId("rotate").onclick = guarded(() => resize({ rotate: true }));
  byId("fit").onclick = toggleFit;
  watch(["page"], render);
  render();
}
