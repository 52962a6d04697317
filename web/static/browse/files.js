// Gives the page files: through its chooser, or by dropping them on it.
import { encodeFiles, pictureIn } from "../blobs.js";
import { ask } from "../dialog.js";
import { byId, guarded, make, report } from "../dom.js";
import { act, hasCode } from "../service.js";
import { showPastedPicture } from "../shell/pasted.js";
import { pointOf } from "../stage.js";
import { state, watch } from "../state.js";

/** @import { Pick, Point } from "../types.js" */

/** The number of the chooser that was last put to the person. */
let lastChooser = 0;
let isChoosing = false;

async function answerChooser() {
  const { session } = state;
  const field = make("input", { type: "file", multiple: true, ariaLabel: "Files" });
  const agreed = await ask("The page asks for a file", [field], { yes: "Give it" });
  const chosen = agreed ? [...(field.files ?? [])] : [];
  try {
    await act(session, "choose_files", { files: await encodeFiles(chosen) });
  } catch (error) {
    // No files cancel the chooser, so that the page does not go on waiting.
    await act(session, "choose_files");
    throw error;
  }
}

async function offerChooser() {
  const chooser = state.page?.chooser;
  if (!chooser || chooser === lastChooser || isChoosing) return;
  lastChooser = chooser;
  isChoosing = true;
  await answerChooser().catch(report);
  isChoosing = false;
  offerChooser();
}

/**
 * @param {Point} point
 * @param {File[]} dropped
 */
async function dropOnPage(point, dropped) {
  const { session } = state;
  const files = await encodeFiles(dropped);
  const { capture_id } = await act(session, "capture");
  /** @type {Pick} */
  const { elements } = await act(session, "pick", { capture_id, point, brief: true });
  const [element] = elements;

  const isFileInput = element?.tag === "input" && element.attributes?.type === "file";
  const step = { action: "upload", target: element?.ref ?? "body", files, drop: !isFileInput };
  await act(session, "steps", { steps: [step] });
}

/** @param {DragEvent} event */
async function drop(event) {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (state.draft || files.length === 0) return;
  event.preventDefault();

  const picture = pictureIn(event.dataTransfer);
  try {
    await dropOnPage(pointOf(event), files);
  } catch (error) {
    const pageTakesNoFiles = hasCode(error, "not_actionable", "intercepted");
    if (!picture || !pageTakesNoFiles) throw error;
    await showPastedPicture(picture);
  }
}

export function startFiles() {
  byId("picture").addEventListener("drop", guarded(drop));
  watch(["page"], offerChooser);
  watch(["session"], () => {
    lastChooser = 0;
  });
}
