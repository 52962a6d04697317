// Saves a draft as a note. A second try makes no second note, and loses nothing that was written since the first.
import { byId, messageOf, toast } from "../dom.js";
import { call, hasCode } from "../service.js";
import { revise, state, update } from "../state.js";
import { adjustmentMistake, wantedOf } from "./adjust.js";
import { dropSubject, hasSubject } from "./draft.js";

/** @import { Draft, Note } from "../types.js" */

/**
 * All of a note that cannot be edited once it is saved.
 * @param {Draft} draft
 */
function subjectOf(draft) {
  const regions = draft.regions.map(({ region, marks }) => ({ region, marks }));
  return {
    capture_id: draft.capture.capture_id,
    pasted: draft.pasted,
    regions: regions.length > 0 ? regions : undefined,
    wanted: wantedOf(draft),
    reference_base64: draft.reference || undefined,
  };
}

/**
 * The service answers a key that it knows with the note that it has already. So a try keeps the last one's key only
 * while it is about the same thing: for anything else, that note would be the wrong answer.
 * @param {Draft} draft
 */
function keyFor(draft) {
  const { reference_base64: reference, ...rest } = subjectOf(draft);
  const subject = JSON.stringify([draft.request, rest, reference?.length]);
  if (draft.attempt?.subject === subject) return draft.attempt.key;

  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  revise({ attempt: { key, subject } });
  return key;
}

/**
 * @param {Draft} draft
 * @param {boolean} held
 * @returns {Promise<Note>}
 */
async function post(draft, held) {
  const { session, comment, intent, severity } = draft;
  const body = { session, comment, intent, severity, held, key: keyFor(draft), ...subjectOf(draft) };
  try {
    return await call("POST", "/v1/annotations", { ...body, ...draft.request });
  } catch (error) {
    if (!hasCode(error, "stale_ref")) throw error;
    // An ancestor is named by its ref, which a reload of the page ends. Its place in the frozen picture remains.
    return call("POST", "/v1/annotations", { ...body, region: draft.pick?.box });
  }
}

/**
 * The note may be that of an earlier try, whose answer was lost. The person may also have written on meanwhile.
 * @param {Note} note
 * @param {Draft} draft
 * @param {boolean} held
 */
async function bringUpToDate(note, draft, held) {
  const path = `/v1/annotations/${note.id}`;
  const latest = state.draft?.capture === draft.capture ? state.draft : draft;
  const { comment, intent, severity } = latest;
  const isReworded = note.comment !== comment || note.intent !== intent || note.severity !== severity;
  if (isReworded) await call("PATCH", path, { comment, intent, severity });
  if (note.held && !held) await call("POST", `${path}/send`, {});
}

/** @param {string} reason */
function showFailure(reason) {
  byId("card-error").textContent = `Not saved, and your draft is kept: ${reason}`;
}

/** @param {{held: boolean}} options A note that is held is kept from agents until it is sent with others. */
export async function save({ held }) {
  const { draft } = state;
  const saveButton = byId("card-save");
  if (!draft || !hasSubject() || saveButton.disabled) return;

  const mistake = adjustmentMistake(draft);
  if (mistake) {
    byId("adjust").open = true;
    showFailure(mistake);
    return;
  }

  saveButton.disabled = true;
  try {
    const note = await post(draft, held);
    await bringUpToDate(note, draft, held);
    const lostItsElement = note.image_only && !draft.pasted;
    const how = lostItsElement ? ` with its frozen picture only: ${note.reason}` : "";
    toast(`Note ${note.number} is saved${how}.`);
    revise({ comment: "" });
    dropSubject();
    update({ draft: null });
  } catch (error) {
    showFailure(messageOf(error));
  } finally {
    saveButton.disabled = false;
  }
}
