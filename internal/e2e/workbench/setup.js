// One service and one browser for all the tests of a process, and a fresh page and person for each test.
import assert from "node:assert/strict";
import { once } from "node:events";
import { appendFileSync, copyFileSync, mkdtempSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, Person } from "./person.js";
import { Service } from "./service.js";

export const RED = { r: 220, g: 0, b: 0 };
export const GREEN = { r: 0, g: 160, b: 0 };
export const BLUE = { r: 0, g: 0, b: 220 };
export const WHITE = { r: 255, g: 255, b: 255 };
/** Where the live picture shows the red swatch of page.html, as fractions of its size. */
export const ON_RED = [100 / 1280, 90 / 720];
export const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

export const service = new Service();
const [browser] = await Promise.all([launch(), service.start()]);
after(() => Promise.all([browser.close(), service.remove()]));

/**
 * A test with a person at the workbench. Its body gets the person, the path of its copy of page.html, and the test.
 * `session` has the options with which that page is opened, or is null to open none. `html` is added to the page.
 */
export function trial(name, body, { session = {}, html = "", ...options } = {}) {
  test(name, async (t) => {
    const file = join(mkdtempSync(join(service.dir, "site-")), "index.html");
    copyFileSync(new URL("page.html", import.meta.url), file);
    appendFileSync(file, html);

    await service.clear();
    const [person] = await Promise.all([
      Person.prepare(browser, service, options),
      session && service.act("open", { file_path: file, ...session }),
    ]);
    try {
      await person.arrive(options.link);
      if (session) await person.seesPage();
      await body(person, file, t);
      assert.deepEqual(person.faults, []);
    } finally {
      await person.context.close();
    }
  });
}

/** Adds to the page as it is now. */
export function add(html) {
  return service.evaluate(`document.body.insertAdjacentHTML("beforeend", ${JSON.stringify(html)})`);
}

export function post(note, action, body = {}) {
  return service.call("POST", `/v1/annotations/${note.id}/${action}`, body);
}

/** Serves until the test ends. It can be stopped, and started again on the same port. */
export async function startSite(t, handler) {
  const server = createServer(handler);
  const site = {
    port: 0,
    async start() {
      await once(server.listen(site.port, "127.0.0.1"), "listening");
      site.port = server.address().port;
      site.origin = `http://127.0.0.1:${site.port}`;
    },
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
  await site.start();
  t.after(site.stop);
  return site;
}
