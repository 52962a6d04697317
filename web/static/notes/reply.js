// The field in which the person replies to a note.
import { guarded, make } from "../dom.js";
import { postTo } from "./commands.js";
import { isOpen } from "./status.js";

/** @import { Note } from "../types.js" */

const MAX_REPLY_LENGTH = 8000;

/**
 * By note. They are kept apart from the list, so that a half-written reply outlasts any change to that.
 * @type {Map<string, {form: HTMLFormElement, field: HTMLInputElement}>}
 */
const replies = new Map();

/**
 * @param {Note} note
 * @param {HTMLInputElement} field
 */
async function sendReply(note, field) {
  const message = field.value;
  // At once, so that a second Enter sends nothing.
  field.value = "";
  try {
    await postTo(note, "reply", { message });
  } catch (error) {
    field.value = message + field.value;
    throw error;
  }
}

/** @param {Note} note */
function makeReply(note) {
  const field = make("input", {
    placeholder: "Reply",
    ariaLabel: `Reply to note ${note.number}`,
    maxLength: MAX_REPLY_LENGTH,
    required: true,
  });
  const form = make("form", {}, field);
  form.onsubmit = guarded((event) => {
    event.preventDefault();
    return sendReply(note, field);
  });
  return { form, field };
}

/**
 * A closed note has one only while it holds words.
 * @param {Note} note
 */
export function replyFormFor(note) {
  const reply = replies.get(note.id) ?? makeReply(note);
  replies.set(note.id, reply);
  return isOpen(note) || reply.field.value ? reply.form : null;
}
