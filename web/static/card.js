// The card on which a note is written, and the draft that outlives a reload of its own tab.
import { untried } from "./adjust.js";
import { button, byId, guarded, toast } from "./dom.js";
import { act, call, request, ServiceError, showBlob, toBase64 } from "./service.js";
import { revise, state, update, watch } from "./state.js";

/** @typedef {import("./state.js").Draft} Draft */
/** @typedef {import("./state.js").Picked} Picked */

const DRAFT = "sightline.draft";
const UNSENT = "sightline.unsent";
const GAP = 12;

/** Where words and drafts are kept. A frame in another site's page may have no storage, so the extension gives its own. */
export const stores = {
  lasting: () => /** @type {Omit<Storage, "clear" | "key" | "length">} */ (localStorage),
  ofTab: () => /** @type {Omit<Storage, "clear" | "key" | "length">} */ (sessionStorage),
};

/** Whether the stored draft is this tab's. Until then it is left alone, to be restored. */
let stored = false;
/** Where the person has dragged the card. @type {import("./state.js").Point | null} */
let dragged = null;

/** @param {Picked} element */
export function nameOf({ tag, name, text }) {
  return name || text ? `${tag} “${(name || text || "").slice(0, 60)}”` : tag;
}

/** @param {import("./state.js").Source | undefined} source */
export function placeOf(source) {
  const place = source?.edit_at ?? source;
  return !place?.file
    ? ""
    : `${place.file}${place.line ? `:${place.line}` : ""}${place.component ? ` · ${place.component}` : ""}`;
}

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** A session with such a name shows a pasted picture. */
export const PASTED = "picture-";

/** Freezes the picture. Words that were never saved come along. @param {import("./state.js").Capture} [taken] */
export async function freeze(taken) {
  const { session } = state;
  const capture = taken ?? (await act(session, "capture"));
  const picture = await (await request("GET", capture.image_url)).blob();
  if (session !== state.session || state.draft) return;
  const comment = stores.lasting().getItem(UNSENT) ?? "";
  const draft = {
    session,
    capture,
    request: null,
    pick: null,
    points: [],
    chain: [],
    regions: [],
    active: -1,
    comment,
    intent: "fix",
    severity: "important",
    key: newKey(),
    wanted: {},
    reference: "",
  };
  update({ draft });
  showBlob(byId("picture"), picture);
}

export async function restoreDraft() {
  /** @type {Draft | null} */
  const draft = JSON.parse(stores.ofTab().getItem(DRAFT) ?? "null");
  if (draft?.session !== state.session) return;
  const picture = await request("GET", draft.capture.image_url).then(
    (response) => response.blob(),
    () => null,
  );
  if (!picture) return;
  showBlob(byId("picture"), picture);
  update({ draft });
  byId("card-text").focus();
}

/** @param {Draft} draft */
export function subjectBox(draft) {
  return draft.regions[draft.active]?.region ?? draft.pick?.box;
}

function dropSubject() {
  revise({ request: null, pick: null, points: [], chain: [], regions: [], active: -1, wanted: {} });
  byId("keys").focus({ preventScroll: true });
}

/** Drops what was picked. The words stay, for the next pick. */
export function cancel() {
  if (state.draft?.comment) toast("Your words are kept for the next thing that you pick.");
  dropSubject();
}

/** Adds to the recording that the picked element shows, with its text. */
async function expectPicked() {
  const [element] = state.draft?.pick?.elements ?? [];
  const text =
    element.text && !element.text.endsWith("…") && !element.text.includes("[redacted]") ? element.text : undefined;
  await act(state.session, "steps", { steps: [{ action: "expect", target: element.ref, text }] });
  toast(`The check will expect ${nameOf(element)}.`);
  dropSubject();
  update({ draft: null });
}

/** @param {ClipboardEvent} event */
async function pasteReference(event) {
  const picture = [...(event.clipboardData?.files ?? [])].find((file) => /^image\/(png|jpeg|webp)$/.test(file.type));
  if (!picture) return;
  event.preventDefault();
  revise({ reference: await toBase64(picture) });
}

