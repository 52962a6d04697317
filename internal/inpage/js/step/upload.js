// Gives files to a file input. They arrive in parts.
import { boxOf, centre, elementAt, intersect, viewportBox } from "../dom/dom.js";
import { element } from "../dom/refs.js";
import { announce } from "./edit.js";

/** The parts of each file. @type {Blob[][]} */
let staged = [];

/** @param {number} count */
export function begin(count) {
  staged = Array.from({ length: count }, () => []);
}

/** @param {number} file @param {string} base64 */
export function add(file, base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  staged[file].push(new Blob([bytes]));
}

/**
 * @param {Element} input
 * @param {{name: string, type: string}[]} files
 */
export function attach(input, files) {
  const parts = staged;
  staged = [];
  if (!(input instanceof HTMLInputElement)) return { problem: "gone" };
  if (files.length > 1 && !input.multiple) return { refusal: "single" };
  const transfer = new DataTransfer();
  for (const [i, { name, type }] of files.entries()) transfer.items.add(new File(parts[i], name, { type }));
  input.files = transfer.files;
  const attached = input.files.length;
  announce(input);
  return { attached };
}

/** @param {{ref: number, files: {name: string, type: string}[]}} request */
export function drop({ ref, files }) {
  const parts = staged;
  staged = [];
  const zone = element(ref);
  if (!zone) return { taken: false };
  const dataTransfer = new DataTransfer();
  for (const [i, { name, type }] of files.entries()) dataTransfer.items.add(new File(parts[i], name, { type }));
  const { x, y } = centre(intersect(boxOf(zone), viewportBox()));
  /** Says whether the page took the event. It may have laid something over the zone meanwhile. @param {string} type */
  const send = (type) => {
    const event = new DragEvent(type, {
      dataTransfer,
      clientX: x,
      clientY: y,
      bubbles: true,
      cancelable: true,
      composed: true,
    });
    return !(elementAt({ x, y }) ?? zone).dispatchEvent(event);
  };
  send("dragenter");
  const taken = send("dragover");
  send(taken ? "drop" : "dragleave");
  return { taken };
}
