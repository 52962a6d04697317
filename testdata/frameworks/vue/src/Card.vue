<script setup>
defineProps({ title: String });
</script>

<template>
  <section x-mark="card" class="card">
    <!-- grows -->
    <header x-mark="card-head">
      <h2 x-mark="card-title">{{ title }}</h2>
      <slot name="action" />
    </header>
    <div x-mark="card-body"><slot /></div>
    <slot name="foot"><i x-mark="fallback">No notes</i></slot>
  </section>
</template>

<style scoped lang="scss">
$size: 20px;

header {
  h2 { // styles: card-title
    font-size: $size;
  }
}
</style>
