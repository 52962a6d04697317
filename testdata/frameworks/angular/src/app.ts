import { NgIf } from "@angular/common";
import { Component, signal } from "@angular/core";
import { Card } from "./card";

@Component({ selector: "app-root", imports: [Card, NgIf], templateUrl: "./app.html", styleUrl: "./app.scss" })
export class App {
  orders = [
    { id: 1, name: "Tea", paid: true },
    { id: 2, name: "Café", paid: false },
  ];
  open = signal(false);
  toggle() {
    console.error("the order failed"); // logs: error
    this.open.update((open) => !open);
  }
}
