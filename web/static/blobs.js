// Showing, encoding and saving files.
import { make } from "./dom.js";

/** A request holds 64 MiB, and base64 makes a file a third larger. */
const MAX_UPLOAD_MIB = 47;
const SAVE_TIME_MS = 60_000;

/**
 * @param {HTMLImageElement} image
 * @param {Blob} blob
 */
export function showBlob(image, blob) {
  const previous = image.src;
  image.src = URL.createObjectURL(blob);
  if (previous) URL.revokeObjectURL(previous);
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function toBase64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = () => reject(reader.error);
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ""));
    reader.readAsDataURL(blob);
  });
}

/**
 * Encodes files as the service takes them. Too many bytes are refused before any is read.
 * @param {File[]} files
 */
export async function encodeFiles(files) {
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  const mebibytes = Math.ceil(bytes / 2 ** 20);
  if (mebibytes > MAX_UPLOAD_MIB) {
    throw new Error(`That is too large: ${mebibytes} MiB, and the limit is ${MAX_UPLOAD_MIB} MiB.`);
  }
  return Promise.all(files.map(async (file) => ({ name: file.name, content_base64: await toBase64(file) })));
}

/**
 * The first picture among what was pasted or dropped.
 * @param {DataTransfer | null} transfer
 */
export function pictureIn(transfer) {
  const files = [...(transfer?.files ?? [])];
  return files.find((file) => /^image\/(png|jpeg|webp|gif)$/.test(file.type));
}

/**
 * Has the browser save a file.
 * @param {Blob} blob
 * @param {string} name
 */
export function saveFile(blob, name) {
  const link = make("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), SAVE_TIME_MS);
}
