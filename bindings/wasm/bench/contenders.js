// The half of bench.js that runs in the browser.

const CALL_CHARACTERS = 4000;
const BATCHES = [1, 4, 16];
const TRIAL_SECONDS = 0.5;
const FINAL_SECONDS = 3;

/**
 * @param {string} model
 * @param {string} text a paragraph a line
 * @param {number} cores
 */
export async function judou(model, text, cores) {
  const { connect } = await import("/backend.js");
  const backend = await connect({ onProgress() {} });
  await backend.useModel(model);
  const startup = performance.now();
  const chunks = text.match(new RegExp(`[^]{1,${CALL_CHARACTERS}}.*\n?`, "gu"));
  const run = async (/** @type {string[]} */ chunks) => {
    const [queue, answers] = [chunks.entries(), []];
    const lane = async () => {
      for (const [index, chunk] of queue) {
        answers[index] = await backend.call("punctuate", new TextEncoder().encode(chunk));
      }
    };
    await Promise.all(Array.from({ length: cores }, lane));
    return new Blob(answers).text();
  };
  await run(chunks.slice(0, 4 * cores));
  const began = performance.now();
  const marked = await run(chunks);
  const speed = ([...text.replaceAll("\n", "")].length * 1000) / (performance.now() - began);
  return { speed, startup, text: marked };
}

/**
 * The peer at the best of its batch sizes, and of its two ways to use the cores.
 * @param {number} cores
 */
export async function onnxRuntime(cores) {
  const trials = [];
  for (const threads of new Set([1, cores])) {
    const workers = Array.from({ length: cores / threads }, () => new Worker("/bench/peer.js", { type: "module" }));
    const time = async (/** @type {number} */ batch, /** @type {number} */ seconds) => {
      const speeds = await Promise.all(workers.map((worker) => ask(worker, { threads, batch, seconds })));
      return speeds.reduce((sum, speed) => sum + speed);
    };
    await time(1, TRIAL_SECONDS);
    for (const batch of BATCHES) {
      const setting = `batch ${batch}, ${workers.length} workers of ${threads} threads`;
      trials.push({ speed: await time(batch, TRIAL_SECONDS), setting, again: () => time(batch, FINAL_SECONDS) });
    }
  }
  const { speed, setting, again } = trials.sort((a, b) => b.speed - a.speed)[0];
  return { speed: Math.max(speed, await again()), setting };
}

/**
 * @param {Worker} worker
 * @param {unknown} message
 * @returns {Promise<number>}
 */
function ask(worker, message) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
    worker.postMessage(message);
  });
}
