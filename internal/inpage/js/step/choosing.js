// The stages of one select step on a dropdown that a page draws itself. Go clicks and types between them.
import { boxOf, closest, focused, fold, holds, intersect, parentOf, queryAll } from "../dom/dom.js";
import { checkedState, isDisabled, isTextField, optionLabel } from "../dom/field.js";
import { holdsWords } from "../dom/match.js";
import { element, refOf } from "../dom/refs.js";
import { isOnTop, isPainted } from "../dom/visible.js";
import { summary } from "../snapshot/target.js";
import { decide, wholeMatches } from "./options.js";
import {
  adjacentList,
  appearedList,
  declaredLists,
  invitesClick,
  namedList,
  optionsIn,
  screensOf,
  textsInView,
} from "./popup.js";
import { backingFields, boxAround, controlOf, heldBy, ownText, textsShown } from "./widget.js";

/** @typedef {import("./options.js").Option} Option */

/**
 * @typedef {object} Dropdown
 * @property {Element} control
 * @property {Element} box
 * @property {boolean} inline It is a list box that is always open.
 * @property {Element | null} list Where its list was last seen.
 * @property {Set<Element> | null} textsBefore What was in view before it was opened.
 * @property {Element[]} listsBefore The lists that were drawn then.
 * @property {Option[]} seen The options that the last search came across.
 * @property {{option: Option, shown: string[], backing: string[]} | null} click How things stood before the last click.
 */

/** A step has 15 s in all. */
const MAX_SCROLLING_MS = 9000;

/** @type {Dropdown} */
let dropdown;

/**
 * Some dropdowns call themselves list boxes too. Those say whether they are open, and draw their options beside them.
 * @param {Element} control
 */
function isListItself(control) {
  if (control.role !== "listbox") return false;
  if (!control.hasAttribute("aria-expanded")) return true;

  const liesInside = (/** @type {Element} */ row) => isPainted(row) && intersect(boxOf(row), boxOf(control)).height > 1;
  return control.ariaExpanded === "true" && queryAll("[role=option]", control).some(liesInside);
}

function isInline() {
  return dropdown.inline;
}

/** The only list that has come since the dropdown was opened. It may lie outside the viewport. */
function newDeclaredList() {
  const { control, listsBefore } = dropdown;
  const lists = declaredLists().filter((list) => !listsBefore.includes(list) && !holds(list, control));
  return lists.length === 1 ? lists[0] : null;
}

function openList() {
  const { control, box, list, textsBefore } = dropdown;
  if (isInline()) return control;
  if (list?.isConnected && isPainted(list)) return control.ariaExpanded === "false" ? stillListed(list) : list;

  const mayBeOpen = control.ariaExpanded === "true" || (control.ariaExpanded === null && holds(box, focused()));
  dropdown.list = namedList(control);
  // What comes into view after a choice is a chip, and no list.
  if (textsBefore && !dropdown.click) dropdown.list ??= appearedList(control, textsBefore);
  if (textsBefore && !dropdown.click) dropdown.list ??= newDeclaredList();
  if (mayBeOpen) dropdown.list ??= adjacentList(control, box);
  return dropdown.list;
}

/**
 * A list that is still painted although its control says that it is closed. It may be fading out,
 * or the page may never update the attribute.
 * @param {Element} list
 */
function stillListed(list) {
  return list.getAnimations({ subtree: true }).length > 0 ? null : list;
}

/**
 * The texts in the box, with that in the control itself.
 * @param {string} [search] What the step has typed there, which is no choice while the list is open.
 */
function shownTexts(search) {
  const { control, box } = dropdown;
  const list = openList();
  if (isInline()) return [];

  const texts = textsShown(box, list);
  if (!isTextField(control) || control.value === "") return texts;
  const isOnlySearch = list !== null && control.value === search;
  return isOnlySearch ? texts : [control.value, ...texts];
}

/** @param {string[]} texts @param {string} label */
function showsWhole(texts, label) {
  return [...texts, texts.join(" ")].some((text) => fold(text) === fold(label));
}

