// The conformance suite imports fs.globSync, which Node 20 lacks, for a report that these tests do not ask for.
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

if (isMainThread) register(import.meta.url);

export async function load(url, context, next) {
  const loaded = await next(url, context);
  if (!url.includes("/conformance/dist/") || !loaded.source) return loaded;
  return { ...loaded, source: String(loaded.source).replace("globSync as", "readdirSync as") };
}
