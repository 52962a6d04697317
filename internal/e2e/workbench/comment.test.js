// Pointing at the page, drawing on it, and the draft of a note.
import assert from "node:assert/strict";
import { assertNear, becomes, eventually } from "./person.js";
import { BLUE, GREEN, ON_RED, RED, service, trial, WHITE } from "./setup.js";

const MIDDLE = [0.5, 0.5];
const selectors = (note) => note.elements.map((element) => element.selector);

trial(
  "the link from `serve demo` shows the demo, and a click picks the element with its crop and line",
  async (person) => {
    const green = { r: 0x1f, g: 0x6b, b: 0x47 };
    await service.stop();
    await service.start("demo");
    await person.page.goto("about:blank");
    await person.arrive();
    await person.seesPage();
    assert.equal(person.page.url(), `${service.origin}/`);
    const before = await person.$("#picture").boundingBox();
    await person.comment();
    assert.deepEqual(await person.$("#picture").boundingBox(), before);
    await person.hover("#export");
    await person.reads("#tip", /^button “Export CSV” index\.html:\d+$/);
    assertNear(await person.$("#hover .box").evaluate((box) => ({ x: box.getBBox().x })), {
      x: (await person.boxOf("#export")).x,
    });
    await person.click("#new");
    await person.reads("#card-name", "button “New order”");
    await person.seesColour("#card-crop", [0.5, 0.25], green);
    await person.write("First");
    await person.keyboard.press("Shift+Enter");
    await person.write("Second");
    await person.$("#card-intent").selectOption("change");
    await person.$("#card-severity").selectOption("minor");
    await person.$("#card-text").click();
    const note = await person.save();
    assert.deepEqual(
      [note.comment, note.intent, note.severity, selectors(note)],
      ["First\nSecond", "change", "minor", ["#new"]],
    );
    await person.seesColour(".note img", [0.5, 0.32], green);
    const { line, column } = note.elements[0].source;
    assert.match(
      await person.$(".note a").getAttribute("href"),
      new RegExp(`^vscode://file/.+/demo/index.html:${line}:${column}$`),
    );
    assert.equal(await service.evaluate("editor.open"), false);
  },
  { session: null },
);

for (const [name, scale, options] of [
  ["shrunk", 1, { viewport: { width: 768, height: 900 } }],
  ["at full size in a scrolled pane", 1, { viewport: { width: 900, height: 560 } }],
  ["at pixel ratio 2", 2, { deviceScaleFactor: 2, session: { device: "Desktop Chrome HiDPI" } }],
]) {
  trial(
    `on a scrolled page shown ${name}, clicks, picks and marks land where they point`,
    async (person) => {
      await service.evaluate("scrollTo(0, 900)");
      await person.seesColour("#picture", [760 / 1280, 430 / 720], BLUE);
      if (name.includes("pane")) {
        await person.button("Fit").click();
        await person.$("#pane").evaluate((pane) => pane.scrollTo(400, 250));
      }
      const corner = { x: 704, y: 404 };
      await person.click(corner);
      await becomes(() => service.evaluate("heard.includes('click blue')"), true);
      const note = await person.note(corner, "This one");
      assert.deepEqual(selectors(note), ["#blue"]);
      assertNear(await person.look(note.crop_url), { width: 168 * scale, height: 108 * scale }, 0);
      await person.seesColour(note.crop_url, MIDDLE, BLUE);
      await eventually(async () => {
        const [x, y] = await person.onScreen({ x: 700, y: 400 });
        assertNear(await person.$("#outlines .box").boundingBox(), { x, y }, 3);
      });

      await person.comment();
      await person.drag({ x: 660, y: 380 }, { x: 860, y: 520 });
      await person.button("Pen").click();
      await person.$("#ink-width").selectOption("8");
      await person.drag({ x: 740, y: 492 }, { x: 840, y: 492 });
      const [region] = (await person.save()).regions;
      assertNear(region.region, { x: 660, y: 380, width: 200, height: 140 }, 3);
      assertNear(await person.look(region.crop_url), {
        width: region.region.width * scale,
        height: region.region.height * scale,
      });
      await person.seesColour(region.crop_url, [0.6, 0.8], { r: 0xe1, g: 0x1d, b: 0x48 });
      await person.seesColour(region.crop_url, [0.5, 0.35], BLUE);
    },
    options,
  );
}

