// Turns showOpenFilePicker into the chooser of a file input, which is the only kind that the protocol can answer.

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

const global = /** @type {any} */ (window);
if (global.showOpenFilePicker) {
  global.showOpenFilePicker = (/** @type {{multiple?: boolean}} */ options = {}) =>
    new Promise((resolve) => {
      const input = Object.assign(document.createElement("input"), {
        type: "file",
        multiple: Boolean(options.multiple),
      });
      input.onchange = () => resolve([...(input.files ?? [])].map(handleOf));
      // Held here, so that it lasts until it is answered.
      waiting = input;
      waiting.click();
    });
}

/** @type {HTMLInputElement | undefined} */
let waiting;
