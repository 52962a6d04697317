<template>
  <!-- grows -->
  <Transition><h3 x-mark="notes-title">Notes</h3></Transition>
  <template v-for="note in notes" :key="note">
    <p x-mark="note-1" v-once>{{ note }}</p>
    <Stamp />
  </template>
  <nav x-mark="pages"><a x-mark="page-1" class="page">1</a><a x-mark="page-2" class="page">1</a></nav>
</template>

<script>
import { h } from "vue";

export default {
  components: { Stamp: { inheritAttrs: false, render: () => h("time", { "x-mark": "stamp" }, "Now") } },
  data: () => ({ notes: ["Call back", "Pack"] }),
};
</script>
