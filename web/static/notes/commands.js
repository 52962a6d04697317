// What the person can do to a saved note.
import { ask } from "../dialog.js";
import { byId, make, messageOf, toast } from "../dom.js";
import { call, hasCode } from "../service.js";

/** @import { Note } from "../types.js" */

const MAX_COMMENT_LENGTH = 4000;

/** @param {Note} note */
function pathOf({ id }) {
  return `/v1/annotations/${id}`;
}

/**
 * @param {Note} note
 * @param {string} action
 * @param {object} [body]
 */
export function postTo(note, action, body = {}) {
  return call("POST", `${pathOf(note)}/${action}`, body);
}

/** @param {Note[]} notes */
export async function copyNotes(notes) {
  const replies = await Promise.all(notes.map((note) => call("GET", pathOf(note))));
  const markdown = replies.map(({ text }) => text).join("\n\n---\n\n");
  try {
    await navigator.clipboard.writeText(markdown);
    toast(notes.length === 1 ? "Copied the note as Markdown." : `Copied ${notes.length} notes as Markdown.`);
  } catch {
    // Browsers give the clipboard only to https and loopback pages.
    const field = make("textarea", { value: markdown, rows: 12, readOnly: true, ariaLabel: "Markdown" });
    await ask("Copy as Markdown", [field], { no: "" });
  }
}

/**
 * A copy of one of the card's lists.
 * @param {string} id
 * @param {string} value
 * @returns {HTMLSelectElement}
 */
function copyOfList(id, value) {
  const list = byId(id).cloneNode(true);
  list.removeAttribute("id");
  list.value = value;
  return list;
}

/**
 * The dialog stays open, with its words, until they are saved or the person cancels.
 * @param {Note} note
 */
export function editNote(note) {
  const words = make("textarea", { value: note.comment, rows: 4, maxLength: MAX_COMMENT_LENGTH });
  const intent = copyOfList("card-intent", note.intent);
  const severity = copyOfList("card-severity", note.severity);
  // The service refuses an edit of another comment than it has by now.
  let commentSeen = note.comment;

  async function explainConflict() {
    /** @type {Note} */
    const { comment } = await call("GET", pathOf(note));
    commentSeen = comment;
    // An earlier try may have arrived, although its answer was lost.
    if (comment === words.value) return submit();
    throw new Error(`It was changed elsewhere meanwhile, to “${comment}”. Saving replaces that.`);
  }

  /** @returns {Promise<void>} */
  async function submit() {
    try {
      await call("PATCH", pathOf(note), {
        was: commentSeen,
        comment: words.value,
        // What the person left alone may have been changed elsewhere.
        intent: intent.value === note.intent ? undefined : intent.value,
        severity: severity.value === note.severity ? undefined : severity.value,
      });
    } catch (error) {
      if (!hasCode(error, "conflict")) throw new Error(`Not saved, and your words are kept: ${messageOf(error)}`);
      await explainConflict();
    }
  }

  const body = [make("label", {}, "Note", words), make("div", { className: "row" }, intent, severity)];
  return ask(`Edit note ${note.number}`, body, { yes: "Save", submit });
}

/** @param {Note} note */
export function deleteNote(note) {
  const body = [make("p", {}, "Its thread and pictures go with it.")];
  return ask(`Delete note ${note.number}?`, body, { yes: "Delete", submit: () => call("DELETE", pathOf(note)) });
}
