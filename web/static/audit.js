// An audit's issues, boxed on the frozen picture. One click makes a note of an issue.
import { freeze } from "./card.js";
import { button, byId, guarded, make, outline, toast } from "./dom.js";
import { act, call } from "./service.js";
import { state, watch } from "./state.js";

/** @typedef {{kind: string, severity: string, message: string, selector?: string, bbox: import("./state.js").Box}} Issue */

/** @param {Issue} issue @param {HTMLElement} row */
async function makeNote({ kind, severity, selector }, row) {
  // An issue's message quotes the page, and a comment is read as the person's own words. So the element speaks for itself.
  const comment = `The audit reports this as: ${kind.replace("_", " ")}. Run the audit for the details, and fix it.`;
  const note = await call("POST", "/v1/annotations", {
    session: state.session,
    target: selector || "html",
    comment,
    severity: severity === "critical" ? "blocking" : severity === "error" ? "important" : "minor",
  });
  row.querySelector("button")?.replaceWith(`Note ${note.number}`);
}

function clear() {
  byId("issues").hidden = true;
  byId("issue-boxes").replaceChildren();
}

async function runAudit() {
  byId("working").textContent = "Auditing";
  /** @type {{issues: Issue[]}} */
  const { issues } = await act(state.session, "audit").finally(() => byId("working").replaceChildren());
  if (issues.length === 0) return toast("The audit found nothing broken at this size.");
  if (!state.draft) await freeze();
  if (!state.draft) return;
  const { scroll } = state.draft.capture;
  const boxes = issues.map(({ bbox }) => outline({ ...bbox, x: bbox.x - scroll.x, y: bbox.y - scroll.y }, "issue"));
  byId("issue-boxes").replaceChildren(...boxes);
  const rows = issues.map((issue, index) => {
    const row = make("li", {}, make("span", {}, make("b", {}, issue.kind.replace("_", " ")), ` ${issue.message}`));
    row.append(button("Make a note", () => makeNote(issue, row)));
    row.onpointerenter = row.onpointerleave = ({ type }) => boxes[index].classList.toggle("lit", type === "pointerenter");
    return row;
  });
  byId("issues").replaceChildren(...rows);
  byId("issues").hidden = false;
}

export function startAudit() {
  byId("audit").onclick = guarded(runAudit);
  watch(["draft"], () => state.draft || clear());
}