trial("the picture freezes, and the page gets no input", async (person) => {
  await person.comment();
  await service.evaluate("void (green.style.background = red.style.background = 'rgb(0 0 220)', heard.length = 0)");
  await person.click("#words");
  await person.write("Never sent");
  await person.mouse.wheel(0, 300);
  await person.keyboard.press("Escape");
  await person.$("#card").waitFor({ state: "hidden" });
  await person.keyboard.type("x");
  await person.seesColour("#picture", ON_RED, RED);
  await person.keyboard.press("Escape");
  await person.seesColour("#picture", ON_RED, BLUE);
  assert.deepEqual([await service.evaluate("heard"), await service.notes()], [[], []]);
});

trial(
  "Ctrl+click adds or removes an element, even under the card, and arrows go to parent and child",
  async (person) => {
    await person.comment();
    await person.click("#red");
    await person.reads("#card-name", "button “Red”");
    await person.keyboard.press("ArrowUp");
    await person.reads("#card-name", /^section/);
    await person.keyboard.press("ArrowDown");
    await person.reads("#card-name", "button “Red”");
    await person.click("#green", "Control");
    await person.reads("#card-name", "2 elements");
    await person.click("#words", "Control");
    await person.reads("#card-name", "3 elements");
    await person.click("#words", "Control");
    await person.reads("#card-name", "2 elements");
    const several = await person.save();
    assert.deepEqual([several.kind, selectors(several)], ["multi", ["#red", "#green"]]);

    await person.comment();
    await person.click("#green");
    await person.$("#card-text:focus").waitFor();
    await person.keyboard.press("ArrowUp");
    assert.deepEqual(selectors(await person.save()), ["#pair"]);
  },
);

trial("Ctrl+drag picks the elements that it encloses", async (person) => {
  await person.comment();
  await person.drag({ x: 30, y: 50 }, { x: 295, y: 135 }, "Control");
  await person.write("Both");
  assert.deepEqual(selectors(await person.save()), ["#red", "#green"]);
});

trial("a drag over text quotes it", async (person) => {
  const [first, last] = [await person.boxOf("#first"), await person.boxOf("#last")];
  await person.comment();
  await person.drag({ x: first.x + 2, y: first.y + 9 }, { x: last.x + last.width - 2, y: last.y + 9 });
  await person.write("Reword");
  assert.equal((await person.save()).selected_text, "Quote these words");
  await person.reads(".note q", "Quote these words");
});

trial("each tool is baked into its region, with undo and redo for each region", async (person) => {
  const counts = () => person.$("#draft svg").evaluateAll((sheets) => sheets.map((sheet) => sheet.children.length));
  await person.comment();
  await person.drag({ x: 400, y: 100 }, { x: 800, y: 500 });
  await becomes(counts, [0]);
  await person.drag({ x: 100, y: 520 }, { x: 300, y: 620 });
  await becomes(counts, [0, 0]);
  await person.$("#ink").fill("#00a000");
  await person.$("#ink-width").selectOption("8");
  await person.click({ x: 410, y: 490 });
  for (const [key, y, height] of [
    ["p", 140, 0],
    ["a", 180, 0],
    ["r", 220, 60],
    ["o", 320, 60],
    ["h", 440, 0],
  ]) {
    await person.keyboard.press(`Alt+${key}`);
    await person.drag({ x: 500, y }, { x: 700, y: y + height });
  }
  await person.drag({ x: 120, y: 570 }, { x: 280, y: 570 });
  await becomes(counts, [5, 1]);
  for (const [key, wanted] of [
    ["Control+z", [5, 0]],
    ["Control+z", [5, 0]],
    ["Control+Shift+z", [5, 1]],
    ["Control+z", [5, 0]],
  ]) {
    await person.keyboard.press(key);
    await becomes(counts, wanted);
  }
  const note = await person.save();
  const [a, b] = note.regions;
  assert.deepEqual(
    a.marks.map((mark) => mark.tool),
    ["pen", "arrow", "rectangle", "ellipse", "highlighter"],
  );
  assertNear(await person.look(a.crop_url), { width: a.region.width, height: a.region.height });
  const pale = { r: 166, g: 222, b: 166 };
  for (const [y, colour] of [
    [140, GREEN],
    [180, GREEN],
    [220, GREEN],
    [250, WHITE],
    [320, GREEN],
    [350, WHITE],
    [440, pale],
  ])
    await person.seesColour(a.crop_url, [0.5, (y - 100) / 400], colour);
  await person.seesColour(b.crop_url, MIDDLE, WHITE);
  assert.match(note.text, /person/);
});

