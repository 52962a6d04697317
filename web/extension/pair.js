// The one way in which the extension gets the token: the person pastes it here.
import { byId } from "../static/dom.js";
import { call, given } from "../static/service.js";
import { chrome } from "./chrome.js";

async function pair() {
  const link = URL.parse(byId("link").value.trim());
  const token = new URLSearchParams(link?.hash.slice(1)).get("token");
  if (!link || !token || !["127.0.0.1", "localhost"].includes(link.hostname))
    return "That is not the link of a service on this machine.";
  Object.assign(given, { origin: link.origin, token });
  await call("GET", "/v1/sessions");
  await chrome.storage.local.set({ service: given });
  return "Paired. Press Alt+Shift+C in the tab of your app.";
}

byId("said").textContent = decodeURIComponent(location.hash.slice(1));
byId("pair").onsubmit = async (/** @type {Event} */ event) => {
  event.preventDefault();
  byId("said").textContent = await pair().catch((error) => error.message);
};
byId("forget").onclick = async () => {
  await chrome.storage.local.clear();
  chrome.runtime.reload(); // that lets go of every tab
};
