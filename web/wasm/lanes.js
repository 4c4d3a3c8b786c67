// Workers that share the calls. Each has its own copy of the model, because shared memory would need
// headers that static hosts do not send. So a worker is started only when a call has to wait.

/** @typedef {import("./instance.js").Answer} Answer */
/** @typedef {import("./worker.js").Start} Start */
/** @typedef {import("./worker.js").Call} Call */
/** @typedef {{call: Call, resolve: (answer: Answer) => void, reject: (error: unknown) => void}} Job */

export class Lanes {
  #start;
  #limit;
  #count = 0;
  #isClosed = false;
  /** @type {Worker[]} */
  #idle = [];
  /** @type {Job[]} */
  #waiting = [];

  /**
   * @param {Start} start
   * @param {number} limit
   */
  constructor(start, limit) {
    this.#start = start;
    this.#limit = limit;
  }

  /** Starts one more worker, and waits until it has its model. */
  async grow() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#count += 1;
    try {
      const { isDone, bytes } = await ask(worker, this.#start);
      if (!isDone) throw new Error(new TextDecoder().decode(bytes));
    } catch (error) {
      this.#end(worker);
      // Memory may have run out. The other workers can do the work, if there are any.
      this.#limit = Math.max(1, this.#count);
      if (this.#count === 0) this.#waiting.splice(0).forEach((job) => job.reject(error));
      throw error;
    }
    this.#serve(worker);
  }

  /**
   * @param {Call} call
   * @returns {Promise<Answer>}
   */
  run(call) {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ call, resolve, reject });
      this.#dispatch();
    });
  }

  /** Ends the workers, once they have answered the calls made so far. */
  close() {
    this.#isClosed = true;
    this.#idle.splice(0).forEach((worker) => this.#end(worker));
  }

  #dispatch() {
    const worker = this.#idle.pop();
    if (worker) this.#serve(worker);
    else if (this.#count < this.#limit) this.grow().catch(console.warn);
  }

  /** @param {Worker} worker */
  async #serve(worker) {
    for (let job; (job = this.#waiting.shift());) {
      try {
        job.resolve(await ask(worker, job.call));
      } catch (error) {
        // An engine that has trapped cannot go on.
        job.reject(error);
        this.#end(worker);
        if (this.#waiting.length > 0) this.#dispatch();
        return;
      }
    }
    if (this.#isClosed) this.#end(worker);
    else this.#idle.push(worker);
  }

  /** @param {Worker} worker */
  #end(worker) {
    worker.terminate();
    this.#count -= 1;
  }
}

/**
 * @param {Worker} worker
 * @param {Start | Call} message
 * @returns {Promise<Answer>}
 */
function ask(worker, message) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(event.message ?? "a worker could not start"));
    };
    worker.postMessage(message);
  });
}
