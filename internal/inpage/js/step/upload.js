// Gives files to a file input, or drops them on an element. They arrive in parts.
import { boxOf, centre, elementAt, intersect, viewportBox } from "../dom/dom.js";
import { element } from "../dom/refs.js";
import { announce } from "./edit.js";

/** @typedef {{name: string, type: string}} FileLabel */

/** The files that are arriving. @type {(FileLabel & {parts: Blob[]})[]} */
let staged = [];

/** @param {FileLabel[]} files */
export function begin(files) {
  staged = files.map((file) => ({ ...file, parts: [] }));
}

/**
 * @param {number} index Which of the files.
 * @param {string} base64 Its next part.
 */
export function add(index, base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  staged[index].parts.push(new Blob([bytes]));
}

function takeStaged() {
  const transfer = new DataTransfer();
  for (const { name, type, parts } of staged) transfer.items.add(new File(parts, name, { type }));
  staged = [];
  return transfer;
}

/** @param {Element} input */
export function attach(input) {
  const { files } = takeStaged();
  if (!(input instanceof HTMLInputElement)) return { attached: 0 };
  if (files.length > 1 && !input.multiple) return { takesOnlyOne: true };

  input.files = files;
  // Counted first, since the page may empty the input once it has read it.
  const attached = input.files.length;
  announce(input);
  return { attached };
}

/**
 * @param {{ref: number}} request
 * @returns {boolean} Whether the page took the files.
 */
export function drop({ ref }) {
  const dataTransfer = takeStaged();
  const zone = element(ref);
  if (!zone) return false;

  const point = centre(intersect(boxOf(zone), viewportBox()));
  const options = { dataTransfer, clientX: point.x, clientY: point.y, bubbles: true, cancelable: true, composed: true };
  /** @param {string} type */
  const send = (type) => {
    const event = new DragEvent(type, options);
    // The page may have laid something over the zone meanwhile.
    (elementAt(point) ?? zone).dispatchEvent(event);
    return event;
  };

  send("dragenter");
  const taken = send("dragover").defaultPrevented;
  send(taken ? "drop" : "dragleave");
  return taken;
}
