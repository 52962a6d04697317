// What a person does in the live view, saved as a check.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { becomes } from "./person.js";
import { service, trial } from "./setup.js";

trial("a person's session is saved as a check that passes", async (person) => {
  await service.evaluate(
    `document.body.insertAdjacentHTML("beforeend", '<input type=password id=pin aria-label=Password style="left: 300px; top: 270px">')`,
  );
  await person.click("#green");
  await person.click("#name");
  await person.keyboard.type("Adax");
  await person.keyboard.press("Backspace");
  await person.click("#pin");
  await person.keyboard.type("hunter two");
  await person.keyboard.press("Enter");
  await person.click("#plan");
  await person.$(".dropdown").getByText("<b>Team").click();
  await becomes(() => service.evaluate("document.querySelector('#plan').value"), "<b>Team");
  const expected = [
    { action: "expect", target: "#name", value: "Ada" },
    { action: "expect", target: "#plan", value: "<b>Team" },
  ];
  await service.act("steps", { steps: expected });
  const download = person.page.waitForEvent("download");
  await person.button("Save as check").click();
  await person.button("Save", "dialog").click();
  const file = join(service.dir, "check.yaml");
  await (await download).saveAs(file);
  const steps = readFileSync(file, "utf8")
    .split("\n  - ")
    .filter((step) => /^\{action: (click|type|press|select)/.test(step));
  assert.deepEqual(steps, [
    `{action: click, target: 'button "Green"'}`,
    `{action: type, target: 'textbox "Name"', text: Ada}`,
    `{action: type, target: 'textbox "Password"', text: '\${PASSWORD}'}`,
    "{action: press, key: Enter}",
    `{action: select, target: 'combobox "Plan"', value: '<b>Team'}`,
  ]);
  const { stdout } = await promisify(execFile)(process.env.SIGHTLINE_BINARY, ["check", file], {
    env: { ...service.env, PASSWORD: "other" },
  });
  assert.match(stdout, /1 passed/);
});

trial(
  "Expect writes checks that fail on a broken app, and steps can be left out",
  async (person, file) => {
    await person.click("#green");
    for (const [subject, said] of [
      ["#status", /exactly its text/],
      ["#town", /its value/],
      ["#agree-label", /, checked/],
    ]) {
      await person.comment();
      await person.click(subject);
      await person.button("Expect").click();
      await person.reads("#toast", said);
    }

    await person.button("Save as check").click();
    await person.page.getByLabel('click button "Green"').uncheck();
    await becomes(async () => (await person.$("dialog pre").innerText()).includes("Green"), false);
    const download = person.page.waitForEvent("download");
    await person.button("Save", "dialog").click();
    assert.doesNotMatch(readFileSync(await (await download).path(), "utf8"), /Green/);

    // Each expectation meets a page that is broken in just its way.
    const { check } = await service.act("record");
    const broken = readFileSync(file, "utf8")
      .replace(">Saved", ">Not saved")
      .replace("Bern", "")
      .replace(" checked", "");
    await service.act("open", { html: broken });
    const expectations = check.steps.filter(({ action }) => action === "expect");
    assert.equal(expectations.length, 3);
    for (const step of expectations) {
      await assert.rejects(service.act("steps", { steps: [{ ...step, timeout_ms: 0 }] }), /expectation_failed/);
    }
  },
  {
    html: `<p id=status style="left: 400px; top: 40px">Saved</p><input id=town value="Bern" style="left: 400px; top: 100px">
      <label id=agree-label style="left: 400px; top: 160px"><input type=checkbox id=agree checked> I agree to all this</label>`,
  },
);
