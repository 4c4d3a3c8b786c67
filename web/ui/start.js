// The first screen: the box to paste into, and the stored texts.

import { recall, remember } from "../store/preferences.js";
import { getEvents, listTexts, removeText } from "../store/shelf.js";
import { History } from "../text/history.js";
import { say } from "../words/say.js";
import { ask, byId, element } from "./dom.js";
import { on } from "./notices.js";
import { SAMPLE } from "./sample.js";

/** @import {StoredText} from "../store/shelf.js" */

const TITLE_LENGTH = 16;

/**
 * @typedef {object} Opener
 * @property {(id: string) => Promise<unknown>} openStored
 * @property {(texts: StoredText[]) => Promise<boolean>} openNew resolves to whether the first is open
 */

/** @param {Opener} opener */
export function wireStart({ openNew }) {
  const [draft, file] = [byId("draft", HTMLTextAreaElement), byId("file", HTMLInputElement)];
  let [isOpening, replacesAll] = [false, false];
  const openTyped = async (/** @type {string} */ source) => {
    // The second half of a double click.
    if (isOpening || !source.trim()) return false;
    isOpening = true;
    const title = [
      ...source
        .trim()
        .split("\n", 1)[0]
        .slice(0, 2 * TITLE_LENGTH),
    ]
      .slice(0, TITLE_LENGTH)
      .join("");
    return openNew([newText(new Blob([source]), "", title)]).finally(() => (isOpening = false));
  };
  const openDraft = async () => {
    remember("draft", draft.value);
    if (await openTyped(draft.value)) remember("draft", (draft.value = ""));
  };
  const openFiles = async (/** @type {File[]} */ files) => {
    // Copies, since a File stops being readable when it changes on disk.
    const copy = async (/** @type {File} */ one) => newText(new Blob([await one.arrayBuffer()]), one.name, one.name);
    const texts = await Promise.all(files.map(copy));
    file.value = "";
    if (texts.length) await openNew(texts);
  };

  draft.value = recall("draft", "");
  on(draft, "paste", () => (replacesAll = draft.selectionEnd - draft.selectionStart === draft.value.length));
  on(draft, "input", (event) => {
    // A text pasted into the empty box needs no further click.
    const isWhole = replacesAll && event instanceof InputEvent && event.inputType === "insertFromPaste";
    return isWhole ? openDraft() : remember("draft", draft.value);
  });
  on(byId("punctuate"), "click", openDraft);
  on(byId("sample"), "click", () => openTyped(SAMPLE));
  on(byId("choose"), "click", () => file.click());
  on(file, "change", () => openFiles([...(file.files ?? [])]));
  on(document, "dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  on(document, "drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length) event.preventDefault();
    return openFiles(files);
  });
}

/**
 * A text that is not stored yet, and so has no date.
 * @param {Blob} bytes
 * @param {string} name
 * @param {string} title
 * @returns {StoredText}
 */
export function newText(bytes, name, title) {
  const id = Date.now().toString(36) + Math.random().toString(36).slice(2, 6);
  return { id, title, name, options: {}, bytes, added: 0 };
}

/** The stored texts, the one last worked on first. */
async function summaries() {
  const summary = async (/** @type {StoredText} */ text) => {
    const history = new History();
    history.add(await getEvents(text.id));
    const { pins, edits, changed } = history.summary;
    const time = Math.max(changed, text.added);
    const date = new Date(time).toLocaleString(document.documentElement.lang, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const work = [pins && say("pins", pins), edits && say("edits", edits), date].filter(Boolean).join(" · ");
    return { text, time, work, isTouched: history.events.length > 0 };
  };
  return (await Promise.all((await listTexts()).map(summary))).sort((a, b) => b.time - a.time);
}

/** @param {Opener} opener */
export async function listShelf(opener) {
  const rows = (await summaries()).map(({ text, work }) => {
    const [open, remove] = [element("button", "open", text.title), element("button", "remove", say("remove"))];
    on(open, "click", () => opener.openStored(text.id));
    on(remove, "click", async () => {
      if (confirm(say("confirmRemove", text.title))) await removeText(text.id);
      await listShelf(opener);
    });
    return element("li", "", open, element("small", "", work), remove);
  });
  byId("texts").replaceChildren(...rows);
  byId("shelf").hidden = !rows.length;
}

/**
 * The text to open for a new one: itself, or a stored one of its name or content. Nothing if the user cancels.
 * @param {StoredText} text
 */
export async function resumeOrBegin(text) {
  const [stored, bytes] = await Promise.all([summaries(), text.bytes.arrayBuffer()]);
  const likes = [];
  for (const other of stored) {
    const isSame =
      other.text.bytes.size === bytes.byteLength && !indexedDB.cmp(await other.text.bytes.arrayBuffer(), bytes);
    if (other.text.name === text.name && (isSame || text.name)) likes.push({ ...other, isSame });
  }
  const worked = likes.find(({ isTouched, isSame }) => isTouched && isSame) ?? likes.find(({ isTouched }) => isTouched);
  if (!worked) return likes.find(({ isSame }) => isSame)?.text ?? text;
  byId("resumeWords").textContent = say(worked.isSame ? "resumeSame" : "resumeOther", worked.text.title, worked.work);
  const answer = await ask(byId("resumeDialog", HTMLDialogElement));
  return { resume: worked.text, afresh: text }[answer];
}
