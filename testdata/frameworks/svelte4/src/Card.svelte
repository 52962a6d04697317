<script>
  export let title;
</script>

<section x-mark="card" class="card">
  <!-- grows -->
  <header x-mark="card-head">
    <h2 x-mark="card-title">{title}</h2>
    <slot name="action" />
  </header>
  <div x-mark="card-body"><slot /></div>
</section>
