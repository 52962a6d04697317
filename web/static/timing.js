// Waiting, and taking turns.

/** @param {number} ms */
export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Runs tasks one after the other. A task that fails does not stop the next. */
export class Queue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #length = 0;

  get isBusy() {
    return this.#length > 0;
  }

  /** @param {() => unknown} task */
  add(task) {
    this.#length++;
    const done = this.#last.then(task).finally(() => this.#length--);
    this.#last = Promise.allSettled([done]);
    return done;
  }
}
