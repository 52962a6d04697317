// The card has the focus while a person draws, so that words, a paste and an input method always reach it.
// Undo and Delete then apply to whichever was touched last: the drawing or the words.
import { byId } from "../dom.js";

let drewLast = false;

export function focusCard() {
  byId("card-text").focus();
}

export function focusCardAfterDrawing() {
  drewLast = true;
  focusCard();
}

export function noteWriting() {
  drewLast = false;
}

export function wasDrawingLast() {
  return drewLast;
}
