// Runs Vite's dev server on an app that a test writes.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { eventually } from "./person.js";

const frameworks = fileURLToPath(new URL("../../../testdata/frameworks", import.meta.url));

/** npm puts a package of a workspace either in it or above it. */
function installed(name) {
  const found = ["react19", "vue", "."]
    .map((folder) => join(frameworks, folder, "node_modules", name))
    .find(existsSync);
  assert.ok(found, `${name} is missing: run \`npm ci\` in testdata/frameworks`);
  return found;
}

export async function startVite(root, files, packages) {
  const folderFor = (path) => {
    mkdirSync(dirname(path), { recursive: true });
    return path;
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(folderFor(join(root, name)), text);
  for (const name of ["vite", ...packages]) symlinkSync(installed(name), folderFor(join(root, "node_modules", name)));
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const args = [join(root, "node_modules/vite/bin/vite.js"), "--host", "127.0.0.1", "--port", port, "--strictPort"];
  const vite = spawn(process.execPath, args, { cwd: root, stdio: ["pipe", "ignore", "inherit"] });
  // The browser must not be the one to try: a second `goto` can hang when it crosses the first one's error page.
  await eventually(async () => assert.ok((await fetch(`http://127.0.0.1:${port}/`)).ok)).catch((error) => {
    vite.kill();
    throw error;
  });
  return { port, vite };
}
