// Reads 20 notes on a photograph, and a tall page, through the official TypeScript client.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const service = `http://${process.env.SIGHTLINE_LISTEN}`;
const headers = { Authorization: `Bearer ${process.env.SIGHTLINE_TOKEN}` };

async function connect(transport) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  const use = async (name, input = {}) => {
    const reply = await client.callTool({ name, arguments: input });
    const text = reply.content.flatMap((part) => part.text ?? []).join("\n");
    assert(!reply.isError && JSON.stringify(reply).length < 4e6, `${name}: ${text.slice(0, 500)}`);
    return { text, images: reply.content.filter((part) => part.type === "image") };
  };
  return { client, use };
}

const { client, use } = await connect(
  new StdioClientTransport({ command: process.argv[2], args: ["mcp"], env: process.env }),
);
for (const tool of (await client.listTools()).tools)
  assert(tool.inputSchema.properties, `${tool.name} has no properties`);

// Noise is the hardest photograph to compress.
const html = `<body style="margin:0;height:6000px"><canvas id=c width=1200 height=700></canvas><script>
  const noise = new ImageData(1200, 700);
  for (let i = 0, seed = 1; i < noise.data.length; i++) noise.data[i] = i % 4 === 3 ? 255 : (seed = (seed * 48271) % 2147483647) & 255;
  c.getContext("2d").putImageData(noise, 0, 0)</script>`;
await use("browser_open", { html, session: "app" });
for (let i = 0; i < 20; i++) {
  const body = JSON.stringify({ session: "app", target: "canvas", comment: `Sharper ${i}` });
  assert((await fetch(`${service}/v1/annotations`, { method: "POST", headers, body })).ok);
}
const pending = await use("get_pending");
assert.equal(pending.text.match(/> Sharper/g).length, 20);
assert.deepEqual(
  pending.images.map((image) => image.mimeType),
  Array(20).fill("image/jpeg"),
);
const tall = await use("browser_screenshot", { session: "app", full_page: true });
assert.equal(tall.images.length, 4);
assert.doesNotMatch(tall.text, /shrunk/);
await client.close();

// Each client of /mcp goes on from its own place.
const overHTTP = () =>
  connect(new StreamableHTTPClientTransport(new URL(`${service}/mcp`), { requestInit: { headers } }));
const [first, second] = [await overHTTP(), await overHTTP()];
for (const [{ use: watch }, number] of [
  [first, 0],
  [second, 0],
  [first, 10],
])
  assert.match((await watch("watch_annotations", { timeoutSeconds: 0 })).text, new RegExp(`> Sharper ${number}\n`));
await Promise.all([first.client.close(), second.client.close()]);
