// Puts the page's alert, confirm and prompt before the person.
import { ask } from "../dialog.js";
import { make } from "../dom.js";
import { send } from "./socket.js";

/** @import { PageDialog } from "../types.js" */

/** @type {{key: string, withdrawal: AbortController} | null} */
let shown = null;

/** @param {PageDialog | undefined} dialog Undefined withdraws the one that shows. */
export async function showPageDialog(dialog) {
  const key = JSON.stringify(dialog);
  if (key === shown?.key) return;
  shown?.withdrawal.abort();
  shown = null;
  if (!dialog) return;

  const withdrawal = new AbortController();
  shown = { key, withdrawal };
  const words = dialog.type === "beforeunload" ? "Leave this page? Changes may not be saved." : dialog.message;
  const field = make("input", { ariaLabel: "Answer", value: dialog.default_text ?? "" });
  const body = [make("p", {}, words), dialog.type === "prompt" && field];
  const no = dialog.type === "alert" ? "" : "Cancel";

  const accept = await ask("The page asks", body, { no, signal: withdrawal.signal });
  if (withdrawal.signal.aborted) return;
  shown = null;
  send({ dialog: { accept, text: field.value } });
}
