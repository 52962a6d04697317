const byId = (id) => document.getElementById(id);
const note = (what) => byId("done").append(`${what}; `);

// The other name of this machine is another site, so the frame gets a process of its own.
byId("far").src = `//localhost:${location.port}/frame.html`;

byId("save").addEventListener("click", () => note("saved"));
byId("remove").addEventListener("click", () => note(confirm("Remove it?") ? "removed" : "kept"));
byId("tray").addEventListener("dragover", (event) => event.preventDefault());
byId("tray").addEventListener("drop", () => note("dropped"));
addEventListener("keydown", (event) => note(`down ${event.key}`));
addEventListener("keyup", (event) => note(`up ${event.key}`));
addEventListener("message", (event) => note(event.data));

localStorage.setItem("visited", "yes");
sessionStorage.setItem("draft", "one");
console.warn("Low on", { stock: { boxes: 2 } });
fetch("/api/orders", { method: "POST", body: "page=1" }).then((response) => response.text());
