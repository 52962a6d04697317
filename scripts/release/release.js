// What a release is made from: the publisher's names and addresses, and what GoReleaser built.
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** @typedef {{ npmName: string, mcpName: string, homepage: string, downloadURL: string }} Names */
/** @typedef {{ type: string, name: string, path: string, goos: string, goarch: string }} Artifact */
/** @typedef {Names & { version: string, binaries: Artifact[], archives: Artifact[] }} Release */

export const root = join(import.meta.dirname, "..", "..");

// Homebrew allows 80 characters, and the MCP registry 100.
export const description = "Drive Chromium so that a person and a coding agent see the same page";

/** @param {string} path */
const readJSON = (path) => JSON.parse(readFileSync(path, "utf8"));

/** @param {unknown} value */
export const asJSON = (value) => `${JSON.stringify(value, null, 2)}\n`;

/**
 * None has a default, since the project owns no name or address.
 * @param {NodeJS.ProcessEnv} env
 * @returns {Names}
 */
export function readNames(env) {
  /** @type {string[]} */
  const wrong = [];
  /** @type {(variable: string, form: RegExp, meaning: string) => string} */
  const read = (variable, form, meaning) => {
    const value = env[variable] ?? "";
    if (!form.test(value)) wrong.push(`${variable} must be ${meaning}`);
    return value;
  };
  // It is written into Ruby, where a quote, a backslash or # would change the string.
  const address = /^https:\/\/[\w.:~%+@/-]+$/;
  const names = {
    npmName: read(
      "NPM_NAME",
      /^(@[a-z0-9][a-z0-9._-]*\/)?[a-z0-9][a-z0-9._-]*$/,
      "an npm name that you own, such as @you/sightline",
    ),
    mcpName: read(
      "MCP_NAME",
      /^[a-zA-Z0-9.-]+\/[\w.-]+$/,
      "your name in the MCP registry, such as io.github.you/sightline",
    ),
    homepage: read("HOMEPAGE", address, "the project's https address"),
    downloadURL: read(
      "DOWNLOAD_URL",
      address,
      "the https address of the folder that will hold this release's archives",
    ).replace(/\/$/, ""),
  };
  if (wrong.length > 0) throw new Error(wrong.join("\n"));
  return names;
}

/**
 * @param {string} dist GoReleaser's folder.
 * @param {Names} names
 * @returns {Release}
 */
export function readRelease(dist, names) {
  const { version } = readJSON(join(dist, "metadata.json"));
  /** @type {Artifact[]} */
  const artifacts = readJSON(join(dist, "artifacts.json"));
  const binaries = artifacts.filter(({ type }) => type === "Binary");
  if (binaries.length === 0) throw new Error(`${dist} lists no binary`);
  const plugin = "deploy/claude-plugin/.claude-plugin/plugin.json";
  if (!version.includes("-") && readJSON(join(root, plugin)).version !== version) {
    throw new Error(`set the version in ${plugin} to ${version}, or those who have the plugin will not get this one`);
  }
  return { ...names, version, binaries, archives: artifacts.filter(({ type }) => type === "Archive") };
}
