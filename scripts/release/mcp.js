import { description } from "./release.js";

/**
 * The server.json of the MCP registry, which accepts it if the npm package has the same name as its mcpName.
 * @param {import("./release.js").Release} release
 */
export function serverEntry({ mcpName, npmName, homepage, version }) {
  return {
    $schema: "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
    name: mcpName,
    title: "Sightline",
    description,
    version,
    websiteUrl: homepage,
    packages: [
      {
        registryType: "npm",
        identifier: npmName,
        version,
        transport: { type: "stdio" },
        packageArguments: [{ type: "positional", value: "mcp" }],
      },
    ],
  };
}
