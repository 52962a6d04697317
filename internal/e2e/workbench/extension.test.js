// The extension, loaded in a full Chromium, on a React and a Vue app.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { assertNear, becomes, eventually, onPath } from "./person.js";
import { Service } from "./service.js";
import { BLUE, RED, startSite } from "./setup.js";
import { startVite } from "./vite.js";

const PAGE =
  '<!doctype html><title>App</title><div id="root"></div><script type="module" src="/src/main.ENDING"></script>';
const REACT = {
  "package.json": '{"name": "shop", "type": "module"}',
  "vite.config.js":
    'import react from "@vitejs/plugin-react";\nexport default { plugins: [react()], resolve: { dedupe: ["react", "react-dom"] } };',
  "index.html": PAGE.replace("ENDING", "jsx"),
  "src/main.jsx":
    'import { createRoot } from "react-dom/client";\nimport { Ask } from "./Ask.jsx";\ncreateRoot(document.getElementById("root")).render(<Ask who="Ada" />);',
  "src/Ask.jsx": `import * as Dialog from "@radix-ui/react-dialog";
export function Ask({ who }) {
  return (
    <Dialog.Root>
      <Dialog.Trigger>Open</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay style={{ position: "fixed", inset: 0, background: "#0006" }} />
        <Dialog.Content aria-describedby={undefined} style={{ position: "fixed", inset: "100px 300px", background: "white" }}>
          <Dialog.Title>Hello {who}</Dialog.Title>
          <button id="it" style={{ margin: 40, padding: 20 }}>Pay</button>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}`,
};
const VUE = {
  "package.json": '{"name": "list", "type": "module"}',
  "vite.config.js": 'import vue from "@vitejs/plugin-vue";\nexport default { plugins: [vue()] };',
  "index.html": PAGE.replace("ENDING", "js"),
  "src/main.js": 'import { createApp } from "vue";\nimport App from "./App.vue";\ncreateApp(App).mount("#root");',
  "src/App.vue": `<script setup>
import { ref } from "vue";
const open = ref(false);
</script>
<template>
  <button @click="open = true">Open</button>
  <p v-if="open"><button id="it" style="margin: 40px; padding: 20px">Pay</button></p>
</template>`,
};

const service = await new Service().start();
const folder = join(service.dir, "extension");
const printed = execFileSync(process.env.SIGHTLINE_BINARY, ["extension", folder], {
  env: service.env,
  encoding: "utf8",
});
const executablePath = ["chromium", "chromium-browser"].flatMap(onPath).find(existsSync);
assert.ok(executablePath, "install the full Chromium: the headless shell loads no extensions");
const browser = await chromium.launchPersistentContext(join(service.dir, "profile"), {
  executablePath,
  viewport: null, // so that the browser's bar about the debugger shrinks the page, as it does for a person
  ignoreDefaultArgs: ["--disable-extensions"],
  args: [
    "--headless=new",
    "--window-size=1280,800",
    `--load-extension=${folder}`,
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
});
after(() => browser.close().then(() => service.remove()));
const worker = browser.serviceWorkers()[0] ?? (await browser.waitForEvent("serviceworker"));
const home = worker.url().replace("/extension/worker.js", "");

/** A test cannot press a key of the browser itself, so it sends the event that the key stands for. */
const press = (page) =>
  worker.evaluate(async (url) => chrome.action.onClicked.dispatch((await chrome.tabs.query({ url }))[0]), page.url());

/** Opens the overlay, and clicks at a point of the page. */
async function pointAt(page, { x, y }) {
  await press(page);
  const overlay = await eventually(
    () => page.frames().find((frame) => frame.url().includes("overlay.html")) ?? assert.fail("no overlay"),
  );
  await overlay.locator("body.ready").waitFor();
  // Chromium sends the mouse to a frame of another process only once that frame has drawn.
  await eventually(async () => {
    await page.mouse.move(x, y);
    assert.ok(await overlay.locator("#tip").isVisible());
  });
  await page.mouse.click(x, y);
  await overlay.locator("#card-text:focus").waitFor();
  return overlay;
}

/** The colours in a picture, at fractions of its size. */
function coloursIn(bytes, points) {
  const read = async ([base64, points]) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    const pixels = points.map(([x, y]) => canvas.getImageData(x * image.width, y * image.height, 1, 1).data);
    return pixels.map(([r, g, b]) => ({ r, g, b }));
  };
  return worker.evaluate(read, [bytes.toString("base64"), points]);
}

test("it holds no token until the person pairs it", async () => {
  assert.equal(readFileSync(join(folder, "extension/worker.js"), "utf8").includes(service.token), false);
  const page = await browser.newPage();
  await page.goto(`${home}/extension/pair.html`);
  for (const [link, said] of [
    [`${service.origin}/#token=wrong`, /token/],
    [/http\S+/.exec(printed)[0], /Paired/],
  ]) {
    await page.getByLabel("Link").fill(link);
    await page.getByRole("button", { name: "Pair", exact: true }).click();
    await becomes(() => page.locator("#said").innerText(), said);
  }
});

