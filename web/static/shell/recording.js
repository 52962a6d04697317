// Saves what was done in the session as a check file, without the steps that the person leaves out.
import { saveFile } from "../blobs.js";
import { ask } from "../dialog.js";
import { byId, guarded, make, plainButton, toast, whileShowing } from "../dom.js";
import { describeStep } from "../labels.js";
import { act } from "../service.js";
import { state } from "../state.js";
import { Queue } from "../timing.js";

/** @import { Step } from "../types.js" */

/** @typedef {{text: string, variables: string[], check: {steps: Step[]}}} Recording */

/**
 * A list of the steps, each with a tick.
 * @param {Step[]} steps
 * @param {() => unknown} onChange
 */
function makeTrimmer(steps, onChange) {
  const ticks = steps.map(() => make("input", { type: "checkbox", checked: true, onchange: guarded(onChange) }));

  /** @param {number} first */
  function startAt(first) {
    for (const tick of ticks.slice(0, first)) tick.checked = false;
    return onChange();
  }

  const rows = steps.map((step, index) => {
    const label = make("label", { className: "tick" }, ticks[index], make("code", {}, describeStep(step)));
    return make("li", {}, label, index > 0 && plainButton("Start here", () => startAt(index)));
  });
  return {
    list: make("ol", { className: "steps", ariaLabel: "Steps to keep" }, ...rows),
    omitted: () => [...ticks.keys()].filter((index) => !ticks[index].checked),
  };
}

/**
 * Reports whether the recording is to be saved.
 * @param {string} session
 * @param {number[]} omit
 */
async function replay(session, omit) {
  const { failure, text } = await whileShowing("Replaying", act(session, "replay", { omit }));
  if (!failure) return true;
  return ask("The replay failed", [make("pre", { tabIndex: 0 }, text)], { yes: "Save anyway", no: "Back" });
}

/** @param {Recording} recording */
function download({ text, variables }) {
  saveFile(new Blob([text, "\n"], { type: "application/yaml" }), "check.yaml");
  const run = variables.length > 0 ? `Set ${variables.join(", ")}, and run` : "Run";
  toast(`Saved. ${run} it with: sightline check check.yaml`);
}

async function saveCheck() {
  const { session } = state;
  /** @type {Recording} */
  const whole = await act(session, "record");
  const preview = make("pre", { tabIndex: 0 }, whole.text);
  const previews = new Queue();
  const trimmer = makeTrimmer(whole.check.steps, () => previews.add(showTrimmed));

  /** @returns {Promise<Recording>} */
  function trimmed() {
    return act(session, "record", { omit: trimmer.omitted() });
  }

  async function showTrimmed() {
    preview.textContent = (await trimmed()).text;
  }

  const replayFirst = make("input", { type: "checkbox", checked: true });
  const body = [
    whole.check.steps.length > 0 && trimmer.list,
    preview,
    make("small", {}, "To add an expectation, point at an element in Comment, and choose Expect."),
    make("label", { className: "tick" }, replayFirst, "Replay it first. That does these steps in the app again."),
  ];
  // After a replay that failed, the person comes back to the ticks as they left them.
  while (await ask("Save as check", body, { yes: "Save" })) {
    const recording = await trimmed();
    const isAccepted = !replayFirst.checked || (await replay(session, trimmer.omitted()));
    if (isAccepted) {
      download(recording);
      return;
    }
  }
}

export function startRecording() {
  byId("record").onclick = guarded(saveCheck);
}
