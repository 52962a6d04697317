async function save() {
  const body = JSON.stringify({ word: document.querySelector("#password").value });
  const answer = await fetch(`${window.api}/users`, { method: "POST", headers: { Authorization: "Basic abc123" }, body });
  await answer.json();
}

function load() {
  fetch(`${window.api}/closed`).catch(() => {});
}
function showSum() {
  document.title = window.total(undefined);
}
function warn() {
  console.error("bad cart", { cart: { items: [{ id: 1, tags: ["a"] }] } });
}
function sortRows() {
  for (const end = performance.now() + 250; performance.now() < end; );
}
function unread() {
  fetch(`${window.api}/users`, { method: "POST" });
}

setTimeout(() => {
  const banner = document.createElement("div");
  banner.id = "banner";
  banner.style.height = "200px";
  document.body.prepend(banner);
}, 400);
for (const [id, handler] of Object.entries({ save, load, sum: showSum, warn, sort: sortRows, unread }))
  document.getElementById(id).onclick = handler;
