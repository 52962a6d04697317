// Other things to make notes on than a page that the service opens: a pasted picture, and a tab of the person's own browser.
import { freeze, PASTED } from "./card.js";
import { ask, button, byId, guarded, make, toast } from "./dom.js";
import { act, call, toBase64 } from "./service.js";
import { state } from "./state.js";
import { choose, openSession } from "./toolbar.js";

const [SMALLEST, LARGEST] = [240, 3840];

/** The picture becomes a page of its own, so that regions and marks work on it as on any other. @param {File} file */
async function showPicture(file) {
  const { width, height } = await createImageBitmap(file);
  const scale = Math.min(1, LARGEST / Math.max(width, height));
  const side = (/** @type {number} */ length) => Math.max(Math.round(length * scale), SMALLEST);
  const image = `<img alt="" width="${Math.round(width * scale)}" src="data:${file.type};base64,${await toBase64(file)}">`;
  const html = `<!doctype html><title>Pasted picture</title><body style="margin: 0; overflow: hidden">${image}`;
  await openSession({
    name: PASTED + Date.now().toString(36),
    html,
    viewport: { width: side(width), height: side(height) },
  });
  await freeze();
  toast("Drag a region on the picture, draw on it, and write.");
}

/** @param {ClipboardEvent | DragEvent} event */
function takePicture(event) {
  const given = event instanceof DragEvent ? event.dataTransfer : event.clipboardData;
  const file = [...(given?.files ?? [])].find(({ type }) => /^image\/(png|jpeg|webp|gif)$/.test(type));
  if (!file || event.defaultPrevented) return;
  event.preventDefault();
  if (state.draft?.pick || state.draft?.regions.length)
    return toast("To add the picture to this note, paste it in the note's text.");
  return showPicture(file);
}

async function attach() {
  const closing = new AbortController();
  const port = make("input", { placeholder: "Found by itself", inputMode: "numeric" });
  const list = make("div", { className: "choices" });
  const look = async () => {
    const whose = port.value ? { port: port.value.trim() } : {};
    /** @param {string} tab */
    const take = async (tab) => {
      choose((await act(`own-${tab}`, "attach", { tab, ...whose })).id);
      closing.abort();
    };
    try {
      /** @type {{tabs: {id: string, title: string, url: string}[]}} */
      const { tabs } = await call(
        "GET",
        `/v1/personal/tabs?${new URLSearchParams(/** @type {Record<string, string>} */ (whose))}`,
      );
      list.replaceChildren(
        ...tabs.map(({ id, title, url }) => button(`${title} · ${url}`, () => take(id), { className: "" })),
      );
      if (tabs.length === 0) list.append("No web page is open there.");
    } catch (error) {
      list.replaceChildren(make("p", { className: "bad" }, /** @type {Error} */ (error).message));
    }
  };
  const help = make("small", {}, "Start an Electron app with --remote-debugging-port=9222, and enter that port.");
  look();
  const fields = [list, make("label", {}, "Debugging port", port, help), button("Look again", look, { className: "" })];
  await ask("A tab of your own browser, or an app", fields, { yes: "Close", no: "", signal: closing.signal });
}

export function startSubjects() {
  for (const type of ["paste", "drop"]) addEventListener(type, guarded(takePicture));
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  byId("attach").onclick = guarded(attach);
}
