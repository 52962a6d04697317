// Keeps the notes up to date from the service's events.
import { byId, messageOf, toast } from "../dom.js";
import { call, hasCode, openSocket } from "../service.js";
import { update } from "../state.js";
import { pause } from "../timing.js";
import { isOnThisPage } from "./status.js";

/** @import { Note } from "../types.js" */

/** @typedef {{id: string, annotation?: Note}} NoteEvent That of a deleted note has only its id. */

const RECONNECT_MS = 1000;
const DATA_PREFIX = "data: ";

/**
 * @param {string} message In the format of server-sent events.
 * @returns {NoteEvent[]}
 */
function eventsIn(message) {
  const lines = message.split("\n").filter((line) => line.startsWith(DATA_PREFIX));
  return lines.map((line) => JSON.parse(line.slice(DATA_PREFIX.length)));
}

/**
 * @param {Map<string, Note>} notes
 * @param {NoteEvent} event
 */
function apply(notes, { id, annotation: note }) {
  if (!note) {
    notes.delete(id);
    return;
  }
  const hasNewProof = note.after_url && !notes.get(id)?.after_url;
  if (hasNewProof && isOnThisPage(note)) {
    toast(`Note ${note.number} is resolved. If the page does not update by itself, reload it to see the change.`);
  }
  notes.set(id, note);
}

async function listAll() {
  /** @type {Map<string, Note>} */
  const notes = new Map();
  let cursor = "0";
  while (cursor) {
    const page = await call("GET", `/v1/annotations?cursor=${cursor}`);
    for (const note of page.annotations) notes.set(note.id, note);
    cursor = page.next_cursor;
  }
  return notes;
}

/** The stream is opened before the list is read, so nothing falls between the two. */
async function followUntilClosed() {
  const socket = openSocket("/v1/events");
  const closed = new Promise((resolve) => socket.addEventListener("close", resolve));
  const greeted = new Promise((resolve) => socket.addEventListener("message", resolve));
  /** @type {string[]} */
  const early = [];
  socket.onmessage = ({ data }) => early.push(data);
  await Promise.race([closed, greeted]);

  try {
    const notes = await listAll();
    const receive = (/** @type {string} */ message) => {
      for (const event of eventsIn(message)) apply(notes, event);
      update({ notes });
    };
    receive(early.join("\n"));
    socket.onmessage = ({ data }) => receive(data);
    await closed;
  } finally {
    socket.close();
  }
}

export async function followNotes() {
  while (true) {
    try {
      await followUntilClosed();
    } catch (error) {
      // When the service is away, the bar over the page says so.
      if (!hasCode(error, "unreachable")) byId("no-notes").textContent = `No notes: ${messageOf(error)}.`;
    }
    await pause(RECONNECT_MS);
  }
}
