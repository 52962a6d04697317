/** @typedef {{id: number, customer: string, status: string, total: number}} Order */

/** @type {Order[]} */
let orders = [
  { id: 1001, customer: "Alder Joinery", status: "Shipped", total: 1240 },
  { id: 1002, customer: "Birch & Vale", status: "Late", total: 380 },
  { id: 1003, customer: "Cedar Street Cafe", status: "Packing", total: 96 },
  { id: 1004, customer: "Dogwood Studio", status: "Late", total: 2115 },
  { id: 1005, customer: "Elm Row Books", status: "Packing", total: 540 },
];
let lastId = 1005;

/** @param {string} id @returns {any} */
const byId = (id) => document.getElementById(id);
/** @param {number} amount */
const dollars = (amount) => `$${amount.toLocaleString("en-US")}`;
/** @param {string} text */
const escaped = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** @param {Order} order */
function row(order) {
  const line = document.createElement("tr");
  line.innerHTML = `
    <td class="number">${order.id}</td>
    <td class="customer">${escaped(order.customer)}</td>
    <td><span class="badge ${order.status.toLowerCase()}">${order.status}</span></td>
    <td class="total">${dollars(order.total)}</td>
    <td><button type="button" class="quiet">Delete</button></td>`;
  line.querySelector("button")?.addEventListener("click", () => remove(order));
  return line;
}

function render() {
  const wanted = byId("search").value.toLowerCase();
  const shown = orders.filter(
    (order) => order.customer.toLowerCase().includes(wanted) && (!byId("late-only").checked || order.status === "Late"),
  );
  byId("orders").replaceChildren(...shown.map(row));
  byId("open-count").textContent = orders.filter((order) => order.status !== "Shipped").length;
  byId("late-count").textContent = orders.filter((order) => order.status === "Late").length;
  byId("revenue").textContent = dollars(orders.reduce((sum, order) => sum + order.total, 0));
}

/** @param {Order} order */
function remove(order) {
  if (!confirm(`Delete order ${order.id}?`)) return;
  orders = orders.filter((other) => other !== order);
  byId("message").textContent = `Order ${order.id} was deleted.`;
  render();
}

/** @param {SubmitEvent} event */
function add(event) {
  event.preventDefault();
  const form = byId("order-form");
  orders.push({
    id: ++lastId,
    customer: form.customer.value,
    status: form.status.value,
    total: Number(form.total.value),
  });
  form.reset();
  byId("editor").close();
  byId("message").textContent = `Order ${lastId} was added.`;
  render();
}

function exportOrders() {
  const lines = orders.map(
    (order) => `${order.id},"${order.customer.replaceAll('"', '""')}",${order.status},${order.total}\n`,
  );
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["order,customer,status,total\n", ...lines], { type: "text/csv" }));
  link.download = "orders.csv";
  link.click();
}

byId("search").addEventListener("input", render);
byId("late-only").addEventListener("change", render);
byId("new").addEventListener("click", () => byId("editor").showModal());
byId("cancel").addEventListener("click", () => byId("editor").close());
byId("order-form").addEventListener("submit", add);
byId("export").addEventListener("click", exportOrders);
render();
