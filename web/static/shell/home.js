// The start page, which shows while no session is in view.
import { button, byId, fill, guarded, report } from "../dom.js";
import { call, hasCode } from "../service.js";
import { state, watch } from "../state.js";
import { openAddress } from "./address.js";
import { forgetLastPage } from "./lastpage.js";

/** @typedef {{url: string, project: string}} Server */

/** @param {Server} server */
function buttonFor({ url, project }) {
  return button(`${url.replace("http://", "")} · ${project}`, () => openAddress(url));
}

async function listServers() {
  if (state.session) return;
  try {
    /** @type {{servers: Server[]}} */
    const { servers } = await call("GET", "/v1/servers");
    byId("servers-title").hidden = servers.length === 0;
    fill(byId("servers"), ...servers.map(buttonFor));
  } catch (error) {
    // The service is away, which the bar says, or it keeps its machine's servers to itself.
    if (!hasCode(error, "unreachable", "forbidden")) report(error);
  }
}

async function openDemo() {
  const { url } = await call("POST", "/v1/demo");
  await openAddress(url);
}

function render() {
  const isHome = state.session === "";
  if (isHome && byId("home").hidden) listServers();
  byId("home").hidden = !isHome;
  byId("screen").hidden = isHome;
  byId("guide").hidden = isHome;
  byId("awaited").hidden = !state.awaitedAddress;
  byId("awaited-address").textContent = state.awaitedAddress;
}

export function startHome() {
  byId("demo").onclick = guarded(openDemo);
  byId("stop-waiting").onclick = forgetLastPage;
  // The person may have just started one.
  addEventListener("focus", listServers);
  watch(["session", "sessions", "awaitedAddress", "online"], render);
}
