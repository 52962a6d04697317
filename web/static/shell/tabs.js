// The session's tabs, which show once there are two.
import { byId, fill, hasChanged, plainButton } from "../dom.js";
import { betweenClicks } from "../press.js";
import { act } from "../service.js";
import { state, watch } from "../state.js";

/** @import { Tab } from "../types.js" */

/** @param {Tab} tab */
function buttonsFor({ id, title, url, current }) {
  const label = title || url;
  return [
    plainButton(label, () => act(state.session, "tabs", { select: id }), { ariaCurrent: String(current) }),
    plainButton("×", () => act(state.session, "tabs", { close: id }), { ariaLabel: `Close the tab ${label}` }),
  ];
}

function render() {
  const strip = byId("tabs");
  const tabs = state.page?.tabs ?? [];
  const shown = tabs.length > 1 ? tabs : [];
  if (!hasChanged(strip, shown)) return;

  const focusedIndex = [...strip.children].indexOf(document.activeElement);
  fill(strip, ...shown.flatMap(buttonsFor));
  strip.children[focusedIndex]?.focus();
}

export function startTabs() {
  watch(["page"], betweenClicks(render));
}
