// What the extension puts into a page. Each function is sent there by itself, so it can use nothing around it.

/**
 * Shows the frame in which a note is written, or the markers, or neither. They are in a closed shadow root, in the top layer.
 * @param {string} frame The frame's address, or "".
 * @param {{x: number, y: number, number: number}[]} markers
 */
export function draw(frame, markers) {
  const world = /** @type {any} */ (globalThis);
  /** @type {{host: HTMLElement, layer: HTMLElement, focused?: Element | null}} */
  const own = world.sightline ?? {
    host: document.createElement("sightline-overlay"),
    layer: document.createElement("div"),
  };
  const { host, layer } = own;
  if (!world.sightline) {
    world.sightline = own;
    host.style.cssText = "display: contents !important";
    host.attachShadow({ mode: "closed" }).append(Object.assign(layer, { popover: "manual" }));
    // A dialog's focus trap would take the focus back, or close the dialog, if it heard of the frame getting it.
    for (const type of ["focusin", "focusout", "focus", "blur"])
      addEventListener(type, (event) => layer.querySelector("iframe") && event.stopImmediatePropagation(), true);
  }
  const hadFrame = layer.querySelector("iframe") !== null;
  if (frame) own.focused = document.activeElement;
  else if (hadFrame) /** @type {HTMLElement | null} */ (own.focused)?.focus({ preventScroll: true });
  layer.replaceChildren();
  if (!frame && markers.length === 0) return host.remove();
  // All that is outside a native modal dialog is inert.
  const parent = (frame && [...document.querySelectorAll(":modal")].at(-1)) || document.documentElement;
  if (host.parentNode !== parent) parent.append(host);
  layer.style.cssText = `all: initial; position: fixed; inset: 0; pointer-events: ${frame ? "auto" : "none"}`;
  layer.togglePopover(false);
  layer.showPopover();
  for (const { x, y, number } of markers) {
    const marker = layer.appendChild(Object.assign(document.createElement("div"), { textContent: String(number) }));
    marker.style.cssText = `position: absolute; left: ${x}px; top: ${y}px; min-width: 20px; border: 2px solid white; border-radius: 12px 12px 12px 3px;
      background: #4f46e5; color: white; font: bold 12px/20px system-ui; text-align: center`;
  }
  if (!frame) return;
  const iframe = layer.appendChild(Object.assign(document.createElement("iframe"), { src: frame, title: "Sightline" }));
  iframe.style.cssText = "width: 100%; height: 100%; border: 0; color-scheme: light";
  iframe.onload = () => iframe.focus();
}
