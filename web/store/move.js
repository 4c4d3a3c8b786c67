// A browser keeps one list of texts for localhost and another for 127.0.0.1. The page uses only the second,
// and hands over what is stored under the first.

import { getEvents, listTexts, putText, removeText } from "./shelf.js";

/**
 * Whether this page is the one at `home` under its other name.
 * @param {string | undefined} home
 * @returns {home is string}
 */
export const isAwayFrom = (home) => location.origin === aliasOf(home ?? "");

/** @param {string} home */
const aliasOf = (home) => home.replace("//127.0.0.1", "//localhost").replace(/:80$/, "");

/**
 * Opens the page at `home`, and gives it every text. Browsers allow that only during a click.
 * @param {string} home
 */
export async function moveTexts(home) {
  const there = open(home);
  const reply = () =>
    new Promise((resolve) => {
      addEventListener("message", ({ source, origin }) => source === there && origin === home && resolve(undefined));
    });
  await reply();
  for (const text of await listTexts()) {
    there?.postMessage({ text, events: await getEvents(text.id) }, home);
    await reply();
    await removeText(text.id);
  }
}

/**
 * Stores the texts that `moveTexts` sends.
 * @param {string | undefined} home
 * @param {() => void} onStored
 */
export function acceptTexts(home, onStored) {
  if (!opener || location.origin !== home) return;
  addEventListener("message", async ({ source, origin, data }) => {
    if (source !== opener || origin !== aliasOf(home)) return;
    // A copy, since the sender is about to delete its own.
    await putText({ ...data.text, bytes: new Blob([await data.text.bytes.arrayBuffer()]) }, data.events);
    opener.postMessage("stored", origin);
    onStored();
  });
  opener.postMessage("ready", aliasOf(home));
}
