// Where a window keeps its draft and its unsaved words. No other open window sees them.

/**
 * @typedef {object} DraftStore
 * @property {(key: string) => string | null} getItem
 * @property {(key: string, value: string) => void} setItem
 * @property {(key: string) => void} removeItem
 */

export const DRAFT_KEY = "sightline.draft";
const WORDS_KEY = "sightline.unsent";
/** Set while a window shows the workbench. A duplicated tab starts with a copy of its storage, and so finds this. */
const IN_USE_KEY = "sightline.in-use";
/** Names the entry under which this window left its words when it was last unloaded. */
const LEFT_AS_KEY = "sightline.left-as";
/** The start of the keys, in the storage of all windows, of words whose window was closed. */
const LEFT_PREFIX = "sightline.left.";

/**
 * A frame in another site's page may have no storage, so the extension gives its own.
 * @type {DraftStore | null}
 */
let extensionStore = null;

/** @param {DraftStore} store */
export function useStore(store) {
  extensionStore = store;
}

export function windowStore() {
  return extensionStore ?? sessionStorage;
}

/** @param {string} words */
export function keepWords(words) {
  windowStore().setItem(WORDS_KEY, words);
}

function takeWordsOfClosedWindow() {
  const key = Object.keys(localStorage).find((name) => name.startsWith(LEFT_PREFIX));
  if (!key) return "";
  const words = localStorage.getItem(key) ?? "";
  localStorage.removeItem(key);
  return words;
}

/** The words that were never saved: this window's own, or else those of one that was closed. */
export function unsavedWords() {
  const own = windowStore().getItem(WORDS_KEY) ?? "";
  return own || extensionStore ? own : takeWordsOfClosedWindow();
}

function forgetDraft() {
  sessionStorage.removeItem(DRAFT_KEY);
  sessionStorage.removeItem(WORDS_KEY);
}

function isDuplicatedTab() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  // A tab that crashed or was put to sleep had no time to clear the mark.
  const isRevived = navigation?.type === "reload" || Reflect.get(document, "wasDiscarded") === true;
  return sessionStorage.getItem(IN_USE_KEY) !== null && !isRevived;
}

/** A window cannot tell whether it is closing or reloading, so it leaves its words for others either way. */
function leave() {
  sessionStorage.removeItem(IN_USE_KEY);
  const words = sessionStorage.getItem(WORDS_KEY);
  if (!words) return;
  const key = LEFT_PREFIX + crypto.getRandomValues(new Uint32Array(1))[0];
  localStorage.setItem(key, words);
  sessionStorage.setItem(LEFT_AS_KEY, key);
}

/** Takes back the words that this window left, unless another has taken them meanwhile. */
function arrive() {
  sessionStorage.setItem(IN_USE_KEY, "true");
  const key = sessionStorage.getItem(LEFT_AS_KEY);
  if (!key) return;
  if (localStorage.getItem(key) === null) forgetDraft();
  localStorage.removeItem(key);
  sessionStorage.removeItem(LEFT_AS_KEY);
}

export function claimWindowStorage() {
  if (isDuplicatedTab()) forgetDraft();
  arrive();
  addEventListener("pagehide", leave);
  addEventListener("pageshow", arrive);
}
