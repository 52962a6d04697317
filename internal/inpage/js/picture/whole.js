// Gets a page ready for a picture that goes beyond the viewport.

import { nextFrame, queryAll } from "../dom/dom.js";
import { metrics } from "../pick/capture.js";
import { mainScroller } from "../step/scroll.js";
import { bounded, MAX_WAIT, prepare } from "./picture.js";

/** @param {number} [mostPixels] */
export async function load(mostPixels = Infinity) {
  // A picture that will be refused is not worth loading anything for.
  if (metrics().pageWidth * metrics().pageHeight * devicePixelRatio ** 2 > mostPixels) return { ...metrics(), notes: [] };
  const { notes } = await prepare();
  await revealLazyContent();
  const waiting = /** @type {HTMLImageElement[]} */ (queryAll("img")).filter((image) => !image.complete && image.checkVisibility());
  const lazy = waiting.filter((image) => image.loading === "lazy");
  for (const image of lazy) image.loading = "eager";
  if (!(await bounded(Promise.allSettled(waiting.map((image) => image.decode()))))) notes.push("some images had not loaded");
  for (const image of lazy) image.loading = "lazy";
  const pane = mainScroller(true);
  const hidden = pane === document.scrollingElement ? 0 : pane.scrollHeight - pane.clientHeight;
  if (hidden > 1) notes.push(`the page scrolls inside a pane, and ${hidden} px of that are left out; scroll it, or use a taller viewport`);
  return { ...metrics(), notes };
}

/** Scripts that load pictures as they come into view need to see the page scroll by. */
async function revealLazyContent() {
  if (!document.querySelector("img[data-src],img[data-srcset],img:not([src])")) return;
  const [left, start] = [scrollX, scrollY];
  const deadline = Date.now() + 2 * MAX_WAIT;
  for (let top = 0; top < metrics().pageHeight && Date.now() < deadline; top += innerHeight) {
    scrollTo({ top, behavior: "instant" });
    await nextFrame();
  }
  scrollTo({ left, top: start, behavior: "instant" });
  await nextFrame();
}
