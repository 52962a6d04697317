// The address bar, sessions, tabs and sizes, and the states in which there is no page to show.

import { ask, button, byId, guarded, make, pause, saveFile, toast } from "./dom.js";
import { connect, send } from "./live.js";
import { betweenClicks } from "./press.js";
import { showQuestion } from "./question.js";
import { act, call, ServiceError } from "./service.js";
import { paneSize } from "./stage.js";
import { state, update, watch } from "./state.js";

const SESSION = "sightline.session";
/** The page that was in view, until its session is closed on purpose. */
const LAST = "sightline.last";
const SIZES = { Phone: "375x667", Tablet: "768x1024", Default: "1280x720", Laptop: "1280x800", Desktop: "1920x1080" };

/** @type {{id: string, name?: string, title: string, url: string}[]} */
let sessions = [];
/** Set while the person has asked for the start page, so that no session is chosen for them. */
let atHome = false;

/** @param {string} session */
export function choose(session) {
  atHome = session === "" && atHome;
  if (session === state.session) return;
  localStorage.setItem(SESSION, session);
  update({ session, page: null, markers: [], draft: null });
}

/** @param {object} options */
export async function openSession(options) {
  // The default session is the one that an agent's CLI and HTTP calls use too.
  const name = sessions.some((session) => session.name === "default") ? `tab-${Date.now().toString(36)}` : "default";
  choose((await call("POST", "/v1/sessions", { name, ...options })).id);
}

/** @param {string} url */
async function open(url) {
  byId("working").textContent = "Loading";
  try {
    if (state.session)
      choose(
        (await act(sessions.find((known) => known.id === state.session)?.name ?? state.session, "open", { url })).id,
      );
    else await openSession({ url });
    update({ draft: null });
    byId("address").blur();
    await refreshSessions();
  } catch (error) {
    // In a session, the bar over the page says why it did not load.
    if (!(state.session && error instanceof ServiceError && error.code === "load_failed")) throw error;
    byId("address").blur();
  } finally {
    byId("working").replaceChildren();
    betweenClicks(render)();
  }
}

async function refreshSessions() {
  const asked = state.session;
  ({ sessions } = await call("GET", "/v1/sessions"));
  const stays = (/** @type {string | null} */ id) => sessions.some((session) => session.id === id);
  if (asked === state.session && !stays(state.session) && !atHome) {
    const last = JSON.parse(localStorage.getItem(LAST) ?? "null");
    const restarted = !state.online || !state.session;
    localStorage.removeItem(LAST);
    if (last && restarted && sessions.length === 0) return openSession(last).catch(() => choose(""));
    if (state.session && !state.page?.name?.startsWith("picture-")) toast("The session was closed.");
    choose(stays(localStorage.getItem(SESSION)) ? (localStorage.getItem(SESSION) ?? "") : (sessions.at(-1)?.id ?? ""));
  }
  const choices = [
    ...sessions.map(({ id, name, title, url }) => [id, name ? `${name}: ${title || url}` : title || url]),
    ["", "New session…"],
  ];
  setOptions(byId("sessions"), choices, state.session);
  showQuestion(sessions, state.session, choose);
}

/** Leaves a list alone unless it differs, since it may be open. @param {HTMLSelectElement} select @param {string[][]} choices @param {string} value */
function setOptions(select, choices, value) {
  if (select.dataset.choices !== choices.join())
    select.replaceChildren(...choices.map(([key, label]) => make("option", { value: key }, label)));
  select.dataset.choices = choices.join();
  select.value = value;
}

async function showServers() {
  /** @type {{servers: {url: string, program: string, project: string}[]}} */
  const { servers } = await call("GET", "/v1/servers");
  byId("servers-title").hidden = servers.length === 0;
  byId("servers").replaceChildren(
    ...servers.map(({ url, project }) =>
      button(`${url.replace("http://", "")} · ${project}`, () => open(url), { className: "" }),
    ),
  );
}

function renderTrouble() {
  const { online, page } = state;
  const reopen = button("Open it again", () => open(state.page?.url ?? ""), { className: "" });
  const words = !online
    ? "The service has stopped. This page reconnects by itself when it runs again."
    : page?.error?.message;
  byId("trouble").hidden = !words;
  if (byId("trouble").dataset.words === (words ?? "")) return;
  byId("trouble").dataset.words = words ?? "";
  byId("trouble").replaceChildren(
    make(
      "p",
      {},
      words?.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()),
    ),
    online ? reopen : "",
  );
  byId("screen").classList.toggle("troubled", Boolean(words));
}

