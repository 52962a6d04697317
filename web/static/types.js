// The shapes of what the service sends, and of a draft. Only the type checker reads this file.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Point & Size} Box */

/**
 * Where an element is written.
 * @typedef {object} Source
 * @property {string} [file]
 * @property {number} [line]
 * @property {number} [column]
 * @property {string} [component]
 * @property {Source} [edit_at]
 */

/**
 * @typedef {object} PickedElement
 * @property {string} ref
 * @property {string} tag
 * @property {string} name
 * @property {Box} box
 * @property {string} [text]
 * @property {Record<string, string>} [attributes]
 * @property {Record<string, string>} [styles]
 * @property {Source} [source]
 * @property {PickedElement[]} [ancestors] Innermost first.
 */

/**
 * @typedef {object} Pick
 * @property {string} kind
 * @property {Box} box
 * @property {PickedElement[]} elements
 * @property {string} [selected_text]
 * @property {boolean} [on_text]
 * @property {boolean} image_only
 * @property {string} [reason] Why only the picture is kept.
 */

/**
 * @typedef {object} PickRequest
 * @property {Point} [point]
 * @property {Point[]} [points]
 * @property {string} [target]
 * @property {{from: Point, to: Point}} [text_range]
 * @property {Box} [region]
 * @property {string} [mode]
 */

/** @typedef {{tool: string, color: string, width: number, points: Point[]}} Mark */
/** @typedef {{region: Box, marks: Mark[], undone: Mark[]}} Region */
/** @typedef {Size & {capture_id: string, image_url: string, scale: number, scroll: Point}} Capture */

/**
 * A note that is being written, with the frozen picture that it is on.
 * @typedef {object} Draft
 * @property {string} session
 * @property {Capture} capture
 * @property {boolean} pasted Whether the capture is of a pasted picture.
 * @property {PickRequest | null} request
 * @property {Pick | null} pick
 * @property {Point[]} points Where the person clicked, one for each element.
 * @property {PickedElement[]} chain The element that was clicked, then its ancestors.
 * @property {Region[]} regions
 * @property {number} active The region that undo, redo and Delete apply to.
 * @property {string} comment
 * @property {string} intent
 * @property {string} severity
 * @property {Record<string, Record<string, string>>} adjustments What was typed under Adjust, by ref and field.
 * @property {string} reference A pasted picture, as base64.
 * @property {{key: string, subject: string, unanswered?: string[]} | null} attempt The last try to save it, which may have
 *   arrived, with the keys of all the tries that got no answer.
 */

/**
 * @typedef {object} Question
 * @property {string} id
 * @property {string} question
 * @property {string[]} [choices]
 * @property {boolean} waiting False between an agent's calls, and after it has given up.
 */

/** @typedef {{id: string, name?: string, title: string, url: string, questions?: Question[]}} SessionInfo */
/** @typedef {{id: string, name: string, state: string, download_url: string}} Download */
/** @typedef {{id: number, title: string, url: string, current: boolean}} Tab */
/** @typedef {{type: string, message: string, default_text?: string}} PageDialog */

/**
 * @typedef {object} PageState
 * @property {string} id
 * @property {string} [name]
 * @property {string} url
 * @property {string} page_id
 * @property {Size} viewport
 * @property {number} scale Below 1 when a phone shrinks a page that is wider than its screen.
 * @property {boolean} loading
 * @property {number} status
 * @property {string} [file_path]
 * @property {boolean} [attached] Whether it is a tab of the person's own browser.
 * @property {boolean} [pasted] Whether it shows a pasted picture.
 * @property {number} [chooser] The number of the file chooser that waits.
 * @property {Download[]} downloads
 * @property {Tab[]} tabs
 * @property {{code: string, message: string}} [error]
 * @property {PageDialog} [dialog]
 */

/**
 * Where a note lies in the page now.
 * @typedef {object} Marker
 * @property {string} id
 * @property {number} number
 * @property {Box} box
 * @property {boolean} gone Its element was not found, and the box is where it was.
 * @property {boolean} [hidden] A pane has scrolled it out of sight.
 */

/**
 * @typedef {object} Outcome
 * @property {"changed" | "unchanged" | "not_checked"} [state]
 * @property {string} [reason]
 * @property {string} summary
 * @property {string[]} [unmet]
 */

/** @typedef {{role: string, kind: string, body: string}} Message */
/** @typedef {{action: string} & Record<string, unknown>} Step */

/**
 * @typedef {object} NoteFields
 * @property {string} id
 * @property {number} number
 * @property {string} status
 * @property {string} comment
 * @property {string} intent
 * @property {string} severity
 * @property {string} url
 * @property {string} page_id
 * @property {string} [current_page_id]
 * @property {string} [project]
 * @property {string} [project_root]
 * @property {string} updated_at
 * @property {boolean} [held]
 * @property {string} crop_url
 * @property {string} [after_url]
 * @property {string} [wanted_url]
 * @property {string} [reference_url]
 * @property {{label: string, crop_url: string}[]} regions
 * @property {{css?: string, text?: string}} [wanted]
 * @property {Step[]} [steps]
 * @property {Outcome} [outcome]
 * @property {Message[]} thread
 */

/** @typedef {Pick & NoteFields} Note */

export {};
