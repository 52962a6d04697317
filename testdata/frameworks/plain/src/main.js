import "./app.css";

const orders = ["Tea", "Café"];
const app = document.getElementById("app");

app.innerHTML = `
  <!-- grows -->
  <h1 x-mark="title">Orders</h1>
  <section x-mark="card" class="card">
    <ul x-mark="list" class="orders">
      ${orders.map((order) => `<li x-mark="row"><span x-mark="row-name">${order}</span></li>`).join("")}
    </ul>
  </section>
  <div x-mark="twins">
    <button x-mark="twin-1" type="button">Edit</button>
    <button x-mark="twin-2" type="button">Edit</button>
  </div>
  <button x-mark="toggle" id="toggle" type="button">Toggle</button>
  <template id="tip">
    <aside x-mark="tip"><b x-mark="tip-text">Tip</b></aside>
  </template>
`;

function make(tag, mark) {
  const element = document.createElement(tag);
  element.setAttribute("x-mark", mark);
  return element;
}

function stateOf(open) {
  if (open) {
    return '<p x-mark="open" class="state">Open</p>';
  }
  return '<p x-mark="closed" class="state">Closed</p>';
}

const state = document.createElement("div"); state.setAttribute("x-mark", "state");
const other = document.createElement("div"); other.setAttribute("x-mark", "other");
const first = make("hr", "made-1"); // x-mark="made-1"
const second = make("hr", "made-2"); // x-mark="made-2"
state.innerHTML = stateOf(false);
app.append(state, other, first, second, document.getElementById("tip").content.cloneNode(true));
app.insertAdjacentHTML("beforeend", '<footer x-mark="foot"><a x-mark="link" href="#a">Help</a></footer>');

document.getElementById("toggle").addEventListener("click", () => { // handles: toggle
  console.error("the order failed"); // logs: error
  state.innerHTML = stateOf(true);
});
