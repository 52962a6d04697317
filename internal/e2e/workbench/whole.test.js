// The parts of a browser that no picture of a page shows.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { becomes, eventually } from "./person.js";
import { add, service, startSite, trial } from "./setup.js";

function serveAccounts(request, response) {
  if (request.url === "/never") return;
  const isKnown = request.headers.authorization === `Basic ${btoa("ada:sesame")}`;
  response.setHeader("Content-Type", "text/html");
  if (request.url === "/private" && !isKnown) response.writeHead(401, { "WWW-Authenticate": "Basic" });
  if (request.url === "/in") response.setHeader("Set-Cookie", "user=ada; HttpOnly");
  response.end(`<p>${isKnown ? "Known" : "Stranger"} ${request.headers.cookie ?? ""}<a id=never href=/never>On</a>`);
}

const shows = (pattern) => becomes(() => service.evaluate("document.body.innerText"), pattern);

trial("files, dates, colours, suggestions and downloads", async (person) => {
  await add(`<input type=file id=f style="left: 400px; top: 40px"><input type=date id=d style="left: 400px; top: 90px"><input type=color id=c style="left: 400px; top: 190px">
    <input list=l id=s style="left: 400px; top: 290px"><datalist id=l><option>Alder<option>Birch</datalist><a id=get download=a.txt href="data:,hello" style="left: 400px; top: 450px">Get</a>`);
  await person.click("#f");
  await person.$("dialog input").setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer: Buffer.from("a,b") });
  await person.button("Give it").click();
  await becomes(() => service.evaluate("f.files[0]?.text()"), "a,b");
  for (const [id, value] of Object.entries({ d: "2026-03-04", c: "#112233" })) {
    await person.click(`#${id}`);
    await person.$(`input.dropdown[type=${id === "d" ? "date" : "color"}]`).fill(value);
    await becomes(() => service.evaluate(`${id}.value`), value);
  }
  await person.click("#s");
  await person.$(".dropdown").getByText("Birch").click();
  await becomes(() => service.evaluate("s.value"), "Birch");
  await person.click("#get");
  const download = person.page.waitForEvent("download");
  await person.button("Save a.txt").click();
  assert.equal(readFileSync(await (await download).path(), "utf8"), "hello");
});

trial("a password prompt, a stopped load, and the leave-page prompt on reload", async (person, _, t) => {
  const { origin } = await startSite(t, serveAccounts);
  await service.act("navigate", { url: `${origin}/private` });
  await person.button("Sign in").click();
  await person.page.getByLabel("User").fill("ada");
  await person.page.getByLabel("Password").fill("sesame");
  await person.keyboard.press("Enter");
  await shows(/Known/);
  // Until the sign-in's own load has ended, Stop would be for that one.
  await person.button("Reload").waitFor();
  await person.click("#never");
  await person.button("Stop").click();
  await person.button("Reload").waitFor();
  await service.evaluate("void (onbeforeunload = (event) => event.preventDefault(), window.unsaved = true)");
  await person.button("Reload").click();
  await person.button("Cancel", "dialog").click();
  assert.equal(await service.evaluate("window.unsaved"), true);
});

trial("the address, the size and a kept login come back after a restart", async (person, _, t) => {
  const site = await startSite(t, serveAccounts);
  const { origin } = site;
  await service.act("steps", {
    steps: [`${origin}/in`, `${origin}/account`].map((url) => ({ action: "navigate", url })),
  });
  await person.$("#size").selectOption("768x1024");
  const keep = async (wanted) => {
    await person.button("Project").click();
    await person.page.getByLabel("Keep my login").setChecked(wanted);
    await person.button("Save", "dialog").click();
  };
  await keep(true);
  await person.reads("#toast", /Saved/);
  const logins = join(service.dir, "data", "logins");
  assert.equal(statSync(join(logins, readdirSync(logins)[0])).mode & 0o777, 0o600);

  // The service is back before the app is.
  await service.stop();
  site.stop();
  await person.reads("#trouble", /has stopped/);
  await service.start();
  await person.reads("#awaited-address", `${origin}/account`);
  await site.start();
  await shows(/user=ada/);
  assert.deepEqual(await service.evaluate("[location.pathname, innerWidth]"), ["/account", 768]);

  // An agent's session is signed out. Although it is in view at the next stop, it must not replace the login.
  const { id } = await service.call("POST", "/v1/sessions", { name: "agent", url: `${origin}/agent` });
  await person.$("#sessions").selectOption(id);
  await becomes(() => person.$("#address").inputValue(), `${origin}/agent`);
  await person.page.goto("about:blank");
  await service.stop();
  await service.start(`${origin}/orders`);
  assert.deepEqual(await service.evaluate("[/user=ada/.test(document.body.innerText), innerWidth]"), [true, 768]);

  await person.arrive();
  await person.$("#project:enabled").waitFor();
  await keep(false);
  await becomes(() => readdirSync(logins), []);
});

