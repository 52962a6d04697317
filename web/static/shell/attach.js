// Makes a session of a tab of the person's own browser, or of an Electron app.
import { ask } from "../dialog.js";
import { button, byId, fill, guarded, make, messageOf } from "../dom.js";
import { act, call } from "../service.js";
import { chooseSession } from "./sessions.js";

/** @typedef {{id: string, title: string, url: string}} PersonalTab */

async function chooseTab() {
  const chosen = new AbortController();
  const port = make("input", { placeholder: "Found by itself", inputMode: "numeric" });
  const list = make("div", { className: "choices" });

  /**
   * @param {PersonalTab} tab
   * @param {Record<string, string>} browser
   */
  async function attach(tab, browser) {
    const { id } = await act(`own-${tab.id}`, "attach", { tab: tab.id, ...browser });
    chooseSession(id);
    chosen.abort();
  }

  async function listTabs() {
    /** @type {Record<string, string>} */
    const browser = port.value ? { port: port.value.trim() } : {};
    try {
      /** @type {{tabs: PersonalTab[]}} */
      const { tabs } = await call("GET", `/v1/personal/tabs?${new URLSearchParams(browser)}`);
      const buttons = tabs.map((tab) => button(`${tab.title} · ${tab.url}`, () => attach(tab, browser)));
      fill(list, ...buttons, tabs.length === 0 && "No web page is open there.");
    } catch (error) {
      fill(list, make("p", { className: "bad" }, messageOf(error)));
    }
  }

  listTabs();
  const help = make("small", {}, "Start an Electron app with --remote-debugging-port=9222, and enter that port.");
  const body = [list, make("label", {}, "Debugging port", port, help), button("Look again", listTabs)];
  await ask("A tab of your own browser, or an app", body, { yes: "Close", no: "", signal: chosen.signal });
}

export function startAttach() {
  byId("attach").onclick = guarded(chooseTab);
}
