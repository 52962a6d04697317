// The checks before, and the read-back after, the steps that change a control.
import { allRoots, closest, focused, fold, holds, lineage, nextFrame, nextTask, queryAll, squash } from "../dom/dom.js";
import { allEditors, editorAround, editorKind, inputOf, linesOf } from "../dom/editor.js";
import {
  checkedState,
  currentValue,
  editorText,
  isDisabled,
  isSecret,
  isTextField,
  optionLabel,
} from "../dom/field.js";
import { holdsWords } from "../dom/match.js";
import { nameOf } from "../dom/name.js";
import { element, refOf } from "../dom/refs.js";
import { roleOf } from "../dom/role.js";
import { isInert, surfaceOf } from "../dom/visible.js";
import { activity, frameIds, pendingWork } from "../dom/watch.js";
import { follow } from "../snapshot/heal.js";
import { summary } from "../snapshot/target.js";
import { watchForCorrection } from "./correction.js";

/** The browser draws these as pickers, where keys mean different things in each locale. */
const SET_DIRECTLY = /^(date|time|month|week|datetime-local|range|color)$/;

/** @type {Record<string, string>} */
const FAMILIES = {
  text: "input:not([type=hidden],[type=checkbox],[type=radio],[type=file],[aria-hidden=true]),textarea,[contenteditable]:not([contenteditable=false])",
  choice: "select,[role=combobox],[role=listbox],[aria-haspopup]",
  toggle:
    "input[type=checkbox],input[type=radio],[aria-checked],[aria-pressed],[role=checkbox],[role=switch],[role=radio]",
  file: "input[type=file]",
};

/**
 * The control that a target stands for: itself, its label's, or the only one inside it.
 * @param {{ref: number, family: string}} request
 */
export function control({ ref, family }) {
  const target = element(ref);
  if (!target) return { problem: "gone" };
  const code = family === "text" ? codeEditorOf(target) : null;
  if (code) return { ...state(code), ref: refOf(code) };
  const selector = FAMILIES[family];
  const labelled = /** @type {HTMLLabelElement | null} */ (closest(target, "label"))?.control;
  const editor =
    family === "text" && target instanceof HTMLElement && target.isContentEditable ? closest(target, selector) : null;
  const inner = () => queryAll(selector, target).filter((candidate) => family === "file" || surfaceOf(candidate));
  const candidates = target.matches(selector)
    ? [target]
    : editor
      ? [editor]
      : labelled?.matches(selector)
        ? [labelled]
        : inner();
  const found = candidates.length === 1 ? candidates[0] : null;
  return { ...(found ? state(found) : {}), ref: found ? refOf(found) : 0 };
}

/** The code editor that a target is a part of, or the only one that it holds. @param {Element} target */
function codeEditorOf(target) {
  const around = editorAround(target);
  // An editor's search box is a field of its own.
  if (around) return target.matches(FAMILIES.text) && target !== inputOf(around) ? null : around;
  const held = allEditors().filter((editor) => holds(target, editor) && surfaceOf(editor));
  return held.length === 1 ? held[0] : null;
}

/** @param {HTMLInputElement} input */
function shownAround(input) {
  const wrappers = [...lineage(input)].slice(1, 4).filter((outer) => !outer.querySelector("[role=option]"));
  return wrappers
    .map((outer) => (outer instanceof HTMLElement ? squash(outer.innerText).slice(0, 1000) : ""))
    .join(" ");
}