for (const [name, files, packages, file, line, held] of [
  [
    "React",
    REACT,
    ["react", "react-dom", "@vitejs/plugin-react", "@radix-ui/react-dialog"],
    "src/Ask.jsx",
    10,
    /props of Ask: who: "Ada"/,
  ],
  ["Vue", VUE, ["vue", "@vitejs/plugin-vue"], "src/App.vue", 7, /state of App: open: true/],
]) {
  test(`a note in one's own tab of a ${name} app has its line and its proof`, async () => {
    const root = join(service.dir, name);
    const { vite, port } = await startVite(root, files, packages);
    const page = await browser.newPage();
    try {
      await page.goto(`http://127.0.0.1:${port}/`);
      await page.getByRole("button", { name: "Open" }).click();
      const { x, y } = await page.locator("#it").boundingBox();
      const overlay = await pointAt(page, { x: x + 8, y: y + 8 });
      assert.equal(
        await overlay.locator("#picture").evaluate((image) => image.naturalHeight),
        await page.evaluate("innerHeight"),
      );
      await page.keyboard.type("Say Buy");
      if (process.env.PICTURES) await page.screenshot({ path: join(process.env.PICTURES, `extension-${name}.png`) });
      await page.keyboard.press("Enter");
      const note = await eventually(
        async () => (await service.notes()).find((any) => any.project === name) ?? assert.fail("no note"),
      );
      assert.deepEqual(
        [note.comment, note.elements[0].source.file, note.elements[0].source.line],
        ["Say Buy", file, line],
      );
      assert.match((await service.call("GET", `/v1/annotations/${note.id}`)).text, held);
      await becomes(() => page.frames().length, 1);
      await page.locator("sightline-overlay").waitFor({ state: "attached" }); // its marker
      assert.ok(await page.locator("#it").isVisible(), "the dialog is still open");
      writeFileSync(join(root, file), files[file].replace(">Pay<", ">Buy<"));
      await page.getByText("Buy").waitFor();
      const resolved = await service.call("POST", `/v1/annotations/${note.id}/resolve`, {});
      assert.match(
        resolved.outcome.summary,
        new RegExp(`Changed on the element:\\n- text "Pay" → "Buy".*${file}:${line}\\nNothing else`),
      );
      assert.ok(resolved.after_url);

      await page.evaluate(
        (src) => document.body.append(Object.assign(document.createElement("iframe"), { src })),
        `${home}/overlay.html#guess`,
      );
      const planted = await eventually(
        () => page.frames().find((frame) => frame.url().endsWith("#guess")) ?? assert.fail("no frame"),
      );
      assert.equal(await planted.evaluate(() => chrome.runtime.sendMessage({ pass: "guess" })), null);
    } finally {
      await page.close();
      vite.kill();
    }
  });
}

for (const zoom of [0.8, 1.25]) {
  test(`at a zoom of ${zoom}, crops are of their element, and no picture has the card in it`, async (t) => {
    const swatch = "position: absolute; left: 500px; top: 300px; width: 200px; height: 100px; background: rgb(220 0 0)";
    const { origin } = await startSite(t, (_, response) => {
      response.setHeader("Content-Type", "text/html");
      response.end(`<!doctype html><body style="background: rgb(0 0 220)"><div id=it style="${swatch}"></div>`);
    });
    const page = await browser.newPage();
    t.after(() => page.close());
    await page.goto(`${origin}/${zoom}`);
    await worker.evaluate(
      async ([url, zoom]) => chrome.tabs.setZoom((await chrome.tabs.query({ url }))[0].id, zoom),
      [page.url(), zoom],
    );
    await becomes(() => page.evaluate("Math.round(devicePixelRatio * 100)"), zoom * 100);

    const overlay = await pointAt(page, { x: 600, y: 350 });
    const cardMiddle = await overlay.locator("#card").evaluate((card) => {
      const { x, y, width, height } = card.getBoundingClientRect();
      return [(x + width / 2) / innerWidth, (y + height / 2) / innerHeight];
    });
    const { sessions } = await service.call("GET", "/v1/sessions");
    const session = `/v1/sessions/${sessions.find(({ url }) => url === page.url()).id}`;
    const [underCard] = await coloursIn(await service.call("POST", `${session}/screenshot`, {}), [cardMiddle]);
    assertNear(underCard, BLUE, 14);

    await page.keyboard.type("Zoomed\n");
    const note = await eventually(
      async () => (await service.notes()).find(({ url }) => url === page.url()) ?? assert.fail("no note"),
    );
    const resolved = await service.call("POST", `/v1/annotations/${note.id}/resolve`, {});
    for (const picture of [resolved.crop_url, resolved.after_url]) {
      const [corner, ...inside] = await coloursIn(await service.call("GET", picture), [
        [0.02, 0.02],
        [0.15, 0.25],
        [0.85, 0.75],
      ]);
      assertNear(corner, BLUE, 14);
      for (const colour of inside) assertNear(colour, RED, 14);
    }

    // The tab is the person's, so a note on another page does not take it there unasked.
    await page.goto(`${origin}/elsewhere`);
    await becomes(async () => (await service.call("GET", session)).url, page.url());
    assert.equal((await service.call("POST", `${session}/visit`, { note: note.id })).needs_consent, true);
    assert.equal(page.url(), `${origin}/elsewhere`);
    assert.equal((await service.call("POST", `${session}/visit`, { note: note.id, consent: true })).found, true);
  });
}
