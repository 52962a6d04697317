#!/usr/bin/env node
// The command of the npm package. It runs the binary that npm installed for this platform.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { delimiter, join } from "node:path";
import { isatty } from "node:tty";

const { name, optionalDependencies } = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8"));
const platform = `${process.platform}-${process.arch}`;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`sightline: ${message}`);
  process.exit(3);
}

function findBinary() {
  const holder = `${name}-${platform}`;
  if (!(holder in optionalDependencies)) fail(`there is no build for ${platform}`);
  try {
    return createRequire(import.meta.url).resolve(`${holder}/sightline${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(`its binary is in ${holder}, which is not installed; install ${name} again, with --include=optional`);
  }
}

const args = process.argv.slice(2);
if (args[0] === "init") {
  // init gives an agent the bare name if that is on the PATH, but what npx has added will not be on the agent's.
  const folders = (process.env.PATH ?? "").split(delimiter);
  process.env.PATH = folders.filter((folder) => !folder.endsWith(join("node_modules", ".bin"))).join(delimiter);
}

const child = spawn(findBinary(), args, { stdio: "inherit" });
child.on("error", (error) => fail(`its binary cannot be run: ${error.message}`));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal ?? "SIGKILL"]));
process.on("SIGTERM", () => child.kill("SIGTERM"));
process.on("SIGHUP", () => child.kill("SIGTERM"));
// A terminal sends Ctrl+C to both processes, and a second signal would end the binary before it has tidied up.
process.on("SIGINT", () => [0, 1, 2].some(isatty) || child.kill("SIGINT"));
