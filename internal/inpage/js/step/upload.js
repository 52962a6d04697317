// Gives files to a file input. They arrive in parts.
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
