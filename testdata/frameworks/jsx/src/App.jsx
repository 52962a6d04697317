import { Badge, Card } from "./Card.jsx";
import { useState } from "./hooks.js";

const orders = [
  { id: 1, name: "Tea", paid: true },
  { id: 2, name: "Café", paid: false },
];

function Row({ order }) {
  return (
    <li x-mark="row">
      <span x-mark="row-name">{order.name}</span>
      {order.paid && <em x-mark="row-paid">paid</em>}
    </li>
  );
}

export default function App() {
  const [open, setOpen] = useState(false);
  function toggle() { // handles: toggle
    console.error("the order failed"); // logs: error
    setOpen(!open);
  }
  const note = <small x-mark="note">Prices don't include tax</small>;
  return (
    <main x-mark="main">
      {/* grows */}
      <h1 x-mark="title">Orders &amp; returns</h1>
      <Card title="Today" action={<a x-mark="action" href="#all">All</a>}>{/* calls: card */}
        <ul x-mark="list" className="orders">
          {orders.map((order) => (
            <Row key={order.id} order={order} />
          ))}
        </ul>
        <p x-mark="slotted">Two orders {note}</p>
      </Card>
      <div x-mark="twins" className="twins">
        <button x-mark="twin-1" type="button">Edit</button>
        <button x-mark="twin-2" type="button">Edit</button>
        <button x-mark="twin-3" type="button">Edit</button>
      </div>
      {open ? (
        <p x-mark="open" className="state">Open</p>
      ) : (
        <p x-mark="closed" className="state">Closed</p>
      )}
      <button
        x-mark="toggle"
        type="button"
        className={open ? "on" : "off"}
        onClick={toggle}
      >
        Toggle
      </button>
      <>
        <label x-mark="label" htmlFor="find">Größe 🔍</label> <input x-mark="input" id="find" onInput={() => setOpen(true)} />{/* handles: input */}
      </>
      <Badge className="badge">New</Badge>
      <svg x-mark="icon" width="10" height="10"><circle x-mark="dot" cx="5" cy="5" r="4" /></svg>
      <table x-mark="table">
        <tbody>
          {orders.map((order) => (
            <tr x-mark="line" key={order.id}>
              <td x-mark="cell-1">{order.id}</td>
              <td x-mark="cell-2">{order.name}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </main>
  );
}
