// What the parts of the workbench share, and how they hear of changes to it.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{file?: string, line?: number, column?: number, component?: string, reason?: string, edit_at?: Source}} Source */
/** @typedef {{ref: string, tag: string, name: string, text?: string, box: Box, source?: Source, ancestors?: Picked[]}} Picked */
/** @typedef {{kind: string, box: Box, elements: Picked[], selected_text?: string, on_text?: boolean, image_only: boolean, reason?: string}} Pick */
/** @typedef {{tool: string, color: string, width: number, points: Point[]}} Mark */
/** @typedef {{region: Box, marks: Mark[], undone: Mark[]}} Region */
/** @typedef {{capture_id: string, image_url: string, width: number, height: number, scale: number, scroll: Point}} Capture */

/**
 * A note that is being written, with the frozen picture that it is on.
 * @typedef {object} Draft
 * @property {string} session
 * @property {Capture} capture
 * @property {{points?: Point[], target?: string, text_range?: object, region?: Box, mode?: string} | null} request
 * @property {Pick | null} pick
 * @property {Point[]} points Where the person clicked, one for each element.
 * @property {Picked[]} chain The element that was clicked, then its ancestors.
 * @property {Region[]} regions
 * @property {number} active The region that undo, redo and Delete apply to.
 * @property {string} comment
 * @property {string} intent
 * @property {string} severity
 * @property {string} key Makes a second try to save it the same note.
 * @property {Record<string, string>} wanted What the person has tried on the element: CSS properties, and `text`.
 * @property {string} reference A pasted picture, as base64.
 */

/**
 * @typedef {object} PageState
 * @property {string} id
 * @property {string} url
 * @property {string} page_id
 * @property {{width: number, height: number}} viewport
 * @property {number} scale Below 1 when a phone shrinks a page that is wider than its screen.
 * @property {boolean} pinned
 * @property {boolean} loading
 * @property {string} [name]
 * @property {number} status
 * @property {string} [file_path]
 * @property {boolean} attached
 * @property {boolean} asks_for_files
 * @property {{id: string, name: string, state: string, download_url: string}[]} downloads
 * @property {{id: number, title: string, url: string, current: boolean}[]} tabs
 * @property {{code: string, message: string}} [error]
 * @property {{type: string, message: string, default_text?: string}} [dialog]
 */

/**
 * @typedef {Pick & {
 *   id: string, number: number, status: string, comment: string, intent: string, severity: string, url: string, page_id: string,
 *   crop_url: string, after_url?: string, project_root?: string, project?: string, current_page_id?: string, updated_at: string,
 *   held?: boolean, wanted_url?: string, reference_url?: string, steps?: object[], outcome?: {summary: string, unmet?: string[]},
 *   wanted?: {css?: string, text?: string},
 *   regions: {label: string, crop_url: string}[], thread: {role: string, kind: string, body: string}[],
 * }} Note
 */

export const state = {
  online: true,
  session: "",
  /** @type {PageState | null} */
  page: null,
  /** The draft while commenting, and null while browsing. @type {Draft | null} */
  draft: null,
  /** @type {Map<string, Note>} */
  notes: new Map(),
  /** @type {{id: string, box: Box, gone: boolean, hidden?: boolean}[]} */
  markers: [],
  /** The id of the note that the person chose last. */
  selected: "",
  fit: true,
  /** Screen pixels for each CSS pixel of the page. */
  zoom: 1,
};

/** @typedef {keyof typeof state} Key */
/** @type {{keys: Key[], render: () => void}[]} */
const listeners = [];

/** @param {Key[]} keys @param {() => void} render */
export function watch(keys, render) {
  listeners.push({ keys, render });
}

/** @param {Partial<typeof state>} changes */
export function update(changes) {
  Object.assign(state, changes);
  for (const { keys, render } of listeners) if (keys.some((key) => key in changes)) render();
}

/** @param {Partial<Draft>} changes */
export function revise(changes) {
  if (state.draft) update({ draft: { ...state.draft, ...changes } });
}
