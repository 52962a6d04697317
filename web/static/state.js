// What the parts of the workbench share, and how they hear of changes to it.
/** @import { Draft, Marker, Note, PageState, SessionInfo } from "./types.js" */

export const state = {
  /** Whether the service answers. */
  online: true,
  /** @type {SessionInfo[]} */
  sessions: [],
  /** The id of the session in view, or "" on the start page. */
  session: "",
  /** @type {PageState | null} */
  page: null,
  /** The address from before a restart, while its app does not answer yet. */
  awaitedAddress: "",
  /**
   * The draft while commenting, and null while browsing.
   * @type {Draft | null}
   */
  draft: null,
  /** @type {Map<string, Note>} */
  notes: new Map(),
  /** @type {Marker[]} */
  markers: [],
  /** The id of the note that the person chose last. */
  selected: "",
  /** Whether the picture is shrunk to the pane. */
  fit: true,
  /** Screen pixels for each CSS pixel of the page. */
  zoom: 1,
};

/** @typedef {keyof typeof state} Key */

/** @type {{keys: Key[], listener: () => void}[]} */
const watchers = [];

/**
 * Calls a listener after each update of one of the keys.
 * @param {Key[]} keys
 * @param {() => void} listener
 */
export function watch(keys, listener) {
  watchers.push({ keys, listener });
}

/** @param {Partial<typeof state>} changes */
export function update(changes) {
  Object.assign(state, changes);
  for (const { keys, listener } of watchers) {
    if (keys.some((key) => key in changes)) listener();
  }
}

/**
 * Changes the draft, if there is one.
 * @param {Partial<Draft>} changes
 */
export function revise(changes) {
  if (state.draft) update({ draft: { ...state.draft, ...changes } });
}
