// The keyboard in Comment, and the keys that switch modes.
import { byId, guarded } from "../dom.js";
import { clamp } from "../geometry.js";
import { pageSize } from "../stage.js";
import { revise, state, update } from "../state.js";
import { cancel, hasSubject } from "./draft.js";
import { beginMark, drawingActionFor } from "./drawing.js";
import { focusCard, noteWriting, wasDrawingLast } from "./focus.js";
import { pointer, showHover } from "./hover.js";
import { chainIndex, click, drag, inTurn, isPicking, pickAncestor } from "./picking.js";
import { save } from "./save.js";

/** @import { Draft, Point } from "../types.js" */

/** @typedef {(() => unknown) | undefined} Action Undefined leaves the key to the browser. */

const SMALL_STRIDE = 16;
const LARGE_STRIDE = 80;

/** @type {Record<string, Point>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** @type {Record<string, string>} */
const MODE_BUTTONS = { KeyC: "comment", KeyB: "browse" };

/** @param {EventTarget | null} target */
function isField(target) {
  return target instanceof Element && target !== byId("keys") && target.matches("input,select,textarea");
}

/**
 * @param {KeyboardEvent} event
 * @returns {Action}
 */
function modeActionFor(event) {
  const modeButton = MODE_BUTTONS[event.code];
  if (!state.page || !modeButton || !event.altKey || event.ctrlKey) return undefined;
  // On a Mac, Option+C types ç, which a note may need.
  if (event.key === "ç" && isField(event.target)) return undefined;
  return () => byId(modeButton).click();
}

/**
 * Adds to the note words that went to the picture, as when they are typed while a pick is on its way.
 * @param {string} words
 */
function write(words) {
  revise({ comment: (state.draft?.comment ?? "") + words });
  noteWriting();
  focusCard();
}

/**
 * Letters are always words. A space is one only while a pick is on its way, since it also starts a drag.
 * @param {KeyboardEvent} event
 */
function isWord({ key, ctrlKey, metaKey, altKey }) {
  const isCharacter = [...key].length === 1 && !ctrlKey && !metaKey && !altKey;
  if (!isCharacter) return false;
  return isPicking() || (hasSubject() && key !== " ");
}

/** @param {Point | null} corner */
function setCorner(corner) {
  pointer.corner = corner;
  pointer.byKeyboard = true;
  return showHover();
}

/**
 * Space at two places is the keyboard's drag.
 * @param {KeyboardEvent} event
 */
function toggleDrag(event) {
  const { corner: from, at: to } = pointer;
  if (!from) return setCorner(to);

  setCorner(null);
  const mark = beginMark(from);
  if (!mark) return inTurn(() => drag(from, to, event));
  mark.extend(to);
  return mark.end();
}

/**
 * @param {Point} direction
 * @param {number} stride
 */
function movePointer(direction, stride) {
  const { width, height } = pageSize();
  pointer.byKeyboard = true;
  pointer.at = {
    x: clamp(pointer.at.x + direction.x * stride, 0, width - 1),
    y: clamp(pointer.at.y + direction.y * stride, 0, height - 1),
  };
  return showHover();
}

/**
 * Escape takes one step back.
 * @param {Draft} draft
 */
function stepBack(draft) {
  if (pointer.corner) return setCorner(null);
  // Words that were typed while a pick is on its way are cancelled with it, so that they are kept like any others.
  if (isPicking() && draft.comment) return inTurn(cancel);
  return hasSubject() ? cancel() : update({ draft: null });
}

/** @param {KeyboardEvent} event */
function saveInTurn(event) {
  return inTurn(() => save({ held: event.altKey }));
}

/**
 * @param {KeyboardEvent} event
 * @returns {Action}
 */
function stageActionFor(event) {
  const { key, shiftKey } = event;
  if (isWord(event)) return () => write(key);
  if (key === "Tab" && !shiftKey && hasSubject()) return focusCard;
  if (key === " ") return () => toggleDrag(event);
  if (key in ARROWS) return () => movePointer(ARROWS[key], shiftKey ? LARGE_STRIDE : SMALL_STRIDE);
  if (key !== "Enter" || shiftKey) return drawingActionFor(event);

  const adding = event.ctrlKey || event.metaKey;
  if (!adding && (hasSubject() || isPicking())) return () => saveInTurn(event);
  return () => inTurn(() => click(pointer.at, adding));
}

/**
 * @param {KeyboardEvent} event
 * @param {Draft} draft
 * @returns {Action}
 */
function textActionFor(event, draft) {
  const { key, altKey } = event;
  if (key === "Enter" && !event.shiftKey) return () => saveInTurn(event);

  // In a text that has words, plain arrows move the caret.
  const down = ARROWS[key]?.y;
  const walksChain = down && draft.chain.length > 0 && (altKey || !draft.comment);
  if (walksChain) return () => inTurn(() => pickAncestor(chainIndex() - down));

  // On a Mac, Option and a letter types another letter, which a note may need.
  if (altKey) return /^[a-z]$/i.test(key) ? drawingActionFor(event) : undefined;
  return wasDrawingLast() ? drawingActionFor(event) : undefined;
}

/**
 * @param {KeyboardEvent} event
 * @returns {Action}
 */
function draftActionFor(event) {
  const { draft } = state;
  if (!draft || event.isComposing) return undefined;
  const target = /** @type {Node} */ (event.target);
  const isOnStage = target === byId("keys");

  if (event.key === "Escape") {
    if (event.shiftKey && isOnStage) return () => byId("comment").focus();
    const isInOtherField = isField(target) && !byId("card").contains(target);
    return isInOtherField ? undefined : () => stepBack(draft);
  }
  if (isOnStage) return stageActionFor(event);
  if (target === byId("card-text")) return textActionFor(event, draft);
  return isField(target) ? undefined : drawingActionFor(event);
}

/** @param {KeyboardEvent} event */
async function handleKey(event) {
  if (document.querySelector("dialog[open]")) return;
  const action = modeActionFor(event) ?? draftActionFor(event);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  await action();
}

/**
 * What is pasted or composed while the picture has the focus lands in its hidden field.
 * @param {InputEvent} event
 */
function takeStageText(event) {
  const field = byId("keys");
  if (!state.draft || event.isComposing) return;
  const words = field.value;
  field.value = "";
  if (words && (hasSubject() || isPicking())) write(words);
}

export function startKeys() {
  addEventListener("keydown", guarded(handleKey), true);
  for (const type of ["input", "compositionend"]) byId("keys").addEventListener(type, takeStageText);
}
