// Asks the person in a modal dialog.
import { button, make, messageOf } from "./dom.js";
/** @import { Child } from "./dom.js" */

/**
 * @typedef {object} AskOptions
 * @property {string} [yes]
 * @property {string} [no] Empty leaves that button out.
 * @property {AbortSignal} [signal] Withdraws the question.
 * @property {() => Promise<unknown>} [submit] Runs on yes. If it fails, the dialog says why and keeps what was typed.
 */

/**
 * Each question has a dialog of its own, since the page may ask while another is open.
 * @param {string} title
 * @param {Child[]} body
 * @param {AskOptions} [options]
 * @returns {Promise<boolean>} Whether the answer is yes.
 */
export function ask(title, body, { yes = "OK", no = "Cancel", signal, submit } = {}) {
  const dialog = make("dialog", { ariaLabel: title });
  const agree = make("button", { className: "primary", value: "yes" }, yes);
  const answers = make("div", { className: "row" }, no && button(no, () => dialog.close()), agree);
  const form = make("form", { method: "dialog" }, make("h2", {}, title), ...body, answers);
  const failure = make("p", { className: "bad", role: "alert" });

  if (submit) {
    form.onsubmit = async (event) => {
      event.preventDefault();
      agree.disabled = true;
      try {
        await submit();
        dialog.close("yes");
      } catch (error) {
        failure.textContent = messageOf(error);
        answers.before(failure);
      }
      agree.disabled = false;
    };
  }

  signal?.addEventListener("abort", () => dialog.close());
  dialog.append(form);
  document.body.append(dialog);
  dialog.showModal();
  const hasField = dialog.querySelector("input:not([type=checkbox]), textarea") !== null;
  if (!hasField) agree.focus();

  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
