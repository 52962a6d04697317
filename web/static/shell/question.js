// What agents ask the person, in any session. One question shows at a time.
import { button, byId, fill, guarded, hasChanged, make, plainButton } from "../dom.js";
import { act } from "../service.js";
import { state, watch } from "../state.js";
import { chooseSession } from "./sessions.js";

/** @import { Question } from "../types.js" */

/** @typedef {Question & {session: string}} Asked */

const MAX_ANSWER_LENGTH = 4000;

/** It outlasts each drawing of the bar, and so keeps its words. */
const answerField = make("input", {
  id: "answer",
  ariaLabel: "Your answer",
  placeholder: "Your answer, if any",
  maxLength: MAX_ANSWER_LENGTH,
  autocomplete: "off",
});
const questionText = make("p", { role: "status" });
const choiceButtons = make("span", { className: "row" });
const doneButton = make("button", { className: "primary" }, "Done");

/** @type {Asked | undefined} */
let shown;

/**
 * The list of sessions may lag behind an answer.
 * @type {Set<string>}
 */
const answered = new Set();

/** Those that an agent waits on come first, and among them those of the session in view. */
function openQuestions() {
  const all = state.sessions.flatMap(({ id, questions = [] }) => questions.map((asked) => ({ ...asked, session: id })));
  const rank = (/** @type {Asked} */ { waiting, session }) => (waiting ? 0 : 2) + (session === state.session ? 0 : 1);
  return all.filter(({ id }) => !answered.has(id)).sort((a, b) => rank(a) - rank(b));
}

/**
 * A question stays while it has a half-typed answer, and while its agent waits.
 * @param {Asked[]} open
 */
function questionToShow(open) {
  const current = open.find(({ id }) => id === shown?.id);
  if (shown && answerField.value) return current ?? shown;
  return current?.waiting ? current : open[0];
}

function moveOn() {
  answerField.value = "";
  shown = undefined;
  render();
}

/** @param {string} words */
async function answer(words) {
  if (!shown) return;
  const { id, session } = shown;
  await act(session, "answer", { answer: words, question_id: id });
  answered.add(id);
  moveOn();
}

/** @param {boolean} isAsked */
function showInBrowserTab(isAsked) {
  document.title = isAsked ? "The agent asks · Sightline" : "Sightline";
  const icon = isAsked ? "/static/icon-asking.svg" : "/static/icon.svg";
  if (byId("icon").getAttribute("href") !== icon) byId("icon").href = icon;
}

function render() {
  const open = openQuestions();
  shown = questionToShow(open);
  showInBrowserTab(open.length > 0);
  const bar = byId("question");
  bar.hidden = !shown;
  if (!shown) {
    fill(bar);
    return;
  }
  if (!answerField.isConnected) fill(bar, questionText, choiceButtons, answerField, doneButton);

  const { id, session, question, choices = [] } = shown;
  const isWithdrawn = !open.some((asked) => asked.id === id);
  const others = open.filter((asked) => asked.id !== id && asked.waiting).length;
  const isElsewhere = session !== state.session;
  if (!hasChanged(bar, { id, isWithdrawn, others, isElsewhere })) return;

  fill(questionText, make("b", {}, isWithdrawn ? "The agent no longer asks: " : "The agent asks: "), question);
  fill(
    choiceButtons,
    others > 0 && make("small", {}, `${others} more after this`),
    isWithdrawn && plainButton("Dismiss", moveOn),
    !isWithdrawn && isElsewhere && button("Show its page", () => chooseSession(session)),
    ...(isWithdrawn ? [] : choices).map((choice) => button(choice, () => answer(choice))),
  );
}

export function startQuestions() {
  byId("question").onsubmit = guarded((event) => {
    event.preventDefault();
    return answer(answerField.value);
  });
  watch(["sessions", "session"], render);
}
