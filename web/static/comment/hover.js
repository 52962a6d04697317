// Shows what the pointer is over on the frozen picture. The mouse and the arrow keys move the same pointer.
import { byId, fill, outline } from "../dom.js";
import { boxBetween, clamp, squareAt } from "../geometry.js";
import { nameOf, placeOf } from "../labels.js";
import { pageSize, place } from "../stage.js";
import { state, watch } from "../state.js";
import { isAdjusted } from "./adjust.js";
import { peek } from "./picking.js";

/** @import { PickedElement, Point } from "../types.js" */

const CURSOR_SIDE = 8;
const TIP_HEIGHT = 26;

export const pointer = {
  /** @type {Point} */
  at: { x: 200, y: 200 },
  byKeyboard: false,
  isDragging: false,
  /**
   * Where a drag by keyboard began.
   * @type {Point | null}
   */
  corner: null,
};

let isAsking = false;
/** Counts the times that the hover was cleared, so that a late answer does not bring it back. */
let timesCleared = 0;
/** The request of the pick that the draft had when it last changed. */
let lastRequest = state.draft?.request;

export function clearHover() {
  timesCleared++;
  fill(byId("hover"));
  byId("tip").hidden = true;
}

/**
 * Over the element if there is room, else under the pointer.
 * @param {PickedElement} element
 * @param {Point} at
 */
function showTip(element, at) {
  const tip = byId("tip");
  tip.hidden = false;
  tip.textContent = `${nameOf(element)} ${placeOf(element.source)}`;

  const height = TIP_HEIGHT / state.zoom;
  const x = clamp(element.box.x, 0, pageSize().width - tip.offsetWidth / state.zoom);
  const y = element.box.y > height ? element.box.y - height : at.y + height;
  place(tip, { x, y });
}

/**
 * @param {PickedElement | undefined} element
 * @param {Point} at
 */
function draw(element, at) {
  clearHover();
  const layer = byId("hover");
  if (pointer.byKeyboard) layer.append(outline(squareAt(at, CURSOR_SIDE), "cursor"));
  if (pointer.corner) {
    layer.append(outline(boxBetween(pointer.corner, at), "idle"));
    return;
  }

  const isPicked = element?.ref === state.draft?.pick?.elements[0]?.ref;
  if (!element || isPicked || state.draft?.regions.length || state.draft?.pasted) return;
  layer.append(outline(element.box));
  showTip(element, at);
}

/** Only one question is under way at a time, and the next is about wherever the pointer is by then. */
export async function showHover() {
  // An adjusted picture is not of the page as it is.
  if (isAsking || isAdjusted(state.draft)) return;

  const { at } = pointer;
  const timesClearedBefore = timesCleared;
  isAsking = true;
  const found = await peek(at);
  isAsking = false;

  const hasMoved = at !== pointer.at;
  const wasCleared = timesCleared !== timesClearedBefore && !hasMoved;
  if (!state.draft || pointer.isDragging || wasCleared) return;
  draw(found?.elements[0], at);
  if (hasMoved) showHover();
}

function followDraft() {
  const request = state.draft?.request;
  if (!state.draft) pointer.corner = null;
  if (!state.draft || (request && request !== lastRequest)) clearHover();
  lastRequest = request;
}

export function startHover() {
  watch(["draft"], followDraft);
}
