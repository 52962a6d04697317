// Waits that every picture needs, and the WebP encoder.
import { nextFrame, queryAll } from "../dom/dom.js";
import { metrics } from "../pick/capture.js";

/** How long fonts, images and a feed's next part are waited for, in milliseconds. */
export const MAX_WAIT = 1500;

/**
 * @param {Promise<unknown>} promise
 * @returns {Promise<boolean>} Whether it ended within MAX_WAIT.
 */
function endsInTime(promise) {
  const timeout = new Promise((resolve) => setTimeout(resolve, MAX_WAIT, false));
  return Promise.race([promise.then(() => true), timeout]);
}

let gaveUpOnFonts = false;

/** Reports whether the fonts have loaded. One that never comes is waited for only once. */
export async function awaitFonts() {
  if (document.fonts.status !== "loading") return true;
  if (gaveUpOnFonts) return false;

  const loading = [...document.fonts].filter((font) => font.status === "loading");
  const loaded = await endsInTime(Promise.allSettled(loading.map((font) => font.loaded)));
  gaveUpOnFonts = !loaded;
  return loaded;
}

/** Measures the page once its fonts, which may change its size, have loaded. */
export async function measureWithFonts() {
  const fontsLoaded = await awaitFonts();
  return { fontsLoaded, page: metrics() };
}

/** Loads the lazy images too. It reports whether any had to be waited for, and whether any is still missing. */
export async function awaitImages() {
  const images = /** @type {HTMLImageElement[]} */ (queryAll("img"));
  const waiting = images.filter((image) => !image.complete && image.checkVisibility());
  const lazy = waiting.filter((image) => image.loading === "lazy");

  for (const image of lazy) image.loading = "eager";
  const loaded = await endsInTime(Promise.allSettled(waiting.map((image) => image.decode())));
  for (const image of lazy) image.loading = "lazy";

  return { waited: waiting.length > 0, missing: !loaded };
}

/** In its first frame a document learns that it has come into view, and in the second it paints. */
export async function awaitPaint() {
  await nextFrame();
  await nextFrame();
}

/** @param {string} base64 */
export function decodeImage(base64) {
  const bytes = Uint8Array.from(atob(base64), (unit) => unit.charCodeAt(0));
  return createImageBitmap(new Blob([bytes]));
}

/**
 * @param {ImageBitmap} bitmap
 * @param {string} mediaType
 * @param {number} [quality] From 0 to 1.
 */
export function toDataURL(bitmap, mediaType, quality) {
  const canvas = document.createElement("canvas");
  canvas.width = bitmap.width;
  canvas.height = bitmap.height;
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
  return canvas.toDataURL(mediaType, quality);
}

/**
 * Go has no WebP encoder, and the browser does. Both pictures are in base64.
 * @param {string} png
 * @param {number} quality From 1 to 100.
 */
export async function toWebP(png, quality) {
  const address = toDataURL(await decodeImage(png), "image/webp", quality / 100);
  return address.slice(address.indexOf(",") + 1);
}
