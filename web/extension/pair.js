// The one way in which the extension gets the token: the person pastes it here.
import { byId, messageOf } from "../static/dom.js";
import { call, pairing } from "../static/service.js";
import { chrome } from "./chrome.js";

const LOCAL_HOSTS = ["127.0.0.1", "localhost"];

/** @returns {Promise<string>} What to tell the person. */
async function pair() {
  const link = URL.parse(byId("link").value.trim());
  const token = new URLSearchParams(link?.hash.slice(1)).get("token");
  const isLocal = link !== null && LOCAL_HOSTS.includes(link.hostname);
  if (!isLocal || !token) return "That is not the link of a service on this machine.";

  Object.assign(pairing, { origin: link.origin, token });
  // This fails if the service does not take the token.
  await call("GET", "/v1/sessions");
  await chrome.storage.local.set({ service: pairing });
  return "Paired. Press Alt+Shift+C in the tab of your app.";
}

async function unpair() {
  await chrome.storage.local.clear();
  // That lets go of every tab.
  chrome.runtime.reload();
}

// The worker opens this page with its failure after the #.
byId("said").textContent = decodeURIComponent(location.hash.slice(1));
byId("pair").onsubmit = async (/** @type {Event} */ event) => {
  event.preventDefault();
  byId("said").textContent = await pair().catch(messageOf);
};
byId("forget").onclick = unpair;
