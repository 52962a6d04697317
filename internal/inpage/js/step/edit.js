// The checks before, and the read-back after, the steps that change a control.
import { allRoots, closest, focused, holds, nextFrame, nextTask, queryAll, squash } from "../dom/dom.js";
import { allEditors, editorAround, editorKind, inputOf, linesOf } from "../dom/editor.js";
import { checkedState, currentValue, editorText, isDisabled, isSecret, isTextField } from "../dom/field.js";
import { element, refOf } from "../dom/refs.js";
import { roleOf } from "../dom/role.js";
import { isInert, surfaceOf } from "../dom/visible.js";
import { activity, frameIds, pendingWork } from "../dom/watch.js";
import { follow } from "../snapshot/heal.js";
import { summary } from "../snapshot/target.js";
import { watchForCorrection } from "./correction.js";
import { partsFrom } from "./segments.js";

/**
 * Mirrors field in Go.
 * @typedef {object} Field
 * @property {string} [problem]
 * @property {number} [ref]
 * @property {string} [tag]
 * @property {string} [role]
 * @property {string} [type]
 * @property {string} [value]
 * @property {string[]} [rawValues]
 * @property {string} [text]
 * @property {boolean} [secret]
 * @property {string} [checked]
 * @property {boolean} [disabled]
 * @property {boolean} [readonly]
 * @property {boolean} [direct]
 * @property {boolean} [rich]
 * @property {string} [editor]
 * @property {string} [frame]
 * @property {boolean} [multiple]
 * @property {boolean} [hasFocus]
 */

/** @typedef {{text: string, updateSelection: (start: number, end: number) => void}} EditContext */

/** The browser draws these as pickers, where keys mean different things in each locale. */
const SET_DIRECTLY = /^(date|time|month|week|datetime-local|range|color)$/;
const MAX_TEXT = 5000;

/** @type {Record<string, string>} */
const FAMILIES = {
  text:
    "input:not([type=hidden],[type=checkbox],[type=radio],[type=file],[aria-hidden=true]),textarea," +
    "[contenteditable]:not([contenteditable=false])",
  toggle:
    "input[type=checkbox],input[type=radio],[aria-checked],[aria-pressed],[role=checkbox],[role=switch],[role=radio]",
  file: "input[type=file]",
};

/**
 * The model of an editor that draws its text itself.
 * @param {Element | null} host
 */
function editContextOf(host) {
  return /** @type {{editContext?: EditContext | null} | null} */ (host)?.editContext ?? null;
}

/** @param {Element} field */
function isRich(field) {
  if (isTextField(field) || !(field instanceof HTMLElement)) return false;
  return field.isContentEditable || editContextOf(field) !== null;
}

/** @param {Element[]} candidates */
function only(candidates) {
  return candidates.length === 1 ? candidates[0] : null;
}

/**
 * The control of a family that a target is, labels, or alone holds.
 * @param {Element} target @param {string} family
 */
function memberOf(target, family) {
  const selector = FAMILIES[family];
  if (target.matches(selector)) return target;

  const labelled = /** @type {HTMLLabelElement | null} */ (closest(target, "label"))?.control;
  if (labelled?.matches(selector)) return labelled;
  // A file input is nearly always hidden behind a button.
  return only(queryAll(selector, target).filter((inner) => family === "file" || surfaceOf(inner)));
}

/**
 * The code editor that a target is a part of, or the only one that it holds.
 * @param {Element} target
 */
function codeEditorOf(target) {
  const around = editorAround(target);
  if (!around) return only(allEditors().filter((editor) => holds(target, editor) && surfaceOf(editor)));

  const isSearchBox = target.matches(FAMILIES.text) && target !== inputOf(around);
  return isSearchBox ? null : around;
}

/**
 * What takes the text that is typed at a target.
 * @param {Element} target
 */
function textControlOf(target) {
  const code = codeEditorOf(target);
  if (code) return code;
  if (partsFrom(target).length > 0 || editContextOf(target) || frameIds.has(target)) return target;
  // In design mode, no element has the attribute.
  if (isRich(target)) return closest(target, FAMILIES.text) ?? document.body;

  const field = memberOf(target, "text");
  if (field) return field;
  if (target.role === "slider") return target;

  const isOtherKind = (/** @type {Element} */ inner) =>
    inner.role === "slider" || frameIds.has(inner) || editContextOf(inner) !== null;
  return only(queryAll("*", target).filter((inner) => isOtherKind(inner) && surfaceOf(inner)));
}

/**
 * The control that a target stands for. Its ref is 0 if there is none.
 * @param {{ref: number, family: string}} request
 * @returns {Field}
 */
export function control({ ref, family }) {
  const target = element(ref);
  if (!target) return { problem: "gone" };

  const found = family === "text" ? textControlOf(target) : memberOf(target, family);
  return found ? { ...stateOf(found), ref: refOf(found) } : { ref: 0 };
}

/** The body of this document, for a step whose target is its frame. */
export function body() {
  return summary(document.body ?? document.documentElement);
}

/** @param {Element} editor @returns {Field} */
function stateOfCodeEditor(editor) {
  const keys = inputOf(editor);
  return {
    role: "textbox",
    editor: editorKind(editor)?.terminal ? "terminal" : "code",
    value: linesOf(editor),
    readonly: keys?.ariaReadOnly === "true" || keys?.getAttribute("contenteditable") === "false",
    hasFocus: keys === focused(),
  };
}

/** @param {Element} field @param {string} role */
function valueIn(field, role) {
  if (!isRich(field)) return currentValue(field, role);
  return editContextOf(field)?.text ?? editorText(/** @type {HTMLElement} */ (field));
}

