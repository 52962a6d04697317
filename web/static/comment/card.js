// The card on which a note is written.
import { encodeFiles, pictureIn } from "../blobs.js";
import { byId, fill, guarded, hasChanged, plainButton } from "../dom.js";
import { letterOf, nameOf, placeOf } from "../labels.js";
import { revise, state, watch } from "../state.js";
import { cancel, hasSubject, soleElement, subjectBox } from "./draft.js";
import { focusCard, noteWriting } from "./focus.js";
import { chainIndex, inTurn, pickAncestor } from "./picking.js";
import { startPlacingCard } from "./placement.js";
import { save } from "./save.js";

/** @import { Box, Draft } from "../types.js" */

const MAX_ANCESTORS_SHOWN = 6;
const CROP_MARGIN = 8;
const MAX_CROP_WIDTH = 300;

/** @param {Draft} draft */
function titleOf({ pick, regions }) {
  if (regions.length === 1) return "Region A";
  if (regions.length > 1) return `Regions ${regions.map((_, index) => letterOf(index)).join(", ")}`;
  if (pick?.kind === "text") return `“${pick.selected_text}”`;
  if (pick?.elements.length === 1) return nameOf(pick.elements[0]);
  if (pick?.kind === "multi") return `${pick.elements.length} elements`;
  return "This part of the picture";
}

/**
 * @param {Box} box
 * @param {number} scale The picture's pixels for each CSS pixel.
 */
async function showCrop(box, scale) {
  const picture = byId("picture");
  // It fails if another picture takes its place meanwhile, and that one is then drawn.
  await Promise.allSettled([picture.decode()]);

  const x = box.x - CROP_MARGIN;
  const y = box.y - CROP_MARGIN;
  const width = Math.max(box.width, 1) + 2 * CROP_MARGIN;
  const height = Math.max(box.height, 1) + 2 * CROP_MARGIN;
  const canvas = document.createElement("canvas");
  canvas.width = Math.min(width, MAX_CROP_WIDTH);
  canvas.height = Math.ceil((height * canvas.width) / width);

  const context = canvas.getContext("2d");
  context?.drawImage(picture, x * scale, y * scale, width * scale, height * scale, 0, 0, canvas.width, canvas.height);
  byId("card-crop").src = canvas.toDataURL();
}

/** @param {Draft} draft */
function renderAncestors({ chain }) {
  const path = byId("card-path");
  if (path.contains(document.activeElement)) return;
  const buttons = chain.slice(0, MAX_ANCESTORS_SHOWN).map(({ tag }, index) => {
    const choose = () => inTurn(() => pickAncestor(index));
    return plainButton(tag, choose, { ariaCurrent: String(index === chainIndex()) });
  });
  fill(path, ...buttons.reverse());
}

/**
 * Setting the same value would move the caret, and end an input method's word.
 * @param {string} id
 * @param {string} value
 */
function setField(id, value) {
  if (byId(id).value !== value) byId(id).value = value;
}

function render() {
  const { draft } = state;
  const box = draft && subjectBox(draft);
  byId("card").hidden = !box;
  if (!draft || !box) {
    fill(byId("card-error"));
    return;
  }

  byId("card-name").textContent = titleOf(draft);
  byId("card-source").textContent = placeOf(draft.pick?.elements[0]?.source) || draft.pick?.reason || "";
  byId("card-expect").hidden = !soleElement(draft);
  byId("card-reference").hidden = !draft.reference;
  setField("card-text", draft.comment);
  setField("card-intent", draft.intent);
  setField("card-severity", draft.severity);
  renderAncestors(draft);
  if (hasChanged(byId("card-crop"), [box, draft.capture.capture_id])) showCrop(box, draft.capture.scale);
}

/** @param {ClipboardEvent} event */
async function pasteReference(event) {
  const picture = pictureIn(event.clipboardData);
  if (!picture || picture.type === "image/gif" || !hasSubject()) return;
  event.preventDefault();
  const [{ content_base64: reference }] = await encodeFiles([picture]);
  revise({ reference });
}

export function startCard() {
  byId("card-text").oninput = () => {
    noteWriting();
    revise({ comment: byId("card-text").value });
  };
  byId("card-text").onpointerdown = noteWriting;
  byId("card-intent").oninput = () => revise({ intent: byId("card-intent").value });
  byId("card-severity").oninput = () => revise({ severity: byId("card-severity").value });
  byId("card").onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    save({ held: false });
  };
  byId("card-hold").onclick = () => save({ held: true });
  byId("card-cancel").onclick = cancel;
  byId("card-reference").onclick = () => revise({ reference: "" });
  byId("card-path").addEventListener("click", focusCard);
  for (const id of ["card", "keys"]) byId(id).addEventListener("paste", guarded(pasteReference));

  watch(["draft"], render);
  startPlacingCard();
}
