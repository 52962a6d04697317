<script lang="ts">
  type Total = number;

  const totals: Total[] = [3, 4];
</script>

<style lang="scss">
  // Compiling this moves the tags below.
  $weight: 700;

  dl {
    dt { // styles: term-1
      font-weight: $weight;
    }
  }
</style>

<dl x-mark="totals">
  <!-- grows -->
  <dt x-mark="term-1">Sum</dt>
  <dd x-mark="value-1">{totals[0]}</dd>
  <dt x-mark="term-2">Sum</dt>
  <dd x-mark="value-2">{totals[1]}</dd>
  <dt x-mark="term-3">Sum</dt>
  <dd x-mark="value-3">{totals[1]}</dd>
</dl>
