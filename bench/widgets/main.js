// Runs the same tasks through Sightline and Playwright on real widget libraries, and asks each widget what came of them.
//
//   node main.js SIGHTLINE [--set-aside] [--only-sightline] [LIBRARY...]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { build } from "esbuild";
import { chromium, devices } from "playwright-core";
import { SET_ASIDE, TUNED } from "./tasks.js";

/** @typedef {import("./tasks.js").Task} Task */
/** @typedef {{error: string, value: unknown}} Attempt What the tool said, and what the widget then held. */
/** @typedef {{name: string, attempt: (url: string, task: Task) => Promise<Attempt>, close: () => Promise<unknown>}} Tool */

const TOKEN = "widget-benchmark-token";
const PATIENCE_MS = 10_000;
/** A widget may report a drop only when its animation has ended. */
const REST_MS = 700;
const TYPES = { ".js": "text/javascript", ".css": "text/css" };

/** @param {string[]} libraries @param {string} outdir */
function bundle(libraries, outdir) {
  return build({
    entryPoints: libraries.map((name) => join(import.meta.dirname, "libraries", `${name}.jsx`)),
    outdir,
    bundle: true,
    jsx: "automatic",
    define: { "process.env.NODE_ENV": '"production"' },
    loader: { ".png": "dataurl", ".gif": "dataurl", ".svg": "dataurl" },
    logLevel: "error",
  });
}

/** Serves each library's page at its name. @param {string} folder */
async function serve(folder) {
  const server = createServer(async (request, response) => {
    const name = (request.url ?? "").slice(1);
    const type = TYPES[/** @type {".js"} */ (extname(name))];
    if (type) {
      const content = await readFile(join(folder, name)).catch(() => ""); // some libraries have no styles
      response.writeHead(200, { "content-type": `${type}; charset=utf-8` }).end(content);
      return;
    }
    const head = `<meta name="viewport" content="width=device-width"><link rel="stylesheet" href="${name}.css">`;
    response.writeHead(200, { "content-type": "text/html" });
    response.end(`<!doctype html><title>${name}</title>${head}<body><script src="${name}.js"></script>`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** @param {import("node:http").Server} server */
function hostOf(server) {
  return `127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}

/** @param {string} binary @param {string} home @returns {Promise<Tool>} */
async function startSightline(binary, home) {
  const placeholder = await serve(home);
  const host = hostOf(placeholder);
  await once(placeholder.close(), "close");
  const env = { PATH: process.env.PATH, HOME: home, SIGHTLINE_LISTEN: host, SIGHTLINE_TOKEN: TOKEN };
  const service = spawn(binary, ["serve"], { env, stdio: "ignore" });

  /** @param {string} method @param {string} path @param {object} [body] @returns {Promise<any>} */
  async function call(method, path, body) {
    const headers = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" };
    const response = await fetch(`http://${host}/v1/sessions${path}`, { method, headers, body: JSON.stringify(body) });
    return response.json();
  }
  while (service.exitCode === null && !(await call("GET", "").catch(() => false))) await sleep(100);

  /** @param {string} url @param {Task} task */
  async function attempt(url, task) {
    const { id } = await call("POST", "", { url, device: task.device, source: false });
    const reply = await call("POST", `/${id}/steps`, { steps: task.moves.flatMap((move) => move.steps) });
    if (process.env.VERBOSE) console.log(reply.text ?? reply.error);
    await sleep(REST_MS);
    const { value } = await call("POST", `/${id}/evaluate`, { expression: `state.${task.read}` });
    await call("DELETE", `/${id}`);
    return { error: reply.error?.message ?? "", value };
  }
  return { name: "Sightline", attempt, close: () => (service.kill() ? once(service, "exit") : Promise.resolve()) };
}

/** @returns {Promise<Tool>} */
async function startPlaywright() {
  const executablePath = process.env.SIGHTLINE_BROWSER || "/usr/bin/chromium";
  const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });

  /** @param {string} url @param {Task} task */
  async function attempt(url, task) {
    const page = await browser.newPage(task.device ? devices[task.device] : {});
    await page.goto(url);
    page.setDefaultTimeout(PATIENCE_MS);
    let error = "";
    try {
      for (const move of task.moves) await move.play(page);
    } catch (failure) {
      error = String(failure);
    }
    await sleep(REST_MS);
    const value = await page.evaluate(`state.${task.read}`);
    await page.close();
    return { error, value };
  }
  return { name: "Playwright", attempt, close: () => browser.close() };
}

/** @param {Attempt} attempt @param {Task} task */
function verdictOf({ error, value }, task) {
  if (isDeepStrictEqual(value, task.want)) return error ? "false failure" : "done";
  return error ? "failed" : "false success";
}

/** @param {Tool} tool @param {Record<string, Task[]>} tasks @param {string} site */
async function runAll(tool, tasks, site) {
  const counts = { done: 0, failed: 0, "false success": 0, "false failure": 0 };
  for (const [library, ofLibrary] of Object.entries(tasks)) {
    for (const task of ofLibrary) {
      const attempt = await tool.attempt(`http://${site}/${library}`, task);
      const verdict = verdictOf(attempt, task);
      counts[verdict]++;
      if (verdict === "done") continue;
      const detail = `${JSON.stringify(attempt.value)} ${attempt.error.split("\n")[0]}`;
      console.log(`${tool.name}, ${library} ${task.read} ${task.device ?? ""}: ${verdict}: ${detail}`);
    }
  }
  return counts;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { "set-aside": { type: "boolean" }, "only-sightline": { type: "boolean" } },
});
const [binary, ...named] = positionals;
const group = Object.entries(values["set-aside"] ? SET_ASIDE : TUNED);
const tasks = Object.fromEntries(group.filter(([library]) => named.length === 0 || named.includes(library)));

const folder = await mkdtemp(join(tmpdir(), "widgets-"));
await bundle(Object.keys(tasks), folder);
const site = await serve(folder);
const starters = [() => startSightline(binary, folder)];
if (!values["only-sightline"]) starters.push(startPlaywright);

/** @type {Record<string, object>} */
const results = {};
for (const start of starters) {
  const tool = await start();
  try {
    results[tool.name] = await runAll(tool, tasks, hostOf(site));
  } finally {
    await tool.close();
  }
}
console.table(results);
site.close();
await rm(folder, { recursive: true });
