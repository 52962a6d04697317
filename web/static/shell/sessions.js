// The list of sessions, and which of them is in view.
import { byId, guarded, setOptions, toast } from "../dom.js";
import { call } from "../service.js";
import { state, update, watch } from "../state.js";
import { forgetLastPage, reopenLastPage } from "./lastpage.js";

/** @import { SessionInfo } from "../types.js" */

const SESSION_KEY = "sightline.session";
/** The service names the session of a pasted picture so. */
const PICTURE_PREFIX = "picture-";
const NEW_SESSION = { value: "", label: "New session…" };

/** Set while the person has asked for the start page, so that no session is chosen for them. */
let wantsHome = false;
/** When the service that listed the session in view had started. Another time means that it was restarted. */
let serviceStartedAt = "";
let isPolling = false;

/** @param {string} session An id, or "" for the start page. */
export function chooseSession(session) {
  if (session) wantsHome = false;
  if (session === state.session) return;
  update({ session, page: null, markers: [], draft: null });
}

/**
 * Opens a session, and gives its id.
 * @param {object} options
 * @returns {Promise<string>}
 */
export async function createSession(options) {
  // The default session is the one that an agent's CLI and HTTP calls use too.
  const hasDefault = state.sessions.some(({ name }) => name === "default");
  const name = hasDefault ? `tab-${Date.now().toString(36)}` : "default";
  const { id } = await call("POST", "/v1/sessions", { name, ...options });
  return id;
}

/** The session to show when the person has chosen none: the last that they saw, or else the newest. It may be "". */
export function usualSession() {
  const ofApps = state.sessions.filter(({ name }) => !name?.startsWith(PICTURE_PREFIX));
  const lastSeen = ofApps.find(({ id }) => id === localStorage.getItem(SESSION_KEY));
  return (lastSeen ?? ofApps.at(-1))?.id ?? "";
}

/** @param {boolean} wasRestarted */
function replaceMissingSession(wasRestarted) {
  const wasClosed = state.session !== "" && !wasRestarted;
  if (wasClosed && !state.page?.pasted) {
    forgetLastPage();
    toast("The session was closed.");
  }
  chooseSession(usualSession());
}

async function restoreLastPage() {
  const reopened = await reopenLastPage(createSession);
  if (reopened && !state.session) chooseSession(reopened);
}

export async function refreshSessions() {
  const inViewBefore = state.session;
  /** @type {{sessions: SessionInfo[], service_started_at: string}} */
  const { sessions, service_started_at: startedAt } = await call("GET", "/v1/sessions");
  // The list may be older than a session that was chosen meanwhile.
  if (state.session !== inViewBefore) return;

  const wasRestarted = startedAt !== serviceStartedAt;
  serviceStartedAt = startedAt;
  const isMissing = !sessions.some(({ id }) => id === state.session);
  state.sessions = sessions;
  if (isMissing && !wantsHome) replaceMissingSession(wasRestarted);
  update({ sessions });
  if (!state.session && !wantsHome) await restoreLastPage();
}

async function poll() {
  if (isPolling) return;
  isPolling = true;
  let online = true;
  try {
    await refreshSessions();
  } catch {
    online = false;
  }
  isPolling = false;
  if (online !== state.online) update({ online });
}

/** @param {SessionInfo} session */
function optionFor({ id, name, title, url }) {
  const page = title || url;
  return { value: id, label: name ? `${name}: ${page}` : page };
}

function renderList() {
  setOptions(byId("sessions"), [...state.sessions.map(optionFor), NEW_SESSION], state.session);
}

function renderPage() {
  const { page } = state;
  for (const control of document.querySelectorAll(".needs-page")) control.toggleAttribute("disabled", !page);
  if (page && !page.pasted) localStorage.setItem(SESSION_KEY, page.id);
}

async function closeSession() {
  await call("DELETE", `/v1/sessions/${state.session}`);
  await refreshSessions();
}

/** Resolves once the first list of sessions is in. */
export async function startSessions() {
  byId("sessions").onchange = () => {
    wantsHome = byId("sessions").value === "";
    chooseSession(byId("sessions").value);
  };
  byId("close-session").onclick = guarded(closeSession);
  watch(["sessions", "session"], renderList);
  watch(["page"], renderPage);
  renderList();

  await poll();
  // It goes on in a tab in the background, whose title shows an agent's question.
  new Worker("/static/ticker.js").onmessage = poll;
}
