// Keeps the session's clipboard in step with the person's own.
import { pictureIn } from "../blobs.js";
import { ask } from "../dialog.js";
import { byId, make, toast } from "../dom.js";
import { state } from "../state.js";
import { send } from "./socket.js";

const TEXT_TYPES = ["text/plain", "text/html", "text/uri-list"];
/** The service takes messages of up to 1 MiB, and ends the connection at a larger one. */
const MAX_PASTE_BYTES = 1_000_000;
const LOOPBACK_HOST = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;
/** The bits are those of the DevTools protocol. */
const PASTE_KEY = { key: "v", code: "KeyV", key_code: 86, modifiers: navigator.platform.startsWith("Mac") ? 4 : 2 };

/** Set while the page has copied something that the person's own clipboard lacks. */
let isPageAhead = false;

export function noteCopyKey() {
  isPageAhead = true;
}

export function pasteNeedsOwnClipboard() {
  return !isPageAhead;
}

/**
 * Puts what the page has copied on the person's clipboard.
 * @param {string} text
 */
export async function takeCopy(text) {
  isPageAhead = true;
  try {
    await navigator.clipboard.writeText(text);
    isPageAhead = false;
  } catch {
    toast("Copied within the page. This browser did not let it reach your own clipboard.");
  }
}

/** @param {Record<string, string>} content */
function fits(content) {
  return new Blob([JSON.stringify(content)]).size <= MAX_PASTE_BYTES;
}

/**
 * Fills the session's clipboard, and reports whether that could be done.
 * @param {Record<string, string>} content By type.
 */
function giveToSession(content) {
  const sendable = [content, { "text/plain": content["text/plain"] ?? "" }].find(fits);
  if (!sendable) {
    toast("Your clipboard holds more than 1 MB of text, which is too much to paste.");
    return false;
  }
  send({ clipboard: { content: sendable } });
  return true;
}

/**
 * The page gets the key itself, so that it sees the same events as in any browser.
 * @param {ClipboardEvent} event
 */
function paste(event) {
  const transfer = event.clipboardData;
  if (state.draft || !transfer) return;
  // A spreadsheet's cells come as text and as a picture. A picture alone is something to make a note on.
  const types = TEXT_TYPES.filter((type) => transfer.types.includes(type));
  if (pictureIn(transfer) && !types.includes("text/plain")) return;

  event.preventDefault();
  const content = Object.fromEntries(types.map((type) => [type, transfer.getData(type)]));
  if (!giveToSession(content)) return;
  send({ gesture: { type: "keydown", ...PASTE_KEY } });
  send({ gesture: { type: "keyup", ...PASTE_KEY } });
}

/**
 * @param {string} origin
 * @returns {Promise<string | null>} Null if the person refuses.
 */
async function askToPaste(origin) {
  const field = make("textarea", { rows: 3 });
  const body = [make("p", {}, `${origin} wants to read your clipboard.`), make("label", {}, "Paste it here", field)];
  const agreed = await ask("The page asks to paste", body, { yes: "Give it" });
  return agreed ? field.value : null;
}

/**
 * The browser's permission is for the workbench, and would cover every site in it. So only the person's own apps use it.
 * @param {string} origin
 */
async function readFor(origin) {
  const isOwnApp = URL.canParse(origin) && LOOPBACK_HOST.test(new URL(origin).hostname);
  if (!isOwnApp) return askToPaste(origin);
  try {
    return await navigator.clipboard.readText();
  } catch {
    return askToPaste(origin);
  }
}

/**
 * Answers a page that reads the clipboard after the person's click, as for a Paste button.
 * @param {string} origin
 */
export async function answerClipboardRequest(origin) {
  if (isPageAhead) {
    send({ clipboard: {} });
    return;
  }
  const text = await readFor(origin);
  const isGiven = text !== null && giveToSession({ "text/plain": text });
  if (!isGiven) send({ clipboard: { content: {} } });
}

export function startClipboard() {
  byId("keys").addEventListener("paste", paste);
  addEventListener("blur", () => {
    // The person may copy something else now.
    isPageAhead = false;
  });
}
