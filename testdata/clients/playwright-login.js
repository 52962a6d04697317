// Prints a saved login as Playwright writes it.
import { chromium } from "playwright-core";

const [executablePath, address] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath,
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
const page = await browser.newPage();
await page.goto(address);
await page.evaluate('document.cookie = "id=8"; localStorage.user = "Grace"');
console.log(JSON.stringify(await page.context().storageState({ indexedDB: true })));
await browser.close();
