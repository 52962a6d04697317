// The live view, and the person's input to the page.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { assertNear, becomes, eventually } from "./person.js";
import { BLUE, CLIPBOARD, ON_RED, RED, service, trial } from "./setup.js";

const pageSize = () => service.evaluate("[innerWidth, innerHeight]");
const pictureSize = async (person) => Object.values(await person.look("#picture")).slice(0, 2);

trial(
  "mouse, keys, paste and wheel reach the page",
  async (person) => {
    await person.click("#green");
    await becomes(() => service.evaluate("heard.filter((event) => event.startsWith('click'))"), ["click green"]);
    await person.click("#name");
    await person.keyboard.type("wrong");
    await person.keyboard.press("ControlOrMeta+a");
    await person.keyboard.type("Adax");
    await person.keyboard.press("Backspace");
    await person.page.evaluate(() => navigator.clipboard.writeText(" Löw"));
    await person.keyboard.press("ControlOrMeta+v");
    await becomes(() => service.evaluate("document.querySelector('#name').value"), "Ada Löw");
    await person.mouse.wheel(0, 1000);
    await becomes(() => service.evaluate("scrollY"), 1000);
    await person.seesColour("#picture", [760 / 1280, 330 / 720], BLUE);
  },
  CLIPBOARD,
);

trial("the page's dialogs are put to the person, even two that read the same", async (person) => {
  await person.click("#ask");
  await person.reads("dialog p", "<b>Sure?");
  await person.button("OK", "dialog").click();
  await person.button("Cancel", "dialog").click();
  await person.page.getByLabel("Answer").fill("Ada");
  await person.keyboard.press("Enter");
  await becomes(() => service.evaluate("answers"), [true, false, "Ada"]);
});

trial("an answer to the page's dialog answers no other question", async (person, file) => {
  await person.note("#red", "Stays");
  await person.button("Delete").click();
  // A dialog that opens during an agent's call is dismissed, so the page waits for a file.
  await service.evaluate("void (async () => { while (!(await fetch('now')).ok); answers.push(confirm('Later?')) })()");
  writeFileSync(join(dirname(file), "now"), "");
  await person.page.getByRole("dialog", { name: "The page asks" }).getByText("OK").click();
  await becomes(() => service.evaluate("answers"), [true]);
  await person.button("Cancel", "dialog").click();
  assert.equal((await service.notes()).length, 1);
});

trial("a native dropdown is offered, by mouse and by keyboard", async (person) => {
  const plan = () => service.evaluate("document.querySelector('#plan').value");
  await person.click("#plan");
  await person.$(".dropdown").getByText("<b>Team").click();
  await becomes(plan, "<b>Team");
  assert.ok(await service.evaluate("heard.includes('change plan')"));
  await person.$(".dropdown").waitFor({ state: "detached" });
  await person.keyboard.press("Space");
  await person.$(".dropdown:focus").waitFor();
  await person.keyboard.press("ArrowUp");
  await person.keyboard.press("Enter");
  await becomes(plan, "Free");
});

trial("a dropdown in a frame is offered too", async (person) => {
  await service.evaluate(`new Promise((onload) => document.body.append(Object.assign(document.createElement("iframe"), {
    onload, style: "left: 600px; top: 200px", srcdoc: "<select style='width: 280px; height: 130px'><option>One<option>Two</select>" }))).then(() => 0)`);
  await person.click("iframe");
  await person.$(".dropdown").getByText("Two").click();
  await becomes(() => service.evaluate("frames[0].document.querySelector('select').value"), "Two");
});

trial("address, history, tabs and sessions", async (person) => {
  const address = () => person.$("#address").inputValue();
  const first = await address();
  await person.click("#next");
  await becomes(address, `${first}?next`);
  await person.button("Back").click();
  await becomes(address, first);
  await person.button("Forward").click();
  await becomes(address, `${first}?next`);
  await person.$("#address").fill(`${first.replace("http://", "")}?typed`);
  await person.keyboard.press("Enter");
  await becomes(address, `${first}?typed`);
  await service.evaluate("window.old = true");
  await person.button("Reload").click();
  await becomes(() => service.evaluate("'old' in window"), false);

  await person.click("#new-tab");
  await becomes(() => person.$("#tabs button").count(), 4);
  await person.$("#tabs button").nth(2).click();
  await becomes(address, `${first}?tab`);
  await person.$("#tabs button").nth(3).click();
  await becomes(address, `${first}?typed`);

  const other = await service.call("POST", "/v1/sessions", {
    name: "other",
    html: "<body style='background: rgb(0 0 220)'>",
  });
  await person.$("#sessions").selectOption(other.id);
  await person.seesColour("#picture", ON_RED, BLUE);
  await person.button("Close session").click();
  await person.seesColour("#picture", ON_RED, RED);
});

trial("a click counts although the page changes between its press and release", async (person) => {
  await person.click("#new-tab");
  await becomes(() => person.$("#tabs button").count(), 4);
  // The new tab's label grows as it loads, which moves its close button.
  await person.reads("#tabs button:nth-child(3)[aria-current=true]", /onerror/);
  await person.$("#tabs button").nth(3).hover();
  await person.mouse.down();
  await service.evaluate(`history.pushState(0, "", "?moved")`);
  const shownAddress = () => person.page.evaluate(async () => (await import("/static/state.js")).state.page.url);
  await becomes(shownAddress, /moved/);
  await person.mouse.up();
  await becomes(() => person.$("#tabs button").count(), 0);
});