/** @param {string} text */
function itemsOf(text) {
  return text.split(/[,;]/).map(fold);
}

/**
 * Whether a text lists an option among several. A comma may also be a part of one label, as in "Washington, D.C.".
 * @param {string} text @param {Option} option @param {Option[]} options
 */
function listsAmongOthers(text, option, options) {
  const isLabel = (/** @type {string} */ words) => options.some((one) => fold(one.label) === fold(words));
  const items = itemsOf(text);
  if (!items.includes(fold(option.label)) || isLabel(text)) return false;

  const others = items.filter((item) => item !== fold(option.label) && item !== "");
  return others.some(isLabel) || closest(option.element, "[aria-multiselectable=true]") !== null;
}

/** @param {string[]} texts @param {Option} option @param {Option[]} options All that are drawn. */
function shows(texts, option, options) {
  return showsWhole(texts, option.label) || texts.some((text) => listsAmongOthers(text, option, options));
}

/**
 * Whether a box has a label in a longer or a shorter form, as "Sort by price" has "Price".
 * @param {string[]} texts @param {string} label
 */
function mentions(texts, label) {
  return texts.some((text) => holdsWords(text, fold(label)) || holdsWords(label, fold(text)));
}

/**
 * Whether the closed box shows a choice. In one that only may be a dropdown, several texts may be what it offers.
 * @param {string[]} shown @param {string} wanted
 */
function showsAsChosen(shown, wanted) {
  const { control, box } = dropdown;
  const isDropdown = control.matches("input,[role=combobox],[aria-haspopup],[aria-expanded]");
  const mayHaveChips = isDropdown || queryAll("input", box).some(isTextField);
  return showsWhole(mayHaveChips ? shown : [shown.join(" ")], wanted);
}

/**
 * Whether an option says that it is chosen. Many libraries put aria-selected on the one under the pointer,
 * so that counts only in a list that is always open, or that takes several.
 * @param {Element} row
 */
function isMarked(row) {
  const tick = queryAll("input[type=checkbox],input[type=radio],[aria-checked]", row)[0] ?? row;
  if (checkedState(tick) === true) return true;
  return row.ariaSelected === "true" && (isInline() || closest(row, "[aria-multiselectable=true]") !== null);
}

function backingValues() {
  return backingFields(dropdown.box).flatMap(heldBy);
}

/**
 * Whether a backing field has an option's value, and its label stands beside the box. Either alone may be chance.
 * @param {Option} option
 */
function isListedBeside(option) {
  const around = parentOf(dropdown.box);
  if (!around || !backingValues().includes(option.value)) return false;
  const list = openList();
  return shows(textsShown(around, list), option, list ? optionsIn(list) : []);
}

/**
 * Finds the dropdown that a target stands for. control is 0 if there is none.
 * @param {{ref: number}} request
 */
export function begin({ ref }) {
  const target = element(ref);
  if (!target) return { problem: "gone" };
  const control = controlOf(target);
  if (!control) return {};
  if (isDisabled(control)) return { problem: "disabled" };
  if (control instanceof HTMLSelectElement)
    return { control: refOf(control), native: true, multiple: control.multiple };

  // The box around a control in a hidden part would be some other part of the page.
  const isFoldedAway = !control.checkVisibility() && !isPainted(control) && !isPainted(parentOf(control) ?? control);
  if (isFoldedAway) return { problem: "hidden" };

  dropdown = {
    control,
    box: boxAround(control),
    inline: isListItself(control),
    list: null,
    textsBefore: null,
    listsBefore: [],
    seen: [],
    click: null,
  };
  return { control: refOf(control), box: refOf(dropdown.box) };
}

/** The field that narrows the list, in the box or in the list. */
function searchField() {
  const { control, box } = dropdown;
  const list = openList();
  const layer = list?.parentElement?.parentElement ?? list;
  const near = [control, ...queryAll("input,textarea", box), ...(list ? queryAll("input", list) : [])];

  // A list's own search field may lie just outside the part that has the role. It then takes the focus.
  const active = focused();
  if (active && layer && !holds(layer, control) && holds(layer, active)) near.unshift(active);
  return near.find((field) => isTextField(field) && !field.readOnly && !field.disabled && isUsable(field));
}

