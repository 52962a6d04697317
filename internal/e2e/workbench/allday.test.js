// What goes wrong only in longer use: nothing that a person wrote or did may be lost, doubled or misplaced.
import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { assertNear, becomes, eventually } from "./person.js";
import { add, CLIPBOARD, post, RED, service, trial } from "./setup.js";

/** Adds to the page's file, so that it is there after a load too. */
async function extend(file, html) {
  appendFileSync(file, html);
  await service.act("navigate", { history: "reload" });
}

trial("words typed on a region, or dropped with Esc, are kept, and a double click saves once", async (person) => {
  await person.comment();
  await person.drag({ x: 500, y: 100 }, { x: 700, y: 200 });
  await person.keyboard.type("a sharp spot");
  await person.keyboard.press("Escape");
  await person.click("#red");
  await becomes(() => person.$("#card-text:focus").inputValue(), "a sharp spot");
  await person.button("Save").dblclick();
  await person.$(".note").waitFor();
  const [note, ...others] = await service.notes();
  assert.deepEqual([note.comment, others], ["a sharp spot", []]);

  await person.$(".note input").fill("half a reply");
  await post(note, "dismiss");
  await person.$("#filter").selectOption("resolved");
  await post(note, "reopen");
  await person.$("#filter").selectOption("all");
  await becomes(() => person.$(".note input").inputValue(), "half a reply");
  await person.$(".note input").evaluate(({ form }) => [form.requestSubmit(), form.requestSubmit()]);
  await person.reads(".note .message:last-of-type", /half a reply/);
  await post(note, "reply", { message: "Which?" });
  await person.reads(".note .status", "answered");
  assert.equal((await service.notes())[0].thread.filter(({ body }) => body === "half a reply").length, 1);
});

trial("eight windows work, share no draft, and overwrite no newer text", async (person) => {
  const note = await person.note("#red", "First");
  await person.comment();
  await person.click("#green");
  await person.write("Mine");
  let last;
  for (let n = 0; n < 7; n++) {
    last = await person.context.newPage();
    await last.goto(service.link);
    await last.locator(".note").waitFor();
  }
  assert.equal(await last.locator("#card").isVisible(), false);
  const wordsOfNewCard = async () => {
    await last.locator("#comment").click();
    await last.locator("#screen.commenting").waitFor();
    await last.locator("#picture").click();
    const words = await last.locator("#card-text:focus").inputValue();
    await last.locator("#browse").click();
    return words;
  };
  assert.equal(await wordsOfNewCard(), "");
  await person.page.goto("about:blank");
  await becomes(wordsOfNewCard, "Mine");

  await last.getByRole("button", { name: "Edit" }).click();
  await service.call("PATCH", `/v1/annotations/${note.id}`, { comment: "Newer" });
  await last.locator("dialog textarea").fill("Older");
  await last.locator("dialog .primary").click();
  await last.getByText("changed elsewhere meanwhile, to “Newer”").waitFor();
  assert.deepEqual(
    [await last.locator("dialog textarea").inputValue(), (await service.notes())[0].comment],
    ["Older", "Newer"],
  );
});

trial(
  "a paste gives what was copied in the page",
  async (person) => {
    await person.page.evaluate(() => navigator.clipboard.writeText("old password"));
    await add(
      `<button id=copy style="left: 400px; top: 40px" onclick="navigator.clipboard.writeText('by button')">Copy</button>`,
    );
    await person.click("#name");
    await person.keyboard.type("Ada");
    for (const key of ["a", "x", "v"]) await person.keyboard.press(`Control+${key}`);
    await becomes(() => person.page.evaluate(() => navigator.clipboard.readText()), "Ada");
    await becomes(() => service.evaluate("document.querySelector('#name').value"), "Ada");
    await person.click("#copy");
    await becomes(() => person.page.evaluate(() => navigator.clipboard.readText()), "by button");
  },
  CLIPBOARD,
);

trial("a person answers their own dialog, and comments, while an agent waits", async (person) => {
  await add(`<button id=sure style="left: 400px; top: 40px" onclick="answers.push(confirm('Sure?'))">Sure</button>
    <button id=end style="left: 400px; top: 140px" onclick="this.textContent = 'Finished'">End</button>`);
  const end = await person.onScreen("#end");
  const at = await person.onScreen("#sure");
  const red = await person.onScreen("#red");
  let waited = false;
  const waiting = service.act("wait", { text: "Finished", timeout_ms: 15000 }).finally(() => (waited = true));
  await person.reads("#working", "Agent at work");
  await person.mouse.click(...at);
  await person.button("OK", "dialog").click();
  await person.comment();
  await person.mouse.click(...red);
  await person.write("Meanwhile");
  await person.save();
  assert.equal(waited, false);
  await person.mouse.click(...end);
  await waiting;
  assert.deepEqual(await service.evaluate("answers"), [true]);
});