function render() {
  const { page, session } = state;
  if (!session && byId("home").hidden) showServers().catch(() => {});
  byId("home").hidden = Boolean(session);
  byId("screen").hidden = byId("guide").hidden = !session;
  for (const control of document.querySelectorAll(".needs-page")) control.toggleAttribute("disabled", !page);
  if (document.activeElement !== byId("address")) byId("address").value = page?.url ?? "";
  if (page?.url.startsWith("http") && !page.attached && !page.error && !page.name?.startsWith("picture-"))
    localStorage.setItem(
      LAST,
      JSON.stringify({
        viewport: page.viewport,
        ...(page.file_path ? { file_path: page.file_path } : { url: page.url }),
      }),
    );
  const label = page?.loading ? "Stop" : "Reload";
  Object.assign(byId("reload"), { ariaLabel: label, title: label, textContent: page?.loading ? "×" : "↻" });
  const size = page ? `${page.viewport.width}x${page.viewport.height}` : SIZES.Default;
  const choices = Object.entries(SIZES).map(([name, value]) => [value, `${name} ${value.replace("x", " × ")}`]);
  const own = choices.some(([value]) => value === size) ? [] : [[size, size.replace("x", " × ")]];
  setOptions(byId("size"), [...choices, ...own, ["pane", "Size of the pane"]], size);
  const tabs = page && page.tabs.length > 1 ? page.tabs : [];
  const focused = [...byId("tabs").children].indexOf(document.activeElement);
  byId("tabs").replaceChildren(
    ...tabs.flatMap(({ id, title, url, current }) => [
      button(title || url, () => act(session, "tabs", { select: id }), { ariaCurrent: String(current) }),
      button("×", () => act(session, "tabs", { close: id }), { ariaLabel: `Close the tab ${title || url}` }),
    ]),
  );
  byId("tabs").children[focused]?.focus();
  renderTrouble();
}

/** @param {string} action @param {object} body */
function change(action, body) {
  update({ draft: null });
  return act(state.session, action, body);
}

function resize() {
  const { width, height } = paneSize();
  const side = (/** @type {number} */ length) => Math.min(Math.max(length, 240), 3840);
  return change("viewport", {
    viewport: byId("size").value === "pane" ? { width: side(width), height: side(height) } : byId("size").value,
  });
}

async function saveCheck() {
  const { text, variables } = await act(state.session, "record");
  const replays = make("input", { type: "checkbox", checked: true });
  const advice = make("small", {}, "To add an expectation, point at an element in Comment, and choose Expect.");
  const fields = [
    make("pre", { tabIndex: 0 }, text),
    advice,
    make("label", { className: "tick" }, replays, "Replay it first. That does these steps in the app again."),
  ];
  if (!(await ask("Save as check", fields, { yes: "Save" }))) return;
  if (replays.checked) {
    byId("working").textContent = "Replaying";
    const replayed = await act(state.session, "replay").finally(() => byId("working").replaceChildren());
    if (
      replayed.failure &&
      !(await ask("The replay failed", [make("pre", { tabIndex: 0 }, replayed.text)], { yes: "Save anyway" }))
    )
      return;
  }
  saveFile(new Blob([text, "\n"], { type: "application/yaml" }), "check.yaml");
  toast(
    `Saved. ${variables.length > 0 ? `Set ${variables.join(", ")}, and run` : "Run"} it with: sightline check check.yaml`,
  );
}

/** Resolves once the first list of sessions is in. */
export async function startToolbar() {
  byId("go").onsubmit = guarded((event) => {
    event.preventDefault();
    return open(byId("address").value);
  });
  for (const history of ["back", "forward"]) byId(history).onclick = guarded(() => change("navigate", { history }));
  byId("reload").onclick = guarded(() =>
    state.page?.loading ? send({ stop: true }) : change("navigate", { history: "reload" }),
  );
  addEventListener("focus", () => state.session || showServers().catch(() => {})); // the person may have just started one
  byId("demo").onclick = guarded(async () => open((await call("POST", "/v1/demo")).url));
  byId("size").onchange = guarded(resize);
  byId("rotate").onclick = guarded(() => change("viewport", { rotate: true }));
  byId("record").onclick = guarded(saveCheck);
  byId("fit").onclick = () => {
    byId("fit").ariaPressed = String(!state.fit);
    update({ fit: !state.fit });
  };
  byId("sessions").onchange = () => {
    atHome = byId("sessions").value === "";
    choose(byId("sessions").value);
  };
  byId("close-session").onclick = guarded(() => call("DELETE", `/v1/sessions/${state.session}`).then(refreshSessions));
  watch(["session", "page"], betweenClicks(render));
  watch(["online"], renderTrouble);
  const poll = async () => {
    const online = await refreshSessions().then(
      () => true,
      () => false,
    );
    if (online !== state.online) update({ online });
    if (online) connect();
  };
  setOptions(byId("sessions"), [["", "New session…"]], "");
  setOptions(byId("size"), [["", "Size"]], "");
  await poll();
  render();
  (async () => {
    for (;;) if (await pause(1000).then(() => !document.hidden)) await poll();
  })();
}
