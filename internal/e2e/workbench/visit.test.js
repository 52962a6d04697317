// A note stays on its element and in its project, and so does an audit's issue.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertNear, becomes } from "./person.js";
import { post, service, startSite, trial } from "./setup.js";

const SERVER = `require("http")
  .createServer((_, response) => response.setHeader("Content-Type", "text/html").end(require("fs").readFileSync("index.html")))
  .listen(Number(process.argv[1]), "127.0.0.1", function () { console.log(this.address().port) })`;

/** Serves a project from a process in its folder, which is how the service tells projects apart. */
async function startProject(t, name, port) {
  const root = join(service.dir, name);
  mkdirSync(root);
  writeFileSync(join(root, "package.json"), JSON.stringify({ name }));
  writeFileSync(
    join(root, "index.html"),
    `<button id=order onclick="document.title = 'Ordered'">Order</button><p id=it>${name}`,
  );
  const server = spawn(process.execPath, ["-e", SERVER, String(port)], { cwd: root });
  t.after(() => server.kill());
  const [line] = await once(server.stdout, "data");
  return { server, port: Number(line) };
}

trial(
  "a note is not shown, nor its steps replayed, while another project has its port",
  async (person, _, t) => {
    const { server, port } = await startProject(t, "alder", 0);
    await person.enterAddress(`127.0.0.1:${port}`);
    await person.seesPage();
    await person.click("#order");
    await becomes(() => service.evaluate("document.title"), "Ordered");
    const note = await person.note("#it", "In alder");

    server.kill();
    await once(server, "exit");
    await startProject(t, "birch", port);
    await service.act("navigate", { history: "reload" });
    await person.button("Show").click();
    await person.reads("#toast", /another project/);
    await assert.rejects(service.act("visit", { note: note.id, replay: true }), /another project/);
    assert.equal(await service.evaluate("document.title"), "");
  },
  { session: null },
);

trial(
  "a modal that lies over a note's element is closed, once the person agrees",
  async (person) => {
    await person.note("#red", "Behind");
    await service.evaluate("modal.showModal()");
    await person.button("Show").click();
    await person.reads("dialog p", /A dialog lies over its element/);
    assert.equal(await service.evaluate("modal.open"), true);
    await person.button("Load again", "dialog").click();
    await becomes(() => service.evaluate("modal.open"), false);
  },
  { html: "<dialog id=modal style='left: 500px; top: 200px'>Unsaved</dialog>" },
);

trial(
  "an audit's issue in a pane or a frame is shown, and its note is on its element",
  async (person) => {
    const issue = (id) => person.$("#issues li").filter({ hasText: "contrast" }).filter({ hasText: id });
    await person.button("Audit").click();

    await issue("#in-pane").getByRole("button", { name: "Show" }).click();
    await becomes(() => service.evaluate("pane.scrollTop > 500"), true);
    const { x, y } = await person.boxOf("#in-pane");
    await becomes(() => person.$("#issue-boxes rect").count(), 1);
    assertNear(await person.$("#issue-boxes rect").evaluate((box) => ({ x: box.getBBox().x, y: box.getBBox().y })), {
      x,
      y,
    });

    await issue("#in-frame").getByRole("button", { name: "Make a note" }).click();
    await person.$(".note").waitFor();
    const [note] = await service.notes();
    assert.deepEqual([note.kind, note.elements[0].text], ["element", "Framed words"]);
  },
  {
    html: `<div id=pane style="left: 400px; top: 40px; height: 200px; overflow: auto" tabindex=0>
        <p id=in-pane style="margin: 900px 0; color: #aaa">Faint words</p></div>
      <iframe title=Inner style="left: 700px; top: 1500px" srcdoc="<p id=in-frame style='color: #bbb'>Framed words"></iframe>`,
  },
);

trial(
  "the marker of a row that has gone is dashed, and does not move to the next row",
  async (person) => {
    await person.note("li:nth-child(2) button", "Birch's");
    await person.$(".marker:not(.gone)").waitFor();
    await service.evaluate("void rows.children[1].remove()");
    await person.$(".marker.gone").waitFor();
  },
  {
    html: `<ul id=rows style="left: 400px; top: 200px">${["Alder", "Birch", "Cedar"].map((name) => `<li>${name} <button>Edit</button>`).join("")}</ul>`,
  },
);

trial("an outcome says whether the element changed, or why that was not checked", async (person, _, t) => {
  const site = await startSite(t, (_, response) => {
    response.setHeader("Content-Type", "text/html").end("<p id=it>Words</p>");
  });
  await service.act("navigate", { url: site.origin });
  const note = await person.note("#it", "Reword");
  await post(note, "resolve");
  await person.reads(".outcome.unchanged b", "It did not change");

  await post(note, "reopen");
  site.stop();
  const { outcome } = await post(note, "resolve");
  await person.reads(".outcome.not_checked b", "Not checked");
  assert.ok((await person.$(".outcome").innerText()).includes(outcome.reason.slice(1)));
});