/** @param {Element} field */
function isUsable(field) {
  return field === dropdown.control || field === focused() || isPainted(field);
}

/**
 * How the dropdown stands.
 * @param {{wanted: string}} request
 */
export function look({ wanted }) {
  const { control, box } = dropdown;
  const list = openList();
  const search = searchField();
  const shown = shownTexts();
  return {
    open: list !== null && !isInline(),
    inline: isInline(),
    search: search ? refOf(search) : 0,
    shown,
    showsWanted: showsAsChosen(shown, wanted),
    inDialog: closest(box, "dialog,[role=dialog],[role=alertdialog]") !== null,
    listHasFocus: list !== null && holds(list, focused()),
    hasFocus: holds(box, focused()) || control === focused(),
  };
}

/** Notes what is in view, and names what to click. A field in the box is safest: a chip may have a button to remove it. */
export function prepareToOpen() {
  const { control, box } = dropdown;
  dropdown.list = null;
  dropdown.click = null;
  dropdown.textsBefore = new Set(textsInView());
  dropdown.listsBefore = declaredLists();

  const fields = [control, ...queryAll("input,textarea", box)].filter(isTextField);
  const field = fields.find((one) => one.getBoundingClientRect().width > 1 && isPainted(one) && isOnTop(one));
  return refOf(field ?? box);
}

/** @param {Option} option @param {string} wanted */
function describeFound(option, wanted) {
  const list = openList();
  const texts = textsShown(dropdown.box, list);
  return {
    option: summary(option.element, "option", option.label),
    label: option.label,
    partial: wholeMatches([option], wanted).length === 0,
    chosen: isMarked(option.element) || shows(texts, option, list ? optionsIn(list) : []) || isListedBeside(option),
  };
}

/**
 * Looks for a whole match among the options that are drawn.
 * @param {{wanted: string}} request
 */
export function findDrawn({ wanted }) {
  const list = openList();
  const { option } = decide(list ? optionsIn(list) : [], wanted, true);
  return option ? describeFound(option, wanted) : {};
}

/**
 * Whether a row may stand for words that are only a part of it. One that quotes them offers to create
 * them, or says that nothing was found.
 * @param {Option} option @param {string} wanted
 */
