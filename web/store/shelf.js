// The texts that the browser keeps, each with the events of its history.
//
// Both live in IndexedDB. An event is first written to localStorage, whose writes are finished when they
// return, so a reload straight after a keystroke loses nothing.

import { Refusal } from "../refusal.js";
import { openDB } from "../vendor/idb.js";
import { keysFrom, recall, remember } from "./preferences.js";
import { eventsOfFirstFormat } from "./upgrade.js";

/** @import {Event} from "../text/history.js" */

/**
 * @typedef {object} StoredText
 * @property {string} id
 * @property {string} title
 * @property {string} name that of its file, or empty if it was pasted
 * @property {Blob} bytes
 * @property {Record<string, string | undefined>} options by the names of the controls in the Options dialog
 * @property {number} added
 */

/** @typedef {{text: string, event?: Event, isRemoved?: boolean}} News Without either, the options have changed. */

const channel = new BroadcastChannel("judou");
/** @type {ReturnType<typeof openDB> | undefined} */ let opening;

function database() {
  return (opening ??= new Promise((resolve, reject) => {
    const fail = (/** @type {unknown} */ error) => {
      opening = undefined;
      reject(error);
    };
    openDB("judou", 2, {
      upgrade(database, from) {
        if (from < 1) database.createObjectStore("texts", { keyPath: "id" });
        database.createObjectStore("events");
      },
      blocked: () => fail(new Refusal("olderTab")),
      terminated: () => (opening = undefined),
    }).then(resolve, fail);
  }));
}

/** @param {string} id */
const rangeOf = (id) => IDBKeyRange.bound([id], [id, []]);

/**
 * Calls `listener` with what other tabs do.
 * @param {(news: News) => void} listener
 * @param {AbortSignal} [signal]
 */
export function watch(listener, signal) {
  channel.addEventListener("message", ({ data }) => listener(data), { signal });
}

/** @returns {Promise<StoredText[]>} */
export const listTexts = async () => (await database()).getAll("texts");

/**
 * @param {string} id
 * @returns {Promise<StoredText | undefined>}
 */
export const getText = async (id) => (await database()).get("texts", id);

/**
 * @param {StoredText} text
 * @param {Event[]} [events]
 */
export async function putText(text, events = []) {
  const transaction = (await database()).transaction(["texts", "events"], "readwrite");
  const puts = events.map((event) => transaction.objectStore("events").put(event, [text.id, event.id]));
  await Promise.all([...puts, transaction.objectStore("texts").put(text), transaction.done]);
  channel.postMessage({ text: text.id });
}

/** @param {string} id */
export async function removeText(id) {
  const transaction = (await database()).transaction(["texts", "events"], "readwrite");
  const [texts, events] = [transaction.objectStore("texts"), transaction.objectStore("events")];
  await Promise.all([texts.delete(id), events.delete(rangeOf(id)), transaction.done]);
  for (const key of [...keysFrom(`journal:${id}:`), `steps:${id}`, `cursor:${id}`, `model:${id}`])
    remember(key, undefined);
  channel.postMessage({ text: id, isRemoved: true });
}

/**
 * @param {string} id
 * @returns {Promise<Event[]>}
 */
export async function getEvents(id) {
  // In this order, since another tab may be moving an event from the one place to the other.
  const keys = keysFrom(`journal:${id}:`);
  const early = keys.flatMap((key) => recall(key, /** @type {Event[]} */ ([])));
  const unfiled = [...eventsOfFirstFormat(recall(`steps:${id}`, undefined)), ...early];
  const stored = await (await database()).getAll("events", rangeOf(id));
  const forget = () => [...keys, `steps:${id}`].forEach((key) => remember(key, undefined));
  // If they cannot be filed, they stay where they are.
  if (unfiled.length) await file(id, unfiled).then(forget, () => {});
  return [...stored, ...unfiled];
}

/**
 * Stores one more event. If the text has been deleted meanwhile, it is stored again with all of them.
 * @param {StoredText} text
 * @param {Event} event
 * @param {() => Event[]} all
 */
export async function addEvent(text, event, all) {
  const key = `journal:${text.id}:${event.id}`;
  remember(key, event);
  channel.postMessage({ text: text.id, event });
  if (!(await file(text.id, [event]))) await putText(text, all());
  remember(key, undefined);
}

/**
 * @param {string} id
 * @param {Event[]} events
 * @returns {Promise<boolean>} whether their text is there
 */
async function file(id, events) {
  const transaction = (await database()).transaction(["texts", "events"], "readwrite");
  const puts = events.map((event) => transaction.objectStore("events").put(event, [id, event.id]));
  const [count] = await Promise.all([transaction.objectStore("texts").count(id), ...puts, transaction.done]);
  return count > 0;
}
