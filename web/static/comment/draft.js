// A draft's life: it begins when the picture freezes, and outlives a reload of its window.
import { showBlob } from "../blobs.js";
import { byId, toast } from "../dom.js";
import { act, fetchFile, hasCode } from "../service.js";
import { focusStage } from "../stage.js";
import { revise, state, update, watch } from "../state.js";
import { DRAFT_KEY, keepWords, unsavedWords, windowStore } from "./storage.js";

/** @import { Capture, Draft } from "../types.js" */

/** A window's storage holds about five million characters. */
const MAX_STORED_REFERENCE = 2_000_000;

/** The fields of a draft that points at nothing. */
export const NO_SUBJECT = { request: null, pick: null, points: [], chain: [], regions: [], active: -1 };

/** Whether the stored draft is the one in view. Until then it is left alone, to be restored. */
let isStored = false;

/**
 * What the draft is about: its active region, or what was picked.
 * @param {Draft} draft
 */
export function subjectBox(draft) {
  return draft.regions[draft.active]?.region ?? draft.pick?.box;
}

/** Whether a note is being written. */
export function hasSubject() {
  return state.draft !== null && subjectBox(state.draft) !== undefined;
}

/**
 * The element, if the draft is about exactly one of a live page.
 * @param {Draft | null} draft
 */
export function soleElement(draft) {
  return draft?.pick?.kind === "element" && !draft.pasted ? draft.pick.elements[0] : undefined;
}

/**
 * Freezes the picture. Words that were never saved come along.
 * @param {{capture?: Capture, pasted?: boolean}} [options]
 */
export async function freeze(options = {}) {
  const { session } = state;
  const pasted = options.pasted ?? Boolean(state.page?.pasted);
  const capture = options.capture ?? (await act(session, "capture"));
  const picture = await fetchFile(capture.image_url);
  if (session !== state.session || state.draft) return;

  const draft = {
    ...NO_SUBJECT,
    session,
    capture,
    pasted,
    comment: unsavedWords(),
    intent: "fix",
    severity: "important",
    adjustments: {},
    reference: "",
    attempt: null,
  };
  update({ draft });
  showBlob(byId("picture"), picture);
}

export function dropSubject() {
  revise(NO_SUBJECT);
  focusStage();
}

/** Drops what was picked. The words stay, for the next pick. */
export function cancel() {
  if (state.draft?.comment) toast("Your words are kept for the next thing that you pick.");
  dropSubject();
}

export async function restoreDraft() {
  /** @type {Partial<Draft> | null} */
  const stored = JSON.parse(windowStore().getItem(DRAFT_KEY) ?? "null");
  if (!stored?.capture || !state.sessions.some(({ id }) => id === stored.session)) return;
  const draft = /** @type {Draft} */ (stored);

  try {
    const picture = await fetchFile(draft.capture.image_url);
    // Another window may have chosen another session since.
    if (draft.session !== state.session) update({ session: draft.session, page: null, markers: [] });
    // The card's crop is cut from the picture, so that comes first.
    showBlob(byId("picture"), picture);
    update({ draft });
    byId("card-text").focus();
  } catch (error) {
    // Without its picture only the words can be kept, and they wait for the next card.
    if (!hasCode(error, "not_found", "stale_capture", "unreachable")) throw error;
  }
}

function store() {
  const { draft } = state;
  if (draft) keepWords(draft.comment);

  if (draft && hasSubject()) {
    const reference = draft.reference.length < MAX_STORED_REFERENCE ? draft.reference : "";
    windowStore().setItem(DRAFT_KEY, JSON.stringify({ ...draft, reference }));
    isStored = true;
  } else if (isStored) {
    windowStore().removeItem(DRAFT_KEY);
    isStored = false;
  }
}

export function startKeepingDrafts() {
  watch(["draft"], store);
}
