// Passes the person's mouse and keyboard to the page while they browse.
import { byId } from "../dom.js";
import { focusStage, pointOf } from "../stage.js";
import { state } from "../state.js";
import { noteCopyKey, pasteNeedsOwnClipboard } from "./clipboard.js";
import { send } from "./socket.js";

/** The bits of the DevTools protocol. */
const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const BUTTONS = ["left", "middle", "right"];
/** Pixels for each of a wheel's units: a pixel, a line, a page. */
const WHEEL_UNITS = [1, 40, 800];

/** While a button that went down on the page is held, the page gets the mouse wherever it is. */
let isButtonHeld = false;

/** @param {MouseEvent | KeyboardEvent} event */
function modifiersOf(event) {
  let bits = 0;
  for (const [name, bit] of Object.entries(MODIFIER_BITS)) {
    if (event.getModifierState(name)) bits |= bit;
  }
  return bits;
}

/** @param {MouseEvent} event */
function isForPage(event) {
  if (state.draft) return false;
  const isOnPicture = event.target === byId("picture");
  if (event.type === "mousedown") return isOnPicture;
  if (event.type === "mouseup") return isButtonHeld;
  return isOnPicture || isButtonHeld;
}

/** @param {MouseEvent} event */
function forwardMouse(event) {
  if (!isForPage(event)) return;
  event.preventDefault();
  if (event.type === "mousedown") focusStage();
  if (event.type !== "mousemove") isButtonHeld = event.type === "mousedown";

  const isHover = event.type === "mousemove" && !isButtonHeld;
  const gesture = {
    type: event.type,
    at: pointOf(event),
    button: isHover ? "none" : BUTTONS[event.button],
    buttons: event.buttons,
    count: event.detail,
    modifiers: modifiersOf(event),
  };
  send({ gesture });
}

/** @param {WheelEvent} event */
function forwardWheel(event) {
  const zoomsWorkbench = event.ctrlKey;
  if (state.draft || zoomsWorkbench || event.target !== byId("picture")) return;
  event.preventDefault();
  const unit = WHEEL_UNITS[event.deltaMode];
  const delta = { x: event.deltaX * unit, y: event.deltaY * unit };
  send({ gesture: { type: "wheel", at: pointOf(event), delta } });
}

/**
 * The text that a key types.
 * @param {string} key
 */
function textOf(key) {
  if (key === "Enter") return "\r";
  return [...key].length === 1 ? key : "";
}

/** @param {KeyboardEvent} event */
function forwardKey(event) {
  const isComposing = event.isComposing || event.key === "Dead" || event.key === "Process";
  if (state.draft || isComposing) return;

  // Tab belongs to the page, so there must be another way out of it.
  if (event.key === "Escape" && event.shiftKey) {
    byId("comment").focus();
    return;
  }

  const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  const letter = event.key.toLowerCase();
  const copies = isShortcut && (letter === "c" || letter === "x");
  const pastes = (isShortcut && letter === "v") || (event.shiftKey && event.key === "Insert");
  if (copies && event.type === "keydown") noteCopyKey();
  // Only the browser's own paste event holds the person's clipboard, so this key must take its course.
  if (pastes && pasteNeedsOwnClipboard()) return;

  event.preventDefault();
  const gesture = {
    type: event.type,
    key: event.key,
    code: event.code,
    key_code: event.keyCode,
    text: isShortcut ? "" : textOf(event.key),
    modifiers: modifiersOf(event),
  };
  send({ gesture });
}

/**
 * What an input method composes lands in the hidden field.
 * @param {InputEvent} event
 */
function forwardText(event) {
  const field = byId("keys");
  if (state.draft || event.isComposing || !field.value) return;
  send({ gesture: { type: "text", text: field.value } });
  field.value = "";
}

export function startInput() {
  addEventListener("mousedown", forwardMouse);
  addEventListener("mouseup", forwardMouse);
  addEventListener("mousemove", forwardMouse);
  byId("screen").addEventListener("wheel", forwardWheel, { passive: false });
  byId("picture").addEventListener("contextmenu", (/** @type {Event} */ event) => event.preventDefault());
  for (const type of ["keydown", "keyup"]) byId("keys").addEventListener(type, forwardKey);
  for (const type of ["input", "compositionend"]) byId("keys").addEventListener(type, forwardText);
}
