// The search bar. It takes the place of the browser's, which sees the marks and only what is drawn.

import { Search } from "../text/search.js";
import { say } from "../words/say.js";
import { byId } from "./dom.js";
import { focusText } from "./keyboard.js";
import { on } from "./notices.js";

/** @import {Cell} from "../text/cells.js" */
/** @import {Editor} from "./editor.js" */

export class Finder {
  #editor;
  #bar = byId("finder");
  #phrase = byId("phrase", HTMLInputElement);
  /** @type {Search | undefined} */ #search;
  /** @type {Cell[][]} */ #places = [];
  #current = 0;

  /**
   * @param {Editor} editor
   * @param {AbortSignal} signal
   */
  constructor(editor, signal) {
    this.#editor = editor;
    this.#bar.hidden = true;
    on(byId("find"), "click", () => this.#open(), signal);
    on(byId("findNext"), "click", () => this.#go(1), signal);
    on(byId("findPrevious"), "click", () => this.#go(-1), signal);
    on(byId("findClose"), "click", () => this.#close(), signal);
    on(this.#phrase, "input", () => this.#go(0), signal);
    on(document, "keydown", (event) => this.#press(event), signal);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, ctrlKey, metaKey, shiftKey, target } = event;
    if (event.isComposing || document.querySelector("dialog[open]")) return undefined;
    const isInBar = target === this.#phrase;
    if (key === "Escape" && !this.#bar.hidden) return this.#close();
    const opens = ctrlKey || metaKey ? key === "f" : key === "/" && !isInBar && !this.#editor.isEditing;
    const goes = (isInBar && key === "Enter") || key === "F3" || ((ctrlKey || metaKey) && key.toLowerCase() === "g");
    if (opens || goes) event.preventDefault();
    return opens || (goes && this.#bar.hidden) ? this.#open() : goes && this.#go(shiftKey ? -1 : 1);
  }

  #open() {
    this.#bar.hidden = false;
    this.#phrase.focus();
    this.#phrase.select();
    return this.#go(0);
  }

  #close() {
    this.#bar.hidden = true;
    this.#editor.found = new Map();
    this.#editor.update();
    focusText();
  }

  /** @param {number} step how many places on; 0 goes to the first */
  async #go(step) {
    const editor = this.#editor;
    // The search is made each time, since the text may have been edited.
    this.#search ??= new Search(await editor.session.engine.fold());
    this.#places = this.#search.find(editor.book, this.#phrase.value);
    const count = this.#places.length;
    this.#current = step && count ? (this.#current + step + count) % count : 0;
    const place = this.#places[this.#current] ?? [];
    editor.found = new Map(this.#places.flat().map((cell) => [cell, "found"]));
    for (const cell of place) editor.found.set(cell, "found current");
    byId("matches").textContent = count ? `${this.#current + 1} / ${count}` : this.#phrase.value && say("notFound");
    const gap = place.at(-1)?.after;
    editor.select(gap?.isOpen ? { gap, late: false } : undefined);
    editor.leaf.nodeOf(place[0])?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
