// What a person does in the live view, saved as a check.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { becomes } from "./person.js";
import { setUp } from "./setup.js";

const { service, trial } = await setUp();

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
