// Goes to where a note was made. Whatever could cost the person something is asked first.
import { hasSubject } from "../comment/draft.js";
import { ask } from "../dialog.js";
import { make, toast } from "../dom.js";
import { describeStep } from "../labels.js";
import { act } from "../service.js";
import { leavePastedPicture } from "../shell/pasted.js";
import { chooseSession, createSession } from "../shell/sessions.js";
import { state, update } from "../state.js";

/** @import { Note } from "../types.js" */

/**
 * @typedef {object} Visited
 * @property {boolean} found
 * @property {boolean} [covered] A modal lies over the element.
 * @property {boolean} [needs_consent] Nothing was done, since the person's own tab would have to leave its page.
 * @property {string[]} [incomplete] The writes that were not repeated, and what was still loading.
 */

/**
 * @param {Note} note
 * @param {{replay?: boolean, consent?: boolean}} [options]
 * @returns {Promise<Visited>}
 */
function goTo(note, options) {
  return act(state.session, "visit", { note: note.id, ...options });
}

/** @param {Note} note */
function askToLeaveOwnTab(note) {
  const words = `This is a tab of your own browser. It will go to ${note.url}, and lose what is not saved in it.`;
  return ask(`Take your tab to note ${note.number}?`, [make("p", {}, words)], { yes: "Go there" });
}

/**
 * @param {Note} note
 * @param {boolean} covered
 */
function askToReplay(note, covered) {
  const steps = note.steps ?? [];
  const cause = covered ? "A dialog lies over its element." : "Its element is not on the page now.";
  if (steps.length === 0) {
    const words = `${cause} Loading the page again closes that, and loses what you typed there.`;
    return ask(`Load the page again for note ${note.number}?`, [make("p", {}, words)], { yes: "Load again" });
  }
  const words = `${cause} The page will be loaded again, and these steps repeated. Requests that write are held back.`;
  const list = make("ol", {}, ...steps.map((step) => make("li", {}, make("code", {}, describeStep(step)))));
  return ask(`Replay the way to note ${note.number}?`, [make("p", {}, words), list], { yes: "Replay" });
}

/** @param {Note} note */
async function reachByReplay(note) {
  const { found, covered, incomplete = [] } = await goTo(note, { replay: true, consent: true });
  if (covered) toast("The page opens its dialog by itself. Close it to see the note's element.");
  else if (!found) toast(["The steps ran, but the element did not show", ...incomplete].join("; "));
  else if (incomplete.length > 0) toast(["The steps ran", ...incomplete].join("; "));
}

/** @param {Note} note */
export async function visit(note) {
  update({ selected: note.id });
  if (hasSubject()) {
    toast("Save or cancel the note that you are writing first.");
    return;
  }
  await leavePastedPicture();
  update({ draft: null });
  if (!state.session) chooseSession(await createSession({}));

  let visited = await goTo(note);
  if (visited.needs_consent) {
    if (!(await askToLeaveOwnTab(note))) return;
    visited = await goTo(note, { consent: true });
  }

  const { found, covered = false } = visited;
  if (found && !covered) return;
  if (!covered && !note.steps?.length) toast(`The element of note ${note.number} is not on the page now.`);
  else if (await askToReplay(note, covered)) await reachByReplay(note);
}