function mayMatchInPart(option, wanted) {
  const quotesWanted = fold(option.label)
    .split(/["'«»„“”]/)
    .slice(1, -1)
    .includes(fold(wanted));
  const marksWanted = queryAll("b,strong,em", option.element).some((part) => fold(ownText(part)) === fold(wanted));
  const offersToAdd = marksWanted && /^(add|create|new)\b/.test(fold(option.label));
  return !quotesWanted && !offersToAdd && invitesClick(option.element);
}

/**
 * Goes through the whole list, until a whole match is drawn. Failing that, it goes back to the one partial match.
 * @param {{wanted: string, exact: boolean}} request
 */
export async function findAnywhere({ wanted, exact }) {
  const list = openList();
  const nothing = { refusal: decide([], wanted, exact).refusal };
  if (!list) return nothing;

  const deadline = Date.now() + MAX_SCROLLING_MS;
  /** @type {Map<string, Option>} */
  const candidates = new Map();
  for await (const options of screensOf(list)) {
    if (wholeMatches(options, wanted).length > 0) {
      const { option, refusal } = decide(options, wanted, true);
      return option ? describeFound(option, wanted) : { refusal };
    }
    for (const option of options.filter((one) => mayMatchInPart(one, wanted))) {
      candidates.set(`${option.label} ${option.value}`, option);
    }
    if (Date.now() > deadline) return { unfinished: candidates.size };
  }

  const { option, refusal } = decide([...candidates.values()], wanted, exact);
  if (!option) return { refusal };
  for await (const options of screensOf(list)) {
    const drawn = options.find((one) => one.label === option.label);
    if (drawn) return describeFound(drawn, wanted);
  }
  return nothing;
}

/**
 * Notes how things stand, just before an option is clicked.
 * @param {{ref: number, search: string}} request
 */
export function prepareToClick({ ref, search }) {
  const list = openList();
  dropdown.seen = list ? optionsIn(list) : [];
  const option = dropdown.seen.find((one) => one.element === element(ref));
  dropdown.click = option ? { option, shown: shownTexts(search), backing: backingValues() } : null;
  return option ? {} : { problem: "gone" };
}

/**
 * Whether a backing select has the option, and has not chosen it.
 * @param {Option} option
 */
function isRefusedByBacking(option) {
  const selects = backingFields(dropdown.box).filter((field) => field instanceof HTMLSelectElement);
  const twins = selects.flatMap((select) => [...select.options]).filter((twin) => optionLabel(twin) === option.label);
  return twins.length > 0 && !twins.some((twin) => twin.selected);
}

/**
 * Whether the label has come into view outside the list, as a chip above the box does.
 * @param {string} label
 */
function appearedElsewhere(label) {
  const { textsBefore } = dropdown;
  const list = openList();
  const isNew = (/** @type {Element} */ holder) =>
    textsBefore !== null && !textsBefore.has(holder) && !(list && holds(list, holder));
  const isOldOption = (/** @type {Element} */ holder) => dropdown.seen.some((one) => holds(one.element, holder));
  return textsInView().some((holder) => fold(ownText(holder)) === fold(label) && isNew(holder) && !isOldOption(holder));
}

/**
 * What came of the last click.
 * @param {{search: string}} request
 * @returns {{result: "gone" | "shown" | "changed" | "other" | "unbacked" | "nothing", shown: string[]}}
 */
export function judge({ search }) {
  const { control, click, seen } = dropdown;
  if (!click || !control.isConnected) return { result: "gone", shown: [] };

  const { option } = click;
  const shown = shownTexts(search);
  if (isRefusedByBacking(option)) return { result: "unbacked", shown };
  if (shows(shown, option, seen) || (option.element.isConnected && isMarked(option.element))) {
    return { result: "shown", shown };
  }

  const added = shown.filter((text) => !click.shown.includes(text) && text !== search);
  const others = seen.filter((other) => other.label !== option.label);
  if (others.some((other) => shows(added, other, seen))) return { result: "other", shown };

  const isListed = (/** @type {string[]} */ texts) => texts.flatMap(itemsOf).includes(fold(option.label));
  const wasTakenOff = isListed(click.shown) && !isListed(shown);
  if (wasTakenOff && shown.length > 0 && !mentions(shown, option.label)) return { result: "other", shown };

  // A box may show a short form or a count, or leave the choice to a field behind it.
  const isNewlyBacked = (/** @type {string} */ value) => value !== "" && !click.backing.includes(value);
  if (added.length > 0 || backingValues().some(isNewlyBacked)) return { result: "changed", shown };

  // Nothing changes if the option was the chosen one already.
  const kept = shown.filter((text) => text !== search);
  const namesOnlyIt = mentions(kept, option.label) && !others.some((other) => mentions(kept, other.label));
  if (namesOnlyIt && !openList()) return { result: "changed", shown };
  return { result: appearedElsewhere(option.label) ? "changed" : "nothing", shown };
}

/**
 * A click on an option may leave the focus nowhere. The dropdown would then hear of neither Escape nor a blur.
 * @param {{ref: number}} request The control.
 */
export function regainFocus({ ref }) {
  const control = element(ref);
  const isLost = focused() === null || focused() === document.body;
  if (!isLost || control?.ariaExpanded === "false") return {};

  const taker = [searchField(), control, dropdown.box].find((one) => one instanceof HTMLElement && one.tabIndex >= 0);
  if (taker instanceof HTMLElement) taker.focus({ preventScroll: true });
  return {};
}

/** Takes the focus from the dropdown, at which most close. */
export function blur() {
  const active = focused();
  if (active instanceof HTMLElement) active.blur();
  return {};
}