trial("a recording through a hover menu and twin options replays, with an expectation", async (person, file) => {
  await extend(
    file,
    `<style>#menu:not(:hover) a {display: none}</style><li id=menu style="left: 400px; top: 40px; width: 200px"><button>More</button><br><a id=item href=#x onclick="said.textContent = 'Chosen'">Item</a></li>
    <select id=twins aria-label=Town style="left: 400px; top: 200px"><option>None<optgroup label=Ohio><option value=oh>Paris</optgroup><optgroup label=Texas><option value=tx>Paris</select><p id=said style="left: 700px">Waiting`,
  );
  await person.click("#green");
  await person.click("#twins");
  await person.$(".dropdown optgroup[label=Texas] option").click();
  await person.page.waitForTimeout(350);
  await person.hover("#menu button");
  await becomes(() => service.evaluate("item.checkVisibility()"), true);
  await person.click("#item");
  await becomes(() => service.evaluate("said.textContent"), "Chosen");
  await person.comment();
  await person.click("#said");
  await person.button("Expect").click();
  await person.reads("#toast", /will expect/);
  await person.button("Save as check").click();
  await person.reads(
    "dialog pre",
    /click, target: 'button "Green"'[\s\S]*value: tx[\s\S]*hover, target: 'button "More"'[\s\S]*link "Item"[\s\S]*expect.*Chosen/,
  );
  const download = person.page.waitForEvent("download");
  await person.button("Save", "dialog").click();
  assert.doesNotMatch(readFileSync(await (await download).path(), "utf8"), /drag/);
});

trial("a second audit is of the page as it is now, and shows what is off the screen", async (person) => {
  await add(
    `<p style="top: 2000px; color: #eee">Faint words</p><iframe style="left: 600px" srcdoc="Inner"></iframe><img alt="" src="/none.png">`,
  );
  await person.button("Audit").click();
  await person.$("#issues li").first().waitFor();
  await service.evaluate(
    `void (green.style.background = "rgb(220 0 0)", setTimeout(() => { throw new Error("boom") }))`,
  );
  await person.button("Audit").click();
  await person.seesColour("#picture", [230 / 1280, 90 / 720], RED);
  await person
    .$("#issues li", { hasText: "contrast" })
    .filter({ hasText: "contrast" })
    .getByRole("button", { name: "Show" })
    .click();
  await eventually(async () => assert.ok((await service.evaluate("scrollY")) > 1000));
  await person.$("#issues li").filter({ hasText: "boom" }).getByRole("button", { name: "Make a note" }).click();
  await person.$(".note").waitFor();
});

trial("a note leads to its page, and offers the steps that showed its element", async (person, file) => {
  await extend(
    file,
    `<button id=opener style="left: 400px; top: 40px" onclick="box.showModal(); console.error('no stock')">Open</button><dialog id=box style="left: 500px; top: 200px"><p id=inner>Inside the box</p></dialog>`,
  );
  await person.click("#opener");
  await becomes(() => service.evaluate("box.open"), true);
  const note = await person.note("#inner", "Here");
  assert.match(note.text, /step 1 that led here: .*click.*Open[\s\S]*console error: "no stock"/);
  await person.comment();
  await person.drag({ x: 480, y: 180 }, { x: 720, y: 280 }, "Shift");
  const region = await person.save();
  await service.act("steps", {
    steps: [
      { action: "navigate", url: "/?other" },
      { action: "viewport", viewport: "900x600" },
    ],
  });
  const resolved = await post(region, "resolve");
  assert.deepEqual([resolved.outcome.state, Boolean(resolved.after_url)], ["unchanged", true]);
  await person.$(`#note-${note.id} p.words`).click();
  await person.button("Replay", "dialog").click();
  await becomes(() => service.evaluate("[box.open, innerWidth, location.search]"), [true, 1280, ""]);
});

