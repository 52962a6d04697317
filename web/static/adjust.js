// Trying other spacing, size, colour or words on the picked element. The live page is changed until the note is saved or dropped.
import { byId, guarded, make } from "./dom.js";
import { act, request, showBlob } from "./service.js";
import { revise, state, watch } from "./state.js";

const FIELDS = Object.entries({
  text: "Text",
  padding: "Padding",
  margin: "Margin",
  width: "Width",
  "font-size": "Text size",
  "border-radius": "Corners",
  color: "Colour",
  "background-color": "Background",
});

/** What the page has now, as JSON, and the session that it is in. */
let tried = { session: "", wanted: "{}" };
/** Tries wait for each other. @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @param {() => Promise<unknown>} action */
function inTurn(action) {
  queue = queue.catch(() => {}).then(action);
  return queue;
}

async function takeBack() {
  if (tried.wanted === "{}") return;
  tried.wanted = "{}";
  await act(tried.session, "steps", { steps: [{ action: "style", reset: true }] });
}

/** Resolves once the page is as it was. */
export const untried = () => inTurn(takeBack);

async function show() {
  const { draft } = state;
  const wanted = JSON.stringify(draft?.wanted ?? {});
  if (wanted === tried.wanted) return;
  if (!draft || wanted === "{}") await takeBack();
  if (!draft) return;
  let picture = () => request("GET", draft.capture.image_url);
  byId("adjust-result").textContent = "";
  if (wanted !== "{}") {
    const { text, ...css } = draft.wanted;
    tried = { session: draft.session, wanted };
    const { results } = await act(draft.session, "steps", {
      steps: [{ action: "style", target: draft.pick?.elements[0].ref, reset: true, css, text }],
    });
    /** @type {{property: string, reason?: string}[]} */
    const styles = results[0].styles ?? [];
    byId("adjust-result").textContent = styles
      .flatMap(({ property, reason }) => (reason ? `${property} has no effect, as ${reason}.` : []))
      .join(" ");
    picture = () => request("POST", `/v1/sessions/${draft.session}/screenshot`, { quality: 90 });
  }
  const blob = await (await picture()).blob();
  if (state.draft?.key === draft.key) showBlob(byId("picture"), blob);
}

/** @param {string} name @param {string} typed */
function want(name, typed) {
  // A bare number means pixels, and a value that is half typed is not tried.
  const value = /text$|color$/.test(name) ? typed : typed.trim().replace(/(^| )(-?[\d.]+)(?= |$)/g, "$1$2px");
  const wanted = { ...state.draft?.wanted, [name]: value };
  if (!value || (name !== "text" && !CSS.supports(name, value))) delete wanted[name];
  revise({ wanted });
}

/** @param {string} name @param {string} label */
function field(name, label) {
  const input = make("input", { name, autocomplete: "off", spellcheck: false, oninput: () => want(name, input.value) });
  input.onkeydown = (event) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!step || name === "text" || name.endsWith("color")) return;
    event.preventDefault();
    input.value = (input.value || input.placeholder).replace(/-?[\d.]+/g, (length) =>
      String(Math.max(Math.round(Number(length)) + step, 0)),
    );
    want(name, input.value);
  };
  if (!name.endsWith("color")) return make("label", {}, label, input);
  const swatch = make("input", { type: "color", ariaLabel: `Choose the ${label.toLowerCase()}` });
  swatch.oninput = () => want(name, Object.assign(input, { value: swatch.value }).value);
  return make("label", {}, label, make("span", {}, input, swatch));
}

/** A colour input takes only #rrggbb, and a page may use any colour space. @param {string} colour */
function hexOf(colour) {
  const pixel = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
  pixel.fillStyle = colour;
  pixel.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = pixel.getImageData(0, 0, 1, 1).data;
  return alpha === 0 ? "#ffffff" : `#${[red, green, blue].map((part) => part.toString(16).padStart(2, "0")).join("")}`;
}

let shownRef = "";

function render() {
  const element = /** @type {any} */ (state.draft?.pick?.elements[0]);
  if ((element?.ref ?? "") !== shownRef) {
    shownRef = element?.ref ?? "";
    for (const input of byId("adjust").querySelectorAll("input[name]")) {
      const swatch = input.nextElementSibling;
      const unset = swatch ? "transparent" : "0px";
      input.placeholder = input.name === "text" ? (element?.text ?? "") : (element?.styles?.[input.name] ?? unset);
      input.value = state.draft?.wanted[input.name] ?? "";
      if (swatch instanceof HTMLInputElement) swatch.value = hexOf(input.value || input.placeholder);
    }
  }
  if (JSON.stringify(state.draft?.wanted ?? {}) !== tried.wanted) guarded(() => inTurn(show))(new Event("change"));
}

export function startAdjust() {
  byId("adjust-fields").append(...FIELDS.map(([name, label]) => field(name, label)));
  watch(["draft"], render);
}
