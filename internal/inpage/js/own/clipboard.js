// Gives the page the session's own clipboard, which Go keeps. Chromium has one clipboard for all its contexts.

/** Content by its type. @typedef {Record<string, string>} Content */

const global = /** @type {any} */ (window);
/** Takes content as JSON to write it, or "" to ask for it. @type {(payload: string) => void} */
const tellGo = global.__sightlineClipboard;
delete global.__sightlineClipboard;
const { parse, stringify } = JSON;

/** @param {Content} content */
function write(content) {
  tellGo(stringify(content));
}

/** @param {(content: Content) => void} use */
function read(use) {
  addEventListener("sightline:clipboard", (event) => use(parse(/** @type {CustomEvent} */ (event).detail)), {
    once: true,
  });
  tellGo("");
}

/** @param {EventTarget} target */
function selectedIn(target) {
  if (target instanceof HTMLInputElement && target.type === "password") return "";
  const isField =
    target instanceof HTMLTextAreaElement || (target instanceof HTMLInputElement && target.selectionStart !== null);
  return isField
    ? target.value.slice(target.selectionStart ?? 0, target.selectionEnd ?? 0)
    : String(getSelection() ?? "");
}

/** What the page's handlers have put in a copy event. @type {WeakMap<DataTransfer, Content>} */
const copying = new WeakMap();

/** @param {ClipboardEvent} event */
function onCopy(event) {
  if (!event.isTrusted || !event.clipboardData) return;
  copying.set(event.clipboardData, {});
  const text = selectedIn(event.composedPath()[0]);
  if (text) write({ "text/plain": text });
}

/** Replaces the browser's paste by one of the session's content. @param {ClipboardEvent} event */
function onPaste(event) {
  if (!event.isTrusted) return;
  const [target] = event.composedPath();
  event.preventDefault();
  event.stopImmediatePropagation();
  read((content) => {
    const clipboardData = new DataTransfer();
    for (const [type, data] of Object.entries(content)) clipboardData.setData(type, data);
    const wanted = target.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }),
    );
    if (wanted && content["text/plain"]) document.execCommand("insertText", false, content["text/plain"]);
  });
}

/** @returns {Promise<Content>} */
const contentNow = () => new Promise(read);

const methods = {
  /** @param {string} text */
  async writeText(text) {
    write({ "text/plain": String(text) });
  },
  async readText() {
    return (await contentNow())["text/plain"] ?? "";
  },
  /** @param {ClipboardItem[]} items */
  async write([item]) {
    const types = item.types.filter((type) => type.startsWith("text/"));
    write(
      Object.fromEntries(await Promise.all(types.map(async (type) => [type, await (await item.getType(type)).text()]))),
    );
  },
  async read() {
    const parts = Object.entries(await contentNow()).map(([type, data]) => [type, new Blob([data], { type })]);
    return parts.length > 0 ? [new ClipboardItem(Object.fromEntries(parts))] : [];
  },
};

if (typeof tellGo === "function") {
  addEventListener("copy", onCopy, true);
  addEventListener("cut", onCopy, true);
  addEventListener("paste", onPaste, true);
  if (global.Clipboard) Object.assign(Clipboard.prototype, methods);
  DataTransfer.prototype.setData = new Proxy(DataTransfer.prototype.setData, {
    apply(original, self, [type, data]) {
      const content = copying.get(self);
      if (content) write(Object.assign(content, { [/^text$/i.test(type) ? "text/plain" : type]: String(data) }));
      return Reflect.apply(original, self, [type, data]);
    },
  });
}
