// Makes the pickers that a script opens into ones that Sightline can answer.

/**
 * The input that stands in for showOpenFilePicker. It is held here, so that it lasts until it is answered.
 * @type {HTMLInputElement | undefined}
 */
let waitingInput;

/** @param {File} file */
function handleOf(file) {
  const granted = async () => "granted";
  return {
    kind: "file",
    name: file.name,
    getFile: async () => file,
    queryPermission: granted,
    requestPermission: granted,
  };
}

/**
 * The chooser of a file input is the only kind that the protocol can answer.
 * @param {{multiple?: boolean}} [options]
 */
function showOpenFilePicker(options = {}) {
  return new Promise((resolve, reject) => {
    const input = document.createElement("input");
    input.type = "file";
    input.multiple = Boolean(options.multiple);
    input.onchange = () => resolve([...(input.files ?? [])].map(handleOf));
    input.oncancel = () => reject(new DOMException("The user aborted a request.", "AbortError"));
    waitingInput = input;
    waitingInput.click();
  });
}

/**
 * Announces each call of showPicker by an event. While a person browses, dropdown.js cancels that and has the workbench
 * show the picker, since no picture of the page would.
 * @param {HTMLInputElement | HTMLSelectElement} prototype
 */
function announceShowPicker(prototype) {
  if (!prototype.showPicker) return;
  prototype.showPicker = new Proxy(prototype.showPicker, {
    apply(original, field, args) {
      const event = new Event("sightline:picker", { bubbles: true, cancelable: true, composed: true });
      if (field.dispatchEvent(event)) Reflect.apply(original, field, args);
    },
  });
}

if ("showOpenFilePicker" in window) Object.assign(window, { showOpenFilePicker });
announceShowPicker(HTMLInputElement.prototype);
announceShowPicker(HTMLSelectElement.prototype);
