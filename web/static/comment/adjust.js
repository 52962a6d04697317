// Trying other spacing, size, colour or words on the picked element.
// The service changes the page only for as long as it takes to picture it, so nothing tried can be left behind.
import { showBlob } from "../blobs.js";
import { byId, fill, make, messageOf } from "../dom.js";
import { act, fetchFile } from "../service.js";
import { revise, state, watch } from "../state.js";
import { Queue } from "../timing.js";
import { soleElement } from "./draft.js";

/** @import { Draft, PickedElement } from "../types.js" */

/** @typedef {{css: Record<string, string>, text?: string}} Wanted */

/**
 * Labels by CSS property, and for the text.
 * @type {Record<string, string>}
 */
const FIELDS = {
  text: "Text",
  padding: "Padding",
  margin: "Margin",
  width: "Width",
  "font-size": "Text size",
  "border-radius": "Corners",
  color: "Colour",
  "background-color": "Background",
};

/** @type {Record<string, number>} */
const NUDGES = { ArrowUp: 1, ArrowDown: -1 };

const previews = new Queue();
/** What the picture shows, as previewKey names it. */
let shownKey = "";

/** @param {string} name */
function isColour(name) {
  return name.endsWith("color");
}

/**
 * What the person has typed for the picked element, by field.
 * @param {Draft | null} draft
 */
function typedValues(draft) {
  const element = soleElement(draft);
  return (element && draft?.adjustments[element.ref]) || {};
}

/**
 * A bare number means pixels.
 * @param {string} name
 * @param {string} typed
 */
function cssValue(name, typed) {
  return isColour(name) ? typed.trim() : typed.trim().replace(/(^| )(-?[\d.]+)(?= |$)/g, "$1$2px");
}

/**
 * @param {string} name
 * @param {string} typed
 */
function isMistyped(name, typed) {
  return name !== "text" && typed.trim() !== "" && !CSS.supports(name, cssValue(name, typed));
}

/**
 * Says which value cannot be used, or gives "".
 * @param {Draft | null} draft
 */
export function adjustmentMistake(draft) {
  const mistake = Object.entries(typedValues(draft)).find(([name, typed]) => isMistyped(name, typed));
  if (!mistake) return "";
  const [name, typed] = mistake;
  return `“${typed}” is not a value for ${FIELDS[name]}.`;
}

/**
 * @param {Draft | null} draft
 * @returns {Wanted | undefined} Undefined if nothing is adjusted.
 */
export function wantedOf(draft) {
  const { text, ...properties } = typedValues(draft);
  const filled = Object.entries(properties).filter(([, typed]) => typed.trim() !== "");
  if (!text && filled.length === 0) return undefined;
  const css = Object.fromEntries(filled.map(([name, typed]) => [name, cssValue(name, typed)]));
  return { css, text: text || undefined };
}

/** @param {Draft | null} draft */
export function isAdjusted(draft) {
  return wantedOf(draft) !== undefined;
}

/**
 * Names the picture that a draft should show. That of the page as it is has the name "".
 * @param {Draft | null} draft
 */
function previewKey(draft) {
  return isAdjusted(draft) ? JSON.stringify([soleElement(draft)?.ref, wantedOf(draft)]) : "";
}

/**
 * @param {Draft} draft
 * @returns {Promise<{image_url: string, remarks: string[]}>}
 */
async function pictureOf(draft) {
  const wanted = wantedOf(draft);
  if (!wanted) return { image_url: draft.capture.image_url, remarks: [] };
  return act(draft.session, "try_out", { target: soleElement(draft)?.ref, ...wanted });
}

async function preview() {
  const { draft } = state;
  const key = previewKey(draft);
  // While a value is half typed, the picture stays as it was.
  if (!draft || key === shownKey || adjustmentMistake(draft)) return;
  shownKey = key;

  try {
    const { image_url, remarks } = await pictureOf(draft);
    const picture = await fetchFile(image_url);
    if (state.draft?.capture !== draft.capture) return;
    showBlob(byId("picture"), picture);
    byId("adjust-result").textContent = remarks.join(" ");
  } catch (error) {
    byId("adjust-result").textContent = `Not shown, but your values are kept: ${messageOf(error)}`;
  }
}

/**
 * @param {string} name
 * @param {string} typed
 */
function setValue(name, typed) {
  const { draft } = state;
  const element = soleElement(draft);
  if (!draft || !element) return;
  const values = { ...typedValues(draft), [name]: typed };
  revise({ adjustments: { ...draft.adjustments, [element.ref]: values } });
}

/**
 * Steps every length in a field up or down.
 * @param {HTMLInputElement} input
 * @param {KeyboardEvent} event
 */
function nudge(input, event) {
  const step = NUDGES[event.key];
  if (!step) return;
  event.preventDefault();
  const stepped = (/** @type {string} */ length) => String(Math.max(Math.round(Number(length)) + step, 0));
  setValue(input.name, (input.value || input.placeholder).replace(/-?[\d.]+/g, stepped));
}

/**
 * @param {string} name
 * @param {string} label
 */
function makeField(name, label) {
  const input = make("input", { name, autocomplete: "off", spellcheck: false });
  input.oninput = () => setValue(name, input.value);

  if (isColour(name)) {
    const swatch = make("input", { type: "color", ariaLabel: `Choose the ${label.toLowerCase()}` });
    swatch.oninput = () => setValue(name, swatch.value);
    return make("label", {}, label, make("span", {}, input, swatch));
  }
  if (name !== "text") input.onkeydown = (event) => nudge(input, event);
  return make("label", {}, label, input);
}

/**
 * A colour input takes only #rrggbb, and a page may use any colour space.
 * @param {string} colour
 */
function hexOf(colour) {
  const pixel = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
  pixel.fillStyle = colour;
  pixel.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = pixel.getImageData(0, 0, 1, 1).data;
  if (alpha === 0) return "#ffffff";
  return `#${[red, green, blue].map((part) => part.toString(16).padStart(2, "0")).join("")}`;
}

/**
 * What the element has now.
 * @param {PickedElement} element
 * @param {string} name
 */
function currentValue(element, name) {
  if (name === "text") return element.text ?? "";
  return element.styles?.[name] ?? (isColour(name) ? "transparent" : "0px");
}

/**
 * @param {HTMLInputElement} input
 * @param {PickedElement} element
 * @param {string} typed
 */
function renderField(input, element, typed) {
  // Setting the same value would move the caret.
  if (input.value !== typed) input.value = typed;
  input.placeholder = currentValue(element, input.name);
  input.ariaInvalid = String(isMistyped(input.name, typed));

  const swatch = input.nextElementSibling;
  const colour = typed || input.placeholder;
  if (swatch instanceof HTMLInputElement && swatch.dataset.colour !== colour) {
    swatch.dataset.colour = colour;
    swatch.value = hexOf(colour);
  }
}

function render() {
  const { draft } = state;
  if (!draft) shownKey = "";
  if (previewKey(draft) !== shownKey) previews.add(preview);

  const element = soleElement(draft);
  byId("adjust").hidden = !element;
  byId("adjust-mistake").textContent = adjustmentMistake(draft);
  if (!isAdjusted(draft)) fill(byId("adjust-result"));
  if (!element) return;

  const typed = typedValues(draft);
  for (const input of byId("adjust").querySelectorAll("input[name]"))
    renderField(input, element, typed[input.name] ?? "");
}

export function startAdjust() {
  fill(byId("adjust-fields"), ...Object.entries(FIELDS).map(([name, label]) => makeField(name, label)));
  watch(["draft"], render);
}
