// What an agent asks the person. It shows whichever session is in view.
import { button, byId, guarded, make } from "./dom.js";
import { act } from "./service.js";

/** @typedef {{id: string, asks?: {question: string, choices?: string[]}}} Asking */

/** @param {Asking[]} sessions @param {string} current @param {(session: string) => void} choose */
export function showQuestion(sessions, current, choose) {
  const { id = "", asks } =
    sessions.find((session) => session.asks && session.id === current) ??
    sessions.find((session) => session.asks) ??
    {};
  const [bar, shown] = [byId("question"), JSON.stringify([id, asks, id === current])];
  if (bar.dataset.shown === shown) return;
  bar.dataset.shown = shown;
  bar.hidden = !asks;
  document.title = asks ? "The agent asks · Sightline" : "Sightline";
  if (!asks) return;
  const field = make("input", { ariaLabel: "Your answer", placeholder: "Your answer, if any", maxLength: 4000 });
  const answer = async (/** @type {string} */ words) => {
    await act(id, "answer", { answer: words });
    Object.assign(bar, { hidden: true }).dataset.shown = "";
  };
  bar.onsubmit = guarded((event) => event.preventDefault() ?? answer(field.value));
  bar.replaceChildren(
    make("p", {}, make("b", {}, "The agent asks: "), asks.question),
    id === current ? "" : button("Show its page", () => choose(id), { className: "" }),
    ...(asks.choices ?? []).map((choice) => button(choice, () => answer(choice), { className: "" })),
    field,
    make("button", { className: "primary" }, "Done"),
  );
}
