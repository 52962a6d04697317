// Saved notes: their markers, the list, threads, and the proof of a fix.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { assertNear, becomes, eventually } from "./person.js";
import { BLUE, CLIPBOARD, ON_RED, post, RED, service, trial } from "./setup.js";

const edit = (file, from, to) => writeFileSync(file, readFileSync(file, "utf8").replace(from, to));

trial(
  "a marker follows scrolling and re-rendering, and is dashed at its place when the element is gone",
  async (person) => {
    const liesAt = (point) =>
      eventually(async () => {
        const [x, y] = await person.onScreen({ x: point.x + 120, y: point.y });
        assertNear(await person.$(".marker").boundingBox(), { x: x - 8, y: y - 17 }, 3);
      });
    const note = await person.note("#red", "Follow me");
    await liesAt({ x: 40, y: 60 });
    await person.hover("#words");
    await person.mouse.wheel(0, 30);
    await liesAt({ x: 40, y: 30 });
    await service.evaluate("pair.outerHTML = pair.outerHTML.replace('left: 20px', 'left: 420px'), 0");
    await liesAt({ x: 440, y: 30 });
    assert.equal(await person.$(".marker.gone").count(), 0);
    await service.evaluate("red.remove()");
    await person.button(`Note ${note.number}, whose element is gone`).click();
    await person.$(`#note-${note.id}:focus`).waitFor();
    await liesAt({ x: 40, y: 30 });
    assert.equal(await person.$(".marker").evaluate((marker) => getComputedStyle(marker).borderStyle), "dashed");
    await post(note, "dismiss", { reason: "Gone" });
    await person.$(".marker").waitFor({ state: "detached" });
  },
);

trial("markup in a comment, a reply or the page shows as text", async (person) => {
  const markup = "<img src=x onerror=alert(1)>";
  await person.comment();
  await person.hover("#markup");
  await person.reads("#tip", /“<img src=x onerror=alert\(1\)>”/);
  await person.click("#markup");
  await person.reads("#card-name", `p “${markup}”`);
  await person.write(markup);
  await post(await person.save(), "reply", { message: markup });
  await becomes(() => person.$(".note .words").allTextContents(), [markup, `Agent${markup}`]);
  await person.reads("#sessions option:checked", `default: ${markup}`);
  assert.equal(await person.$("img[src=x]").count(), 0);
});

trial("a thread updates live, and keeps a half-written reply", async (person) => {
  const note = await person.note("#red", "Why red?");
  await person.$(".note input").click();
  await person.keyboard.type("Because");
  await post(note, "acknowledge");
  await person.reads(".note .status", "acknowledged");
  await post(note, "reply", { message: "Which one?" });
  await person.reads(".message.agent", /Which one\?/);
  await person.keyboard.type(" of this\n");
  await person.reads(".message.human", /Because of this/);
  const { role, body } = (await service.notes())[0].thread.at(-1);
  assert.deepEqual([role, body], ["human", "Because of this"]);
});

trial(
  "filter, edit, copy, reopen and delete",
  async (person) => {
    const listed = () => person.$(".note > .words:not(.message)").allTextContents();
    const [one, two] = [await person.note("#red", "One"), await person.note("#green", "Two")];
    await post(two, "dismiss", { reason: "As designed" });
    for (const [filter, wanted] of Object.entries({
      open: ["One"],
      dismissed: ["Two"],
      resolved: [],
      page: ["Two", "One"],
    })) {
      await person.$("#filter").selectOption(filter);
      await becomes(listed, wanted);
    }
    await person.button("Edit", `#note-${one.id}`).click();
    await person.$("dialog textarea").fill("One, edited");
    await person.button("Save", "dialog").click();
    await becomes(listed, ["Two", "One, edited"]);
    await person.$("#copy-all").click();
    await becomes(
      () => person.page.evaluate(() => navigator.clipboard.readText()),
      /Two[\s\S]+\n---\n[\s\S]+One, edited/,
    );
    await person.button("Reopen").click();
    await person.reads(`#note-${two.id} .status`, "pending");
    await person.button("Delete", `#note-${one.id}`).click();
    await person.button("Delete", "dialog").click();
    await becomes(listed, ["Two"]);
    assert.equal((await service.notes()).length, 1);
  },
  CLIPBOARD,
);

trial("a resolved note shows before and after, and leaves the person's page alone", async (person, file) => {
  const note = await person.note("#red", "Make it blue");
  edit(file, "rgb(220 0 0)", "rgb(0 0 220)");
  await service.evaluate("scrollTo(0, 900)");
  await post(note, "resolve", { summary: "It is blue." });
  assert.equal(await service.evaluate("scrollY"), 900);
  await service.evaluate("scrollTo(0, 0)");
  await person.reads(".message.agent", /resolved this\s+It is blue\./);
  await person.seesColour("img[alt$=Before]", [0.5, 0.5], RED);
  await person.seesColour("img[alt$=After]", [0.5, 0.5], BLUE);
  await person.seesColour("#picture", ON_RED, RED);
  assertNear(await person.look("#picture"), { width: 1280, height: 720 }, 0);
  await person.$("img[alt$=After]").click();
  await person.seesColour("dialog img", [0.5, 0.5], BLUE);
});

trial("a region's after picture is of the same place", async (person, file) => {
  await service.evaluate("scrollTo(0, 900)");
  await person.comment();
  await person.drag({ x: 660, y: 380 }, { x: 860, y: 480 });
  await person.$("#card").waitFor();
  const note = await person.save();
  edit(file, "rgb(0 0 220)", "rgb(220 0 0)");
  await person.button("Resolve").click();
  await person.seesColour("img[alt$=After]", [0.5, 0.5], RED);
  assertNear(await person.look("img[alt$=After]"), { width: note.box.width, height: note.box.height });
});

trial("when the after picture is missing, the thread says why", async (person, file) => {
  const note = await person.note("#markup", "Remove this");
  edit(file, /<p id="markup".*/, "");
  await post(note, "resolve", { summary: "Removed." });
  await person.reads(".message.system", /No after picture: the element is not on the page: its tag was deleted/);
  await person.reads(".outcome", /Changed on the element:\s+- removed p#markup/);
});

trial("the project's folder and the editor can be set", async (person, file) => {
  await person.note("#red", "Open me");
  await person.button("Project").click();
  assert.ok(file.startsWith(await person.page.getByLabel("Project folder").inputValue()));
  await person.page.getByLabel("Project folder").fill(`${service.dir}/missing`);
  await person.button("Save", "dialog").click();
  await person.reads("#toast", /path of a folder/);
  await person.button("Project").click();
  await person.$("dialog").getByLabel("Editor").selectOption("zed");
  await person.button("Save", "dialog").click();
  await becomes(() => person.$(".note a").getAttribute("href"), /^zed:\/\/file\/.+index\.html:\d+:\d+$/);
});
