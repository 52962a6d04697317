// The connection to one session: its pictures and state, and the person's mouse and keyboard while browsing.
import { ask, byId, make, toast } from "./dom.js";
import { putDropdown } from "./pickers.js";
import { act, openSocket, showBlob } from "./service.js";
import { flash, pointOf } from "./stage.js";
import { state, update, watch } from "./state.js";

/** @type {WebSocket | null} */
let socket = null;
/** @type {Blob | null} */
let latest = null;
/** The page's dialog that is before the person. @type {{key: string, withdrawn: AbortController} | null} */
let asking = null;
let agentTimer = 0;

/** @param {object} message */
export function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function showLatest() {
  if (latest && !state.draft) showBlob(byId("picture"), latest);
}

/** A view that nobody can see is closed, so that the browser stops making pictures. */
export function connect() {
  const wanted = state.session && !document.hidden ? `/v1/sessions/${state.session}/live` : "";
  if (socket && socket.readyState <= WebSocket.OPEN && wanted && socket.url.endsWith(wanted)) return;
  socket?.close();
  const opened = wanted ? openSocket(wanted) : null;
  socket = opened;
  putDialog(undefined);
  opened?.addEventListener("message", ({ data }) => {
    if (socket !== opened) return;
    if (typeof data === "string") return receive(JSON.parse(data));
    latest = new Blob([data], { type: "image/jpeg" });
    showLatest();
  });
}

/** @param {any} message */
function receive({ state: page, markers, activity, dropdown, copied, opened }) {
  if (copied !== undefined) takeCopy(copied);
  if (opened) act(state.session, "tabs", { select: opened }).catch(() => {}); // it may have closed itself
  if (page) update({ page });
  if (page) putDialog(page.dialog);
  if (markers) update({ markers });
  if (dropdown) putDropdown(dropdown, send);
  if (!activity) return;
  clearTimeout(agentTimer);
  if (activity.box && !state.draft) flash(activity.box);
  if (activity.action) byId("working").textContent = "Agent at work";
  else agentTimer = window.setTimeout(() => byId("working").replaceChildren(), 700);
}

/** @param {import("./state.js").PageState["dialog"]} dialog */
async function putDialog(dialog) {
  const key = JSON.stringify(dialog);
  if (key === asking?.key) return;
  asking?.withdrawn.abort();
  asking = null;
  if (!dialog) return;
  const withdrawn = new AbortController();
  asking = { key, withdrawn };
  const field = make("input", { ariaLabel: "Answer", value: dialog.default_text ?? "" });
  const words = make(
    "p",
    {},
    dialog.type === "beforeunload" ? "Leave this page? Changes may not be saved." : dialog.message,
  );
  const no = dialog.type === "alert" ? "" : "Cancel";
  const accept = await ask("The page asks", [words, dialog.type === "prompt" && field], {
    no,
    signal: withdrawn.signal,
  });
  if (withdrawn.signal.aborted) return;
  asking = null;
  send({ dialog: { accept, text: field.value } });
}

/** Set while the page has copied something that the person's own clipboard lacks. A paste is then the page's own. */
let pageHasCopy = false;

/** @param {string} text */
async function takeCopy(text) {
  pageHasCopy = true;
  try {
    await navigator.clipboard.writeText(text);
    pageHasCopy = false;
  } catch {
    toast("Copied within the page. This browser did not let it reach your own clipboard.");
  }
}

/** The bits are those of the DevTools protocol. @param {MouseEvent | KeyboardEvent} event */
function modifiersOf(event) {
  return Number(event.altKey) + 2 * Number(event.ctrlKey) + 4 * Number(event.metaKey) + 8 * Number(event.shiftKey);
}

let pressed = false;

/** @param {MouseEvent} event */
function forwardMouse(event) {
  const onPage = event.target === byId("picture");
  if (state.draft || !(onPage || (pressed && event.type !== "mousedown")) || (event.type === "mouseup" && !pressed))
    return;
  if (event.type === "mousedown") byId("keys").focus({ preventScroll: true });
  event.preventDefault();
  if (event.type !== "mousemove") pressed = event.type === "mousedown";
  const button = event.type === "mousemove" && !pressed ? "none" : ["left", "middle", "right"][event.button];
  send({
    gesture: {
      type: event.type,
      at: pointOf(event),
      button,
      buttons: event.buttons,
      count: event.detail,
      modifiers: modifiersOf(event),
    },
  });
}

/** @param {WheelEvent} event */
function forwardWheel(event) {
  if (state.draft || event.ctrlKey || event.target !== byId("picture")) return;
  event.preventDefault();
  const unit = [1, 40, 800][event.deltaMode];
  send({ gesture: { type: "wheel", at: pointOf(event), delta: { x: event.deltaX * unit, y: event.deltaY * unit } } });
}

/** @param {KeyboardEvent} event */
function forwardKey(event) {
  if (state.draft || event.isComposing || event.key === "Dead" || event.key === "Process") return;
  // Tab belongs to the page, so there must be another way out of it.
  if (event.key === "Escape" && event.shiftKey) return byId("comment").focus();
  const shortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (shortcut && /^[cx]$/i.test(event.key) && event.type === "keydown") pageHasCopy = true;
  if (shortcut && event.key.toLowerCase() === "v" && !pageHasCopy) return; // the paste event brings the text
  event.preventDefault();
  const text = shortcut ? "" : event.key === "Enter" ? "\r" : [...event.key].length === 1 ? event.key : "";
  send({
    gesture: {
      type: event.type,
      key: event.key,
      code: event.code,
      key_code: event.keyCode,
      text,
      modifiers: modifiersOf(event),
    },
  });
}

/** Pasted and composed text lands in the hidden field. @param {InputEvent} event */
function forwardText(event) {
  const keys = byId("keys");
  if (event.isComposing || !keys.value) return;
  if (!state.draft) send({ gesture: { type: "text", text: keys.value } });
  keys.value = "";
}

export function startLive() {
  for (const type of ["mousedown", "mouseup", "mousemove"])
    addEventListener(type, (event) => forwardMouse(/** @type {MouseEvent} */ (event)));
  byId("screen").addEventListener("wheel", forwardWheel, { passive: false });
  byId("picture").addEventListener("contextmenu", (/** @type {Event} */ event) => event.preventDefault());
  for (const type of ["keydown", "keyup"]) byId("keys").addEventListener(type, forwardKey);
  for (const type of ["input", "compositionend"]) byId("keys").addEventListener(type, forwardText);
  addEventListener("blur", () => {
    pageHasCopy = false; // the person may copy something else now
  });
  document.addEventListener("visibilitychange", connect);
  watch(["session"], () => {
    latest = null;
    byId("picture").removeAttribute("src");
    connect();
  });
  watch(["draft"], showLatest);
}
