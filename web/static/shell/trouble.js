// The bar that says why there is no live page.
import { button, byId, fill, hasChanged, make } from "../dom.js";
import { capitalize } from "../labels.js";
import { betweenClicks } from "../press.js";
import { state, watch } from "../state.js";
import { openAddress } from "./address.js";

function currentTrouble() {
  if (!state.online) return "The service has stopped. This page reconnects by itself when it runs again.";
  const message = state.page?.error?.message ?? "";
  // One that begins with an address stays as it is.
  const beginsWithWord = /^[a-z]+ /.test(message);
  return beginsWithWord ? capitalize(message) : message;
}

function render() {
  const bar = byId("trouble");
  const trouble = currentTrouble();
  if (!hasChanged(bar, trouble)) return;

  const reopen = button("Open it again", () => openAddress(state.page?.url ?? ""));
  fill(bar, make("p", {}, trouble), state.online && reopen);
  bar.hidden = !trouble;
  byId("screen").classList.toggle("troubled", Boolean(trouble));
}

export function startTrouble() {
  watch(["online", "page"], betweenClicks(render));
}
