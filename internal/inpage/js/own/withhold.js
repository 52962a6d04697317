// Keeps back what a page or a worker would send past the interception of requests: the messages of its sockets,
// and the requests that outlive it. It runs before any of their scripts.
import { isHarmlessMessage } from "./socketmessages.js";

/** Go adds this function to each world, and hears what it is called with. It deletes it to allow writes again. */
const BINDING = "__sightlineWithheld";

/** Workers and pages have different globals, and any of them may be missing. @type {any} */
const world = globalThis;

/**
 * Reports a write, and says whether it is to be withheld.
 * @param {string} method
 * @param {unknown} url
 */
function withholds(method, url) {
  if (!world[BINDING]) return false;
  world[BINDING](JSON.stringify({ method, url: String(url) }));
  return true;
}

function withholdSocketMessages() {
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    // On a socket that is not open, the browser's own method sends nothing, and throws as the page expects.
    const isHarmless = this.readyState !== WebSocket.OPEN || isHarmlessMessage(this, data);
    if (isHarmless || !withholds("MESSAGE", this.url)) send.call(this, data);
  };

  // A page that finds these missing falls back on a WebSocket or on requests.
  delete world.WebSocketStream;
  delete world.WebTransport;
}

function withholdPeerMessages() {
  const channel = world.RTCDataChannel?.prototype;
  if (!channel) return;
  const send = channel.send;
  channel.send = function (/** @type {unknown} */ data) {
    if (!withholds("MESSAGE", this.label)) send.call(this, data);
  };
}

function withholdBeacons() {
  const navigator = world.Navigator?.prototype;
  if (!navigator?.sendBeacon) return;
  const send = navigator.sendBeacon;
  navigator.sendBeacon = function (/** @type {unknown} */ url, /** @type {unknown} */ data) {
    return withholds("BEACON", url) || send.call(this, url, data);
  };
}

/** Nobody would be left to pause a request that outlives its page. */
function endRequestsWithPage() {
  delete world.fetchLater;
  const send = world.fetch;
  world.fetch = (/** @type {RequestInfo | URL} */ input, /** @type {RequestInit | undefined} */ options) => {
    const outlivesPage = options?.keepalive ?? (input instanceof Request && input.keepalive);
    const mustEnd = outlivesPage && world[BINDING];
    return send.call(world, input, mustEnd ? { ...options, keepalive: false } : options);
  };
}

if (world[BINDING]) {
  withholdSocketMessages();
  withholdPeerMessages();
  withholdBeacons();
  endRequestsWithPage();
}
