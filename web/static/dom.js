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
 * Asks in a modal dialog. Each question has its own, since the page may ask while another is open.
 * @param {string} title
 * @param {(Node | false)[]} body
 * @param {{yes?: string, no?: string, signal?: AbortSignal}} [options] An empty `no` leaves that button out.
 * @returns {Promise<boolean>}
 */
export function ask(title, body, { yes = "OK", no = "Cancel", signal } = {}) {
  const dialog = make("dialog", { ariaLabel: title });
  const agree = make("button", { className: "primary", value: "yes" }, yes);
  const answers = make("div", { className: "row" }, no && button(no, () => dialog.close(), { className: "" }), agree);
  dialog.append(make("form", { method: "dialog" }, make("h2", {}, title), ...body, answers));
  signal?.addEventListener("abort", () => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  if (!dialog.querySelector("input, textarea")) agree.focus();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Has the browser save a file. @param {Blob} blob @param {string} name */
export function saveFile(blob, name) {
  const link = make("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