trial("regions are lettered, up to eight, and Delete drops one", async (person) => {
  const letters = () => person.$("#draft .letter").allTextContents();
  await person.comment();
  for (let index = 0; index < 9; index++)
    await person.drag({ x: 900 - index * 60, y: 20 }, { x: 940 - index * 60, y: 60 });
  await person.reads("#toast", /at most 8 regions/);
  assert.deepEqual(await letters(), [..."ABCDEFGH"]);
  await person.click({ x: 920, y: 45 });
  await person.keyboard.press("Delete");
  await becomes(letters, [..."ABCDEFG"]);
  const { regions } = await person.save();
  assertNear({ count: regions.length * 10, x: regions[0].region.x }, { count: 70, x: 840 });
});

trial("a draft survives a reload of the workbench, and of the page", async (person) => {
  await person.comment();
  await person.click("#red");
  await person.write("Half a thought");
  await person.page.reload();
  await person.reads("#card-name", "button “Red”");
  await person.seesColour("#card-crop", MIDDLE, RED);
  assert.equal(await person.$("#card-text").inputValue(), "Half a thought");
  await service.act("navigate", { history: "reload" });
  await service.evaluate("red.remove()");
  const note = await person.save();
  assert.deepEqual([note.comment, note.image_only], ["Half a thought", true]);
  await person.seesColour(note.crop_url, MIDDLE, RED);
  await person.reads(".note small", /^Picture only: the page was replaced/);
  await person.page.reload();
  await person.seesPage();
  assert.equal(await person.$("#card").isVisible(), false);
});

trial("a draft on an ancestor is saved after the page has reloaded", async (person) => {
  await person.comment();
  await person.click("#red");
  await person.button("section", "#card").click();
  await person.reads("#card-name", /^section/);
  await service.act("navigate", { history: "reload" });
  const note = await person.save();
  assert.equal(note.image_only, true);
  await person.seesColour(note.crop_url, [0.75, 0.5], GREEN);
});

trial("a failed save says why, and keeps the draft", async (person) => {
  // The route stays for the whole test, since one that is added or removed beside a request may miss it.
  const failures = [];
  await person.page.route("**/v1/annotations", (route) =>
    failures.length > 0 ? failures.pop()(route) : route.continue(),
  );
  await person.page.reload();
  await person.seesPage();
  await person.comment();
  await person.click("#red");
  await person.write("Keep me");
  const full = { status: 507, json: { error: { code: "storage_failed", message: "the disk is full" } } };
  for (const [fail, words] of [
    [(route) => route.abort(), /cannot be reached/],
    [(route) => route.fulfill(full), /draft is kept: the disk is full/],
  ]) {
    failures.push(fail);
    await person.keyboard.press("Enter");
    await person.reads("#card-error", words);
  }
  assert.equal((await person.save()).comment, "Keep me");
  assert.equal((await service.notes()).length, 1);
});

trial("the card can be dragged out of the way", async (person) => {
  await person.comment();
  await person.click("#red");
  await person.write("Moved");
  const { x, y } = await person.$("#card").boundingBox();
  await person.mouse.move(x + 200, y + 30);
  await person.mouse.down();
  await person.mouse.move(x + 400, y + 130);
  await person.mouse.up();
  assertNear(await person.$("#card").boundingBox(), { x: x + 200, y: y + 100 });
});
