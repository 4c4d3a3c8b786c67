// What the browser keeps between visits.
//
// Texts are large and written once, so they go to IndexedDB. Decisions go to localStorage, whose
// writes are finished when they return: a reload straight after a keystroke loses nothing.

const PREFIX = "judou:";

export function recall(key, otherwise) {
  return JSON.parse(localStorage.getItem(PREFIX + key)) ?? otherwise;
}

export function remember(key, value) {
  localStorage.setItem(PREFIX + key, JSON.stringify(value));
}

/** Calls `listener` with the key whenever another tab remembers something. */
export function watch(listener) {
  addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && listener(key.slice(PREFIX.length)));
}

let database;

async function withTexts(mode, ask) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open("judou");
    opening.onupgradeneeded = () => opening.result.createObjectStore("texts", { keyPath: "id" });
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = (await database).transaction("texts", mode);
  const request = ask(transaction.objectStore("texts"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** Each text is {id, title, name, bytes (a Blob), options, added}. */
export const shelf = {
  add: (text) => withTexts("readwrite", (texts) => texts.put(text)),
  get: (id) => withTexts("readonly", (texts) => texts.get(id)),
  list: async () => (await withTexts("readonly", (texts) => texts.getAll())).sort((a, b) => b.added - a.added),
  async remove(id) {
    await withTexts("readwrite", (texts) => texts.delete(id));
    for (const key of [`steps:${id}`, `cursor:${id}`]) localStorage.removeItem(PREFIX + key);
  },
};