/** @param {Element} field */
function state(field) {
  const kind = editorKind(field);
  if (kind) {
    const keys = inputOf(field);
    const readonly = keys?.ariaReadOnly === "true" || keys?.getAttribute("contenteditable") === "false";
    return {
      role: "textbox",
      editor: kind.terminal ? "terminal" : "code",
      value: linesOf(field),
      readonly,
      hasFocus: keys === focused(),
    };
  }
  const role = roleOf(field);
  const input = field instanceof HTMLInputElement ? field : null;
  const rich = !isTextField(field) && field instanceof HTMLElement && field.isContentEditable;
  const checked = checkedState(field);
  return {
    tag: field.localName,
    role,
    type: input?.type,
    value: rich ? editorText(/** @type {HTMLElement} */ (field)) : currentValue(field, role),
    rawValues:
      field instanceof HTMLSelectElement ? [...field.selectedOptions].map((option) => option.value) : undefined,
    // A combobox may show its choice beside its input, as a chip.
    text:
      role === "combobox" && input
        ? shownAround(input)
        : field instanceof HTMLElement
          ? squash(field.innerText).slice(0, 5000)
          : "",
    secret: isSecret(field),
    checked: checked === undefined ? undefined : String(checked),
    selected: field.ariaSelected === "true",
    expanded: field.ariaExpanded === "true",
    disabled: isDisabled(field),
    readonly: (isTextField(field) && field.readOnly) || field.ariaReadOnly === "true",
    direct: input !== null && SET_DIRECTLY.test(input.type),
    rich,
    multiple:
      /** @type {HTMLInputElement} */ (field).multiple === true ||
      closest(field, "[aria-multiselectable=true]") !== null,
    hasFocus: holds(field, focused()),
  };
}

/** @param {{ref: number}} request */
export async function read({ ref }) {
  await nextTask();
  const field = element(ref) ?? follow(ref).element;
  if (field && editorKind(field)) await nextFrame(); // they draw at the next frame
  return field ? { ...state(field), ref } : { problem: "gone" };
}

