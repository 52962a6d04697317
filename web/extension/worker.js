// Lends a tab to the service when the person presses the key, and opens the frame for a note in it.
import { messageOf } from "../static/dom.js";
import { act, openSocket, pairing } from "../static/service.js";
import { pause } from "../static/timing.js";
import { chrome } from "./chrome.js";
import { showFrame, showMarkers, tabsWithFrame } from "./display.js";
import { lend } from "./relay.js";

/** @import { Capture, Marker } from "../static/types.js" */

/**
 * @typedef {object} Loan
 * @property {string} session
 * @property {Marker[]} markers
 * @property {{pass: string, capture: Capture}} [handover] The pass is good once, for the frame that was opened with it.
 */

const STEADY_MS = 400;
const MAX_SLIDE_MS = 3000;
const MEASURE_EVERY_MS = 40;

/**
 * By tab.
 * @type {Map<number, Loan>}
 */
const loans = new Map();

/** @param {number} tabId */
function drawMarkers(tabId) {
  return showMarkers(tabId, loans.get(tabId)?.markers ?? []);
}

/** @param {number} tabId */
function closeFrame(tabId) {
  tabsWithFrame.delete(tabId);
  return drawMarkers(tabId);
}

/**
 * The browser slides in a bar about the debugger, which shrinks the page. A picture from before that would be stale.
 * @param {number} tabId
 */
async function awaitSteadyHeight(tabId) {
  const deadline = Date.now() + MAX_SLIDE_MS;
  let lastHeight = 0;
  let steadyAt = Date.now() + STEADY_MS;
  while (Date.now() < Math.min(steadyAt, deadline)) {
    const { height } = await chrome.tabs.get(tabId);
    if (height !== lastHeight) steadyAt = Date.now() + STEADY_MS;
    lastHeight = height;
    await pause(MEASURE_EVERY_MS);
  }
}

/** @param {number} tabId */
async function startLoan(tabId) {
  const session = await lend(tabId, () => {
    loans.delete(tabId);
    closeFrame(tabId);
  });
  /** @type {Loan} */
  const loan = { session, markers: [] };
  loans.set(tabId, loan);

  const markerSocket = openSocket(`/v1/sessions/${session}/live?only=markers`);
  markerSocket.onmessage = ({ data }) => {
    loan.markers = JSON.parse(data).markers ?? [];
    drawMarkers(tabId);
  };
  return loan;
}

/** @param {number} tabId */
async function openFrame(tabId) {
  const earlierLoan = loans.get(tabId);
  const loan = earlierLoan ?? (await startLoan(tabId));
  tabsWithFrame.add(tabId);
  if (!earlierLoan) await awaitSteadyHeight(tabId);

  await showFrame(tabId, "");
  const pass = crypto.randomUUID();
  loan.handover = { pass, capture: await act(loan.session, "capture") };
  await showFrame(tabId, chrome.runtime.getURL(`overlay.html#${pass}`));
}

/** @param {{id: number}} tab */
async function onKey({ id: tabId }) {
  try {
    const { service } = await chrome.storage.local.get("service");
    Object.assign(pairing, service);
    if (!pairing.token) await chrome.runtime.openOptionsPage();
    else if (tabsWithFrame.has(tabId)) await closeFrame(tabId);
    else await openFrame(tabId);
  } catch (error) {
    closeFrame(tabId);
    chrome.tabs.create({ url: `extension/pair.html#${encodeURIComponent(messageOf(error))}` });
  }
}

/**
 * @param {number} tabId
 * @param {{status?: string}} change
 */
function onTabUpdated(tabId, { status }) {
  if (status === "complete" && loans.has(tabId)) drawMarkers(tabId);
}

/**
 * Gives the frame the token and its capture. A web page may put overlay.html in a frame too, but has no pass for it.
 * @param {{pass?: string, done?: boolean}} message
 * @param {{tab?: {id: number}}} sender
 * @param {(answer: unknown) => void} reply
 */
function onFrameMessage({ pass, done }, { tab }, reply) {
  if (tab && done) closeFrame(tab.id);

  const loan = tab && loans.get(tab.id);
  if (!loan?.handover || loan.handover.pass !== pass) {
    reply(null);
    return;
  }
  reply({ ...pairing, tabId: tab?.id, session: loan.session, capture: loan.handover.capture });
  loan.handover = undefined;
}

// The token must be out of reach of the scripts that run in pages. Older browsers cannot set this, and refuse it.
Promise.allSettled([chrome.storage.local.setAccessLevel?.({ accessLevel: "TRUSTED_CONTEXTS" })]);

chrome.action.onClicked.addListener(onKey);
chrome.tabs.onUpdated.addListener(onTabUpdated);
chrome.runtime.onMessage.addListener(onFrameMessage);
