// A person at the workbench, with a real browser, mouse and keyboard.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import axe from "axe-core";
import { chromium } from "playwright-core";

const PATIENCE = 20_000;

export const onPath = (name) => process.env.PATH.split(delimiter).map((dir) => join(dir, name));

export function launch() {
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  const executablePath = process.env.SIGHTLINE_BROWSER || names.flatMap(onPath).find(existsSync);
  assert.ok(executablePath, "install Chromium, or set SIGHTLINE_BROWSER");
  return chromium.launch({ executablePath, args: ["--disable-background-networking"] });
}

/** Retries a check until it throws no more. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE; ; await pause(30)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const becomes = (read, wanted) =>
  eventually(async () => (wanted instanceof RegExp ? assert.match : assert.deepEqual)(await read(), wanted));

export function assertNear(actual, wanted, slack = 2) {
  const near = Object.keys(wanted).every((key) => Math.abs(actual[key] - wanted[key]) <= slack);
  assert.ok(near, `${JSON.stringify(actual)} is not within ${slack} of ${JSON.stringify(wanted)}`);
}

export class Person {
  /** Script errors, and anything asked of another origin. */
  faults = [];

  static async prepare(browser, service, options) {
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
    context.setDefaultTimeout(PATIENCE);
    const page = await context.newPage();
    const person = Object.assign(new Person(), { context, page, service, mouse: page.mouse, keyboard: page.keyboard });
    const check = (url) =>
      /^(blob|data):/.test(url) || new URL(url).host === service.listen || person.faults.push(`loaded ${url}`);
    page.on("request", (request) => check(request.url())).on("websocket", (socket) => check(socket.url()));
    page.on("pageerror", (error) => person.faults.push(error.stack));
    page.on(
      "console",
      (message) => message.text().includes("Content Security Policy") && person.faults.push(message.text()),
    );
    return person;
  }

  arrive(link = this.service.link) {
    return this.page.goto(link);
  }

  $(selector) {
    return this.page.locator(selector);
  }

  button(name, within = "body") {
    return this.$(within).getByRole("button", { name, exact: true });
  }

  reads(selector, wanted) {
    return becomes(() => this.$(selector).innerText(), wanted);
  }

  async seesPage() {
    await this.$("#comment:enabled").waitFor();
    await eventually(async () => assert.ok(await this.$("#picture").evaluate((image) => image.naturalWidth)));
  }

  async comment() {
    await this.$("#comment").click();
    await this.$("#screen.commenting").waitFor();
  }

  /** The box of an element of the page, in the page's pixels. */
  boxOf(selector) {
    return this.service.evaluate(
      `(({x, y, width, height}) => ({x, y, width, height}))(document.querySelector(${JSON.stringify(selector)}).getBoundingClientRect())`,
    );
  }

  /** Where the workbench shows a point of the page, or the middle of an element. */
  async onScreen(where) {
    const { x, y, width = 0, height = 0 } = typeof where === "string" ? await this.boxOf(where) : where;
    const shown = await this.$("#picture").boundingBox();
    const zoom = shown.width / (await this.service.call("GET", "/v1/sessions/default")).viewport.width;
    return [shown.x + (x + width / 2) * zoom, shown.y + (y + height / 2) * zoom];
  }

  async hover(where) {
    await this.mouse.move(...(await this.onScreen(where)));
  }

  async click(where, key) {
    await this.hover(where);
    await this.holding(key, async () => {
      await this.mouse.down();
      await this.mouse.up();
    });
  }

  async drag(from, to, key) {
    await this.hover(from);
    await this.holding(key, async () => {
      await this.mouse.down();
      await this.mouse.move(...(await this.onScreen(to)), { steps: 3 });
      await this.mouse.up();
    });
  }

  async holding(key, action) {
    if (key) await this.keyboard.down(key);
    await action();
    if (key) await this.keyboard.up(key);
  }

  async write(words) {
    await this.$("#card-text:focus").waitFor();
    await this.keyboard.insertText(words);
  }

  /** Presses Enter, and gives the note as the service stored it. */
  async save() {
    const answered = this.page.waitForResponse(
      (response) => response.url().endsWith("/v1/annotations") && response.status() === 201,
    );
    await this.keyboard.press("Enter");
    const { id } = await (await answered).json();
    await this.$("#card").waitFor({ state: "hidden" });
    await this.$(`#note-${id}`).waitFor();
    return this.service.call("GET", `/v1/annotations/${id}`);
  }

  async note(where, words) {
    await this.comment();
    await this.click(where);
    await this.write(words);
    return this.save();
  }

  /** The size of a shown or stored picture, and its colours at points given as fractions of that size. */
  async look(picture, ...points) {
    const stored =
      picture.startsWith("/") &&
      `data:image/png;base64,${(await this.service.call("GET", picture)).toString("base64")}`;
    return this.page.evaluate(
      async ([picture, stored, points]) => {
        const image = stored ? Object.assign(new Image(), { src: stored }) : document.querySelector(picture);
        await image.decode();
        const [width, height] = [image.naturalWidth, image.naturalHeight];
        const canvas = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
        canvas.drawImage(image, 0, 0);
        const colours = points.map(([x, y]) => canvas.getImageData(x * width, y * height, 1, 1).data);
        return { width, height, colours: colours.map(([r, g, b]) => ({ r, g, b })) };
      },
      [picture, stored, points],
    );
  }

  async seesColour(picture, point, colour) {
    await eventually(async () => assertNear((await this.look(picture, point)).colours[0], colour, 14));
  }

  /** Pastes a red picture. With noise in its lowest quarter, it is as large as a screenshot of a photo. */
  pastePicture(selector, { width = 600, height = 400, noisy = false } = {}) {
    const paste = async (target, { width, height, noisy }) => {
      const canvas = new OffscreenCanvas(width, height);
      const context = canvas.getContext("2d");
      context.fillStyle = "rgb(220 0 0)";
      context.fillRect(0, 0, width, height);
      if (noisy) {
        const noise = context.createImageData(width, height / 4);
        for (let i = 0; i < noise.data.length; i++) noise.data[i] = Math.random() * 256;
        context.putImageData(noise, 0, (height * 3) / 4);
      }
      const blob = await canvas.convertToBlob();
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([blob], "shot.png", { type: "image/png" }));
      target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
      return blob.size;
    };
    return this.$(selector).evaluate(paste, { width, height, noisy });
  }

  async enterAddress(address) {
    await this.$("#address").fill(address);
    await this.keyboard.press("Enter");
  }

  async violations() {
    await this.page.evaluate(`window.axe || (() => { ${axe.source} })(); 0`);
    const { violations } = await this.page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ target, failureSummary }) => `${id} ${target}: ${failureSummary}`),
    );
  }
}