/** Whether a field of this type can hold a value. @param {{ref: number, text: string}} request */
export function accepts({ ref, text }) {
  const field = element(ref);
  if (!(field instanceof HTMLInputElement) || text === "") return { accepted: true };
  if (field.type === "range") return { accepted: text.trim() !== "" && Number.isFinite(Number(text)) };
  if (field.type === "color") return { accepted: /^#[0-9a-f]{6}$/i.test(text) };
  const probe = Object.assign(document.createElement("input"), { type: field.type, value: text });
  return { accepted: probe.value !== "" || !(field.type === "number" || SET_DIRECTLY.test(field.type)) };
}

/** Focuses an element, and selects what typing should replace. @param {{ref: number, select: "" | "all" | "end"}} request */
export async function focus({ ref, select }) {
  const target = element(ref);
  const field = (target && inputOf(target)) ?? target;
  if (!(field instanceof HTMLElement || field instanceof SVGElement)) return { problem: "gone" };
  if (isInert(field)) return { problem: "inert" };
  watchForCorrection(field);
  const hadFocus = holds(field, focused());
  if (!hadFocus) field.focus({ preventScroll: true });
  const busy = () => pendingWork(Date.now() - 5, Date.now() + 30).sure > 0;
  // Masks place the caret from a timer after the focus, which would undo the selection.
  for (let i = 0; i < 8 && select && !hadFocus && busy(); i++) await new Promise((resolve) => setTimeout(resolve, 5));
  if (select && isTextField(field)) {
    field.select();
    if (select === "end") getSelection()?.modify("move", "forward", "documentboundary");
  } else if (select) {
    getSelection()?.selectAllChildren(field);
    if (select === "end") getSelection()?.collapseToEnd();
  }
  // A short field in a row of them passes the focus on at each character.
  const isBox = field instanceof HTMLInputElement && field.maxLength >= 0 && field.maxLength <= 4;
  return {
    hasFocus: holds(field, focused()) || field === document.body,
    hearsKeys: isBox || pendingWork(0, 0).hasKeyListeners,
  };
}

/** Gives a code editor text as a paste, which it takes with no indenting and no closing of brackets. @param {{ref: number, text: string}} request */
export function paste({ ref, text }) {
  const editor = element(ref);
  if (!editor) return { problem: "gone" };
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  inputOf(editor)?.dispatchEvent(
    new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
  return {};
}

/** How often the page's text holds some words. @param {{words: string}} request */
export function timesShown({ words }) {
  const roots = activity.hasShadowRoots ? allRoots() : [document];
  const text = roots.map((root) => (root instanceof Document ? root.body : root)?.textContent ?? "").join(" ");
  return { times: text.toLowerCase().split(words.toLowerCase()).length - 1 };
}

/** What has the keyboard's focus. */
export function atFocus() {
  const active = focused();
  const field = editorAround(active) ?? active;
  if (!field || field === document.body) return {};
  const takesText =
    isTextField(field) || editorKind(field) !== undefined || (field instanceof HTMLElement && field.isContentEditable);
  return { match: summary(field), frame: frameIds.get(field), takesText };
}

/** The setters of this world bypass a framework's own, so the events count as a person's change. @param {Element} field */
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

/** Chooses options of a <select>, by value or by label. @param {{ref: number, values: string[], exact: boolean}} request */
export function choose({ ref, values, exact }) {
  const select = /** @type {HTMLSelectElement | null} */ (element(ref));
  if (!select) return { problem: "gone" };
  const options = [...select.options].filter((option) => !option.hidden);
  /** @param {HTMLOptionElement[]} list */
  const listed = (list) => list.slice(0, 50).map((option) => ({ label: optionLabel(option), value: option.value }));
  /** @type {HTMLOptionElement[]} */
  const chosen = [];
  for (const value of values) {
    const wanted = fold(value);
    const tiers = [
      options.filter((option) => option.value === value || optionLabel(option) === squash(value)),
      options.filter((option) => fold(optionLabel(option)) === wanted || fold(option.value) === wanted),
      options.filter((option) => !exact && holdsWords(optionLabel(option), wanted.replace(/…$/, ""))),
    ];
    const matches = tiers.find((tier) => tier.length > 0) ?? [];
    const enabled = matches.filter((option) => !option.matches(":disabled"));
    if (matches.length === 0)
      return {
        refusal: "missing",
        wanted: value,
        options: listed(options.filter((option) => !option.matches(":disabled"))),
      };
    if (enabled.length === 0) return { refusal: "disabled", wanted: value };
    if (new Set(enabled.map((option) => option.value)).size > 1)
      return { refusal: "ambiguous", wanted: value, options: listed(enabled) };
    chosen.push(enabled[0]);
  }
  const unchanged = [...select.options].every((option) => option.selected === chosen.includes(option));
  if (!unchanged) {
    select.focus({ preventScroll: true });
    if (select.multiple) for (const option of select.options) option.selected = chosen.includes(option);
    else select.selectedIndex = chosen[0].index;
    announce(select);
  }
  return { unchanged, options: listed(chosen.sort((a, b) => a.index - b.index)) };
}

/**
 * The list that a combobox has opened, and the name of the option that a label or a value means.
 * @param {{ref: number, value: string}} request
 */
export function popupOf({ ref, value }) {
  const box = element(ref);
  const id = box?.getAttribute("aria-controls") ?? box?.getAttribute("aria-owns") ?? "";
  const root = /** @type {Document | undefined} */ (box?.getRootNode());
  const list = box?.role === "listbox" ? box : root?.getElementById(id.split(" ")[0]);
  const options = queryAll("[role=option]").filter(surfaceOf);
  const byValue = options.find(
    (option) => (option.getAttribute("data-value") ?? option.getAttribute("value")) === value,
  );
  const text =
    byValue && !options.some((option) => fold(nameOf(option, "option")) === fold(value))
      ? nameOf(byValue, "option")
      : value;
  return { ref: list && surfaceOf(list) ? refOf(list) : 0, text };
}

/** Scrolls the open list of options by most of its height, since a long one draws only those in view. @param {{fromTop: boolean}} request */
export async function scrollOptions({ fromTop }) {
  const option = queryAll("[role=option]").findLast(surfaceOf);
  const isPane = (/** @type {Element} */ outer) =>
    outer.scrollHeight > outer.clientHeight + 1 && /auto|scroll|hidden/.test(getComputedStyle(outer).overflowY);
  const pane = [...lineage(option ?? null)]
    .slice(1, 7)
    .find((outer) => outer !== document.body && outer !== document.documentElement && isPane(outer));
  if (!pane) return { moved: false };
  const before = pane.scrollTop;
  pane.scrollTo({ top: fromTop ? 0 : before + pane.clientHeight * 0.9, behavior: "instant" });
  await nextFrame();
  await nextFrame();
  return { moved: fromTop || pane.scrollTop > before };
}
