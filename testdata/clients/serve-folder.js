// Serves the working folder's index.html at every address, as a project's dev server would.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

createServer((_, response) => {
  response.setHeader("Content-Type", "text/html").end(readFileSync("index.html"));
}).listen(Number(process.argv[2]), "127.0.0.1", () => console.log("ready"));
