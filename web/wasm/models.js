// The models' files: fetched once, with progress, and kept for later visits.

/** @typedef {{key: string, parts: string[], bytes: number}} Entry one file, as build.py packed it */
/** @typedef {(done: number, total: number) => void} OnProgress */

const FOLDER = new URL(".", import.meta.url);
const address = (/** @type {string} */ name) => new URL(name, FOLDER).href;

/** @param {string} name a file beside this one */
export async function fetchFile(name) {
  const response = await fetch(address(name));
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response;
}

/**
 * The files that a model needs: its own, then for `best` that of `fast`, whose word memory it borrows.
 * @param {string} model
 * @param {OnProgress} onProgress
 */
export async function modelFiles(model, onProgress) {
  /** @type {Record<string, Entry>} */
  const entries = await (await fetchFile("models.json")).json();
  const cache = await openCache(Object.values(entries)).catch(() => undefined);
  const needed = [...new Set([model, "fast"])].map((name) => entries[name]);
  const kept = await Promise.all(needed.map(async ({ key }) => (await cache?.match(address(key)))?.blob()));
  const total = needed.reduce((sum, entry, index) => sum + (kept[index] ? 0 : entry.bytes), 0);
  let done = 0;
  const stop = new AbortController();
  const file = async (/** @type {Entry} */ entry) => {
    onProgress(done, total);
    const blob = await download(entry, stop.signal, (bytes) => onProgress((done += bytes), total));
    // If storage is full or forbidden, the model is fetched again on the next visit.
    await cache?.put(address(entry.key), new Response(blob)).catch(console.warn);
    return blob;
  };
  try {
    return await Promise.all(needed.map((entry, index) => kept[index] ?? file(entry)));
  } finally {
    // If one part has failed, the others end, and so does the progress.
    stop.abort();
    onProgress(total, total);
  }
}

/**
 * Without the models of earlier versions. It fails on plain HTTP, where browsers keep nothing.
 * @param {Entry[]} entries
 */
async function openCache(entries) {
  const cache = await caches.open(`judou models ${FOLDER}`);
  const stale = (await cache.keys()).filter(({ url }) => !entries.some(({ key }) => address(key) === url));
  await Promise.all(stale.map((request) => cache.delete(request)));
  return cache;
}

/**
 * A broken transfer or a host's error page fails gzip's checksum, so it is never kept.
 * @param {Entry} entry
 * @param {AbortSignal} signal
 * @param {(bytes: number) => void} onBytes
 */
async function download(entry, signal, onBytes) {
  const fetchPart = async (/** @type {string} */ name) => {
    const counter = new TransformStream({
      transform(chunk, next) {
        onBytes(chunk.length);
        next.enqueue(chunk);
      },
    });
    return new Response((await fetchFile(name)).body?.pipeThrough(counter, { signal })).blob();
  };
  const packed = new Blob(await Promise.all(entry.parts.map(fetchPart)));
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
}
