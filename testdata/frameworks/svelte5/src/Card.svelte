<script>
  let { title, action, children } = $props();
</script>

<section x-mark="card" class="card">
  <!-- grows -->
  <header x-mark="card-head">
    <h2 x-mark="card-title">{title}</h2>
    {@render action()}
  </header>
  <div x-mark="card-body">{@render children()}</div>
</section>
