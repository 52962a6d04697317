// Passes the DevTools protocol between the service and one tab. To the service, that tab is a whole browser.
import { messageOf } from "../static/dom.js";
import { openSocket } from "../static/service.js";
import { chrome } from "./chrome.js";
import { tabsWithFrame, whileConcealed } from "./display.js";

/** @typedef {{id: number, sessionId?: string, method: string, params?: object}} Command */
/** @typedef {{tabId: number, sessionId?: string}} Debuggee */

/** The protocol's session of the tab itself. Its frames in other processes have their own. */
const TAB_SESSION = "tab";
const PROTOCOL_VERSION = "1.3";
const SERVER_ERROR = -32000;
const NO_SERVICE =
  "The service does not answer, or no longer takes this token. Start it with “sightline serve”, or pair again.";

/** @param {number} tabId */
async function describeTab(tabId) {
  /** @type {{id: string, tabId?: number, title: string, url: string}[]} */
  const targets = await chrome.debugger.getTargets();
  const target = targets.find((candidate) => candidate.tabId === tabId);
  if (!target) throw new Error("the tab was closed");
  return { targetId: target.id, type: "page", title: target.title, url: target.url };
}

/**
 * Answers what the service asks of the browser itself.
 * @param {number} tabId
 * @param {string} method
 */
async function answerForBrowser(tabId, method) {
  switch (method) {
    case "Browser.getVersion":
      return { product: /Chrome\/[\d.]+/.exec(navigator.userAgent)?.[0], userAgent: navigator.userAgent };
    case "Target.getTargets":
      return { targetInfos: [await describeTab(tabId)] };
    case "Target.getTargetInfo":
      return { targetInfo: await describeTab(tabId) };
    case "Target.attachToTarget":
      return { sessionId: TAB_SESSION };
    default:
      throw new Error("the extension offers only its one tab");
  }
}

/**
 * @param {number} tabId
 * @param {Command} command
 */
function run(tabId, { sessionId, method, params }) {
  if (!sessionId) return answerForBrowser(tabId, method);
  const debuggee = sessionId === TAB_SESSION ? { tabId } : { tabId, sessionId };
  const sendCommand = () => chrome.debugger.sendCommand(debuggee, method, params);
  return method === "Page.captureScreenshot" ? whileConcealed(tabId, sendCommand) : sendCommand();
}

/**
 * @param {number} tabId
 * @param {Command} command
 */
async function replyTo(tabId, command) {
  const { id, sessionId } = command;
  try {
    const result = await run(tabId, command);
    return { id, sessionId, result: result ?? {} };
  } catch (error) {
    return { id, sessionId, error: { code: SERVER_ERROR, message: messageOf(error) } };
  }
}

/**
 * The frame in which a note is written is no part of the page. Its address is not known yet when it attaches.
 * @param {number} tabId
 * @param {string} method
 * @param {any} params
 */
function announcesOwnFrame(tabId, method, params) {
  if (method !== "Target.attachedToTarget") return false;
  return tabsWithFrame.has(tabId) || params.targetInfo.url.startsWith("chrome-extension:");
}

/**
 * Lends a tab to the service, until either lets go.
 * @param {number} tabId
 * @param {() => void} onEnd
 * @returns {Promise<string>} The session's id.
 */
export async function lend(tabId, onEnd) {
  await chrome.debugger.attach({ tabId }, PROTOCOL_VERSION);
  const socket = openSocket(`/v1/sessions/own-${tabId}/relay`);
  const opened = Promise.withResolvers();

  /** @param {object} message */
  function send(message) {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  }

  /**
   * @param {Debuggee} source
   * @param {string} method
   * @param {any} params
   */
  async function onEvent(source, method, params) {
    if (source.tabId !== tabId) return;
    if (!announcesOwnFrame(tabId, method, params)) {
      send({ sessionId: source.sessionId ?? TAB_SESSION, method, params });
      return;
    }
    // The frame waits for its debugger. It may have been closed already.
    const frame = { tabId, sessionId: params.sessionId };
    await Promise.allSettled([chrome.debugger.sendCommand(frame, "Runtime.runIfWaitingForDebugger")]);
  }

  /** @param {Debuggee} source */
  function onDetach(source) {
    if (source.tabId === tabId) socket.close();
  }

  socket.onmessage = async ({ data }) => {
    const message = JSON.parse(data);
    if (message.session) opened.resolve(message.session);
    else if (message.refusal) opened.reject(new Error(message.refusal));
    else send(await replyTo(tabId, message));
  };
  socket.onclose = async () => {
    chrome.debugger.onEvent.removeListener(onEvent);
    chrome.debugger.onDetach.removeListener(onDetach);
    opened.reject(new Error(NO_SERVICE));
    onEnd();
    // The person or the browser may have detached it first.
    await Promise.allSettled([chrome.debugger.detach({ tabId })]);
  };
  chrome.debugger.onEvent.addListener(onEvent);
  chrome.debugger.onDetach.addListener(onDetach);
  return opened.promise;
}
