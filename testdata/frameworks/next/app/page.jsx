import Link from "next/link";
import { App } from "./client.js";
import styles from "./page.module.css";

async function Stock({ children }) {
  const items = await Promise.resolve(["Tea", "Rice"]);
  return (
    <ol x-mark="stock">
      {items.map((item) => (
        <li x-mark="stock-item" key={item}>{item}</li>
      ))}
      {children}
    </ol>
  );
}

export default function Page() {
  return (
    <div x-mark="page">
      {/* grows */}
      <p x-mark="lead" className={styles.lead}>From the server</p>
      <hr x-mark="rule-1" />
      <hr x-mark="rule-2" />
      <Stock>{/* calls: stock */}
        <li x-mark="stock-more">More</li>
      </Stock>
      <Link x-mark="lib-link" href="/">Home</Link>
      <App />
    </div>
  );
}
