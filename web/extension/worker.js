// Lends the tab to the service when the person presses the key, and keeps its overlay and markers.
import { pause } from "../static/dom.js";
import { act, given, openSocket } from "../static/service.js";
import { spread } from "../static/spread.js";
import { chrome } from "./chrome.js";
import { draw } from "./page.js";
import { isShowing, lend } from "./relay.js";

/**
 * @typedef {object} Loan
 * @property {string} session
 * @property {{number: number, box: import("../static/state.js").Box, gone: boolean, hidden?: boolean}[]} markers
 * @property {{pass: string, capture: object}} [overlay] The pass is good once, for the frame that was opened with it.
 */

/** @type {Map<number, Loan>} */
const loans = new Map();

/** @param {number} tabId @param {string} frame @param {object[]} markers */
const drawIn = (tabId, frame, markers) =>
  chrome.scripting.executeScript({ target: { tabId }, func: draw, args: [frame, markers] });

/** @param {number} tabId */
async function showMarkers(tabId) {
  if (isShowing.has(tabId)) return;
  const shown =
    loans.get(tabId)?.markers.filter(({ gone, hidden, box }) => !gone && !hidden && box.y + box.height > 0) ?? [];
  const places = spread(
    shown.map(({ box }) => box),
    24,
    (await chrome.tabs.get(tabId)).width,
  );
  if (!isShowing.has(tabId))
    await drawIn(
      tabId,
      "",
      shown.map(({ number }, index) => ({ ...places[index], number })),
    );
}

/** The browser slides in a bar about the debugger, which shrinks the page. A picture from before that would be stale. @param {number} tabId */
async function awaitSteadyHeight(tabId) {
  const [steadyMs, deadline] = [400, Date.now() + 3000];
  for (let known = 0, since = Date.now(); Date.now() - since < steadyMs && Date.now() < deadline; await pause(40)) {
    const { height } = await chrome.tabs.get(tabId);
    if (height !== known) [known, since] = [height, Date.now()];
  }
}

/** @param {number} tabId */
async function borrow(tabId) {
  const session = await lend(tabId, () => {
    loans.delete(tabId);
    close(tabId);
  });
  /** @type {Loan} */
  const loan = { session, markers: [] };
  loans.set(tabId, loan);
  openSocket(`/v1/sessions/${session}/live?only=markers`).onmessage = ({ data }) => {
    loan.markers = JSON.parse(data).markers ?? [];
    showMarkers(tabId).catch(() => {}); // the tab may be loading, or gone
  };
  return loan;
}

/** @param {number} tabId */
function close(tabId) {
  isShowing.delete(tabId);
  showMarkers(tabId).catch(() => {});
}

/** @param {number} tabId */
async function point(tabId) {
  Object.assign(given, (await chrome.storage.local.get("service")).service);
  if (!given.token) return chrome.runtime.openOptionsPage();
  if (isShowing.has(tabId)) return close(tabId);
  const known = loans.get(tabId);
  const loan = known ?? (await borrow(tabId));
  isShowing.add(tabId);
  if (!known) await awaitSteadyHeight(tabId);
  await drawIn(tabId, "", []);
  loan.overlay = { pass: crypto.randomUUID(), capture: await act(loan.session, "capture") };
  await drawIn(tabId, chrome.runtime.getURL(`overlay.html#${loan.overlay.pass}`), []);
}

chrome.storage.local.setAccessLevel?.({ accessLevel: "TRUSTED_CONTEXTS" }).catch(() => {});

chrome.action.onClicked.addListener((/** @type {{id: number}} */ { id: tabId }) =>
  point(tabId).catch((error) => {
    close(tabId);
    chrome.tabs.create({ url: `extension/pair.html#${encodeURIComponent(error.message)}` });
  }),
);

chrome.tabs.onUpdated.addListener((/** @type {number} */ tabId, /** @type {{status?: string}} */ { status }) => {
  if (status === "complete" && loans.has(tabId) && !isShowing.has(tabId)) close(tabId);
});

// A web page may put overlay.html in a frame, but has no pass for it.
chrome.runtime.onMessage.addListener(
  (/** @type {any} */ message, /** @type {any} */ sender, /** @type {(answer: unknown) => void} */ reply) => {
    const loan = loans.get(sender.tab?.id);
    if (message.done) close(sender.tab.id);
    if (!message.pass || !loan || loan.overlay?.pass !== message.pass) return reply(null);
    reply({ ...given, session: loan.session, capture: loan.overlay?.capture });
    loan.overlay = undefined;
  },
);