/** Moves the pick along the chain of ancestors. @param {number} index */
export async function pickAncestor(index) {
  const { draft } = state;
  const element = draft?.chain[index];
  if (!draft || !element) return;
  const asked = { target: element.ref };
  revise({
    wanted: {},
    request: asked,
    pick: await act(draft.session, "pick", { ...asked, capture_id: draft.capture.capture_id, brief: true }),
  });
}

export function chainIndex() {
  return state.draft?.chain.findIndex((element) => element.ref === state.draft?.pick?.elements[0]?.ref) ?? -1;
}

/** @param {boolean} [held] Keeps the note from agents until it is sent with others. */
export async function save(held) {
  const { draft } = state;
  if (!draft || !subjectBox(draft) || byId("card-save").disabled) return;
  const { session, capture, comment, intent, severity, key } = draft;
  const { text, ...css } = draft.wanted;
  const pasted = state.page?.name?.startsWith(PASTED);
  const more = { key, held, pasted, wanted: { css, text }, reference_base64: draft.reference || undefined };
  const regions = draft.regions.length > 0 ? draft.regions.map(({ region, marks }) => ({ region, marks })) : undefined;
  /** @param {object | null} subject */
  const post = (subject) =>
    call("POST", "/v1/annotations", {
      session,
      capture_id: capture.capture_id,
      comment,
      intent,
      severity,
      regions,
      ...more,
      ...subject,
    });
  byId("card-save").disabled = true;
  try {
    await untried();
    // An ancestor is named by its ref, which a reload of the page ends. Its place in the frozen picture remains.
    const note = await post(draft.request).catch((error) => {
      if (error instanceof ServiceError && error.code === "stale_ref") return post({ region: draft.pick?.box });
      throw error;
    });
    toast(
      note.image_only && !pasted
        ? `Note ${note.number} is saved with its frozen picture only: ${note.reason}.`
        : `Note ${note.number} is saved.`,
    );
    revise({ comment: "" });
    dropSubject();
    update({ draft: null });
    if (pasted) await call("DELETE", `/v1/sessions/${session}`);
  } catch (error) {
    byId("card-error").textContent = `Not saved, and your draft is kept: ${/** @type {Error} */ (error).message}`;
    render(); // the card has grown
  } finally {
    byId("card-save").disabled = false;
  }
}

/** @param {import("./state.js").Box[]} boxes */
function around(boxes) {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  return {
    x,
    y,
    width: Math.max(...boxes.map((box) => box.x + box.width)) - x,
    height: Math.max(...boxes.map((box) => box.y + box.height)) - y,
  };
}

/** @param {PointerEvent} pressed */
function grab(pressed) {
  const [handle, start] = [byId("card-subject"), byId("card").getBoundingClientRect()];
  pressed.preventDefault();
  handle.setPointerCapture(pressed.pointerId);
  handle.onpointermove = (/** @type {PointerEvent} */ { clientX, clientY }) => {
    dragged = { x: start.x + clientX - pressed.clientX, y: start.y + clientY - pressed.clientY };
    render();
  };
  handle.onlostpointercapture = () => {
    handle.onpointermove = null;
  };
}

/** Beside the pick if there is room, else under or over it. @param {import("./state.js").Box} box */
function position(box) {
  const [screen, pane, main, card] = [byId("screen"), byId("pane"), byId("pane").parentElement, byId("card")].map(
    (part) => part.getBoundingClientRect(),
  );
  const [left, top] = [screen.x + box.x * state.zoom, screen.y + box.y * state.zoom];
  const [right, bottom] = [left + box.width * state.zoom, top + box.height * state.zoom];
  const stacked = { x: left, y: bottom + GAP + card.height < pane.bottom ? bottom + GAP : top - GAP - card.height };
  const toLeft = left - GAP - card.width > pane.x ? { x: left - GAP - card.width, y: top } : stacked;
  const beside = right + GAP + card.width < pane.right ? { x: right + GAP, y: top } : toLeft;
  // It would hide most of a small picture, and be in the way of further regions.
  const crowded = screen.height < 2 * card.height || Boolean(state.draft?.regions.length);
  const under = { x: left, y: Math.min(screen.bottom + GAP, pane.bottom - card.height - GAP) };
  const { x, y } = dragged ?? (crowded && under.y > bottom ? under : beside);
  const within = (/** @type {number} */ value, /** @type {number} */ low, /** @type {number} */ high) =>
    Math.max(low + 8, Math.min(value, high - 8));
  Object.assign(byId("card").style, {
    left: `${within(x, pane.x, pane.right - card.width) - main.x}px`,
    top: `${within(y, pane.y, pane.bottom - card.height) - main.y}px`,
  });
}

