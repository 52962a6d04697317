// What the page asks of a person besides dialogs: files, a password, and taking its downloads.

import { ask, button, byId, guarded, make, saveFile } from "./dom.js";
import { betweenClicks } from "./press.js";
import { act, request, toBase64 } from "./service.js";
import { state, watch } from "./state.js";

let choosing = false;
/** The downloads that the person has saved or waved away. @type {Set<string>} */
const dealtWith = new Set();

async function chooseFiles() {
  choosing = true;
  const field = make("input", { type: "file", multiple: true, ariaLabel: "Files" });
  try {
    const chosen = (await ask("The page asks for a file", [field], { yes: "Give it" })) ? [...(field.files ?? [])] : [];
    const files = await Promise.all(
      chosen.map(async (file) => ({ name: file.name, content_base64: await toBase64(file) })),
    );
    await act(state.session, "choose_files", { files });
  } finally {
    choosing = false;
  }
}

async function authenticate() {
  const [user, password] = [
    make("input", { autocomplete: "username" }),
    make("input", { type: "password", autocomplete: "current-password" }),
  ];
  if (
    await ask("Sign in to the page", [make("label", {}, "User", user), make("label", {}, "Password", password)], {
      yes: "Sign in",
    })
  )
    await act(state.session, "authenticate", { username: user.value, password: password.value });
}

let wasAsking = false;

function render() {
  const { page } = state;
  if (page?.asks_for_files && !wasAsking && !choosing) guarded(chooseFiles)(new Event("ask"));
  wasAsking = Boolean(page?.asks_for_files);
  const downloads = (page?.downloads ?? []).filter(({ id }) => !dealtWith.has(id)).slice(-3);
  const shown = JSON.stringify([page?.status === 401, downloads]);
  if (byId("prompts").dataset.shown === shown) return;
  byId("prompts").dataset.shown = shown;
  /** @param {string} id */
  const done = (id) => dealtWith.add(id) && render();
  byId("prompts").replaceChildren(
    ...(page?.status === 401
      ? [make("span", {}, "The page wants a password."), button("Sign in", authenticate, { className: "" })]
      : []),
    ...downloads.flatMap(({ id, name, download_url: path }) => [
      button(`Save ${name}`, async () => saveFile(await (await request("GET", path)).blob(), name) ?? done(id), {
        className: "",
      }),
      button("×", () => done(id), { ariaLabel: `Leave ${name}` }),
    ]),
  );
}

export function startPrompts() {
  watch(["page"], betweenClicks(render));
}
