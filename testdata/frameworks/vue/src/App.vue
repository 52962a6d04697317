<script setup lang="ts">
import { ElButton, ElInput, ElTag } from "element-plus";
import { ref } from "vue";
import Card from "./Card.vue";
import Notes from "./Notes.vue";

const orders = [
  { id: 1, name: "Tea", paid: true },
  { id: 2, name: "Café", paid: false },
];
const open = ref<boolean>(false);
const name = ref("");
function toggle() { // handles: toggle
  console.error("the order failed"); // logs: error
  open.value = !open.value;
}
</script>

<template>
  <main x-mark="main">
    <!-- grows -->
    <h1 x-mark="title">Orders &amp; returns</h1>
    <Card title="Today"><!-- calls: card -->
      <template #action><a x-mark="action" href="#all">All</a></template>
      <ul x-mark="list" class="orders">
        <li x-mark="row" v-for="order in orders" :key="order.id">
          <span x-mark="row-name">{{ order.name }}</span>
          <em x-mark="row-paid" v-if="order.paid">paid</em>
        </li>
      </ul>
      <p x-mark="slotted">Two orders</p>
    </Card>
    <div x-mark="twins" class="twins">
      <button x-mark="twin-1" type="button">Edit</button>
      <button x-mark="twin-2" type="button">Edit</button>
      <button x-mark="twin-3" type="button">Edit</button>
    </div>
    <p x-mark="open" v-if="open" class="state">State</p>
    <p x-mark="closed" v-else class="state">State</p>
    <button
      x-mark="toggle"
      type="button"
      :class="{ on: open }"
      @click="toggle"
    >
      Toggle
    </button>
    <label x-mark="label" for="find">Größe 🔍</label> <input x-mark="input" id="find" v-model="name" @focus="name = ''"><!-- handles: input -->
    <a x-mark="stopped" href="#x" @click.prevent="name = 'x'">Fill</a><!-- handles: stopped -->
    <component x-mark="dynamic" :is="open ? 'h4' : 'h5'">Level</component>
    <ElButton x-mark="lib-save">Save</ElButton>
    <el-tag x-mark="lib-tag" v-for="order in orders" :key="order.id">{{ order.name }}</el-tag>
    <ElInput x-mark="lib-field" v-model="name" />
    <Teleport to="body"><div x-mark="portal">Saved</div></Teleport>
    <Notes />
    <footer x-mark="foot">
      <div x-mark="links" class="links">
        <a x-mark="link-1" class="link" href="#a">Help</a>
        <a x-mark="link-2" class="link" href="#b">Terms</a>
        <span x-mark="gap-1" class="gap"></span>
        <span x-mark="gap-2" class="gap"></span>
        <a x-mark="link-3" class="link" href="#c"><b x-mark="link-bold">Jobs</b></a>
      </div>
    </footer>
  </main>
</template>

<style scoped>
.twins { /* styles: twins */
  display: flex;
}
</style>
