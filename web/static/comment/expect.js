// The card's Expect button, which adds to the recording what the picked element shows.
import { byId, guarded, toast } from "../dom.js";
import { nameOf } from "../labels.js";
import { act } from "../service.js";
import { state, update } from "../state.js";
import { dropSubject, soleElement } from "./draft.js";

async function expectPicked() {
  const element = soleElement(state.draft);
  if (!element) return;
  /** @type {{conditions: string[]}} */
  const { conditions } = await act(state.session, "expect_element", { target: element.ref });
  toast(`The check will expect ${nameOf(element)}: ${conditions.join(", ")}.`);
  dropSubject();
  update({ draft: null });
}

export function startExpect() {
  byId("card-expect").onclick = guarded(expectPicked);
}
