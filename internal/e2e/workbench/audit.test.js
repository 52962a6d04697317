// An audit's boxes, and the notes that are made from them.
import assert from "node:assert/strict";
import { assertNear, becomes } from "./person.js";
import { service, trial } from "./setup.js";

trial("an issue is boxed where its element is, and one click makes it a note", async (person) => {
  await service.evaluate(`document.body.innerHTML = '<p id="faint" style="position:absolute;left:100px;top:900px;width:300px;height:40px;margin:0;color:#ddd">Hard to read</p>' +
    '<div style="height:2000px"></div>'; scrollTo(0, 700)`);
  await person.button("Audit").click();
  await person.reads("#issues li", /contrast.*#faint/);
  const box = await person.$("#issue-boxes rect").evaluate((rect) => {
    const { x, y, width, height } = rect.getBBox();
    return { x, y, width, height };
  });
  assertNear(box, { x: 100, y: 200, width: 300, height: 40 });
  assert.deepEqual(await person.violations(), []);

  await person.button("Make a note").click();
  await person.reads("#issues li", /Note \d+$/);
  const [note] = await service.notes();
  assert.equal(note.elements[0].selector, "#faint");
  assert.match(note.comment, /contrast/);

  await person.button("Browse").click();
  await person.$("#issues").waitFor({ state: "hidden" });
  assert.equal(await person.$("#issue-boxes rect").count(), 0);
});

/** Starts an audit, and gives a function that lets its answer through. */
async function holdAudit(person) {
  await service.evaluate(
    `document.body.insertAdjacentHTML("beforeend", '<p style="left: 600px; color: #eee">Faint words</p>')`,
  );
  let hold;
  const held = new Promise((resolve) => {
    hold = resolve;
  });
  await person.page.route("**/audit", async (route) => hold([route, await route.fetch()]));
  await person.button("Audit").click();
  const [route, response] = await held;
  return async () => {
    await route.fulfill({ response });
    await person.reads("#working", "");
  };
}

trial("an audit that ends late leaves a note under way alone", async (person) => {
  const end = await holdAudit(person);
  await person.comment();
  await person.click("#red");
  await person.write("Meanwhile");
  await end();
  await person.$("#issues li").first().waitFor();
  assert.equal((await person.save()).elements[0].name, "Red");
});

trial("an audit that ends after Browse does not freeze the page", async (person) => {
  const end = await holdAudit(person);
  await person.button("Browse").click();
  await end();
  await person.click("#name");
  await person.keyboard.type("Ada");
  await becomes(() => service.evaluate("document.querySelector('#name').value"), "Ada");
  assert.equal(await person.$("#issues").isVisible(), false);
});
