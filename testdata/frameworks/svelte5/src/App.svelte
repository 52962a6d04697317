<script>
  import Card from "./Card.svelte";
  import Totals from "./Totals.svelte";

  const orders = [
    { id: 1, name: "Tea", paid: true },
    { id: 2, name: "Café", paid: false },
  ];
  let open = $state(false);
  function toggle() { // handles: toggle
    console.error("the order failed"); // logs: error
    open = !open;
  }
</script>

<main x-mark="main">
  <!-- grows -->
  <h1 x-mark="title">Orders &amp; returns</h1>
  <Card title="Today"><!-- calls: card -->
    {#snippet action()}<a x-mark="action" href="#all">All</a>{/snippet}
    <ul x-mark="list" class="orders">
      {#each orders as order (order.id)}
        <li x-mark="row">
          <span x-mark="row-name">{order.name}</span>
          {#if order.paid}<em x-mark="row-paid">paid</em>{/if}
        </li>
      {/each}
    </ul>
    <p x-mark="slotted">Two orders</p>
  </Card>
  <div x-mark="twins" class="twins">
    <button x-mark="twin-1" type="button">Edit</button>
    <button x-mark="twin-2" type="button">Edit</button>
    <button x-mark="twin-3" type="button">Edit</button>
  </div>
  {#if open}
    <p x-mark="open" class="state">State</p>
  {:else}
    <p x-mark="closed" class="state">State</p>
  {/if}
  <button
    x-mark="toggle"
    type="button"
    class:on={open}
    onclick={toggle}
  >
    Toggle
  </button>
  <label x-mark="label" for="find">Größe 🔍</label> <input x-mark="input" id="find" onfocus={() => (open = true)}><!-- handles: input -->
  <svelte:element x-mark="dynamic" this={open ? "h4" : "h5"}>Level</svelte:element>
  <Totals />
  <svg x-mark="icon" width="10" height="10"><circle x-mark="dot" cx="5" cy="5" r="4" /></svg>
</main>

<style>
  .twins { /* styles: twins */
    display: flex;
  }
</style>
