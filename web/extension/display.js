// What the extension shows in a tab: the frame in which a note is written, or the markers.
import { spreadMarkers } from "../static/geometry.js";
import { chrome } from "./chrome.js";
import { conceal, draw } from "./page.js";

/** @import { Marker } from "../static/types.js" */

const MARKER_SIZE = 24;

/**
 * The tabs in which the frame is open, or about to be.
 * @type {Set<number>}
 */
export const tabsWithFrame = new Set();

/**
 * How many pictures are being taken, by tab.
 * @type {Map<number, number>}
 */
const picturesUnderWay = new Map();

/**
 * @template {unknown[]} Arguments
 * @param {number} tabId
 * @param {(...args: Arguments) => void} func
 * @param {Arguments} args
 */
function runInTab(tabId, func, ...args) {
  return chrome.scripting.executeScript({ target: { tabId }, func, args });
}

/**
 * @param {number} tabId
 * @param {string} address Empty shows nothing at all.
 */
export function showFrame(tabId, address) {
  return runInTab(tabId, draw, address, []);
}

/**
 * @param {number} tabId
 * @param {Marker[]} markers
 */
export async function showMarkers(tabId, markers) {
  const inView = markers.filter(({ hidden, box }) => !hidden && box.y + box.height > 0);
  const boxes = inView.map(({ box }) => box);
  try {
    const { width } = await chrome.tabs.get(tabId);
    const zoom = await chrome.tabs.getZoom(tabId);
    const spots = spreadMarkers(boxes, MARKER_SIZE, width / zoom);
    const placed = inView.map(({ number, gone }, index) => ({ ...spots[index], number, gone }));
    if (!tabsWithFrame.has(tabId)) await runInTab(tabId, draw, "", placed);
  } catch {
    // The tab is gone, or loading. After a load the markers are drawn again.
  }
}

/**
 * @param {number} tabId
 * @param {number} change
 */
function countPictures(tabId, change) {
  const count = (picturesUnderWay.get(tabId) ?? 0) + change;
  picturesUnderWay.set(tabId, count);
  // It fails only on a page that the extension may not enter, and so shows nothing in.
  return Promise.allSettled([runInTab(tabId, conceal, count > 0)]);
}

/**
 * Takes a picture of a tab with nothing of the extension's in it.
 * @template Picture
 * @param {number} tabId
 * @param {() => Promise<Picture>} takePicture
 */
export async function whileConcealed(tabId, takePicture) {
  await countPictures(tabId, 1);
  try {
    return await takePicture();
  } finally {
    await countPictures(tabId, -1);
  }
}
