// Shows what the session sends: its pictures, its state, and what its page wants of the person.
import { showBlob } from "../blobs.js";
import { byId, fill, report } from "../dom.js";
import { act, hasCode } from "../service.js";
import { flash } from "../stage.js";
import { state, update, watch } from "../state.js";
import { answerClipboardRequest, takeCopy } from "./clipboard.js";
import { removeDropdown, showDropdown } from "./dropdown.js";
import { showPageDialog } from "./pagedialog.js";
import { connectTo, disconnect, isConnectedTo } from "./socket.js";

/** @import { Box, Marker, PageState } from "../types.js" */
/** @import { Dropdown } from "./dropdown.js" */

/** @typedef {{action: string, box?: Box}} Activity An empty action means that the agent's call has ended. */

/**
 * A message holds one of these.
 * @typedef {object} Update
 * @property {PageState} [state]
 * @property {Marker[]} [markers]
 * @property {Activity} [activity]
 * @property {Dropdown} [dropdown]
 * @property {string} [copied] What the page has copied.
 * @property {string} [clipboard_wanted_by] The origin that wants to read the clipboard.
 * @property {number} [opened] The tab that the person has opened.
 */

/** The spinner outlasts the gap between two calls of an agent. */
const AGENT_PAUSE_MS = 700;

/** @type {Blob | null} */
let latestPicture = null;
let agentTimer = 0;

function showLatestPicture() {
  if (latestPicture && !state.draft) showBlob(byId("picture"), latestPicture);
}

/** @param {Activity} activity */
function showActivity({ action, box }) {
  clearTimeout(agentTimer);
  if (box && !state.draft) flash(box);
  if (action) byId("working").textContent = "Agent at work";
  else agentTimer = window.setTimeout(() => fill(byId("working")), AGENT_PAUSE_MS);
}

/** @param {number} tab */
async function selectOpenedTab(tab) {
  try {
    await act(state.session, "tabs", { select: tab });
  } catch (error) {
    const hasClosedItself = hasCode(error, "not_found");
    if (!hasClosedItself) report(error);
  }
}

/** @param {Update} message */
function apply(message) {
  if (message.state) {
    update({ page: message.state });
    showPageDialog(message.state.dialog);
  }
  if (message.markers) update({ markers: message.markers });
  if (message.activity) showActivity(message.activity);
  if (message.dropdown) showDropdown(message.dropdown);
  if (message.copied !== undefined) takeCopy(message.copied);
  if (message.clipboard_wanted_by) answerClipboardRequest(message.clipboard_wanted_by);
  if (message.opened) selectOpenedTab(message.opened);
}

/** @param {string | Blob} data */
function receive(data) {
  if (typeof data === "string") {
    apply(JSON.parse(data));
    return;
  }
  latestPicture = new Blob([data], { type: "image/jpeg" });
  showLatestPicture();
}

/** A view that nobody can see is closed, so that the browser stops making pictures. */
function connect() {
  const path = `/v1/sessions/${state.session}/live`;
  const isWanted = state.session !== "" && !document.hidden;
  if (isWanted && isConnectedTo(path)) return;

  disconnect();
  showPageDialog(undefined);
  removeDropdown();
  if (isWanted) connectTo(path, receive);
}

export function startLive() {
  document.addEventListener("visibilitychange", connect);
  watch(["session"], () => {
    latestPicture = null;
    byId("picture").removeAttribute("src");
    connect();
  });
  // Each list of sessions shows that the service answers, so a broken connection can be made again.
  watch(["sessions"], connect);
  watch(["draft"], showLatestPicture);
}
