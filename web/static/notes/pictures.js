// A note's pictures. Each is fetched when it scrolls into view.
import { showBlob } from "../blobs.js";
import { ask } from "../dialog.js";
import { button, make } from "../dom.js";
import { fetchFile } from "../service.js";

/** @import { Note } from "../types.js" */

/** @typedef {{caption: string, path?: string}} Figure */

/** @param {HTMLImageElement} image */
async function load(image) {
  try {
    showBlob(image, await fetchFile(image.dataset.path ?? ""));
  } catch {
    image.alt += " (could not be loaded)";
  }
}

const whenSeen = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting) continue;
    whenSeen.unobserve(target);
    load(/** @type {HTMLImageElement} */ (target));
  }
});

/** @param {HTMLImageElement} image */
function enlarge({ src, alt }) {
  return ask(alt, [make("img", { src, alt: "" })], { yes: "Close", no: "" });
}

/**
 * @param {Note} note
 * @returns {Figure[]}
 */
function figuresOf(note) {
  const regions = note.regions.map(({ label, crop_url }) => ({ caption: `Region ${label}`, path: crop_url }));
  const crop = { caption: note.after_url ? "Before" : "", path: note.crop_url };
  const all = [
    ...(regions.length > 0 ? regions : [crop]),
    { caption: "Wanted", path: note.wanted_url },
    { caption: "Reference", path: note.reference_url },
    { caption: "After", path: note.after_url },
  ];
  return all.filter(({ path }) => path);
}

/**
 * @param {Note} note
 * @param {Figure} figure
 */
function makeFigure(note, { caption, path }) {
  const name = `Picture of note ${note.number}`;
  const image = make("img", { alt: caption ? `${name}: ${caption}` : name });
  image.dataset.path = path;
  whenSeen.observe(image);

  const enlarger = button("", () => enlarge(image));
  enlarger.append(image);
  return make("figure", {}, enlarger, caption && make("figcaption", {}, caption));
}

/** @param {Note} note */
export function makePictures(note) {
  return make("div", { className: "pictures" }, ...figuresOf(note).map((figure) => makeFigure(note, figure)));
}
