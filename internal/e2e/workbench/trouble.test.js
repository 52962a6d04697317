// Signing in, and what the person sees when a server, a page or the service goes away.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { becomes } from "./person.js";
import { BLUE, ON_RED, RED, service, startSite, trial } from "./setup.js";

/** The processes that draw pages for this test's own service. */
function renderers() {
  const rows = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,args="], { encoding: "utf8" }).trim().split("\n");
  const all = rows.map((row) => ({ row, pid: Number.parseInt(row, 10), parent: Number(row.trim().split(/\s+/)[1]) }));
  const under = (pid) => all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...under(child.pid)]);
  return under(service.process.pid).filter(({ row }) => row.includes("--type=renderer"));
}

trial(
  "with no link the token is asked for, and the start page leads to the demo",
  async (person) => {
    await person.page.getByLabel("Token").fill("wrong “token”");
    await person.keyboard.press("Enter");
    await person.reads("dialog .bad", /did not accept/);
    assert.deepEqual(await person.violations(), []);
    await person.page.getByLabel("Token").fill(service.token);
    await person.keyboard.press("Enter");
    await person.$("#home").waitFor();
    assert.deepEqual(await person.violations(), []);
    await person.button("Try the demo app").click();
    await person.seesPage();
    await person.reads("#sessions option:checked", /^default: Orders/);
  },
  { session: null, link: service.origin },
);

trial("a stopped dev server is named, and can be opened again", async (person, _, t) => {
  const site = await startSite(t, (_, response) => {
    response.setHeader("Content-Type", "text/html").end("<body bgcolor=#0000dc>");
  });
  site.stop();
  await person.enterAddress(`127.0.0.1:${site.port}`);
  await person.reads("#trouble", /^http:.+nothing listens there/);
  await site.start();
  await person.button("Open it again").click();
  await person.$("#trouble").waitFor({ state: "hidden" });
  await person.seesColour("#picture", ON_RED, BLUE);
});

trial("a crashed page says so, and can be opened again", async (person) => {
  for (const { pid } of renderers()) {
    try {
      process.kill(pid, "SIGKILL");
    } catch (error) {
      assert.equal(error.code, "ESRCH"); // that of an earlier session may have just ended
    }
  }
  await person.reads("#trouble", /crashed/);
  await person.button("Open it again").click();
  await person.$("#trouble").waitFor({ state: "hidden" });
  await service.evaluate("void (red.style.background = 'rgb(0 0 220)')");
  await person.seesColour("#picture", ON_RED, BLUE);
});

trial(
  "after a restart of the service, the workbench reconnects with its notes and unsaved words",
  async (person, file) => {
    const note = await person.note("#red", "Saved before");
    await person.comment();
    await person.click("#green");
    await person.write("Not yet saved");
    await person.page.evaluate(() => Object.assign(window, { neverReloaded: true }));
    await service.stop();
    await person.reads("#trouble", /service has stopped/);
    assert.deepEqual(await person.violations(), []);
    await service.start(file);
    await person.$("#trouble").waitFor({ state: "hidden" });
    await person.$("#card").waitFor({ state: "hidden" });
    await person.seesPage();
    await person.seesColour("#picture", ON_RED, RED);
    await service.call("POST", `/v1/annotations/${note.id}/reply`, { message: "Back again" });
    await person.reads(".message.agent", /Back again/);
    await person.comment();
    await person.click("#green");
    await becomes(() => person.$("#card-text").inputValue(), "Not yet saved");
    assert.ok(await person.page.evaluate(() => window.neverReloaded));
  },
);
