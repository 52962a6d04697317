// The mouse on the frozen picture.
import { byId, fill, guarded, outline } from "../dom.js";
import { boxBetween } from "../geometry.js";
import { focusStage, pointOf } from "../stage.js";
import { state } from "../state.js";
import { beginMark } from "./drawing.js";
import { focusCardAfterDrawing } from "./focus.js";
import { clearHover, pointer, showHover } from "./hover.js";
import { click, drag, inTurn } from "./picking.js";

/** @import { Point } from "../types.js" */

/** A press that ends within this many screen pixels is a click. */
const CLICK_SLACK = 5;

/**
 * The card may lie over the next element to add, so it lets the mouse through while one is being added.
 * @param {MouseEvent | KeyboardEvent} event
 */
function letCardYield({ ctrlKey, metaKey }) {
  byId("card").classList.toggle("yielding", pointer.isDragging || ctrlKey || metaKey);
}

/**
 * @param {Point} from
 * @param {PointerEvent} release
 */
async function clickOrDrag(from, release) {
  const to = pointOf(release);
  const distance = Math.hypot(to.x - from.x, to.y - from.y) * state.zoom;
  if (distance < CLICK_SLACK) await click(from, release.ctrlKey || release.metaKey);
  else await drag(from, to, release);

  // By now the person may be drawing again.
  if (state.draft?.regions.length && !pointer.isDragging) focusCardAfterDrawing();
}

/** @param {PointerEvent} event */
function press(event) {
  if (!state.draft || event.button !== 0 || event.target !== byId("picture")) return;
  event.preventDefault();
  focusStage();

  const from = pointOf(event);
  const mark = beginMark(from);
  const held = new AbortController();
  pointer.isDragging = true;

  /** @param {PointerEvent} moved */
  function move(moved) {
    byId("tip").hidden = true;
    if (mark) mark.extend(pointOf(moved));
    else fill(byId("hover"), outline(boxBetween(from, pointOf(moved)), "idle"));
  }

  /** @param {PointerEvent} ended */
  function letGo(ended) {
    held.abort();
    pointer.isDragging = false;
    letCardYield(ended);
    clearHover();
  }

  /** @param {PointerEvent} released */
  async function release(released) {
    letGo(released);
    if (mark) {
      mark.end();
      focusCardAfterDrawing();
    } else {
      await inTurn(() => clickOrDrag(from, released));
    }
  }

  const screen = byId("screen");
  screen.setPointerCapture(event.pointerId);
  screen.addEventListener("pointermove", move, { signal: held.signal });
  screen.addEventListener("pointerup", guarded(release), { signal: held.signal });
  screen.addEventListener("pointercancel", letGo, { signal: held.signal });
}

/** @param {PointerEvent} event */
function movePointer(event) {
  pointer.at = pointOf(event);
  pointer.byKeyboard = false;
  pointer.corner = null;
  if (state.draft && !pointer.isDragging) showHover();
}

export function startMouse() {
  byId("screen").addEventListener("pointerdown", press);
  byId("picture").addEventListener("pointermove", movePointer);
  byId("screen").addEventListener("pointerleave", () => {
    if (!pointer.isDragging) clearHover();
  });
  addEventListener("keydown", letCardYield, true);
  addEventListener("keyup", letCardYield, true);
  addEventListener("pointermove", letCardYield, true);
}
