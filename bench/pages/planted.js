// Five bugs, for any React app that Vite serves. bugs.go puts this in the app, with the API's address in place of API.
import { createRoot } from "react-dom/client";

async function saveUser() {
  const answer = await fetch("API/users", { method: "POST", body: JSON.stringify({ email: "a@example.test" }) });
  await answer.json();
}

function loadPrices() {
  fetch("API/prices").catch(() => {});
}

function openPanel() {
  createRoot(document.querySelector("#missing"));
}

function sortRows() {
  for (const end = performance.now() + 300; performance.now() < end; );
}

function showOffer() {
  const offer = document.createElement("aside");
  offer.id = "offer";
  offer.style.height = "160px";
  document.body.prepend(offer);
}

const bar = document.createElement("div");
bar.style.cssText = "position: fixed; bottom: 0; z-index: 9999";
for (const handler of [saveUser, loadPrices, openPanel, sortRows]) {
  const button = document.createElement("button");
  button.textContent = handler.name;
  button.onclick = handler;
  bar.append(button);
}
document.body.append(bar);
setTimeout(showOffer, 900);
