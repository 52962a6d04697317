import "@shoelace-style/shoelace/dist/themes/light.css";
import "@shoelace-style/shoelace/dist/components/button/button.js";
import "@shoelace-style/shoelace/dist/components/checkbox/checkbox.js";
import "@shoelace-style/shoelace/dist/components/dialog/dialog.js";
import "@shoelace-style/shoelace/dist/components/input/input.js";
import "@shoelace-style/shoelace/dist/components/option/option.js";
import "@shoelace-style/shoelace/dist/components/select/select.js";
import "@shoelace-style/shoelace/dist/components/switch/switch.js";

document.getElementById("app").innerHTML = `
  <form>
    <sl-input name="who" label="Name"></sl-input>
    <sl-select name="plan" label="Plan"><sl-option value="free">Free</sl-option><sl-option value="team">Team</sl-option></sl-select>
    <sl-checkbox name="agree">Agree</sl-checkbox><sl-switch name="news">News</sl-switch>
    <sl-button type="submit">Send</sl-button>
  </form>
  <sl-dialog label="Sent"></sl-dialog>`;
document.querySelector("form").onsubmit = (event) => {
  event.preventDefault();
  Object.assign(document.querySelector("sl-dialog"), {
    textContent: [...new FormData(event.target).values()].join("/"),
    open: true,
  });
};
