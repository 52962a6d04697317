// Makes docs/workbench.png from the real workbench and the demo app: node scripts/screenshot.js PATH_OF_SIGHTLINE
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const PICTURE = fileURLToPath(new URL("../docs/workbench.png", import.meta.url));
const PAGE_SIZE = { width: 1008, height: 660 };
const TOKEN = crypto.randomUUID();

function findBrowser() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  return (
    process.env.SIGHTLINE_BROWSER ||
    names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync)
  );
}

/** @param {import("node:stream").Readable} output */
async function linkIn(output) {
  for await (const line of createInterface(output)) if (line.includes("#token=")) return line.trim();
  throw new Error("the service ended before it printed its link");
}

/** Plays both the person and their agent. @param {Page} page @param {string} link @param {string} dataDir */
async function stage(page, link, dataDir) {
  /** @param {string} path @param {object} [body] @returns {Promise<any>} */
  async function call(path, body) {
    const headers = { Authorization: `Bearer ${TOKEN}` };
    const response = await fetch(new URL(`/v1/${path}`, link), {
      method: body ? "POST" : "GET",
      headers,
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  /** @param {string} target @param {string} words */
  async function write(target, words) {
    const { box } = await call("sessions/default/pick", { target });
    await page.click("#comment");
    await page.waitForSelector("#screen.commenting");
    const zoom = ((await page.locator("#picture").boundingBox())?.width ?? 0) / PAGE_SIZE.width;
    await page.click("#picture", { position: { x: (box.x + 6) * zoom, y: (box.y + box.height / 2) * zoom } });
    await page.fill("#card-text", words);
  }
  async function save() {
    await page.keyboard.press("Enter");
    await page.waitForSelector("#card", { state: "hidden" });
  }

  await call("sessions/default/viewport", { viewport: PAGE_SIZE });
  await page.goto(link);
  await write("#export", "Should this export only the filtered rows?");
  await page.selectOption("#card-intent", "question");
  await page.selectOption("#card-severity", "minor");
  await save();
  await write("tr:nth-child(2) .badge", "Late orders are easy to miss. Make this louder.");
  await save();
  appendFileSync(join(dataDir, "demo", "style.css"), ".badge.late { background: #c62828; color: white; }\n");
  const { annotations } = await call("annotations");
  const { id } = annotations.find((/** @type {{number: number}} */ note) => note.number === 2);
  await call(`annotations/${id}/resolve`, { summary: "The badge is now white on red, in style.css." });
  await call("sessions/default/navigate", { history: "reload" });
  await write(".stat.warning", "Clicking this should filter the table to late orders.");
  await page.selectOption("#card-intent", "change");
  await page.mouse.move(0, 0);
  await page.waitForSelector("img[alt$=After][src]");
  for (const passing of ["#toast", "#working"]) await page.waitForSelector(`${passing}:empty`, { state: "attached" });
}

if (process.argv.length !== 3) throw new Error("usage: node scripts/screenshot.js PATH_OF_SIGHTLINE");
const dataDir = mkdtempSync(join(tmpdir(), "sightline-screenshot-"));
const missing = join(dataDir, "no-agent");
const env = {
  PATH: process.env.PATH,
  HOME: dataDir,
  SIGHTLINE_BROWSER: process.env.SIGHTLINE_BROWSER,
  SIGHTLINE_DATA_DIR: dataDir,
  SIGHTLINE_LISTEN: "127.0.0.1:0",
  SIGHTLINE_TOKEN: TOKEN,
  SIGHTLINE_CLAUDE_PATH: missing,
  SIGHTLINE_CODEX_PATH: missing,
  SIGHTLINE_CURSOR_PATH: missing,
};
const browser = await chromium.launch({ executablePath: findBrowser(), args: ["--disable-background-networking"] });
const service = spawn(resolve(process.argv[2]), ["serve", "demo"], { env, stdio: ["ignore", "pipe", "inherit"] });
const ended = once(service, "exit");
try {
  const page = await browser.newPage({ viewport: { width: 1388, height: 832 }, colorScheme: "light" });
  await stage(page, await linkIn(service.stdout), dataDir);
  await page.screenshot({ path: PICTURE });
} finally {
  await browser.close();
  service.kill();
  await ended;
  rmSync(dataDir, { recursive: true, force: true });
}
