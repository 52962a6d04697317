// Serves the working folder's index.html at every address, as a project's dev server would.
// The browser may keep what it gets at /cached.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

createServer((request, response) => {
  if (request.url === "/cached") response.setHeader("Cache-Control", "max-age=3600");
  response.setHeader("Content-Type", "text/html").end(readFileSync("index.html"));
}).listen(Number(process.argv[2]), "127.0.0.1", () => console.log("ready"));
