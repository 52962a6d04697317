// Gets a page ready for its picture.
import { metrics } from "../pick/capture.js";

export const MAX_WAIT = 1500;

/** @param {Promise<unknown>} promise @returns {Promise<boolean>} Whether it ended in time. */
export function bounded(promise) {
  return Promise.race([promise.then(() => true), new Promise((resolve) => setTimeout(resolve, MAX_WAIT, false))]);
}

let gaveUpOnFonts = false;

export async function prepare() {
  /** @type {string[]} */
  const notes = [];
  if (document.fonts.status === "loading") {
    // A font that never comes is waited for once.
    gaveUpOnFonts ||= !(await bounded(
      Promise.allSettled([...document.fonts].filter((font) => font.status === "loading").map((font) => font.loaded)),
    ));
    if (gaveUpOnFonts) notes.push("a web font had not loaded");
  }
  return { ...metrics(), notes };
}

/** Go has no WebP encoder, and the browser does. @param {string} png Base64. @param {number} quality */
export async function toWebP(png, quality) {
  const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (unit) => unit.charCodeAt(0))]));
  const canvas = Object.assign(document.createElement("canvas"), { width: bitmap.width, height: bitmap.height });
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
  return canvas.toDataURL("image/webp", quality / 100).split(",")[1];
}
