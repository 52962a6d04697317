// Passes the DevTools protocol between the service and one tab. To the service, that tab is a whole browser.
import { openSocket } from "../static/service.js";
import { chrome } from "./chrome.js";

const TAB = "tab";

/** @param {number} tabId */
async function describe(tabId) {
  const { id, title, url } = (await chrome.debugger.getTargets()).find(
    (/** @type {any} */ target) => target.tabId === tabId,
  );
  return { targetId: id, type: "page", title, url };
}

/** Answers what the service asks of the browser itself. @param {number} tabId @param {string} method */
async function answer(tabId, method) {
  if (method === "Browser.getVersion")
    return { product: /Chrome\/[\d.]+/.exec(navigator.userAgent)?.[0], userAgent: navigator.userAgent };
  if (method === "Target.getTargets") return { targetInfos: [await describe(tabId)] };
  if (method === "Target.getTargetInfo") return { targetInfo: await describe(tabId) };
  if (method === "Target.attachToTarget") return { sessionId: TAB };
  throw new Error("the extension offers only its one tab");
}

/**
 * Lends a tab to the service, until either lets go.
 * @param {number} tabId @param {() => void} onEnd
 * @returns {Promise<string>} The session's id.
 */
export async function lend(tabId, onEnd) {
  await chrome.debugger.attach({ tabId }, "1.3");
  const socket = openSocket(`/v1/sessions/own-${tabId}/relay`);
  const send = (/** @type {object} */ message) =>
    socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
  /** @param {{tabId: number, sessionId?: string}} source @param {string} method @param {any} params */
  const onEvent = (source, method, params) => {
    if (source.tabId !== tabId) return;
    // The frame in which the note is written is no part of the page. Its address is not known yet when it attaches.
    if (
      method === "Target.attachedToTarget" &&
      (isShowing.has(tabId) || params.targetInfo.url.startsWith("chrome-extension:"))
    )
      return chrome.debugger
        .sendCommand({ tabId, sessionId: params.sessionId }, "Runtime.runIfWaitingForDebugger")
        .catch(() => {});
    send({ sessionId: source.sessionId ?? TAB, method, params });
  };
  const onDetach = (/** @type {{tabId: number}} */ source) => source.tabId === tabId && socket.close();
  chrome.debugger.onEvent.addListener(onEvent);
  chrome.debugger.onDetach.addListener(onDetach);
  return new Promise((resolve, reject) => {
    socket.onmessage = ({ data }) => {
      const { id, sessionId, method, params, session, refusal } = JSON.parse(data);
      if (session || refusal) return session ? resolve(session) : reject(new Error(refusal));
      const target = sessionId === TAB ? { tabId } : { tabId, sessionId };
      (sessionId ? chrome.debugger.sendCommand(target, method, params) : answer(tabId, method)).then(
        (/** @type {object} */ result) => send({ id, sessionId, result: result ?? {} }),
        (/** @type {Error} */ error) => send({ id, sessionId, error: { code: -32000, message: error.message } }),
      );
    };
    socket.onclose = () => {
      chrome.debugger.onEvent.removeListener(onEvent);
      chrome.debugger.onDetach.removeListener(onDetach);
      chrome.debugger.detach({ tabId }).catch(() => {});
      reject(
        new Error(
          "The service does not answer, or no longer takes this token. Start it with “sightline serve”, or pair again.",
        ),
      );
      onEnd();
    };
  });
}

/** The tabs in which the overlay is open. @type {Set<number>} */
export const isShowing = new Set();