trial("markers keep to their row, leave with it in a pane, and do not hide each other", async (person) => {
  const rows = ["Alder", "Birch", "Cedar", "Elm", "Fir", "Oak"].map(
    (name) => `<li style="height: 40px">${name} <button>Edit</button></li>`,
  );
  await add(
    `<ul id=list style="left: 400px; top: 200px; width: 300px; height: 120px; overflow: auto">${rows.join("")}</ul>`,
  );
  const [first, second] = [
    await person.note("li:nth-child(2) button", "One"),
    await person.note("li:nth-child(2) button", "Two"),
  ];
  // A marker that is drawn anew while it is measured has no box.
  const top = ({ id }) => eventually(async () => (await person.$(`#marker-${id}`).boundingBox()) ?? assert.fail());
  const before = await top(first);
  await eventually(async () => assert.ok(Math.abs((await top(second)).x - before.x) >= 22));
  await service.evaluate("void list.firstChild.remove()");
  await eventually(async () =>
    assertNear(await top(first), { y: before.y - 40 * ((await person.$("#picture").boundingBox()).width / 1280) }),
  );
  await service.evaluate("void (list.scrollTop = 80)");
  await person.$(`#marker-${first.id}`).waitFor({ state: "detached" });
});

trial("a text note's pictures are of one area, and a hover is kept", async (person, file) => {
  await extend(file, "<style>#green:hover { background: rgb(220 0 0) !important }</style>");
  await person.comment();
  await person.drag("#first", "#last");
  await person.write("Quote");
  const quote = await post(await person.save(), "resolve");
  const { width, height } = await person.look(quote.crop_url);
  assertNear(await person.look(quote.after_url), { width, height });
  await person.click({ x: 900, y: 500 });
  await person.hover("#green");
  await becomes(() => service.evaluate("green.matches(':hover')"), true);
  await person.keyboard.press("Alt+c");
  await person.$("#screen.commenting").waitFor();
  await person.click("#green");
  await person.write("Too red");
  const hover = await post(await person.save(), "resolve");
  for (const picture of [hover.crop_url, hover.after_url]) await person.seesColour(picture, [0.5, 0.5], RED);
});

trial("notes are collected and sent together, with a reference, or on a pasted picture", async (person) => {
  await person.comment();
  await person.click("#green");
  await person.write("Like this");
  await person.pastePicture("#card-text");
  await person.$("#card-reference").waitFor();
  await person.button("Collect").click();
  await person.reads(".note .status", "not sent");
  assert.deepEqual(await service.notes(), []);
  await person.$("#send").click();
  const [sent] = await eventually(async () => ((await service.notes()).length === 1 ? service.notes() : assert.fail()));
  await person.seesColour(sent.reference_url, [0.5, 0.5], RED);

  await person.pastePicture("body");
  await person.reads("#toast", /Drag a region/);
  const { x, y } = await person.$("#picture").boundingBox();
  await person.mouse.move(x + 50, y + 50);
  await person.mouse.down();
  await person.mouse.move(x + 250, y + 150, { steps: 3 });
  // The first word is typed while the pick is on its way, and the space just after it has come.
  let answer;
  const typed = new Promise((resolve) => {
    answer = resolve;
  });
  await person.page.route("**/pick", (route) => typed.then(() => route.continue()));
  await person.mouse.up();
  await person.keyboard.type("In");
  answer();
  await person.$("#card-text").waitFor();
  await person.keyboard.type(" the desktop app");
  const note = await person.save();
  assert.deepEqual([note.comment, note.url, note.image_only], ["In the desktop app", "pasted picture", true]);
  await person.seesColour(note.crop_url, [0.5, 0.5], RED);
});

trial("an adjustment is seen, sent, and checked on resolving", async (person, file) => {
  await person.comment();
  await person.click("#green");
  await person.$("#adjust summary").click();
  await person.$("#adjust [name=background-color]").fill("rgb(220 0 0)");
  await person.$("#adjust [name=width]").fill("150");
  await person.seesColour("#picture", [300 / 1280, 90 / 720], RED);
  await person.$("#card-text").click();
  const note = await person.save();
  assert.deepEqual(
    [note.wanted.css, note.image_only, await service.evaluate("green.offsetWidth")],
    ["background-color: rgb(220 0 0); width: 150px", false, 120],
  );
  writeFileSync(file, readFileSync(file, "utf8").replace("width: 120px", "width: 150px"));
  await post(note, "resolve");
  await person.reads(
    ".outcome.unmet",
    /width 120px → 150px on 3 .swatch +index.html:11[\s\S]*reaches 2 other[\s\S]*NOT as wanted: background-color/,
  );
});
