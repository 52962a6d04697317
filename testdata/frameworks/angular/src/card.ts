import { Component, input } from "@angular/core";

@Component({
  selector: "app-card",
  template: `
    <section x-mark="card" class="card">
      <!-- grows -->
      <header x-mark="card-head">
        <h2 x-mark="card-title">{{ heading() }}</h2>
        <ng-content select="a" />
      </header>
      <div x-mark="card-body"><ng-content /></div>
    </section>
  `,
  styles: `
    h2 { /* styles: card-title */
      font-size: 20px;
    }
  `,
})
export class Card {
  heading = input("");
}
