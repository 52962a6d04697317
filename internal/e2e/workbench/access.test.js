// The workbench with no mouse, and under axe-core.
import assert from "node:assert/strict";
import { assertNear, becomes } from "./person.js";
import { service, trial } from "./setup.js";

trial("everything needed for a note works by keyboard", async (person) => {
  const press = async (keys) => {
    for (const key of keys.split(" ")) await person.keyboard.press(key);
  };
  const tabTo = async (selector, key = "Tab") => {
    for (let presses = 0; !(await person.$(`${selector}:focus`).count()); presses++) {
      assert.ok(presses < 40, `${key} never reaches ${selector}`);
      await press(key);
    }
  };
  await tabTo("#keys");
  await press("Tab Enter");
  await becomes(() => service.evaluate("heard.includes('click red')"), true);
  await press("Shift+Escape Enter");
  await person.$(".commenting #keys:focus").waitFor();

  // The pointer starts at 200,200. It moves by 16 px, or by 80 with Shift.
  await press("Shift+ArrowLeft Shift+ArrowUp ArrowUp");
  await person.reads("#tip", /“Red”/);
  await press("Enter");
  await person.write("Both");
  await tabTo("#keys", "Shift+Tab");
  await press("Shift+ArrowRight Control+Enter");
  await person.reads("#card-name", "2 elements");
  await person.$("#card-text:focus").waitFor();
  const note = await person.save();
  assert.equal(note.kind, "multi");

  await press("Alt+c");
  await person.$(".commenting #keys:focus").waitFor();
  await press("Shift+ArrowRight Shift+ArrowRight Space Shift+ArrowRight Shift+ArrowDown Space");
  await person.reads("#card-name", "Region A");
  await press("Alt+a ArrowLeft ArrowUp Space ArrowLeft ArrowUp Space");
  await press("Tab");
  await person.write("Point here");
  const [{ region, marks }] = (await person.save()).regions;
  assertNear(region, { x: 360, y: 104, width: 80, height: 80 });
  assert.deepEqual(
    marks.map((mark) => mark.tool),
    ["arrow"],
  );

  await press("Shift+Escape Tab Enter");
  await tabTo(`#note-${note.id} input`);
  await person.keyboard.type("Thanks\n");
  await person.reads(".message.human", /Thanks/);
});

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 768],
]) {
  trial(
    `no axe-core violation or overflow, ${colorScheme} at ${width} px`,
    async (person) => {
      const check = async (selector) => {
        await person.$(selector).waitFor();
        assert.deepEqual(await person.violations(), [], selector);
        const cut = (parts) =>
          parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.outerHTML.slice(0, 80));
        assert.deepEqual(await person.$("html, .bar, .strip, #card, #notes").evaluateAll(cut), []);
      };
      const [resolved] = [await person.note("#red", "Fixed"), await person.note("#words", "Gone")];
      await service.call("POST", `/v1/annotations/${resolved.id}/resolve`, { summary: "Done." });
      await service.evaluate("words.remove()");
      await person.click("#plan");
      await person.$(".marker.gone").waitFor();
      await check(".dropdown");
      await person.comment();
      await person.click("#green");
      await check("#card");
      await person.keyboard.press("Escape");
      await person.drag({ x: 500, y: 100 }, { x: 800, y: 300 });
      await check("#tools");
      await person.button("Project").click();
      await check("dialog");
    },
    { colorScheme, viewport: { width, height: 900 } },
  );
}
