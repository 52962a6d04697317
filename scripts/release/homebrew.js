// GoReleaser has deprecated its formulae in favour of casks, and macOS quarantines a cask's unsigned binary.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { description } from "./release.js";

/** @typedef {import("./release.js").Release} Release */

/**
 * @param {Release} release
 * @param {string} system
 * @param {string} block
 */
function downloads({ archives, downloadURL }, system, block) {
  const processors = archives
    .filter(({ goos }) => goos === system)
    .sort((a, b) => a.name.localeCompare(b.name))
    .map(
      ({ goarch, name, path }) => `    ${goarch === "arm64" ? "on_arm" : "on_intel"} do
      url "${downloadURL}/${name}"
      sha256 "${createHash("sha256").update(readFileSync(path)).digest("hex")}"
    end
`,
    );
  return processors.length > 0 ? `  ${block} do\n${processors.join("")}  end\n\n` : "";
}

/** @param {Release} release */
export function formula(release) {
  return `class Sightline < Formula
  desc "${description}"
  homepage "${release.homepage}"
  version "${release.version}"
  license "MIT"

${downloads(release, "darwin", "on_macos")}${downloads(release, "linux", "on_linux")}  def install
    bin.install "sightline"
    generate_completions_from_executable(bin/"sightline", "completion")
  end

  def caveats
    "Sightline needs Chromium, Chrome, Edge or Brave. \`sightline install\` fetches a headless one."
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/sightline --version")
  end
end
`;
}
