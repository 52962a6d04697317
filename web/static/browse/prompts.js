// The strip above the page, which offers its downloads and its password prompt.
import { saveFile } from "../blobs.js";
import { ask } from "../dialog.js";
import { button, byId, fill, hasChanged, make, plainButton } from "../dom.js";
import { betweenClicks } from "../press.js";
import { act, fetchFile } from "../service.js";
import { state, watch } from "../state.js";

/** @import { Download } from "../types.js" */

const MAX_DOWNLOADS_SHOWN = 3;
const UNAUTHORIZED = 401;

/**
 * The downloads that the person has saved or waved away.
 * @type {Set<string>}
 */
const dismissed = new Set();

function authenticate() {
  const user = make("input", { autocomplete: "username" });
  const password = make("input", { type: "password", autocomplete: "current-password" });
  const body = [make("label", {}, "User", user), make("label", {}, "Password", password)];
  const submit = () => act(state.session, "authenticate", { username: user.value, password: password.value });
  return ask("Sign in to the page", body, { yes: "Sign in", submit });
}

/** @param {Download} download */
function dismiss({ id }) {
  dismissed.add(id);
  render();
}

/** @param {Download} download */
async function save(download) {
  saveFile(await fetchFile(download.download_url), download.name);
  dismiss(download);
}

/** @param {Download} download */
function buttonsFor(download) {
  return [
    button(`Save ${download.name}`, () => save(download)),
    plainButton("×", () => dismiss(download), { ariaLabel: `Leave ${download.name}` }),
  ];
}

function render() {
  const wantsPassword = state.page?.status === UNAUTHORIZED;
  const waiting = (state.page?.downloads ?? []).filter(({ id }) => !dismissed.has(id));
  const downloads = waiting.slice(-MAX_DOWNLOADS_SHOWN);
  if (!hasChanged(byId("prompts"), { wantsPassword, downloads })) return;

  fill(
    byId("prompts"),
    wantsPassword && make("span", {}, "The page wants a password."),
    wantsPassword && button("Sign in", authenticate),
    ...downloads.flatMap(buttonsFor),
  );
}

export function startPrompts() {
  watch(["page"], betweenClicks(render));
}
