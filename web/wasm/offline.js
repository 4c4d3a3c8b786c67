// The service worker: it keeps one whole version of the page, so that the next visit needs no network.
// models.js keeps the models. A new version takes over once every tab of the old one is closed.

/* global SITE -- build.py puts it above this text. */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
// Several copies of the page may share an origin, and so its caches.
const FAMILY = `judou page ${scope} `;
const CACHE = FAMILY + SITE.version;

worker.addEventListener("install", (event) => event.waitUntil(keepFiles()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));

async function keepFiles() {
  // Some hosts redirect index.html to its folder, and a redirected answer cannot open a page.
  const paths = SITE.files.map((path) => (path === "index.html" ? "./" : path));
  const cache = await caches.open(CACHE);
  await cache.addAll(paths.map((path) => new Request(path, { cache: "no-cache" })));
}

async function takeOver() {
  const stale = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all([worker.clients.claim(), ...stale.map((name) => caches.delete(name))]);
}

/** @param {Request} request */
async function answer(request) {
  const address = request.url.replace(`${scope}index.html`, scope);
  return (await caches.match(address, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true })) ?? fetch(request);
}
