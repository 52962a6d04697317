// Going to where a note was made.
import { ask, make, toast } from "./dom.js";
import { act } from "./service.js";
import { state, update } from "./state.js";
import { openSession } from "./toolbar.js";

/** @param {any} step */
const describe = ({ action, target, text, value, key }) =>
  [action, target, text ?? value ?? key].filter(Boolean).join(" ");

/** @param {import("./state.js").Note} note */
export async function visit(note) {
  update({ selected: note.id });
  if (state.draft?.pick || state.draft?.regions.length)
    return toast("Save or cancel the note that you are writing first.");
  if (!state.session) await openSession({});
  update({ draft: null });
  if ((await act(state.session, "visit", { note: note.id })).found) return;
  if (!note.steps?.length) return toast(`The element of note ${note.number} is not on the page now.`);
  const steps = make("ol", {}, ...note.steps.map((step) => make("li", {}, make("code", {}, describe(step)))));
  const words = make("p", {}, "Its element showed after these steps. They will be done in the app again.");
  if (!(await ask(`Replay the way to note ${note.number}?`, [words, steps], { yes: "Replay" }))) return;
  if (!(await act(state.session, "visit", { note: note.id, replay: true })).found)
    toast("The steps ran, but the element did not show.");
}
