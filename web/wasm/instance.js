// One copy of the engine. bindings/wasm/src/exports.rs is the other half.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} argument
 * @property {() => number} call
 * @property {() => number} answer
 * @property {() => number} answer_length
 */

/** @typedef {string | Uint8Array} Argument */
/** @typedef {{isDone: boolean, bytes: Uint8Array<ArrayBuffer>}} Answer */

/**
 * @param {WebAssembly.Module} module
 * @returns {Promise<(call: Argument[]) => Answer>} runs a call
 */
export async function instantiate(module) {
  const engine = /** @type {Exports} */ ((await WebAssembly.instantiate(module, unusedImports(module))).exports);
  /** Addresses arrive signed, and the memory moves when it grows. */
  const view = (/** @type {number} */ address, /** @type {number} */ length) =>
    new Uint8Array(engine.memory.buffer, address >>> 0, length);
  return (call) => {
    for (const argument of call) {
      const bytes = typeof argument === "string" ? new TextEncoder().encode(argument) : argument;
      view(engine.argument(bytes.length), bytes.length).set(bytes);
    }
    const isDone = engine.call() !== 0;
    return { isDone, bytes: view(engine.answer(), engine.answer_length()).slice() };
  };
}

/**
 * Two libraries import the browser's clock and random numbers, for jobs that judou never gives them.
 * @param {WebAssembly.Module} module
 */
function unusedImports(module) {
  /** @type {WebAssembly.Imports} */
  const imports = {};
  for (const { module: group, name } of WebAssembly.Module.imports(module)) {
    (imports[group] ??= {})[name] = () => {
      throw new Error(`the engine called ${name}`);
    };
  }
  return imports;
}
