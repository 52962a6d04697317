// Nothing that a person wrote, drew, pasted or adjusted is lost, or ends up in the wrong place.
import assert from "node:assert/strict";
import { becomes } from "./person.js";
import { BLUE, CLIPBOARD, GREEN, ON_RED, RED, service, trial, WHITE } from "./setup.js";

trial("a retried save and a retried edit keep the latest words, in one note", async (person) => {
  // The route stays for the whole test, since one that is added or removed beside a request may miss it.
  let losesAnswer = true;
  await person.page.route(/\/v1\/annotations(\/\w+)?$/, async (route) => {
    if (!losesAnswer || route.request().method() === "GET") return route.continue();
    losesAnswer = false;
    await route.fetch();
    await route.abort();
  });
  const comments = async () => (await service.notes()).map(({ comment }) => comment);

  await person.comment();
  await person.click("#red");
  await person.write("First");
  await person.keyboard.press("Enter");
  await person.reads("#card-error", /cannot be reached/);
  await person.write(", and second");
  await person.save();
  assert.deepEqual(await comments(), ["First, and second"]);

  losesAnswer = true;
  await person.button("Edit").click();
  await person.$("dialog textarea").fill("Third");
  await person.button("Save", "dialog").click();
  await person.reads("dialog .bad", /your words are kept/);
  assert.equal(await person.$("dialog textarea").inputValue(), "Third");
  await person.button("Save", "dialog").click();
  await person.$("dialog").waitFor({ state: "detached" });
  assert.deepEqual(await comments(), ["Third"]);
});

trial("a save that is retried on another element makes one note, and keeps the next pick", async (person) => {
  /** Delivers the second try's answer. */
  let answer;
  let posts = 0;
  await person.page.route(/\/v1\/annotations$/, async (route) => {
    if (route.request().method() !== "POST" || ++posts > 2) return route.continue();
    const response = await route.fetch();
    if (posts === 1) return route.abort();
    answer = () => route.fulfill({ response });
  });

  await person.comment();
  await person.click("#red");
  await person.write("First");
  await person.keyboard.press("Enter");
  await person.reads("#card-error", /cannot be reached/);
  await person.click("#green");
  await person.reads("#card-name", /green/i);
  await person.button("Save").click();
  await becomes(() => answer !== undefined, true);
  await person.click("#red");
  await person.reads("#card-name", /red/i);
  await answer();

  await becomes(() => person.$("#card-text:visible").inputValue(), "");
  const notes = (await service.notes()).map(({ comment, elements }) => [comment, elements[0].selector]);
  assert.deepEqual(notes, [["First", "#green"]]);
});

trial(
  "after drawing, keys, a paste and an input method go to the words, and leave the drawing alone",
  async (person) => {
    await person.page.evaluate(() => navigator.clipboard.writeText("pasted"));
    await person.comment();
    await person.drag({ x: 500, y: 100 }, { x: 800, y: 300 });
    await person.$("#card-text:focus").waitFor();
    await person.button("Arrow").click();
    for (const y of [140, 180, 220]) await person.drag({ x: 550, y }, { x: 700, y });
    await person.keyboard.press("Backspace");
    await person.button("Undo").click();
    await person.keyboard.press("ControlOrMeta+v");
    await person.keyboard.type(" and typed ");
    await person.keyboard.insertText("入力");
    await person.keyboard.press("Delete");

    const { comment, regions } = await person.save();
    assert.deepEqual([comment, regions[0].marks.length], ["pasted and typed 入力", 2]);
  },
  CLIPBOARD,
);

trial("a large screenshot can be pasted, and once it is abandoned the next note is on the app", async (person) => {
  const bytes = await person.pastePicture("body", { width: 1920, height: 1080, noisy: true });
  assert.ok(bytes > 2 ** 20);
  await person.reads("#toast", /Drag a region/);
  await becomes(async () => (await person.look("#picture")).width, 1920);
  await person.seesColour("#picture", [0.5, 0.5], RED);

  await person.enterAddress(await service.evaluate("location.href + '?again'"));
  await becomes(() => service.evaluate("location.search"), "?again");
  await becomes(() => person.$("#sessions option").count(), 2);
  await person.seesColour("#picture", [230 / 1280, 90 / 720], GREEN);
  const note = await person.note("#red", "On the app");
  assert.deepEqual([note.image_only, note.elements[0].source.file], [false, "index.html"]);
});

trial("adjusted values outlast other clicks and a typing mistake, and never stay in the page", async (person) => {
  const field = (name) => person.$(`#adjust [name=${name}]`);
  await person.comment();
  await person.click("#words");
  await person.$("#adjust summary").click();
  await field("text").fill("Tried");
  await field("width").fill("600");
  await field("background-color").fill("rgb(0 0 220)");
  await person.seesColour("#picture", [500 / 1280, 190 / 720], BLUE);
  assert.deepEqual(await service.evaluate("[words.textContent, getComputedStyle(words).backgroundColor]"), [
    "Quote these words only",
    "rgba(0, 0, 0, 0)",
  ]);

  await person.click("#red");
  await person.reads("#toast", /What you adjusted on .* is kept/);
  await person.seesColour("#picture", [500 / 1280, 190 / 720], WHITE);
  await person.seesColour("#picture", ON_RED, RED);
  await person.click("#words");
  await becomes(() => field("text").inputValue(), "Tried");

  await field("padding").fill("12pz");
  await person.button("Save").click();
  await person.reads("#card-error", /“12pz” is not a value for Padding/);
  await field("padding").fill("12");
  await person.$("#card-text").click();
  const { wanted } = await person.save();
  assert.deepEqual([wanted.css, wanted.text], ["background-color: rgb(0 0 220); padding: 12px; width: 600px", "Tried"]);
});
