// Saves a draft as a note. A second try makes no second note, and loses nothing that was written since the first.
import { byId, messageOf, toast } from "../dom.js";
import { call, hasCode } from "../service.js";
import { revise, state, update } from "../state.js";
import { adjustmentMistake, wantedOf } from "./adjust.js";
import { dropSubject, hasSubject } from "./draft.js";
import { inTurn, isPicking } from "./picking.js";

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

/** @param {Draft} draft */
function subjectName(draft) {
  const { reference_base64: reference, ...rest } = subjectOf(draft);
  return JSON.stringify([draft.request, rest, reference?.length]);
}

/**
 * Whether the person has gone on to something else since a draft was sent.
 * @param {Draft} sent
 */
function hasMovedOn(sent) {
  const { draft } = state;
  if (!draft) return false;
  return draft.capture !== sent.capture || (hasSubject() && subjectName(draft) !== subjectName(sent));
}

/**
 * The service answers a key that it knows with the note that it has already. So a try keeps the last one's key only
 * while it is about the same thing: for anything else, that note would be the wrong answer.
 * @param {Draft} draft
 */
function attemptAt(draft) {
  const last = draft.attempt;
  const subject = subjectName(draft);
  if (last?.subject === subject) return last;

  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const attempt = { key, subject, unanswered: [...(last?.unanswered ?? []), key] };
  revise({ attempt });
  return attempt;
}

/**
 * @param {Draft} draft
 * @param {boolean} held
 * @param {string} key
 * @returns {Promise<Note>}
 */
async function post(draft, held, key) {
  const { session, comment, intent, severity } = draft;
  const body = { session, comment, intent, severity, held, key, ...subjectOf(draft) };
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
 * @returns {Promise<string>} The words that the note now has.
 */
async function bringUpToDate(note, draft, held) {
  const path = `/v1/annotations/${note.id}`;
  const latest = state.draft && !hasMovedOn(draft) ? state.draft : draft;
  const { comment, intent, severity } = latest;
  const isReworded = note.comment !== comment || note.intent !== intent || note.severity !== severity;
  if (isReworded) await call("PATCH", path, { comment, intent, severity });
  if (note.held && !held) await call("POST", `${path}/send`, {});
  return comment;
}

/**
 * The note that a try has made, or null. A known key is answered before the session is looked for, and no session has
 * this name, so the question makes no note.
 * @param {string} key
 * @returns {Promise<Note | null>}
 */
async function noteOfTry(key) {
  try {
    return await call("POST", "/v1/annotations", { session: "(none)", target: "html", key });
  } catch (error) {
    if (!hasCode(error, "not_found")) throw error;
    return null;
  }
}

/**
 * Deletes what a try on another subject has made, unless that has words of its own or has been taken up.
 * @param {string} key
 * @param {Draft} draft
 * @returns {Promise<string>} What the person must be told of it.
 */
async function withdraw(key, draft) {
  const stray = await noteOfTry(key);
  if (!stray) return "";
  const isUntouched = stray.status === "pending" && !stray.thread?.length;
  if (!isUntouched || !draft.comment.startsWith(stray.comment)) {
    return ` Your earlier try had arrived too, and is note ${stray.number}.`;
  }
  await call("DELETE", `/v1/annotations/${stray.id}`);
  return ` It replaces note ${stray.number}, from your earlier try.`;
}

/**
 * Ends a draft that is saved. What has been picked or written for the next note since then stays.
 * @param {Draft} sent
 * @param {string} savedWords
 */
function finish(sent, savedWords) {
  if (hasMovedOn(sent)) {
    const words = state.draft?.comment ?? "";
    const comment = words.startsWith(savedWords) ? words.slice(savedWords.length).trimStart() : words;
    const reference = state.draft?.reference === sent.reference ? "" : state.draft?.reference;
    revise({ comment, reference, attempt: null });
    return;
  }
  revise({ comment: "" });
  dropSubject();
  update({ draft: null });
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
    const { key, subject, unanswered = [] } = attemptAt(draft);
    const earlier = unanswered.filter((other) => other !== key);
    const note = await post(draft, held, key);
    const remarks = await Promise.all(earlier.map((earlierKey) => withdraw(earlierKey, draft)));
    const savedWords = await bringUpToDate(note, draft, held);
    revise({ attempt: { key, subject } }); // a later save must not withdraw this note

    const lostItsElement = note.image_only && !draft.pasted;
    const how = lostItsElement ? ` with its frozen picture only: ${note.reason}` : "";
    toast(`Note ${note.number} is saved${how}.${remarks.join("")}`);

    // A pick that was made meanwhile may have had to wait for the save.
    if (isPicking()) inTurn(() => finish(draft, savedWords));
    else finish(draft, savedWords);
  } catch (error) {
    showFailure(messageOf(error));
  } finally {
    saveButton.disabled = false;
  }
}
