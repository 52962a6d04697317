// The workbench's Comment mode, over the person's own tab.
import { freeze } from "../static/comment/draft.js";
import { startCommentMode } from "../static/comment/mode.js";
import { useStore } from "../static/comment/storage.js";
import { byId } from "../static/dom.js";
import { call, pairing } from "../static/service.js";
import { focusStage, startStage } from "../static/stage.js";
import { state, update, watch } from "../static/state.js";
import { chrome } from "./chrome.js";

/** @import { DraftStore } from "../static/comment/storage.js" */
/** @import { Capture } from "../static/types.js" */

/** @typedef {{origin: string, token: string, tabId: number, session: string, capture: Capture}} Handover */

/**
 * The extension has one storage for all tabs, so each tab's keys begin with its id.
 * @param {number} tabId
 * @returns {Promise<DraftStore>}
 */
async function openStore(tabId) {
  const storage = chrome.storage.session;
  const atStart = await storage.get();
  const ownKey = (/** @type {string} */ key) => `${tabId}.${key}`;
  return {
    getItem: (key) => atStart[ownKey(key)] ?? null,
    setItem: (key, value) => storage.set({ [ownKey(key)]: value }),
    removeItem: (key) => storage.remove(ownKey(key)),
  };
}

/** @param {Handover} handover */
async function start({ origin, token, tabId, session, capture }) {
  Object.assign(pairing, { origin, token });
  useStore(await openStore(tabId));
  const page = await call("GET", `/v1/sessions/${session}`);
  update({ session, page: { ...page, scale: 1 } });

  startStage();
  startCommentMode();
  await freeze({ capture });
  byId("screen").hidden = false;
  byId("guide").hidden = false;
  document.body.classList.add("ready");
  focusStage();

  watch(["draft"], () => {
    if (!state.draft) chrome.runtime.sendMessage({ done: true });
  });
}

const handover = await chrome.runtime.sendMessage({ pass: location.hash.slice(1) });
if (handover) await start(handover);
