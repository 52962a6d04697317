// What a control holds, and its state.
import { closest, isListBox, squash } from "./dom.js";
import { labelsOf, perRevision } from "./kept.js";
import { doubt, probe } from "./stale.js";
import { noteSecret, secretFields, secretValues } from "./watch.js";

const SECRET_AUTOCOMPLETE = /\b(current-password|new-password|one-time-code|cc-number|cc-csc)\b/;
const SECRET_WORDS =
  /\b(pass ?(word|wd|code|phrase)|t?otp|2fa|mfa|pin|cv[cv]2?|csc|(card|cc) ?(number|num|no)|(one time|verification|security|auth\w*) code)\b/;
const PICKED_TYPES = /^(date|time|month|week|datetime-local|color|file)$/;
const PLAIN_STATES = /^(selected|disabled|readonly|required|invalid|current|busy)$/;
const NOT_TEXT = /^(checkbox|radio|button|submit|reset|image|file|range|color|hidden)$/;

/** @param {Element | null} element @returns {element is HTMLInputElement | HTMLTextAreaElement} */
export function isTextField(element) {
  return (
    element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && !NOT_TEXT.test(element.type))
  );
}

/** Whether a text is a card number, by its length and Luhn's check. @param {string} value */
function isCardNumber(value) {
  const digits = value.replace(/[ -]/g, "");
  if (!/^[2-6]\d{12,18}$/.test(digits)) return false;

  let sum = 0;
  for (const [fromEnd, digit] of [...digits].reverse().entries()) {
    const weighted = Number(digit) * (fromEnd % 2 === 1 ? 2 : 1);
    sum += weighted > 9 ? weighted - 9 : weighted;
  }
  return sum % 10 === 0;
}

/** The names and the label of a field, as small words with spaces between. @param {HTMLInputElement} field */
function wordsFor(field) {
  const label = labelsOf(field)[0]?.textContent?.slice(0, 40);
  const names = [field.name, field.id, field.getAttribute("aria-label"), label].join(" ");
  const spaced = names.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_-]/g, " ");
  return spaced.toLowerCase();
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
function looksSecret(field) {
  if (field.type === "password" || SECRET_AUTOCOMPLETE.test(field.getAttribute("autocomplete") ?? "")) return true;
  if (isCardNumber(field.value)) return true;
  const masking = getComputedStyle(field).getPropertyValue("-webkit-text-security");
  if (/disc|circle|square/.test(masking)) return true;
  return field instanceof HTMLInputElement && SECRET_WORDS.test(wordsFor(field));
}

/** Whether a field holds a password, a one-time code or a card number. Once it has, it always counts. @param {Element} element */
export function isSecret(element) {
  if (!isTextField(element) || !(secretFields.has(element) || looksSecret(element))) return false;
  noteSecret(element);
  return true;
}

const passwordFields = perRevision(() =>
  [...document.getElementsByTagName("input")].filter((input) => input.type === "password"),
);

/** The secret values seen since the last call, which Go then hides wherever the page repeats them. */
export function takeSecrets() {
  for (const input of passwordFields()) isSecret(input);
  const values = [...secretValues];
  secretValues.clear();
  return values;
}

/** The text of a rich editor, with its line breaks. @param {HTMLElement} editor */
export function editorText(editor) {
  const placeholder = editor.querySelector(".cm-placeholder,[data-slate-placeholder]")?.textContent;
  const text = editor.innerText
    .replace(/\u00a0/g, " ")
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/\n{2,}/g, "\n")
    .replace(/\n$/, "");
  return placeholder && squash(text) === squash(placeholder) ? "" : text;
}

/** The text of a button that is written as an input, or "" for any other element. @param {Element} element */
export function buttonText(element) {
  return element instanceof HTMLInputElement && /^(button|submit|reset)$/.test(element.type) ? element.value : "";
}

/** @param {HTMLOptionElement} option */
export function optionLabel(option) {
  return squash(option.label || option.text);
}

