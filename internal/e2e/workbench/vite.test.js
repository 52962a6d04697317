// The whole way on a real app: a click, an agent that reads the note and edits that line, and the proof.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "./person.js";
import { BLUE, RED, service, trial } from "./setup.js";
import { startVite } from "./vite.js";

const APP = {
  "package.json": '{"name": "shop", "type": "module"}',
  "vite.config.js": 'import react from "@vitejs/plugin-react";\nexport default { plugins: [react()] };',
  "index.html":
    '<!doctype html><title>Shop</title><div id="root"></div><script type="module" src="/src/main.jsx"></script>',
  "src/main.jsx": `import { createRoot } from "react-dom/client";
import { Basket } from "./Basket.jsx";
createRoot(document.getElementById("root")).render(<Basket />);`,
  "src/Basket.jsx": `import { useState } from "react";
export function Basket() {
  const [count, setCount] = useState(0);
  return (
    <main>
      <button id="add" onClick={() => setCount(count + 1)}>Add</button>
      {count > 0 && <p id="total" style={{ margin: 40, width: 300, padding: 30, background: "#dc0000" }}>{count} item</p>}
    </main>
  );
}`,
};

trial(
  "a note on a Vite app is fixed by an MCP client, and the workbench shows the proof",
  async (person) => {
    const root = join(service.dir, "shop");
    const { port, vite } = await startVite(root, APP, ["react", "react-dom", "@vitejs/plugin-react"]);
    let agent;
    try {
      agent = await service.agent();
      await eventually(async () => assert.ok((await fetch(`http://127.0.0.1:${port}/src/main.jsx`)).ok));
      await person.page.reload();
      await person.button(`localhost:${port} · shop`).click();
      await person.seesPage();
      await service.act("wait", { target: "#add", timeout_ms: 15000 });
      await person.click("#add");
      await service.act("wait", { target: "#total" });
      await person.note("#total", "Make this blue");
      await person.reads(".note code", "src/Basket.jsx:7 · Basket");

      const pending = await agent.call("get_pending");
      assert.match(pending, /Make this blue/);
      const [, file, line] = pending.match(/(src\/\w+\.jsx):(\d+)/);
      const [{ id }] = await service.notes();
      assert.ok(pending.includes(id));
      const lines = readFileSync(join(root, file), "utf8").split("\n");
      lines[line - 1] = lines[line - 1].replace("#dc0000", "#0000dc");
      writeFileSync(join(root, file), lines.join("\n"));
      await agent.call("resolve", { id, summary: "The total is blue now." });

      // The total shows only after a click, so its picture must come from the person's own tab.
      await person.reads(".message.agent", /The total is blue now\./);
      await person.seesColour("img[alt$=Before]", [0.7, 0.5], RED);
      await person.seesColour("img[alt$=After]", [0.7, 0.5], BLUE);
      await person.seesColour("#picture", [300 / 1280, 110 / 720], BLUE);
    } finally {
      await agent?.close();
      if (vite.kill()) await once(vite, "exit");
    }
  },
  { session: null },
);
