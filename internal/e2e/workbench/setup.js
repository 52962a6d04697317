// One service and one browser for a file of tests, and a fresh page and person for each test.
import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync } from "node:fs";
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

export async function setUp(...args) {
  const browser = await launch();
  const service = new Service();
  await service.start(...args).catch(async (error) => {
    await browser.close();
    throw error;
  });
  after(() => Promise.all([browser.close(), service.remove()]));

  /** `session` has the options with which page.html is opened, or is null to leave the service as it is. */
  function trial(name, body, { session = {}, ...options } = {}) {
    test(name, async () => {
      const file = join(mkdtempSync(join(service.dir, "site-")), "index.html");
      if (session) {
        copyFileSync(new URL("page.html", import.meta.url), file);
        await service.clear();
        await service.act("open", { file_path: file, ...session });
      }
      const person = await Person.arrive(browser, service, options);
      try {
        if (session) await person.seesPage();
        await body(person, file);
        assert.deepEqual(person.faults, []);
      } finally {
        await person.context.close();
      }
    });
  }
  return { service, trial };
}