/** Starts Firefox, and gives a function that sends it commands of WebDriver BiDi. */
async function startFirefox(t) {
  const profile = join(service.dir, "firefox");
  mkdirSync(profile);
  // Whatever it would fetch for itself goes to a proxy that is not there.
  const settings = {
    "network.proxy.type": 1,
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.socks_port": 1,
    "network.proxy.socks_remote_dns": true,
    "network.proxy.failover_direct": false,
    "network.proxy.allow_bypass": false,
    "network.dns.disabled": true,
    "datareporting.policy.dataSubmissionEnabled": false,
  };
  writeFileSync(
    join(profile, "user.js"),
    Object.entries(settings)
      .map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`)
      .join(""),
  );
  const firefox = spawn(
    "firefox-esr",
    ["--headless", "--profile", profile, "--remote-debugging-port", "0", "--width", "1440", "--height", "900"],
    { env: service.env },
  );
  t.after(() => firefox.kill());
  let output = "";
  firefox.stderr.on("data", (chunk) => (output += chunk));
  await once(firefox, "spawn");
  const { ws } = await import("playwright-core/lib/utilsBundle");
  const socket = new ws(`${await eventually(() => /ws:\S+/.exec(output)[0])}/session`);
  await once(socket, "open");
  let last = 0;
  return (method, params) =>
    new Promise((resolve, reject) => {
      const id = ++last;
      socket.on("message", function hear(data) {
        const reply = JSON.parse(data);
        if (reply.id === id)
          socket.off("message", hear) && (reply.error ? reject(new Error(reply.message)) : resolve(reply.result));
      });
      socket.send(JSON.stringify({ id, method, params }));
    });
}

trial("in Firefox, a person browses and makes a note", async (_person, _file, t) => {
  const send = await startFirefox(t);
  await send("session.new", { capabilities: {} });
  const [{ context }] = (await send("browsingContext.getTree", {})).contexts;
  await send("browsingContext.navigate", { context, url: service.link, wait: "complete" });
  const read = async (expression) =>
    JSON.parse(
      (
        await send("script.evaluate", {
          expression: `JSON.stringify(${expression})`,
          target: { context },
          awaitPromise: false,
        })
      ).result.value,
    );
  const perform = (type, actions) => send("input.performActions", { context, actions: [{ type, id: type, actions }] });
  const type = (text) =>
    perform(
      "key",
      [...text].flatMap((value) => ["keyDown", "keyUp"].map((kind) => ({ type: kind, value }))),
    );
  const click = async (id, [across, down]) => {
    const { x, y, width, height } = await read(`document.getElementById("${id}").getBoundingClientRect()`);
    const at = { x: Math.round(x + width * across), y: Math.round(y + height * down) };
    await perform("pointer", [
      { type: "pointerMove", ...at },
      { type: "pointerDown", button: 0 },
      { type: "pointerUp", button: 0 },
    ]);
  };
  await becomes(() => read("document.getElementById('picture').naturalWidth"), 1280);
  await click("picture", [80 / 1280, 280 / 720]);
  await type("Ada");
  await becomes(() => service.evaluate("document.querySelector('#name').value"), "Ada");
  await click("comment", [0.5, 0.5]);
  await becomes(() => read("document.getElementById('screen').className"), "commenting");
  await click("picture", [100 / 1280, 90 / 720]);
  await becomes(() => read("document.activeElement.id"), "card-text");
  await type("From Firefox\uE007");
  await becomes(() => read("document.querySelector('.note .words')?.textContent ?? ''"), "From Firefox");
  assert.equal((await service.notes())[0].elements[0].name, "Red");
  await send("browser.close", {});
});

trial("questions reach a tab in the background, and none hides another or wipes an answer", async (person) => {
  await person.page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
  await service.call("POST", "/v1/sessions", { name: "other", html: "Other" });
  const askOther = (question) => service.call("POST", "/v1/sessions/other/ask", { question, timeout_seconds: 60 });
  const gaveUp = service.act("ask", { question: "Abandoned?", timeout_seconds: 1 });
  await becomes(() => person.page.title(), "The agent asks · Sightline");
  await gaveUp;

  const first = askOther("First?");
  await person.reads("#question p", "The agent asks: First?");
  await person.$("#answer").fill("Half an");
  const second = askOther("Second?");
  await person.reads("#question small", "1 more after this");
  await person.keyboard.type(" answer\n");
  assert.equal((await first).answer, "Half an answer");
  await person.reads("#question p", "The agent asks: Second?");
  await person.button("Done", "#question").click();
  assert.equal((await second).answer, "Done");
});

trial("an agent hands the page over, and gets the answer", async (person) => {
  const agent = await service.agent("--session", "default");
  try {
    const asked = agent.call("browser_ask", { question: "Which <b>one?", choices: ["Red", "Green"] });
    await person.reads("#question p", "The agent asks: Which <b>one?");
    await person.click("#name");
    await person.button("Green", "#question").click();
    assert.equal(await asked, "The person answered: Green");
    assert.equal((await service.act("ask", { question: "More?", timeout_seconds: 1 })).answered, false);
    await person.button("Done", "#question").click();
    assert.equal((await service.act("ask", { question: "More?" })).answer, "Done");
  } finally {
    await agent.close();
  }
});