/** A list box shows all its options, and a dropdown the chosen one. @param {HTMLSelectElement} select */
export function optionsShown(select) {
  const options = isListBox(select) ? select.options : select.selectedOptions;
  const shown = [...options].filter((option) => getComputedStyle(option).display !== "none");
  return shown.map(optionLabel).join(" ");
}

/** @param {Element} element @param {string} role @returns {string | undefined} */
export function currentValue(element, role) {
  // A value changes without a sign, and text as it is rendered depends on more styles than are followed.
  if (/^(textbox|searchbox|combobox|listbox)$/.test(role)) doubt();
  if (isTextField(element)) return element.value;
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(optionLabel).join(", ");
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return [...(element.files ?? [])].map((file) => file.name).join(", ");
    return element.type === "range" || element.type === "color" ? element.value : undefined;
  }
  if (element instanceof HTMLProgressElement) return element.position < 0 ? undefined : String(element.value);
  if (element instanceof HTMLMeterElement) return String(element.value);
  if (!(element instanceof HTMLElement)) return undefined;
  if (/^(slider|spinbutton|progressbar|meter|scrollbar)$/.test(role)) {
    return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? undefined;
  }
  if (role === "textbox" || role === "searchbox") return editorText(element);
  return role === "combobox" && !element.querySelector("input,[role=option]") ? squash(element.innerText) : undefined;
}

/** @param {Element} element */
export function isDisabled(element) {
  return element.matches(":disabled") || closest(element, "[aria-disabled]")?.getAttribute("aria-disabled") === "true";
}

/** @param {Element} element @returns {boolean | "mixed" | undefined} */
export function checkedState(element) {
  if (element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio")) {
    return element.indeterminate ? "mixed" : element.checked;
  }
  const declared = element.getAttribute("aria-checked") ?? element.getAttribute("aria-pressed");
  if (declared === null) return undefined;
  return declared === "mixed" ? "mixed" : declared === "true";
}

/** @param {Element} heading */
function levelOf(heading) {
  const declared = Number(heading.getAttribute("aria-level"));
  return declared || Number(/^h(\d)$/.exec(heading.localName)?.[1] ?? 2);
}

/**
 * The state that one attribute gives, or "".
 * @param {Element} element
 * @param {string} attribute
 */
function stateFrom(element, attribute) {
  if (attribute === "readonly" || attribute === "required") return attribute;
  if (!attribute.startsWith("aria-")) return "";
  const value = element.getAttribute(attribute);
  if (!value) return "";

  const name = attribute.slice("aria-".length);
  if (name === "expanded") return value === "true" ? "expanded" : "collapsed";
  if (name === "sort") return value === "ascending" || value === "descending" ? `sort=${value}` : "";
  return value !== "false" && PLAIN_STATES.test(name) ? name : "";
}

/** A custom element can be disabled only once it is defined, which gives no sign. @param {Element} element */
function matchesDisabled(element) {
  const read = () => element.matches(":disabled");
  return element.localName.includes("-") ? probe(read) : read();
}

/**
 * The words that a snapshot puts in brackets.
 * @param {Element} element
 * @param {string} role
 */
export function statesOf(element, role) {
  /** @type {string[]} */
  const states = [];
  if (role === "heading") states.push(`level=${levelOf(element)}`);
  if (element instanceof HTMLInputElement && PICKED_TYPES.test(element.type)) states.push(`type=${element.type}`);

  const checked = checkedState(element);
  if (checked === "mixed") states.push("mixed");
  else if (checked) states.push(element.hasAttribute("aria-pressed") ? "pressed" : "checked");

  if (element.localName === "summary") {
    states.push(element.parentElement?.hasAttribute("open") ? "expanded" : "collapsed");
  }
  if (matchesDisabled(element)) states.push("disabled");
  for (const attribute of element.getAttributeNames()) {
    const state = stateFrom(element, attribute);
    if (state && !states.includes(state)) states.push(state);
  }
  if (role.endsWith("box") && !states.includes("invalid") && element.matches(":user-invalid")) states.push("invalid");
  return states;
}