trial("presets, rotate, the pane's size and fit", async (person) => {
  assert.ok((await person.$("#picture").boundingBox()).width < 1100);
  await person.button("Fit").click();
  assertNear(await person.$("#picture").boundingBox(), { width: 1280, height: 720 });
  await person.$("#size").selectOption("375x667");
  await becomes(() => pictureSize(person), [375, 667]);
  await person.button("Rotate").click();
  await becomes(() => pictureSize(person), [667, 375]);
  await person.$("#size").selectOption("pane");
  const pane = await person.$("#pane").boundingBox();
  await eventually(async () => assertNear(await pageSize(), [pane.width - 32, pane.height - 32]));
});

trial("an agent's screenshots never show in the live view", async (person) => {
  await person.$("#picture").evaluate((image) => {
    window.sizes = new Set();
    image.addEventListener("load", () => window.sizes.add(`${image.naturalWidth}x${image.naturalHeight}`));
  });
  for (const shot of [{ target: "#green" }, { full_page: true }, { target: "#green" }])
    await service.act("screenshot", shot);
  await service.evaluate("void (red.style.background = 'rgb(0 0 220)')");
  await person.seesColour("#picture", ON_RED, BLUE);
  assert.deepEqual(await person.page.evaluate(() => [...window.sizes]), ["1280x720"]);
});

trial(
  "an agent's work shows in the workbench and not in the page, with no motion if so asked",
  async (person) => {
    const [box, markup] = [await person.boxOf("#green"), await service.evaluate("document.documentElement.outerHTML")];
    await person.page.evaluate(() => {
      new MutationObserver(([{ addedNodes }]) => {
        const [drawn] = addedNodes;
        if (!drawn) return;
        const { x, y, width, height } = drawn.getBBox();
        const moving = document.getAnimations().length;
        window.flashed = {
          box: { x, y, width, height },
          moving,
          status: document.querySelector("#working").textContent,
        };
      }).observe(document.querySelector("#flash"), { childList: true });
    });
    await service.act("steps", { steps: [{ action: "click", target: "#green" }] });
    const flashed = await (await person.page.waitForFunction(() => window.flashed)).jsonValue();
    assertNear(flashed.box, box);
    assert.deepEqual([flashed.status, flashed.moving], ["Agent at work", 0]);
    await person.reads("#working", "");
    assert.equal(await service.evaluate("document.documentElement.outerHTML"), markup);
  },
  { reducedMotion: "reduce" },
);

trial("an agent's size ends with its connection, and the person's stays", async (person) => {
  await person.$("#size").selectOption("768x1024");
  await becomes(pageSize, [768, 1024]);
  const agent = await service.agent("--session", "default");
  try {
    await agent.call("browser_steps", { steps: [{ action: "viewport", viewport: "phone" }] });
    await becomes(() => person.$("#size").inputValue(), "375x667");
  } finally {
    await agent.close();
  }
  await becomes(() => person.$("#size").inputValue(), "768x1024");
  await becomes(() => pictureSize(person), [768, 1024]);
});

trial("a hidden workbench lets go of the live view, and takes it up again", async (person) => {
  const setHidden = (value) =>
    person.page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  const opened = person.page.waitForEvent("websocket", (socket) => socket.url().includes("/live"));
  const [socket] = await Promise.all([opened, person.page.reload()]);
  await person.seesPage();
  await Promise.all([socket.waitForEvent("close"), setHidden(true)]);
  await service.evaluate("void (red.style.background = 'rgb(0 0 220)')");
  await setHidden(false);
  await person.seesColour("#picture", ON_RED, BLUE);
});

for (const [layout, head] of [
  ["made for phones", '<meta name="viewport" content="width=device-width">'],
  ["laid out wider than the screen", ""],
]) {
  trial(
    `on a phone, clicks and markers are in place on a page ${layout}`,
    async (person) => {
      const width = 393;
      await becomes(
        () => person.$("#overlay").evaluate((overlay) => Math.round(overlay.viewBox.baseVal.width)),
        head ? width : 980,
      );
      const middle = { x: width * 0.75, y: width * 0.75 };
      await person.$("#picture").click({ position: middle });
      await becomes(() => service.evaluate("document.title"), "Clicked");
      await person.comment();
      await person.$("#picture").click({ position: middle });
      await person.write("Here");
      assert.equal((await person.save()).elements[0].tag, "button");
      await eventually(async () => {
        const { x, y } = await person.$("#picture").boundingBox();
        assertNear(
          await person.$("#outlines .box").boundingBox(),
          { x: x + width * 0.7, y: y + width * 0.7, width: width * 0.1 },
          4,
        );
      });
    },
    {
      session: {
        device: "iPhone 15",
        file_path: undefined,
        html: `${head}<button onclick="document.title = 'Clicked'" style="position: absolute; inset: 70vw; width: 10vw; height: 10vw">x</button>`,
      },
    },
  );
}
