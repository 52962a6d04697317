// Does the main job, and answers notes, through the official TypeScript client. It runs in the folder of a project.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [transport, command, manual] = process.argv.slice(2);
const service = `http://${process.env.SIGHTLINE_LISTEN}`;
const headers = { Authorization: `Bearer ${process.env.SIGHTLINE_TOKEN}` };
const client = new Client({ name: "test", version: "1" });
const pushed = new Promise((resolve) => {
  client.fallbackNotificationHandler = resolve;
});
await client.connect(
  transport === "stdio"
    ? new StdioClientTransport({ command, args: ["mcp"], env: process.env })
    : new StreamableHTTPClientTransport(new URL(`${service}/mcp`), { requestInit: { headers } }),
);

async function use(name, input = {}) {
  const { content, isError, structuredContent } = await client.callTool({ name, arguments: input });
  const text = content.flatMap((part) => part.text ?? []).join("\n");
  assert(!isError && !structuredContent, `${name}: ${text}`);
  return { text, images: content.filter((part) => part.type === "image") };
}

const list = await client.listTools();
const bytes = Buffer.byteLength(JSON.stringify(list));
console.log(`${list.tools.length} tools in ${bytes} bytes`);
assert(bytes < 14000);
assert(list.tools.find((tool) => tool.name === "get_pending").annotations.readOnlyHint);

assert.match((await use("browser_open", { url: manual })).text, /heading "Built-in Types"/);
let read = "";
for (let offset = "0"; offset; offset = /go on with offset=(\d+)/.exec(read)?.[1])
  read = (await use("browser_read", { offset: Number(offset) })).text;
assert.match(read, /Copyright/);
const [, target] = /Quick search" \[ref=(e\d+)/.exec((await use("browser_snapshot", { find: "quick search" })).text);
const search = [
  { action: "type", target, text: "tabnanny", submit: true },
  { action: "wait", text: "Search finished", timeout_ms: 15000 },
];
assert.match((await use("browser_steps", { steps: search })).text, /link "tabnanny/);
await use("browser_steps", {
  steps: [
    { action: "navigate", history: "back" },
    { action: "viewport", viewport: "tablet" },
  ],
});
const [, x, y] = /at (\d+),(\d+)/.exec((await use("browser_pick", { target: "h1" })).text);
const screenshot = await use("browser_screenshot");
const picked = await use("browser_pick", {
  capture_id: /capture_id (\w+)/.exec(screenshot.text)[1],
  point: { x: Number(x) + 20, y: Number(y) + 20 },
});
assert.match(picked.text, /<h1> heading "Built-in Types"/);
assert.equal(screenshot.images.length + picked.images.length, 2);
assert.match((await use("browser_logs", { kind: "network", filter: "searchindex" })).text, /200/);
assert.match((await use("browser_tabs")).text, /\[current\]/);
assert.match(
  (await client.callTool({ name: "browser_steps", arguments: { steps: [{ action: "click", target }] } })).content[0]
    .text,
  /stale_ref/,
);
await use("browser_close");

await use("browser_open", { file_path: `${process.cwd()}/index.html`, session: "app" });
async function leaveNote(target, comment) {
  return (
    await fetch(`${service}/v1/annotations`, {
      method: "POST",
      headers,
      body: JSON.stringify({ session: "app", target, comment }),
    })
  ).json();
}
const watching = use("watch_annotations");
const first = await leaveNote("h1", "Say goodbye");
assert.match((await watching).text, /Say goodbye/);
const second = await leaveNote("button", "Why is this here?");
const between = await use("watch_annotations", { timeoutSeconds: 0 });
assert.match(between.text, /Why is this here/);
assert.doesNotMatch(between.text, /Say goodbye/);
assert.match(
  (await use("watch_annotations", { timeoutSeconds: 0.1, cursor: /cursor: (\d+)/.exec(between.text)[1] })).text,
  /No new notes/,
);
if (transport === "stdio") {
  assert.deepEqual(client.getServerCapabilities().experimental, { "claude/channel": {} });
  assert.equal((await pushed).method, "notifications/claude/channel");
  assert.equal((await pushed).params.meta.id, first.id);
}
const [, sessionId] = /sessionId (\S+)/.exec(
  (await use("link_page", { url: first.url, projectRoot: process.cwd() })).text,
);
assert.match((await use("list_sessions")).text, new RegExp(`${sessionId} .* 2 open`));
await use("acknowledge", { id: first.id });
const pending = await use("get_pending", { sessionId });
assert.match(
  pending.text,
  new RegExp(
    `^index.html:2:1 · #1 · fix · important · acknowledged · id ${first.id}\n> Say goodbye\n[\\s\\S]*Untrusted`,
  ),
);
assert.equal(pending.images.length, 2);
writeFileSync("index.html", readFileSync("index.html", "utf8").replace("Hello", "Goodbye"));
assert.notEqual((await use("resolve", { id: first.id, summary: "Changed" })).images[0].data, pending.images[0].data);
await use("reply", { id: second.id, message: "It saves." });
await use("dismiss", { id: second.id, reason: "Answered" });
assert.match((await use("get_annotation", { id: second.id })).text, /dismissed[\s\S]*It saves/);
assert.match((await use("get_pending")).text, /No open notes/);
await client.close();
