// Comment mode: pointing at the frozen picture, with the mouse or the keyboard.
import { untried } from "./adjust.js";
import { cancel, chainIndex, freeze, nameOf, pickAncestor, placeOf, save, subjectBox } from "./card.js";
import { byId, guarded, outline, toast } from "./dom.js";
import { beginMark, drawingKey, drawRegions, regionAt } from "./drawing.js";
import { act, ServiceError } from "./service.js";
import { place, pointOf } from "./stage.js";
import { revise, state, update, watch } from "./state.js";

/** @typedef {import("./state.js").Point} Point */
/** @typedef {import("./state.js").Pick} Pick */

const MAX_REGIONS = 8;
const MAX_ELEMENTS = 24;
const HINTS = {
  browsing:
    "Your mouse and keys go to the page, and Shift+Esc leaves it. Alt+C switches to Comment, and keeps a hover.",
  pointing: "Click an element. Drag over text to quote it, or elsewhere for a region.",
  picked: `${navigator.platform.startsWith("Mac") ? "Cmd" : "Ctrl"}+click adds an element. ↑ ↓ go to its parent and child. Enter saves, Esc cancels.`,
};
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Point} */
let pointer = { x: 200, y: 200 };
let byKeyboard = false;
let dragging = false;
let looking = false;
/** Counts the times that the hover was ended, so that a late answer does not bring it back. */
let cleared = 0;
/** The corner at which a region is being drawn by keyboard. @type {Point | null} */
let corner = null;
/** Picks wait for each other, since Ctrl+click adds to the one before. @type {Promise<unknown>} */
let queue = Promise.resolve();
let waiting = 0;
/** Whether the last key went from the picture into the note. A space after it is then a part of the words. */
let writing = false;

/** @param {() => unknown} action */
function inTurn(action) {
  waiting++;
  const done = queue.then(() => state.draft && action()).finally(() => waiting--);
  queue = done.catch(() => {});
  return done;
}

/** @param {object} request @returns {Promise<Pick>} */
function pick(request) {
  return act(state.session, "pick", { capture_id: state.draft?.capture.capture_id, brief: true, ...request });
}

/** @param {Point} from @param {Point} to */
function boxBetween(from, to) {
  return {
    x: Math.min(from.x, to.x),
    y: Math.min(from.y, to.y),
    width: Math.abs(to.x - from.x),
    height: Math.abs(to.y - from.y),
  };
}

function clearHover() {
  cleared++;
  byId("hover").replaceChildren();
  byId("tip").hidden = true;
}

/** Only one question is under way at a time, and the next is about wherever the pointer is by then. */
async function hover() {
  if (looking || Object.keys(state.draft?.wanted ?? {}).length > 0) return;
  looking = true;
  const [asked, since] = [pointer, cleared];
  const element = (await pick({ point: asked }).catch(() => null))?.elements[0];
  looking = false;
  if (dragging || !state.draft || (since !== cleared && asked === pointer)) return;
  clearHover();
  if (byKeyboard) byId("hover").append(outline({ x: asked.x - 4, y: asked.y - 4, width: 8, height: 8 }, "cursor"));
  if (corner) byId("hover").append(outline(boxBetween(corner, asked), "idle"));
  else if (element && state.draft.regions.length === 0 && element.ref !== state.draft.pick?.elements[0]?.ref) {
    byId("hover").append(outline(element.box));
    Object.assign(byId("tip"), { hidden: false, textContent: `${nameOf(element)} ${placeOf(element.source)}` });
    const room = 26 / state.zoom;
    place(
      byId("tip"),
      Math.max(0, Math.min(element.box.x, state.draft.capture.width - byId("tip").offsetWidth / state.zoom)),
      element.box.y > room ? element.box.y - room : asked.y + room,
    );
  }
  if (asked !== pointer) hover();
}

/** @param {NonNullable<import("./state.js").Draft["request"]>} request @param {Point} near */
async function choose(request, near) {
  await untried();
  const picked = await pick(request).catch((error) => {
    if (!(error instanceof ServiceError) || error.code !== "stale_capture") throw error;
    const box = { x: near.x - 80, y: near.y - 80, width: 160, height: 160 };
    return /** @type {Pick} */ ({
      kind: "region",
      box,
      elements: [],
      image_only: true,
      reason: "the page has changed here, so only the picture is kept",
    });
  });
  const [only] = picked.kind === "element" ? picked.elements : [];
  clearHover();
  revise({
    request,
    pick: picked,
    points: request.points ?? [],
    chain: only ? [only, ...(only.ancestors ?? [])] : [],
    regions: [],
    active: -1,
    wanted: {},
  });
  byId("card-text").focus();
}

