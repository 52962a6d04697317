// Switches between Browse and Comment, and starts the parts of Comment. The extension runs these too.
import { byId, fill, guarded, outline } from "../dom.js";
import { focusStage } from "../stage.js";
import { state, update, watch } from "../state.js";
import { isAdjusted, startAdjust } from "./adjust.js";
import { startCard } from "./card.js";
import { freeze, startKeepingDrafts } from "./draft.js";
import { drawRegions, startDrawing } from "./drawing.js";
import { startHover } from "./hover.js";
import { startKeys } from "./keys.js";
import { startMouse } from "./mouse.js";

/** @import { Draft } from "../types.js" */

const ADD_KEY = navigator.platform.startsWith("Mac") ? "Cmd" : "Ctrl";

/** @param {Draft | null} draft */
function hintFor(draft) {
  if (!draft) {
    return "Your mouse and keys go to the page, and Shift+Esc leaves it. Alt+C switches to Comment, and keeps a hover.";
  }
  if (!draft.pick) return "Click an element. Drag over text to quote it, or elsewhere for a region.";
  return `${ADD_KEY}+click adds an element. ↑ ↓ go to its parent and child. Enter saves, Esc cancels.`;
}

/** @param {Draft | null} draft */
function pickedBoxes(draft) {
  // An adjusted element has another box in the picture than the one that was picked.
  if (!draft?.pick || isAdjusted(draft)) return [];
  const { kind, box, elements } = draft.pick;
  return kind === "multi" ? elements.map((element) => element.box) : [box];
}

function render() {
  const { draft } = state;
  const isCommenting = draft !== null;
  byId("browse").ariaPressed = String(!isCommenting);
  byId("comment").ariaPressed = String(isCommenting);
  byId("guide").classList.toggle("commenting", isCommenting);
  byId("screen").classList.toggle("commenting", isCommenting);
  byId("hint").textContent = hintFor(draft);
  fill(byId("draft"), ...pickedBoxes(draft).map((box) => outline(box)), ...drawRegions());
}

async function comment() {
  focusStage();
  if (!state.draft) await freeze();
}

function browse() {
  update({ draft: null });
  focusStage();
}

export function startCommentMode() {
  byId("comment").onclick = guarded(comment);
  byId("browse").onclick = browse;
  watch(["draft", "zoom"], render);
  render();

  startKeepingDrafts();
  startHover();
  startMouse();
  startKeys();
  startDrawing();
  startAdjust();
  startCard();
}
