// What the libraries' pages share. Each page keeps, in window.state, what its widgets' own callbacks and APIs report.
import { createRoot } from "react-dom/client";

export const CITIES = ["Oslo", "Rome", "Bern", "Berlin", "Paris", "Lisbon"];
export const MANY = Array.from({ length: 400 }, (_, index) => `Item ${index + 1}`);

/** @type {Record<string, unknown>} */
export const state = {};
Object.assign(window, { state });

export const root = document.body.appendChild(document.createElement("main"));

/** @param {string[]} labels */
export function optionsOf(labels) {
  return labels.map((label) => ({ label, value: label.toLowerCase() }));
}

/** A callback that keeps its first argument. @param {string} name */
export function keep(name) {
  return (/** @type {unknown} */ value) => {
    state[name] = value;
  };
}

/** Makes a name of the state read a widget's API. @param {string} name @param {() => unknown} get */
export function expose(name, get) {
  Object.defineProperty(state, name, { get });
}

/** @param {import("react").ReactNode} page */
export function render(page) {
  createRoot(root).render(<div style={{ display: "grid", gap: 24, width: 420, margin: 24 }}>{page}</div>);
}

/** A labelled native select, for a library to dress. @param {string} id @param {string} label @param {string} [attributes] */
export function nativeSelect(id, label, attributes = "") {
  const options = optionsOf(CITIES).map((city) => `<option value="${city.value}">${city.label}</option>`);
  const empty = attributes.includes("multiple") ? "" : `<option value="">Choose</option>`;
  const select = `<select id="${id}" style="width:300px" ${attributes}>${empty}${options.join("")}</select>`;
  root.insertAdjacentHTML(
    "beforeend",
    `<div id="${id}-row" style="width:300px;margin:24px"><label for="${id}">${label}</label>${select}</div>`,
  );
  return /** @type {HTMLSelectElement} */ (document.getElementById(id));
}
