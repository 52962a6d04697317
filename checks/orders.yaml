# yaml-language-server: $schema=../docs/check.schema.json
name: Add an order
tags: [smoke]
url: /
steps:
  - { action: click, target: 'button "New order"' }
  - { action: type, target: 'textbox "Customer"', text: Fir & Sons }
  - { action: type, target: 'spinbutton "Total in dollars"', text: 120 }
  - { action: select, target: 'combobox "Status"', value: Late }
  - { action: click, target: 'button "Add order"' }
  - { action: expect, text: Order 1006 was added }
  - { action: expect, target: 'row "Fir & Sons"', text: $120 }
---
name: Delete an order
url: /
steps:
  - { action: click, target: 'button "Delete"', within: 'row "Birch & Vale"', dialog: accept }
  - { action: expect, text: Birch & Vale, gone: true }
