// Questions about a note.
import { state } from "../state.js";
/** @import { Note } from "../types.js" */

/** @param {Note} note */
export function isOpen({ status }) {
  return status === "pending" || status === "acknowledged";
}

/**
 * Whether it was collected, and is still to be sent.
 * @param {Note} note
 */
export function isHeld(note) {
  return Boolean(note.held) && isOpen(note);
}

/** @param {Note} note */
export function isOnThisPage(note) {
  return (note.current_page_id ?? note.page_id) === state.page?.page_id;
}

/**
 * A note on a pasted picture has no page.
 * @param {Note} note
 */
export function hasPage(note) {
  return note.url.startsWith("http");
}

/**
 * Its status as the person is told it.
 * @param {Note} note
 */
export function statusOf(note) {
  if (isHeld(note)) return "not sent";
  const last = note.thread.findLast(({ role }) => role !== "system");
  const awaitsPerson = isOpen(note) && last?.role === "agent" && last.kind === "reply";
  return awaitsPerson ? "answered" : note.status;
}
