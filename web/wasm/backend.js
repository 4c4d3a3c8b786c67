// The engine in the browser. The static build puts this in the place of ../backend.js.

import { Refusal } from "../refusal.js";
import { Lanes } from "./lanes.js";
import { fetchFile, modelFiles } from "./models.js";

/** @import {Backend, Connect} from "../protocol.js" */

const MODELS = ["fast", "best"];
/** For browsers that do not say how many gigabytes they have. A lane for each is safe. */
const USUAL_MEMORY = 4;
const MOST_LANES = 8;

/** @type {Connect} */
export async function connect({ onProgress }) {
  if (!("WebAssembly" in self && "DecompressionStream" in self)) throw new Refusal("browser");
  // Plain HTTP has no service workers. The page then works, but not offline.
  navigator.serviceWorker?.register(new URL("../offline.js", import.meta.url)).catch(console.warn);
  const engine = compileEngine();
  const { hardwareConcurrency, deviceMemory } = /** @type {Navigator & {deviceMemory?: number}} */ (navigator);
  const limit = Math.ceil(Math.min(hardwareConcurrency, deviceMemory ?? USUAL_MEMORY, MOST_LANES));

  const start = async (/** @type {string} */ model) => {
    const [module, files] = await Promise.all([engine, modelFiles(model, onProgress).catch(refuse("download"))]);
    const lanes = new Lanes({ module, files }, limit);
    await lanes.grow().catch(refuse("internal"));
    return lanes;
  };
  let lanes = await start(MODELS[0]);
  /** @type {Promise<unknown>} */
  let lastChange = Promise.resolve();

  /** @type {Backend} */
  const backend = {
    lanes: limit,
    models: MODELS,
    model: MODELS[0],
    async call(name, body) {
      const { isDone, bytes } = await lanes.run({ name, body }).catch(refuse("internal"));
      if (isDone) return bytes;
      const { code, values } = JSON.parse(new TextDecoder().decode(bytes));
      throw new Refusal(code, values);
    },
    // The model in use goes on answering until the new one is ready, and stays if that fails.
    useModel(model) {
      const change = async () => {
        if (model === backend.model) return;
        const next = await start(model);
        lanes.close();
        [lanes, backend.model] = [next, model];
      };
      return (lastChange = lastChange.then(change, change));
    },
  };
  return backend;
}

/** The build with relaxed SIMD is faster, but only some browsers can compile it. */
async function compileEngine() {
  for (const name of ["engine-relaxed.wasm", "engine.wasm"]) {
    // Compiling from the stream would need a media type that not every host sends.
    const bytes = await fetchFile(name)
      .then((response) => response.arrayBuffer())
      .catch(refuse("download"));
    if (WebAssembly.validate(bytes)) return WebAssembly.compile(bytes);
  }
  throw new Refusal("browser");
}

/**
 * @param {string} code
 * @returns {(error: Error) => never}
 */
const refuse = (code) => (error) => {
  throw new Refusal(code, [error.message]);
};