/**
 * The way of typing that a control needs, if it is not the usual one.
 * @param {Element} field @param {string} role
 */
function specialKindOf(field, role) {
  if (field instanceof HTMLInputElement) return "";
  if (role === "slider") return "slider";
  return partsFrom(field).length > 0 ? "parts" : "";
}

/** @param {Element} field @returns {Field} */
function stateOf(field) {
  if (editorKind(field)) return stateOfCodeEditor(field);

  const role = roleOf(field);
  const input = field instanceof HTMLInputElement ? field : null;
  const select = field instanceof HTMLSelectElement ? field : null;
  return {
    tag: field.localName,
    role,
    type: input?.type,
    value: valueIn(field, role),
    rawValues: select ? [...select.selectedOptions].map((option) => option.value) : undefined,
    text: field instanceof HTMLElement ? squash(field.innerText).slice(0, MAX_TEXT) : "",
    secret: isSecret(field),
    checked: checkedState(field)?.toString(),
    disabled: isDisabled(field),
    readonly: (isTextField(field) && field.readOnly) || field.ariaReadOnly === "true",
    direct: input !== null && SET_DIRECTLY.test(input.type),
    rich: isRich(field),
    editor: specialKindOf(field, role),
    frame: frameIds.get(field),
    multiple: (input ?? select)?.multiple,
    hasFocus: holds(field, focused()) && (field !== document.body || document.hasFocus()),
  };
}

/** @param {{ref: number}} request @returns {Promise<Field>} */
export async function read({ ref }) {
  await nextTask();
  const field = element(ref) ?? follow(ref).element;
  if (!field) return { problem: "gone" };

  if (editorKind(field)) await nextFrame(); // they draw at the next frame
  return { ...stateOf(field), ref };
}

/**
 * Whether a field of this type can hold a value.
 * @param {{ref: number, text: string}} request
 */
export function accepts({ ref, text }) {
  const field = element(ref);
  if (!(field instanceof HTMLInputElement) || text === "") return true;
  if (field.type === "range") return text.trim() !== "" && Number.isFinite(Number(text));
  if (field.type === "color") return /^#[0-9a-f]{6}$/i.test(text);

  // The browser empties a field that is given a value of the wrong form.
  const probe = Object.assign(document.createElement("input"), { type: field.type, value: text });
  return probe.value !== "";
}

/** Masks place the caret from a timer after the focus, which would undo a selection. */
async function awaitCaretTimers() {
  const isTimerDue = () => pendingWork(Date.now() - 5, Date.now() + 30).sure > 0;
  for (let round = 0; round < 8 && isTimerDue(); round++) {
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}

/** @param {Element} field @param {boolean} onlyEnd */
function selectContent(field, onlyEnd) {
  if (isTextField(field)) {
    field.select();
    // A number or an email has no selection range to set.
    if (onlyEnd) getSelection()?.modify("move", "forward", "documentboundary");
    return;
  }

  getSelection()?.selectAllChildren(field);
  if (onlyEnd) getSelection()?.collapseToEnd();
  const context = editContextOf(field);
  context?.updateSelection(onlyEnd ? context.text.length : 0, context.text.length);
}

/**
 * Focuses an element, and selects what typing should replace.
 * @param {{ref: number, select: string}} request select is "all", "end", or "" to leave the caret.
 */
export async function focus({ ref, select }) {
  const target = element(ref);
  const field = (target && inputOf(target)) ?? target;
  if (!(field instanceof HTMLElement || field instanceof SVGElement)) return { problem: "gone" };
  if (isInert(field)) return { problem: "inert" };

  watchForCorrection(field);
  // A body counts as its document's active element even while another frame has the keys.
  const isBody = field === document.body;
  if (isBody) window.focus();
  if (isBody || !holds(field, focused())) {
    field.focus({ preventScroll: true });
    if (select) await awaitCaretTimers();
  }
  if (select) selectContent(field, select === "end");

  // A short field in a row of them passes the focus on at each character.
  const isShort = field instanceof HTMLInputElement && field.maxLength >= 0 && field.maxLength <= 4;
  return {
    hasFocus: isBody || holds(field, focused()),
    hearsKeys: isShort || pendingWork(0, 0).hasKeyListeners,
  };
}

/**
 * Gives a code editor text as a paste, which it takes with no indenting and no closing of brackets.
 * @param {{ref: number, text: string}} request
 */
export function paste({ ref, text }) {
  const editor = element(ref);
  if (!editor) return { problem: "gone" };

  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  inputOf(editor)?.dispatchEvent(event);
  return {};
}

/**
 * How often the page's text holds a word.
 * @param {{word: string}} request
 */
export function timesShown({ word }) {
  const roots = activity.hasShadowRoots ? allRoots() : [document];
  const texts = roots.map((root) => (root instanceof Document ? root.body : root)?.textContent ?? "");
  return texts.join(" ").toLowerCase().split(word.toLowerCase()).length - 1;
}

/** What has the keyboard's focus. */
export function atFocus() {
  const active = focused();
  const field = editorAround(active) ?? active;
  if (!field) return {};

  const takesText = isTextField(field) || isRich(field) || editorKind(field) !== undefined;
  if (field === document.body && !takesText) return {};
  return { match: summary(field), frame: frameIds.get(field), takesText };
}

/**
 * The setters of this world bypass a framework's own, so the events count as a person's change.
 * @param {Element} field
 */
export function announce(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** @param {{ref: number, text: string}} request */
export function setValue({ ref, text }) {
  const field = /** @type {HTMLInputElement | null} */ (element(ref));
  if (!field) return { problem: "gone" };
  field.value = text;
  announce(field);
  return {};
}
