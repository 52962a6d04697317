// What the extension puts into a page. Each function is sent there by itself, so it can use nothing around it.
// They share a global of the extension's own world, which the page cannot see.

/**
 * @typedef {object} Overlay
 * @property {HTMLElement} host
 * @property {HTMLElement} layer It is in a closed shadow root, and in the top layer.
 * @property {Element | null} focusedBefore What had the focus before the frame opened.
 */

/** @typedef {{x: number, y: number, number: number, gone: boolean}} PlacedMarker */

/**
 * Shows the frame in which a note is written, or the markers, or neither.
 * @param {string} frameAddress Empty for no frame.
 * @param {PlacedMarker[]} markers
 */
export function draw(frameAddress, markers) {
  /** @returns {Overlay} */
  function createOverlay() {
    const host = document.createElement("sightline-overlay");
    host.style.cssText = "display: contents !important";
    const layer = document.createElement("div");
    layer.popover = "manual";
    layer.style.cssText = "all: initial; position: fixed; inset: 0";
    host.attachShadow({ mode: "closed" }).append(layer);

    // A dialog's focus trap would take the focus back, or close the dialog, if it heard of the frame getting it.
    const hideFromPage = (/** @type {Event} */ event) => {
      if (layer.querySelector("iframe")) event.stopImmediatePropagation();
    };
    for (const type of ["focusin", "focusout", "focus", "blur"]) addEventListener(type, hideFromPage, true);
    return { host, layer, focusedBefore: null };
  }

  /** @param {PlacedMarker} marker */
  function createMarker({ x, y, number, gone }) {
    const marker = document.createElement("div");
    const solid = "border: 2px solid white; background: #4f46e5; color: white";
    const dashed = "border: 2px dashed #4f46e5; background: white; color: #4338ca";
    marker.textContent = String(number);
    marker.style.cssText = `position: absolute; left: ${x}px; top: ${y}px; min-width: 20px; ${gone ? dashed : solid};
      border-radius: 12px 12px 12px 3px; font: bold 12px/20px system-ui; text-align: center`;
    return marker;
  }

  function createFrame() {
    const frame = document.createElement("iframe");
    frame.src = frameAddress;
    frame.title = "Sightline";
    frame.style.cssText = "width: 100%; height: 100%; border: 0; color-scheme: light";
    frame.onload = () => frame.focus();
    return frame;
  }

  /** @type {Overlay} */
  const overlay = Reflect.get(globalThis, "sightline") ?? createOverlay();
  Reflect.set(globalThis, "sightline", overlay);
  const { host, layer, focusedBefore } = overlay;

  const closesFrame = !frameAddress && layer.querySelector("iframe") !== null;
  if (closesFrame && focusedBefore instanceof HTMLElement) focusedBefore.focus({ preventScroll: true });
  if (frameAddress) overlay.focusedBefore = document.activeElement;

  layer.replaceChildren();
  if (!frameAddress && markers.length === 0) {
    host.remove();
    return;
  }

  // All that is outside a native modal dialog is inert, so the frame must be inside it.
  const topModal = [...document.querySelectorAll(":modal")].at(-1);
  const parent = frameAddress && topModal ? topModal : document.documentElement;
  if (host.parentNode !== parent) parent.append(host);
  layer.style.pointerEvents = frameAddress ? "auto" : "none";
  // Showing it anew puts it over whatever has entered the top layer since.
  layer.togglePopover(false);
  layer.showPopover();

  layer.append(...markers.map(createMarker));
  if (frameAddress) layer.append(createFrame());
}

/**
 * Makes the frame and the markers invisible, or visible again. The frame keeps the focus meanwhile.
 * @param {boolean} isConcealed
 */
export function conceal(isConcealed) {
  /** @type {Overlay | undefined} */
  const overlay = Reflect.get(globalThis, "sightline");
  if (overlay) overlay.layer.style.opacity = isConcealed ? "0" : "1";
}
