// Adds the npm packages, the Homebrew formula and server.json to what GoReleaser built. It publishes nothing.
// Usage: node main.js DIST. Without DIST, it only checks the variables that name the release.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { formula } from "./homebrew.js";
import { serverEntry } from "./mcp.js";
import { packForNPM } from "./npm.js";
import { asJSON, readNames, readRelease } from "./release.js";

try {
  const names = readNames(process.env);
  const dist = process.argv[2];
  if (dist) {
    const release = readRelease(dist, names);
    writeFileSync(join(dist, "sightline.rb"), formula(release));
    writeFileSync(join(dist, "server.json"), asJSON(serverEntry(release)));
    packForNPM(release, join(dist, "npm"));
  }
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
