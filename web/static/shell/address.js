// The address bar, with back, forward and reload.
import { send } from "../browse/socket.js";
import { byId, guarded, whileShowing } from "../dom.js";
import { act, hasCode } from "../service.js";
import { state, update, watch } from "../state.js";
import { leavePastedPicture } from "./pasted.js";
import { chooseSession, createSession, refreshSessions } from "./sessions.js";

/** @param {string} url */
async function load(url) {
  await leavePastedPicture();
  if (!state.session) {
    chooseSession(await createSession({ url }));
    return;
  }
  // By its name, a session that was lost with its browser is made again.
  const name = state.sessions.find(({ id }) => id === state.session)?.name;
  const { id } = await act(name ?? state.session, "open", { url });
  chooseSession(id);
}

/** @param {string} url An address as people type it, or the path of a local file. */
export async function openAddress(url) {
  try {
    await whileShowing("Loading", load(url));
    update({ draft: null });
  } catch (error) {
    const isShownOverPage = state.session !== "" && hasCode(error, "load_failed");
    if (!isShownOverPage) throw error;
  }
  byId("address").blur();
  render();
  await refreshSessions();
}

/** @param {"back" | "forward" | "reload"} history */
function navigate(history) {
  update({ draft: null });
  return act(state.session, "navigate", { history });
}

function reloadOrStop() {
  if (state.page?.loading) return send({ stop: true });
  return navigate("reload");
}

function render() {
  const { page } = state;
  const isTyping = document.activeElement === byId("address");
  if (!isTyping) byId("address").value = page && !page.pasted ? page.url : "";

  const reload = byId("reload");
  reload.title = page?.loading ? "Stop" : "Reload";
  reload.ariaLabel = reload.title;
  const symbol = page?.loading ? "×" : "↻";
  // Replacing the text between a press and its release would lose the click.
  if (reload.textContent !== symbol) reload.firstChild.data = symbol;
}

export function startAddressBar() {
  byId("go").onsubmit = guarded((event) => {
    event.preventDefault();
    return openAddress(byId("address").value);
  });
  byId("back").onclick = guarded(() => navigate("back"));
  byId("forward").onclick = guarded(() => navigate("forward"));
  byId("reload").onclick = guarded(reloadOrStop);
  watch(["page"], render);
}
