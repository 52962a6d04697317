<script setup>
import { ElButton, ElFormItem, ElInput, ElTable, ElTableColumn } from "element-plus";
import Title from "./Title.vue";

const rows = [{ name: "Alder", total: 12 }];
const article = '<p x-mark="inserted">From a server</p>';
</script>

<template>
  <main>
    <Title x-mark="title">Total Revenue</Title><!-- leads: title -->
    <el-button x-mark="cancel">Cancel</el-button><!-- leads: cancel -->
    <el-button x-mark="save" type="primary">Save</el-button><!-- leads: save -->
    <el-form-item label="Town"><el-input x-mark="town" /></el-form-item><!-- leads: town -->
    <el-form-item label="Street"><el-input x-mark="street" /></el-form-item><!-- leads: street -->
    <el-table :data="rows">
      <el-table-column prop="name" label="Customer" class-name="mark-name" /><!-- leads: name -->
      <el-table-column prop="total" :label="'S' + 'um'" class-name="mark-total" /><!-- leads: total -->
    </el-table>
    <div class="article" v-html="article"></div><!-- ancestor: inserted -->
  </main>
</template>
