// Notes on a pasted picture. It becomes the page of a session of its own, so regions and marks work as on any other.
import { encodeFiles, pictureIn } from "../blobs.js";
import { freeze, hasSubject } from "../comment/draft.js";
import { guarded, report, toast, whileShowing } from "../dom.js";
import { call, hasCode } from "../service.js";
import { focusStage } from "../stage.js";
import { state, watch } from "../state.js";
import { chooseSession, usualSession } from "./sessions.js";

/** The picture's session whose draft is in view, or "". */
let commentedOn = "";

/** @param {string} session */
async function close(session) {
  try {
    await call("DELETE", `/v1/sessions/${session}`);
  } catch (error) {
    const isGoneAlready = hasCode(error, "not_found", "unreachable");
    if (!isGoneAlready) report(error);
  }
}

/** Closes the picture that is in view, if one is, and goes back to the app. */
export async function leavePastedPicture() {
  const picture = commentedOn || (state.page?.pasted && state.session);
  if (!picture) return;
  commentedOn = "";
  if (state.session === picture) chooseSession(usualSession());
  await close(picture);
}

/** A picture cannot be browsed, so its session ends with its draft, whether that was saved or abandoned. */
function followDraft() {
  if (state.draft?.pasted) commentedOn = state.draft.session;
  else if (commentedOn) leavePastedPicture();
}

/** @param {File} file */
export async function showPastedPicture(file) {
  const [{ content_base64 }] = await encodeFiles([file]);
  const bitmap = await createImageBitmap(file);
  const request = { content_base64, width: bitmap.width, height: bitmap.height };
  bitmap.close();

  const { id } = await whileShowing("Loading", call("POST", "/v1/pasted", request));
  chooseSession(id);
  await freeze({ pasted: true });
  focusStage();
  toast("Drag a region on the picture, draw on it, and write.");
}

/** @param {ClipboardEvent | DragEvent} event */
async function takePicture(event) {
  if (event.defaultPrevented) return;
  const isDrop = event instanceof DragEvent;
  const transfer = isDrop ? event.dataTransfer : event.clipboardData;
  const file = pictureIn(transfer);
  // The browser would leave the workbench for a dropped file.
  if (file || (isDrop && transfer?.types.includes("Files"))) event.preventDefault();
  if (!file) return;

  if (hasSubject()) toast("To add the picture to this note, paste it in the note's text.");
  else await showPastedPicture(file);
}

export function startPastedPictures() {
  addEventListener("paste", guarded(takePicture));
  addEventListener("drop", guarded(takePicture));
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  watch(["draft"], followDraft);
}
