// The workbench's Comment mode, over the person's own tab.
import { startAdjust } from "../static/adjust.js";
import { freeze, startCard, stores } from "../static/card.js";
import { startComment } from "../static/comment.js";
import { byId } from "../static/dom.js";
import { startDrawing } from "../static/drawing.js";
import { call, given } from "../static/service.js";
import { startStage } from "../static/stage.js";
import { state, update, watch } from "../static/state.js";
import { chrome } from "./chrome.js";

const handed = await chrome.runtime.sendMessage({ pass: location.hash.slice(1) });
if (handed) {
  Object.assign(given, { origin: handed.origin, token: handed.token });
  const kept = new Map(Object.entries(await chrome.storage.session.get()));
  const store = {
    getItem: (/** @type {string} */ key) => kept.get(key) ?? null,
    setItem: (/** @type {string} */ key, /** @type {string} */ value) => chrome.storage.session.set({ [key]: value }),
    removeItem: (/** @type {string} */ key) => chrome.storage.session.remove(key),
  };
  Object.assign(stores, { lasting: () => store, ofTab: () => store });
  update({ session: handed.session, page: { ...(await call("GET", `/v1/sessions/${handed.session}`)), scale: 1 } });
  for (const start of [startComment, startDrawing, startStage, startCard, startAdjust]) start();
  await freeze(handed.capture);
  byId("screen").hidden = byId("guide").hidden = false;
  document.body.classList.add("ready");
  byId("keys").focus();
  watch(["draft"], () => state.draft || chrome.runtime.sendMessage({ done: true }));
}
