// Small tools for the document. Text always goes in as text, never as markup.

/** @param {string} id @returns {any} */
export const byId = (id) => document.getElementById(id);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [properties]
 * @param {(Node | string | false | undefined | null)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} label @param {() => unknown} action @param {Record<string, unknown>} [more] */
export function button(label, action, more = {}) {
  return make("button", { type: "button", className: "plain", onclick: guarded(action), ...more }, label);
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
export function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @param {import("./state.js").Box} box @param {string} [kind] */
export function outline({ x, y, width, height }, kind = "") {
  return shape("rect", { x, y, width, height, rx: 2, class: `box ${kind}` });
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => byId("toast").replaceChildren(), 3000 + text.length * 40);
}

/** Makes a handler whose failure the person is told of. @param {(event: any) => unknown} action */
export function guarded(action) {
  return async (/** @type {Event} */ event) => {
    try {
      await action(event);
    } catch (error) {
      toast(/** @type {Error} */ (error).message);
    }
  };
}

/**
 * Asks in a modal dialog.
 * @param {string} title
 * @param {Node[]} body
 * @param {{yes?: string, no?: string}} [labels] An empty `no` leaves that button out.
 * @returns {Promise<boolean>}
 */
export function ask(title, body, { yes = "OK", no = "Cancel" } = {}) {
  const dialog = byId("ask");
  byId("ask-title").textContent = title;
  byId("ask-body").replaceChildren(...body);
  byId("ask-yes").textContent = yes;
  Object.assign(byId("ask-no"), { textContent: no, hidden: !no, onclick: () => dialog.close() });
  dialog.returnValue = "";
  if (!dialog.open) dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
