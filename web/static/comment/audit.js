// An audit's issues, boxed on the frozen picture. One click makes a note of an issue.
import { byId, fill, guarded, make, outline, plainButton, toast, whileShowing } from "../dom.js";
import { act, call } from "../service.js";
import { state, update, watch } from "../state.js";
import { Queue } from "../timing.js";
import { freeze } from "./draft.js";

/** @import { Box, Note, Pick } from "../types.js" */

/**
 * @typedef {object} Issue
 * @property {string} kind
 * @property {string} severity
 * @property {string} message
 * @property {string} [ref] Its element, in whichever frame. An issue of the whole page has none.
 * @property {Box} bbox In the pixels of the document.
 */

/** @type {Record<string, string>} */
const NOTE_SEVERITIES = { critical: "blocking", error: "important" };

/** Set while the picture is frozen anew for the same issues. */
let isRefreezing = false;
/** Goes up when an audit starts and when Browse is pressed, so that an answer which is no longer wanted is dropped. */
let turn = 0;
/** While an issue is being brought into view, there is no picture for a note. */
const clicks = new Queue();

/** @param {Issue} issue */
function kindOf({ kind }) {
  return kind.replaceAll("_", " ");
}

async function freezeAnew() {
  isRefreezing = true;
  try {
    update({ draft: null });
    await freeze();
  } finally {
    isRefreezing = false;
  }
}

/**
 * @param {Box} box In the pixels of the viewport.
 * @param {number} index
 */
function drawBox(box, index) {
  const drawn = outline(box, "issue");
  drawn.id = `issue-box-${index}`;
  return drawn;
}

/** @param {Issue[]} issues */
function drawBoxes(issues) {
  const scroll = state.draft?.capture.scroll ?? { x: 0, y: 0 };
  const boxes = issues.map(({ bbox }) => ({ ...bbox, x: bbox.x - scroll.x, y: bbox.y - scroll.y }));
  fill(byId("issue-boxes"), ...boxes.map(drawBox));
}

/**
 * Scrolls whatever holds an issue: the page, a pane or a frame. That moves the others, so only this one is then boxed.
 * @param {Issue} issue
 * @param {number} index
 */
async function show({ ref }, index) {
  /** @type {Pick} */
  const { box } = await act(state.session, "show_element", { target: ref });
  await freezeAnew();
  fill(byId("issue-boxes"), drawBox(box, index));
}

/** @param {Issue} issue */
function subjectOf({ ref }) {
  if (ref) return { target: ref };
  const capture = state.draft?.capture;
  return { capture_id: capture?.capture_id, region: { x: 0, y: 0, width: capture?.width, height: capture?.height } };
}

/**
 * @param {Issue} issue
 * @param {HTMLElement} control Its id makes a second click the same note.
 */
async function makeNote(issue, control) {
  /** @type {Note} */
  const note = await call("POST", "/v1/annotations", {
    session: state.session,
    // An issue's message quotes the page, and a comment is read as the person's own words. So it is left out.
    comment: `The audit reports this as: ${kindOf(issue)}. Run the audit for the details, and fix it.`,
    severity: NOTE_SEVERITIES[issue.severity] ?? "minor",
    key: control.id,
    ...subjectOf(issue),
  });
  control.replaceWith(`Note ${note.number}`);
}

/**
 * @param {Issue} issue
 * @param {number} index
 */
function makeRow(issue, index) {
  const words = make("span", {}, make("b", {}, kindOf(issue)), ` ${issue.message}`);
  const showButton = issue.ref && plainButton("Show", () => clicks.add(() => show(issue, index)));
  const noteButton = plainButton("Make a note", () => clicks.add(() => makeNote(issue, noteButton)));
  noteButton.id = `issue-${state.draft?.capture.capture_id}-${turn}-${index}`;

  const row = make("li", {}, words, showButton, noteButton);
  row.onpointerenter = () => byId(`issue-box-${index}`)?.classList.add("lit");
  row.onpointerleave = () => byId(`issue-box-${index}`)?.classList.remove("lit");
  return row;
}

function clear() {
  byId("issues").hidden = true;
  fill(byId("issue-boxes"));
}

async function runAudit() {
  turn++;
  const ownTurn = turn;
  const captureBefore = state.draft?.capture;
  /** @type {{issues: Issue[], incomplete?: string[]}} */
  const { issues, incomplete = [] } = await whileShowing("Auditing", act(state.session, "audit"));
  if (ownTurn !== turn) return;

  clear();
  if (issues.length === 0 && incomplete.length === 0) {
    toast("The audit found nothing broken at this size.");
    return;
  }

  // A picture that the person froze meanwhile is new enough, and may have a note under way.
  const wasFrozenMeanwhile = state.draft && state.draft.capture !== captureBefore;
  if (!wasFrozenMeanwhile) await freezeAnew();
  drawBoxes(issues);
  const gaps = incomplete.map((gap) => make("li", {}, make("span", {}, make("b", {}, "not checked"), ` ${gap}`)));
  fill(byId("issues"), ...issues.map(makeRow), ...gaps);
  byId("issues").hidden = !state.draft;
}

export function startAudit() {
  byId("audit").onclick = guarded(runAudit);
  byId("browse").addEventListener("click", () => turn++);
  watch(["draft"], () => {
    if (!state.draft && !isRefreezing) clear();
  });
}