/** @param {Point} point @param {boolean} adding */
async function click(point, adding) {
  const { draft } = state;
  if (draft?.regions.length) return regionAt(point) >= 0 ? revise({ active: regionAt(point) }) : undefined;
  if (!adding || !draft?.pick || draft.points.length === 0) return choose({ points: [point] }, point);
  const ref = (await pick({ point }).catch(() => null))?.elements[0]?.ref;
  const again = (draft.chain.length > 0 ? draft.chain.slice(0, 1) : draft.pick.elements).findIndex(
    (element) => element.ref === ref,
  );
  const points = again < 0 ? [...draft.points, point] : draft.points.filter((_, index) => index !== again);
  if (points.length > MAX_ELEMENTS) return toast(`A note holds at most ${MAX_ELEMENTS} elements.`);
  return choose({ points: points.length > 0 ? points : [point] }, point);
}

/** @param {Point} from @param {Point} to @param {PointerEvent | KeyboardEvent} event */
async function drag(from, to, event) {
  const region = boxBetween(from, to);
  const regions = state.draft?.regions ?? [];
  const mayQuote = regions.length === 0 && !event.shiftKey && !event.ctrlKey && !event.metaKey;
  if (
    mayQuote &&
    (await pick({ point: from }).catch(() => null))?.on_text &&
    (region.height < 12 || (await pick({ point: to }).catch(() => null))?.on_text)
  ) {
    return choose({ text_range: { from, to } }, from);
  }
  if (region.width < 4 || region.height < 4) return;
  if (event.ctrlKey || event.metaKey) return choose({ region, mode: "elements" }, from);
  if (regions.length === MAX_REGIONS) return toast(`A note holds at most ${MAX_REGIONS} regions.`);
  revise({
    request: null,
    pick: null,
    points: [],
    chain: [],
    regions: [...regions, { region, marks: [], undone: [] }],
    active: regions.length,
    wanted: {},
  });
}

/** @param {PointerEvent} event */
function press(event) {
  if (!state.draft || event.button !== 0 || event.target !== byId("picture")) return;
  event.preventDefault();
  byId("keys").focus({ preventScroll: true });
  const [screen, from] = [byId("screen"), pointOf(event)];
  const mark = beginMark(from);
  const held = new AbortController();
  dragging = true;
  screen.setPointerCapture(event.pointerId);
  const move = (/** @type {PointerEvent} */ moved) => {
    byId("tip").hidden = true;
    if (mark) mark.move(pointOf(moved));
    else byId("hover").replaceChildren(outline(boxBetween(from, pointOf(moved)), "idle"));
  };
  const release = (/** @type {PointerEvent} */ released) => {
    held.abort();
    dragging = false;
    letThrough(released);
    clearHover();
    const to = pointOf(released);
    if (released.type === "pointercancel") return;
    if (mark) return mark.end();
    const still = Math.hypot(to.x - from.x, to.y - from.y) * state.zoom < 5;
    return inTurn(() => (still ? click(from, released.ctrlKey || released.metaKey) : drag(from, to, released)));
  };
  screen.addEventListener("pointermove", move, { signal: held.signal });
  for (const type of ["pointerup", "pointercancel"])
    screen.addEventListener(type, guarded(release), { signal: held.signal });
}

/** @param {KeyboardEvent} event */
function key(event) {
  if (document.querySelector("dialog[open]")) return;
  // On a Mac, Option+C types ç, which a note may need.
  const typing =
    event.key === "ç" &&
    event.target !== byId("keys") &&
    event.target instanceof Element &&
    event.target.matches("input,textarea");
  if (event.altKey && !event.ctrlKey && !typing && (event.code === "KeyC" || event.code === "KeyB") && state.page) {
    event.preventDefault();
    event.stopPropagation();
    return byId(event.code === "KeyC" ? "comment" : "browse").click();
  }
  const { draft } = state;
  const [onStage, inText] = [event.target === byId("keys"), event.target === byId("card-text")];
  const inOtherField =
    event.target instanceof Element && event.target.matches("input,select,textarea") && !onStage && !inText;
  if (!draft || event.isComposing || (inOtherField && !(event.key === "Escape" && byId("card").contains(event.target))))
    return;
  // Letters are always words. The note gets them wherever the focus is, and even while a pick is on its way.
  const isLetter = [...event.key].length === 1 && !event.ctrlKey && !event.metaKey && !event.altKey;
  writing = onStage && isLetter && (waiting > 0 || (Boolean(subjectBox(draft)) && (event.key !== " " || writing)));
  if (writing) {
    event.preventDefault();
    revise({ comment: draft.comment + event.key });
    return byId("card-text").focus();
  }
  const action = actionFor(event, draft, onStage, inText);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  return action();
}

