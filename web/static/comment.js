// Comment mode: pointing at the frozen picture, with the mouse or the keyboard.
import { cancel, chainIndex, freeze, nameOf, pickAncestor, placeOf, save, subjectBox } from "./card.js";
import { byId, guarded, outline, toast } from "./dom.js";
import { beginMark, drawingKey, drawRegions, regionAt } from "./drawing.js";
import { act, ServiceError } from "./service.js";
import { place, pointOf } from "./stage.js";
import { revise, state, update, watch } from "./state.js";

/** @typedef {import("./state.js").Point} Point */
/** @typedef {import("./state.js").Pick} Pick */

const MOST_REGIONS = 8;
const MOST_ELEMENTS = 24;
const HINT = "Click an element, Ctrl+click for more, ↑ ↓ for its parent and child. Drag over text to quote it, elsewhere for a region.";
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Point} */
let pointer = { x: 200, y: 200 };
let dragging = false;
let looking = false;

/** @param {object} request @returns {Promise<Pick>} */
function pick(request) {
  return act(state.session, "pick", { capture_id: state.draft?.capture.capture_id, brief: true, ...request });
}

/** @param {Point} from @param {Point} to */
function boxBetween(from, to) {
  return { x: Math.min(from.x, to.x), y: Math.min(from.y, to.y), width: Math.abs(to.x - from.x), height: Math.abs(to.y - from.y) };
}

function clearHover() {
  byId("hover").replaceChildren();
  byId("tip").hidden = true;
}

/** Only one question is under way at a time, and the next is about wherever the pointer is by then. */
async function hover() {
  if (looking) return;
  looking = true;
  const asked = pointer;
  const element = (await pick({ point: asked }).catch(() => null))?.elements[0];
  looking = false;
  if (dragging) return;
  clearHover();
  if (!state.draft || state.draft.regions.length > 0) return;
  byId("hover").append(outline({ x: asked.x - 2, y: asked.y - 2, width: 4, height: 4 }));
  if (element && element.ref !== state.draft.pick?.elements[0]?.ref) {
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
  revise({ request, pick: picked, chain: only ? [only, ...(only.ancestors ?? [])] : [], regions: [], active: -1 });
  byId("card-text").focus();
}

/** @param {Point} point @param {boolean} adding */
function click(point, adding) {
  if (state.draft?.regions.length) return regionAt(point) >= 0 ? revise({ active: regionAt(point) }) : undefined;
  const earlier = adding ? (state.draft?.request?.points ?? []) : [];
  if (earlier.length === MOST_ELEMENTS) return toast(`A note holds at most ${MOST_ELEMENTS} elements.`);
  return choose({ points: [...earlier, point] }, point);
}

/** @param {Point} from @param {Point} to @param {PointerEvent} event */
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
  if (regions.length === MOST_REGIONS) return toast(`A note holds at most ${MOST_REGIONS} regions.`);
  revise({ request: null, pick: null, chain: [], regions: [...regions, { region, marks: [], undone: [] }], active: regions.length });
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
    clearHover();
    const to = pointOf(released);
    if (released.type === "pointercancel") return;
    if (mark) return mark.end();
    return Math.hypot(to.x - from.x, to.y - from.y) * state.zoom < 5
      ? click(from, released.ctrlKey || released.metaKey)
      : drag(from, to, released);
  };
  screen.addEventListener("pointermove", move, { signal: held.signal });
  for (const type of ["pointerup", "pointercancel"]) screen.addEventListener(type, guarded(release), { signal: held.signal });
}

/** @param {KeyboardEvent} event */
function key(event) {
  if (event.altKey && (event.code === "KeyC" || event.code === "KeyB") && state.page) {
    event.preventDefault();
    event.stopPropagation();
    return byId(event.code === "KeyC" ? "comment" : "browse").click();
  }
  const { draft } = state;
  const [onStage, inText] = [event.target === byId("keys"), event.target === byId("card-text")];
  const inOtherField = event.target instanceof Element && event.target.matches("input,select,textarea,dialog *") && !onStage && !inText;
  if (!draft || event.isComposing || (inOtherField && !(event.key === "Escape" && byId("card").contains(event.target)))) return;
  const action = actionFor(event, draft, onStage, inText);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  return action();
}

/** @param {KeyboardEvent} event @param {import("./state.js").Draft} draft @param {boolean} onStage @param {boolean} inText */
function actionFor(event, draft, onStage, inText) {
  const arrow = ARROWS[event.key];
  if (event.key === "Escape") return subjectBox(draft) ? cancel : () => update({ draft: null });
  if (!inText && drawingKey(event)) return () => {};
  if (!onStage && !inText) return null;
  if (event.key === "Enter" && !event.shiftKey) return subjectBox(draft) ? save : () => click(pointer, false);
  // In a text that has words, plain arrows move the caret.
  if (arrow?.[1] && draft.chain.length > 0 && (onStage || event.altKey || !draft.comment))
    return () => pickAncestor(chainIndex() - arrow[1]);
  if (!arrow || !onStage || subjectBox(draft)) return null;
  const stride = event.shiftKey ? 80 : 16;
  const moved = (/** @type {number} */ at, /** @type {number} */ sign, /** @type {number} */ size) =>
    Math.min(Math.max(at + sign * stride, 0), size - 1);
  pointer = { x: moved(pointer.x, arrow[0], draft.capture.width), y: moved(pointer.y, arrow[1], draft.capture.height) };
  return hover;
}

function render() {
  const { draft } = state;
  byId("browse").ariaPressed = String(!draft);
  byId("comment").ariaPressed = String(Boolean(draft));
  byId("guide").hidden = !draft;
  byId("screen").classList.toggle("commenting", Boolean(draft));
  const picked = draft?.pick;
  const boxes = !picked ? [] : picked.kind === "multi" ? picked.elements.map((element) => element.box) : [picked.box];
  byId("draft").replaceChildren(...boxes.map((box) => outline(box)), ...drawRegions());
  if (!draft) clearHover();
}

export function startComment() {
  byId("hint").textContent = HINT;
  byId("comment").onclick = guarded(async () => {
    byId("keys").focus({ preventScroll: true });
    if (!state.draft) await freeze();
  });
  byId("browse").onclick = () => update({ draft: null });
  byId("screen").addEventListener("pointerdown", press);
  byId("picture").addEventListener("pointermove", (/** @type {PointerEvent} */ event) => {
    pointer = pointOf(event);
    if (state.draft && !dragging) hover();
  });
  byId("screen").addEventListener("pointerleave", () => dragging || clearHover());
  addEventListener("keydown", guarded(key), true);
  watch(["draft"], render);
}
