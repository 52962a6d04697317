// One package for each platform's binary, and one that depends on them all. npm installs only the one that fits, and runs no script.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { asJSON, description, root } from "./release.js";

/**
 * @param {string} destination
 * @param {object} manifest
 * @param {string} readme
 * @param {{ name: string, path: string }} program
 */
function pack(destination, manifest, readme, program) {
  const folder = mkdtempSync(join(tmpdir(), "sightline-npm-"));
  try {
    writeFileSync(join(folder, "package.json"), asJSON(manifest));
    writeFileSync(join(folder, "README.md"), readme);
    copyFileSync(join(root, "LICENSE"), join(folder, "LICENSE"));
    copyFileSync(program.path, join(folder, program.name));
    chmodSync(join(folder, program.name), 0o755);
    mkdirSync(destination, { recursive: true });
    const flags = ["--offline", "--no-update-notifier", "--loglevel=error", "--pack-destination", resolve(destination)];
    execFileSync("npm", ["pack", ...flags], { cwd: folder, stdio: "inherit" });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * The platforms' tarballs go in a folder of their own, since they must be published first.
 * @param {import("./release.js").Release} release
 * @param {string} destination
 */
export function packForNPM({ npmName, mcpName, homepage, version, binaries }, destination) {
  const shared = { version, description, homepage, license: "MIT" };
  /** @type {Record<string, string>} */
  const optionalDependencies = {};
  for (const binary of binaries) {
    const os = binary.goos === "windows" ? "win32" : binary.goos;
    const cpu = binary.goarch === "amd64" ? "x64" : binary.goarch;
    const name = `${npmName}-${os}-${cpu}`;
    optionalDependencies[name] = version;
    // Without preferUnplugged, Yarn would keep the binary in a zip file, where it cannot run.
    const manifest = { name, ...shared, os: [os], cpu: [cpu], preferUnplugged: true };
    pack(
      join(destination, "platforms"),
      manifest,
      `The binary of \`${npmName}\` for ${os} on ${cpu}. Install that package.\n`,
      binary,
    );
  }
  const readme = `# Sightline

${description}. [The manual](${homepage}) has the rest.

\`\`\`sh
npx ${npmName} install   # a headless browser, if you have no Chromium, Chrome, Edge or Brave
npx ${npmName} serve     # the workbench, with a demo app
npx ${npmName} mcp       # the MCP server, for a coding agent
\`\`\`
`;
  const launcher = { name: "sightline.js", path: join(import.meta.dirname, "launcher.js") };
  const runs = { type: "module", bin: { sightline: launcher.name }, engines: { node: ">=18" } };
  pack(destination, { name: npmName, ...shared, mcpName, ...runs, optionalDependencies }, readme, launcher);
}