/** @param {Draft} draft @param {import("./state.js").Box} box */
async function showCrop({ capture }, box) {
  const picture = byId("picture");
  await picture.decode().catch(() => {});
  const [width, height] = [Math.max(box.width, 1) + 16, Math.max(box.height, 1) + 16];
  const canvas = Object.assign(document.createElement("canvas"), {
    width: Math.min(width, 300),
    height: (height * Math.min(width, 300)) / width + 1,
  });
  const area = /** @type {[number, number, number, number]} */ (
    [box.x - 8, box.y - 8, width, height].map((length) => length * capture.scale)
  );
  canvas.getContext("2d")?.drawImage(picture, ...area, 0, 0, canvas.width, canvas.height);
  byId("card-crop").src = canvas.toDataURL();
}

/** @param {Draft} draft */
function titleOf({ pick, regions }) {
  if (regions.length > 0)
    return `Region${regions.length > 1 ? "s" : ""} ${regions.map((_, index) => String.fromCharCode(65 + index)).join(", ")}`;
  if (pick?.kind === "text") return `“${pick.selected_text}”`;
  if (pick?.elements.length === 1) return nameOf(pick.elements[0]);
  return pick?.kind === "multi" ? `${pick.elements.length} elements` : "This part of the picture";
}

function render() {
  const { draft } = state;
  const box = draft && subjectBox(draft);
  if (draft) stores.lasting().setItem(UNSENT, draft.comment);
  if (draft && box)
    stores
      .ofTab()
      .setItem(DRAFT, JSON.stringify({ ...draft, reference: draft.reference.length < 2e6 ? draft.reference : "" }));
  else if (stored) stores.ofTab().removeItem(DRAFT);
  stored = Boolean(box);
  byId("card").hidden = !box;
  if (!box) dragged = null;
  if (!draft || !box) return byId("card-error").replaceChildren();
  const isElement = draft.pick?.kind === "element" && !state.page?.name?.startsWith(PASTED);
  byId("card-expect").hidden = byId("adjust").hidden = !isElement;
  byId("card-reference").hidden = !draft.reference;
  byId("card-name").textContent = titleOf(draft);
  byId("card-source").textContent = placeOf(draft.pick?.elements[0]?.source) || (draft.pick?.reason ?? "");
  const path = draft.chain
    .slice(0, 6)
    .map(({ tag }, index) => button(tag, () => pickAncestor(index), { ariaCurrent: String(index === chainIndex()) }));
  if (!byId("card-path").contains(document.activeElement)) byId("card-path").replaceChildren(...path.reverse());
  for (const [id, value] of [
    ["card-text", draft.comment],
    ["card-intent", draft.intent],
    ["card-severity", draft.severity],
  ]) {
    if (byId(id).value !== value) byId(id).value = value;
  }
  position(draft.regions.length > 0 ? around(draft.regions.map(({ region }) => region)) : box);
  if (byId("card-crop").dataset.box !== JSON.stringify([box, draft.capture.capture_id])) showCrop(draft, box);
  byId("card-crop").dataset.box = JSON.stringify([box, draft.capture.capture_id]);
}

export function startCard() {
  byId("card").oninput = () =>
    revise({
      comment: byId("card-text").value,
      intent: byId("card-intent").value,
      severity: byId("card-severity").value,
    });
  byId("card").onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    save();
  };
  byId("card-cancel").onclick = cancel;
  byId("card-hold").onclick = () => save(true);
  byId("card-expect").onclick = guarded(expectPicked);
  byId("card-reference").onclick = () => revise({ reference: "" });
  byId("card").addEventListener("paste", guarded(pasteReference));
  byId("adjust").addEventListener("toggle", render);
  byId("card-subject").onpointerdown = grab;
  byId("card-path").addEventListener("click", () => byId("card-text").focus());
  byId("pane").addEventListener("scroll", render);
  addEventListener("resize", render);
  watch(["draft", "zoom"], render);
}
