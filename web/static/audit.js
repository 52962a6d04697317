// An audit's issues, boxed on the frozen picture. One click makes a note of an issue.
import { freeze } from "./card.js";
import { button, byId, guarded, make, outline, toast } from "./dom.js";
import { act, call } from "./service.js";
import { state, update, watch } from "./state.js";

/** @typedef {{kind: string, severity: string, message: string, selector?: string, bbox: import("./state.js").Box}} Issue */

/** Set while the picture is frozen anew for the same issues. */
let refreezing = false;
/** Goes up when an audit starts and when Browse is pressed, so that an answer which is no longer wanted is dropped. */
let turn = 0;
/** Ends when the issue last asked for is in view. Until then there is no picture for a note. @type {Promise<unknown>} */
let showing = Promise.resolve();

/** @param {Issue} issue @param {HTMLElement} control */
async function makeNote({ kind, severity, selector }, control) {
  await showing;
  const capture = state.draft?.capture;
  // An issue's message quotes the page, and a comment is read as the person's own words. So the element speaks for itself.
  const comment = `The audit reports this as: ${kind.replace("_", " ")}. Run the audit for the details, and fix it.`;
  const page = {
    capture_id: capture?.capture_id,
    region: { x: 0, y: 0, width: capture?.width, height: capture?.height },
  };
  const level = severity === "critical" ? "blocking" : severity === "error" ? "important" : "minor";
  /** @param {object} subject */
  const post = (subject) =>
    call("POST", "/v1/annotations", { session: state.session, comment, severity: level, key: control.id, ...subject });
  const note = await post(selector ? { target: selector } : page).catch((error) =>
    error.code === "ambiguous" ? post(page) : Promise.reject(error),
  );
  control.replaceWith(`Note ${note.number}`);
}

function clear() {
  byId("issues").hidden = true;
  byId("issue-boxes").replaceChildren();
}

async function freezeAnew() {
  refreezing = true;
  update({ draft: null });
  await freeze().finally(() => {
    refreezing = false;
  });
}

/** Boxes the issues on the frozen picture. @param {Issue[]} issues */
function box(issues) {
  const { x, y } = state.draft?.capture.scroll ?? { x: 0, y: 0 };
  byId("issue-boxes").replaceChildren(
    ...issues.map(({ bbox }) => outline({ ...bbox, x: bbox.x - x, y: bbox.y - y }, "issue")),
  );
}

/** @param {Issue} issue @param {Issue[]} issues */
function show({ bbox }, issues) {
  const expression = `scrollTo({top: ${Number(bbox.y)} - innerHeight / 3, left: ${Number(bbox.x)} - innerWidth / 2, behavior: "instant"})`;
  const shown = act(state.session, "evaluate", { expression })
    .then(freezeAnew)
    .then(() => box(issues));
  showing = shown.catch(() => {});
  return shown;
}

async function runAudit() {
  const [mine, frozen] = [++turn, state.draft?.key];
  byId("working").textContent = "Auditing";
  /** @type {{issues: Issue[]}} */
  const { issues } = await act(state.session, "audit").finally(() => byId("working").replaceChildren());
  if (mine !== turn) return;
  clear();
  if (issues.length === 0) return toast("The audit found nothing broken at this size.");
  // A picture that the person froze meanwhile is new enough, and may have a note under way.
  if (!state.draft || state.draft.key === frozen) await freezeAnew();
  box(issues);
  const rows = issues.map((issue, index) => {
    const noting = button("Make a note", () => makeNote(issue, noting), { id: `issue-${state.draft?.key}-${index}` });
    const words = make("span", {}, make("b", {}, issue.kind.replace("_", " ")), ` ${issue.message}`);
    const row = make("li", {}, words, issue.bbox.width > 0 && button("Show", () => show(issue, issues)), noting);
    row.onpointerenter = row.onpointerleave = ({ type }) =>
      byId("issue-boxes").children[index]?.classList.toggle("lit", type === "pointerenter");
    return row;
  });
  byId("issues").replaceChildren(...rows);
  byId("issues").hidden = !state.draft;
}

export function startAudit() {
  byId("audit").onclick = guarded(runAudit);
  byId("browse").addEventListener("click", () => turn++);
  watch(["draft"], () => state.draft || refreezing || clear());
}
