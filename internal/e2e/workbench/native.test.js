// What a browser does outside the page's picture: the clipboard, files, pickers and new tabs.
import { truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { becomes } from "./person.js";
import { BLUE, CLIPBOARD, ON_RED, service, startSite, trial } from "./setup.js";

const holds = (expression, wanted) => becomes(() => service.evaluate(expression), wanted);

trial(
  "the page gets a paste event, and its Paste button the person's clipboard, which is not left for others",
  async (person) => {
    const copy = (text) => person.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await copy("by key");
    await person.click("#name");
    await person.keyboard.press("ControlOrMeta+v");
    await holds("[answers, document.querySelector('#name').value]", [["by key"], "by key"]);

    await copy("by button");
    await person.click("#paste");
    await holds("answers.at(-1)", "by button");
    await person.page.goto("about:blank");
    await holds("navigator.clipboard.readText()", "");
  },
  {
    ...CLIPBOARD,
    html: `<button id=paste style="left: 400px; top: 40px" onclick="navigator.clipboard.readText().then((text) => answers.push(text))">Paste</button>
      <script>addEventListener("paste", (event) => answers.push(event.clipboardData.getData("text/plain")))</script>`,
  },
);

trial(
  "a chooser opens again after a file that is too large, and files can be dropped",
  async (person, file) => {
    const large = join(dirname(file), "large.bin");
    writeFileSync(large, "");
    truncateSync(large, 80 * 2 ** 20);
    for (const chosen of [large, { name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("small") }]) {
      await person.click("#upload");
      await person.$("dialog input").setInputFiles(chosen);
      await person.button("Give it").click();
      if (chosen === large) await person.reads("#toast", /too large: 80 MiB/);
    }
    await holds("upload.files[0]?.text()", "small");

    const [clientX, clientY] = await person.onScreen("#zone");
    const drop = (picture, point) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["not a picture"], "dropped.png", { type: "image/png" }));
      picture.dispatchEvent(new DragEvent("drop", { ...point, dataTransfer, bubbles: true, cancelable: true }));
    };
    await person.$("#picture").evaluate(drop, { clientX, clientY });
    await holds("answers", ["dropped.png"]);
  },
  {
    html: `<input type=file id=upload style="left: 400px; top: 40px">
      <div id=zone style="left: 400px; top: 140px; padding: 40px" ondragover="event.preventDefault()"
        ondrop="event.preventDefault(); answers.push(event.dataTransfer.files[0].name)">Drop here</div>`,
  },
);

trial(
  "showPicker, a select that fills itself, and Tab in a date field",
  async (person) => {
    await person.click("#chooser");
    await person.$("input.dropdown[type=date]").fill("2026-03-04");
    await holds("unseen.value", "2026-03-04");

    await person.click("#lazy");
    await person.$(".dropdown").getByText("On press").waitFor();
    await service.evaluate("lazy.add(new Option('Fetched'))");
    await person.$(".dropdown").getByText("Fetched").click();
    await holds("lazy.value", "Fetched");

    await person.click("#day");
    await person.$("input.dropdown:focus").waitFor();
    while ((await person.$(".dropdown").count()) > 0) await person.keyboard.press("Tab");
    await person.keyboard.type("next");
    await holds("following.value", "next");
  },
  {
    html: `<button id=chooser style="left: 400px; top: 40px" onclick="unseen.showPicker()">Choose</button><input type=date id=unseen hidden>
      <select id=lazy style="left: 400px; top: 200px" onmousedown="this.add(new Option('On press'))"><option>None</select>
      <input type=date id=day style="left: 700px; top: 40px"><input id=following style="left: 700px; top: 200px">`,
  },
);

trial(
  "a download in a new tab leaves the page in view, and the address bar opens a local file",
  async (person, file, t) => {
    const { origin } = await startSite(t, (_, response) => {
      response.setHeader("Content-Disposition", "attachment; filename=report.csv").end("a,b");
    });
    await service.evaluate(`void (document.querySelector("#new-tab").href = "${origin}/report")`);
    await person.click("#new-tab");
    await person.button("Save report.csv").waitFor();
    await becomes(async () => (await service.act("tabs")).tabs.length, 1);
    await service.evaluate("void (red.style.background = 'rgb(0 0 220)')");
    await person.seesColour("#picture", ON_RED, BLUE);

    for (const [name, typed] of Object.entries({
      path: (path) => path,
      "an address": (path) => pathToFileURL(path).href,
    })) {
      const path = join(dirname(file), `${name}.html`);
      writeFileSync(path, `<title>${name}</title>`);
      await person.enterAddress(typed(path));
      await holds("document.title", name);
      await person.$("#address:not(:focus)").waitFor();
    }
  },
);
