import { Button } from "@kobalte/core/button";
import { createSignal, For, Show } from "solid-js";
import { Card } from "./Card.jsx";

const orders = [
  { id: 1, name: "Tea", paid: true },
  { id: 2, name: "Café", paid: false },
];

const Row = (props) => (
  <li x-mark="row">
    <span x-mark="row-name">{props.order.name}</span>
    {props.order.paid && <em x-mark="row-paid">paid</em>}
  </li>
);

export default function App() {
  const [open, setOpen] = createSignal(false);
  function toggle() { // handles: toggle
    console.error("the order failed"); // logs: error
    setOpen(!open());
  }
  const note = <small x-mark="note">Prices don't include tax</small>;
  return (
    <main x-mark="main">
      {/* grows */}
      <h1 x-mark="title">Orders &amp; returns</h1>
      <Card title="Today" action={<a x-mark="action" href="#all">All</a>}>{/* calls: card */}
        <ul x-mark="list" class="orders">
          <For each={orders}>{(order) => <Row order={order} />}</For>
        </ul>
        <p x-mark="slotted">Two orders {note}</p>
      </Card>
      <div x-mark="twins" class="twins">
        <Show when={open()}>
          <button x-mark="twin-0" type="button">Edit</button>
        </Show>
        <button x-mark="twin-1" type="button">Edit</button>
        <button x-mark="twin-2" type="button">Edit</button>
        <button x-mark="twin-3" type="button">Edit</button>
      </div>
      <Show when={open()} fallback={<p x-mark="closed" class="state">State</p>}>
        <p x-mark="open" class="state">State</p>
      </Show>
      {open() ? (
        <b x-mark="yes">Sign</b>
      ) : (
        <b x-mark="no">Sign</b>
      )}
      <button
        x-mark="toggle"
        type="button"
        classList={{ on: open() }}
        onClick={toggle}
      >
        Toggle
      </button>
      <label x-mark="label" for="find">Größe 🔍</label> <input x-mark="input" id="find" onInput={() => setOpen(true)} />{/* handles: input */}
      <Button x-mark="lib-save">Save</Button>
      <Button x-mark="lib-save-2">Save</Button>
      <nav x-mark="links">
        {orders.map((order) => (order.paid ? <a x-mark="link-paid">Link</a> : <a x-mark="link-due">Link</a>))}
        <Row order={orders[0]} />
        <a x-mark="link-last">Link</a>
      </nav>
      <svg x-mark="icon" width="10" height="10"><circle x-mark="dot" cx="5" cy="5" r="4" /></svg>
      <table x-mark="table">
        <tbody>
          <For each={orders}>
            {(order) => (
              <tr x-mark="line">
                <td x-mark="cell-1">{order.id}</td>
                <td x-mark="cell-2">{order.name}</td>
              </tr>
            )}
          </For>
        </tbody>
      </table>
    </main>
  );
}
