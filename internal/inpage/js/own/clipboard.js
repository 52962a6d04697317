// Gives the page the session's own clipboard, which Go keeps. Chromium has one clipboard for all its contexts.

/** @typedef {Record<string, string>} Content Texts by their media types. */

const BINDING = "__sightlineClipboard";
const PLAIN_TEXT = "text/plain";

/**
 * Takes a request, or content to write, as clipboard.go describes them.
 * @type {((payload: string) => void) | undefined}
 */
const tellGo = Reflect.get(window, BINDING);
Reflect.deleteProperty(window, BINDING);

// The page may replace these later.
const { parse, stringify } = JSON;
const readRequest = `read ${window.origin}`;

/**
 * What the page's handlers have put in a copy event.
 * @type {WeakMap<DataTransfer, Content>}
 */
const copying = new WeakMap();

/** @param {Content} content */
function write(content) {
  tellGo?.(stringify(content));
}

/**
 * @param {string} request
 * @returns {Promise<Content>}
 */
function read(request) {
  return new Promise((resolve) => {
    const receive = (/** @type {Event} */ event) => resolve(parse(/** @type {CustomEvent} */ (event).detail));
    addEventListener("sightline:clipboard", receive, { once: true });
    tellGo?.(request);
  });
}

/** @param {EventTarget} target */
function selectedTextIn(target) {
  const isField = target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement;
  if (isField && target.type === "password") return "";
  if (isField && target.selectionStart !== null)
    return target.value.slice(target.selectionStart, target.selectionEnd ?? 0);
  return String(getSelection() ?? "");
}

/** @param {ClipboardEvent} event */
function onCopy(event) {
  if (!event.isTrusted || !event.clipboardData) return;
  copying.set(event.clipboardData, {});
  const text = selectedTextIn(event.composedPath()[0]);
  if (text) write({ [PLAIN_TEXT]: text });
}

/**
 * Replaces the browser's paste by one of the session's content.
 * @param {ClipboardEvent} event
 */
async function onPaste(event) {
  if (!event.isTrusted) return;
  const [target] = event.composedPath();
  event.preventDefault();
  event.stopImmediatePropagation();

  const content = await read("paste");
  const clipboardData = new DataTransfer();
  for (const [type, data] of Object.entries(content)) clipboardData.setData(type, data);
  const paste = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  const isLeftToBrowser = target.dispatchEvent(paste);
  if (isLeftToBrowser && content[PLAIN_TEXT]) document.execCommand("insertText", false, content[PLAIN_TEXT]);
}

/** They replace those of navigator.clipboard. */
const clipboardMethods = {
  /** @param {string} text */
  async writeText(text) {
    write({ [PLAIN_TEXT]: String(text) });
  },

  async readText() {
    const content = await read(readRequest);
    return content[PLAIN_TEXT] ?? "";
  },

  /** @param {ClipboardItem[]} items */
  async write([item]) {
    /** @type {Content} */
    const content = {};
    for (const type of item.types) {
      if (!type.startsWith("text/")) continue;
      const blob = await item.getType(type);
      content[type] = await blob.text();
    }
    write(content);
  },

  async read() {
    const content = await read(readRequest);
    const blobs = Object.entries(content).map(([type, data]) => [type, new Blob([data], { type })]);
    return blobs.length > 0 ? [new ClipboardItem(Object.fromEntries(blobs))] : [];
  },
};

/** Writes what a page's copy handler sets. */
function followSetData() {
  DataTransfer.prototype.setData = new Proxy(DataTransfer.prototype.setData, {
    apply(original, transfer, [type, data]) {
      const content = copying.get(transfer);
      if (content) {
        content[/^text$/i.test(type) ? PLAIN_TEXT : type] = String(data);
        write(content);
      }
      return Reflect.apply(original, transfer, [type, data]);
    },
  });
}

if (typeof tellGo === "function") {
  addEventListener("copy", onCopy, true);
  addEventListener("cut", onCopy, true);
  addEventListener("paste", onPaste, true);
  // A page that is not secure has no navigator.clipboard.
  if ("Clipboard" in window) Object.assign(Clipboard.prototype, clipboardMethods);
  followSetData();
}