/** @param {KeyboardEvent} event @param {import("./state.js").Draft} draft @param {boolean} onStage @param {boolean} inText */
function actionFor(event, draft, onStage, inText) {
  const arrow = ARROWS[event.key];
  if (event.key === "Escape" && event.shiftKey && onStage) return () => byId("comment").focus();
  if (event.key === "Escape" && corner) return () => moveCorner(null);
  // Words that were typed while a pick is on its way are cancelled with it, so that they are kept like any others.
  if (event.key === "Escape" && waiting > 0 && draft.comment) return () => inTurn(cancel);
  if (event.key === "Escape") return subjectBox(draft) ? cancel : () => update({ draft: null });
  if (drawingKey(event, inText)) return () => {};
  if (!onStage && !inText) return null;
  if (event.key === "Tab" && onStage && !event.shiftKey && subjectBox(draft)) return () => byId("card-text").focus();
  if (event.key === " " && onStage) return () => (corner ? endCorner(corner, event) : moveCorner(pointer));
  if (event.key === "Enter" && onStage && (event.ctrlKey || event.metaKey))
    return () => inTurn(() => click(pointer, true));
  if (event.key === "Enter" && !event.shiftKey)
    return () =>
      inTurn(subjectBox(draft) || waiting > 0 ? () => save(event.altKey || undefined) : () => click(pointer, false));
  // In a text that has words, plain arrows move the caret.
  if (arrow?.[1] && draft.chain.length > 0 && inText && (event.altKey || !draft.comment))
    return () => inTurn(() => pickAncestor(chainIndex() - arrow[1]));
  if (!arrow || !onStage) return null;
  byKeyboard = true;
  const stride = event.shiftKey ? 80 : 16;
  const moved = (/** @type {number} */ at, /** @type {number} */ sign, /** @type {number} */ size) =>
    Math.min(Math.max(at + sign * stride, 0), size - 1);
  pointer = { x: moved(pointer.x, arrow[0], draft.capture.width), y: moved(pointer.y, arrow[1], draft.capture.height) };
  return hover;
}

/** @param {Point | null} point */
function moveCorner(point) {
  [corner, byKeyboard] = [point, true];
  return hover();
}

/** Space at two places is the keyboard's drag. @param {Point} from @param {KeyboardEvent} event */
function endCorner(from, event) {
  const [mark, to] = [beginMark(from), pointer];
  moveCorner(null);
  mark?.move(to);
  return mark ? mark.end() : inTurn(() => drag(from, to, event));
}

/** @param {Event} event */
function letThrough(event) {
  const { ctrlKey, metaKey } = /** @type {KeyboardEvent} */ (event);
  byId("card").classList.toggle("yielding", dragging || ctrlKey || metaKey);
}

function render() {
  const { draft } = state;
  byId("browse").ariaPressed = String(!draft);
  byId("comment").ariaPressed = String(Boolean(draft));
  byId("guide").classList.toggle("commenting", Boolean(draft));
  byId("hint").textContent = !draft ? HINTS.browsing : draft.pick ? HINTS.picked : HINTS.pointing;
  byId("screen").classList.toggle("commenting", Boolean(draft));
  const picked = draft?.pick;
  const boxes = !picked ? [] : picked.kind === "multi" ? picked.elements.map((element) => element.box) : [picked.box];
  byId("draft").replaceChildren(...boxes.map((box) => outline(box)), ...drawRegions());
  if (draft) return;
  corner = null;
  clearHover();
}

export function startComment() {
  byId("comment").onclick = guarded(async () => {
    byId("keys").focus({ preventScroll: true });
    if (!state.draft) await freeze();
  });
  byId("browse").onclick = () => {
    update({ draft: null });
    byId("keys").focus({ preventScroll: true });
  };
  byId("screen").addEventListener("pointerdown", press);
  byId("picture").addEventListener("pointermove", (/** @type {PointerEvent} */ event) => {
    [pointer, byKeyboard, corner] = [pointOf(event), false, null];
    if (state.draft && !dragging) hover();
  });
  byId("screen").addEventListener("pointerleave", () => dragging || clearHover());
  addEventListener("keydown", guarded(key), true);
  // The card may lie over the next element to add.
  for (const type of ["keydown", "keyup", "pointermove"]) addEventListener(type, letThrough, true);
  watch(["draft", "zoom"], render);
  render();
}
