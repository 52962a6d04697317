// Shows the first frame of each moving image in its place, until steady.release. Go says which images move.
import { queryAll } from "../dom/dom.js";
import { decodeImage, toDataURL } from "./picture.js";
import { impose } from "./sheets.js";

/** How many addresses Go looks at for one picture. */
const MAX_JUDGED = 300;
/** A JPEG cannot move, and an SVG has no frames. */
const STILL_ADDRESS = /\.(jpe?g|svg)([?#]|$)|^data:image\/(jpeg|svg)/i;
const CSS_ADDRESS = /url\("([^"]+)"\)/g;

/** @type {Set<string>} */
const judged = new Set();
/**
 * The first frame of each moving image, by its address.
 * @type {Map<string, {address: string, width: number}>}
 */
const stills = new Map();

function loadedImages() {
  const images = /** @type {HTMLImageElement[]} */ (queryAll("img"));
  return images.filter((image) => image.complete && image.naturalWidth > 0);
}

/** The elements that have an image in their background, each with that property's value. */
function backgrounds() {
  const all = queryAll("*").map((element) => ({ element, value: getComputedStyle(element).backgroundImage }));
  return all.filter(({ value }) => value.includes("url("));
}

/** The addresses of the images that may move, and that Go has not looked at. */
export function unjudged() {
  const addresses = new Set(loadedImages().map((image) => image.currentSrc));
  for (const { value } of backgrounds()) {
    for (const match of value.matchAll(CSS_ADDRESS)) addresses.add(match[1]);
  }
  const mayMove = [...addresses].filter((address) => !judged.has(address) && !STILL_ADDRESS.test(address));
  return mayMove.slice(0, MAX_JUDGED);
}

/**
 * @param {string} address
 * @param {string} data The image's file, in base64.
 */
async function keepFirstFrame(address, data) {
  const frame = await decodeImage(data);
  const still = toDataURL(frame, "image/png");
  // A page whose policy forbids data addresses would show nothing in the image's place.
  const trial = new Image();
  trial.src = still;
  await trial.decode();
  judged.add(still);
  stills.set(address, { address: still, width: frame.width });
}

/**
 * @param {{address: string, data: string}[]} images Those that Go has looked at. One that does not move has no data.
 */
export async function freeze(images) {
  for (const { address } of images) judged.add(address);
  const moving = images.filter(({ data }) => data);
  // An image that cannot be frozen goes on moving, which a baseline notices.
  await Promise.allSettled(moving.map(({ address, data }) => keepFirstFrame(address, data)));
  if (stills.size === 0) return;

  impose("frozen", []); // so that the page's own backgrounds are read
  /** @type {import("./sheets.js").Imposed[]} */
  const imposed = [];
  for (const image of loadedImages()) {
    const still = stills.get(image.currentSrc);
    if (!still) continue;
    const density = still.width / image.naturalWidth;
    imposed.push([image, `content:image-set(url("${still.address}") ${density}x)`]);
  }
  for (const { element, value } of backgrounds()) {
    const frozen = value.replace(CSS_ADDRESS, (_, address) => `url("${stills.get(address)?.address ?? address}")`);
    if (frozen !== value) imposed.push([element, `background-image:${frozen};transition:none`]);
  }
  impose("frozen", imposed);
}
