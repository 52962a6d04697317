// Runs the built binary as a person would, and calls it as an agent would.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const binary = process.env.SIGHTLINE_BINARY;
if (!binary) throw new Error("set SIGHTLINE_BINARY, or run these tests with `go test ./internal/e2e/workbench`");

export class Service {
  dir = mkdtempSync(join(tmpdir(), "sightline-workbench-"));
  listen = "127.0.0.1:0";

  get env() {
    const missing = join(this.dir, "no-agent");
    return {
      PATH: process.env.PATH,
      HOME: this.dir,
      SIGHTLINE_BROWSER: process.env.SIGHTLINE_BROWSER ?? "",
      SIGHTLINE_DATA_DIR: join(this.dir, "data"),
      SIGHTLINE_LISTEN: this.listen,
      SIGHTLINE_CLAUDE_PATH: missing,
      SIGHTLINE_CODEX_PATH: missing,
      SIGHTLINE_CURSOR_PATH: missing,
    };
  }

  /** Resolves once the link is printed. A second start keeps the port and the data. */
  async start(...args) {
    this.process = spawn(binary, ["serve", ...args], { env: this.env, cwd: this.dir });
    let output = "";
    this.link = await new Promise((resolve, reject) => {
      for (const stream of [this.process.stdout, this.process.stderr])
        stream.on("data", (chunk) => {
          output += chunk;
          const link = output.match(/(http:\S+#token=\S+)\n/);
          if (link) resolve(link[1]);
        });
      this.process.on("error", reject).on("exit", () => reject(new Error(`the service ended:\n${output}`)));
    });
    const { host, origin, hash } = new URL(this.link);
    return Object.assign(this, { listen: host, origin, token: new URLSearchParams(hash.slice(1)).get("token") });
  }

  async stop() {
    if (this.process.exitCode === null && this.process.kill("SIGTERM")) await once(this.process, "exit");
  }

  async remove() {
    await this.stop();
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
  }

  async call(method, path, body) {
    const headers = { Authorization: `Bearer ${this.token}` };
    const response = await fetch(this.origin + path, { method, headers, body: body && JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return response.headers.get("content-type").includes("json")
      ? response.json()
      : Buffer.from(await response.arrayBuffer());
  }

  act(action, body = {}) {
    return this.call("POST", `/v1/sessions/default/${action}`, body);
  }

  async evaluate(expression) {
    return (await this.act("evaluate", { expression })).value;
  }

  async notes() {
    return (await this.call("GET", "/v1/annotations")).annotations;
  }

  /** Closes every session and deletes every note. */
  async clear() {
    for (const { id } of (await this.call("GET", "/v1/sessions")).sessions)
      await this.call("DELETE", `/v1/sessions/${id}`);
    for (const { id } of await this.notes()) await this.call("DELETE", `/v1/annotations/${id}`);
  }

  /** Connects the official client to `sightline mcp`. */
  async agent(...args) {
    const client = new Client({ name: "workbench-test", version: "1" });
    await client.connect(
      new StdioClientTransport({ command: binary, args: ["mcp", ...args], env: this.env, cwd: this.dir }),
    );
    return {
      close: () => client.close(),
      async call(name, input = {}) {
        const { content, isError } = await client.callTool({ name, arguments: input });
        const text = content.map((part) => part.text ?? "").join("\n");
        if (isError) throw new Error(`${name}: ${text}`);
        return text;
      },
    };
  }
}
