// Brings the page that was in view back after a restart of the service.
import { report } from "../dom.js";
import { hasCode } from "../service.js";
import { state, update, watch } from "../state.js";

/** @import { Size } from "../types.js" */

/** @typedef {{viewport: Size, url?: string, file_path?: string}} LastPage */

const LAST_PAGE_KEY = "sightline.last";
/** Each try costs the service a new session. */
const RETRY_MS = 2000;

let nextTry = 0;

function remember() {
  const { page } = state;
  const canBeReopened = page?.url.startsWith("http") && !page.attached && !page.pasted && !page.error;
  if (!page || !canBeReopened) return;

  // The address at which a file is served ends with the service.
  const where = page.file_path ? { file_path: page.file_path } : { url: page.url };
  localStorage.setItem(LAST_PAGE_KEY, JSON.stringify({ viewport: page.viewport, ...where }));
}

export function forgetLastPage() {
  localStorage.removeItem(LAST_PAGE_KEY);
  update({ awaitedAddress: "" });
}

/**
 * The page stays remembered while its app does not answer, since the service may have come back first.
 * @param {(options: LastPage) => Promise<string>} createSession
 * @returns {Promise<string>} The new session, or "".
 */
export async function reopenLastPage(createSession) {
  /** @type {LastPage | null} */
  const last = JSON.parse(localStorage.getItem(LAST_PAGE_KEY) ?? "null");
  if (!last || document.hidden || Date.now() < nextTry) return "";

  try {
    return await createSession(last);
  } catch (error) {
    nextTry = Date.now() + RETRY_MS;
    if (hasCode(error, "invalid", "forbidden", "not_found")) {
      forgetLastPage();
      report(error);
    } else if (localStorage.getItem(LAST_PAGE_KEY)) {
      update({ awaitedAddress: last.url ?? last.file_path });
    }
    return "";
  }
}

export function startLastPage() {
  watch(["page"], remember);
  watch(["session"], () => update({ awaitedAddress: "" }));
}
