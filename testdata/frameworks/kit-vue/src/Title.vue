<template>
  <h2 class="title"><slot /></h2>
</template>
