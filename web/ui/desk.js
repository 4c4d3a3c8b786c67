// The screen on which a text is proofread.

import { remember } from "../store/preferences.js";
import { plainText } from "../text/changes.js";
import { say } from "../words/say.js";
import { byId, element } from "./dom.js";
import { Editor } from "./editor.js";
import { Finder } from "./find.js";
import { focusText, listenToKeys, placeField } from "./keyboard.js";
import { dismiss, fail, notify, on } from "./notices.js";
import { Palette } from "./palette.js";

/** @import {Session} from "../session.js" */

const REVOKE_MS = 60_000;

export class Desk {
  #closing = new AbortController();
  #editor;
  #palette;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    session.start();
    const editor = (this.#editor = new Editor(session));
    const { signal } = this.#closing;
    this.#palette = new Palette(editor);
    new Finder(editor, signal);
    listenToKeys(editor, signal);
    this.#listen(signal);

    editor.onUpdate = () => this.update();
    session.onSteps = () => editor.update();
    session.onMarks = () => {
      dismiss("offline");
      editor.update();
    };
    session.onFailure = fail;
    byId("name").textContent = session.text.title;
    editor.resume();
    focusText();
  }

  close() {
    this.#closing.abort();
    this.session.close();
    this.#editor.leaf.close();
    dismiss("hint", "text", "model");
  }

  /** Brings all but the text up to date. */
  update() {
    byId("direction").textContent = say(this.#editor.leaf.isVertical ? "horizontal" : "vertical");
    this.#palette.update();
    placeField(this.#editor);
  }

  /** @param {AbortSignal} signal */
  #listen(signal) {
    const [editor, leaf] = [this.#editor, byId("leaf")];
    const pointAt = (/** @type {MouseEvent} */ { clientX, clientY }) => {
      if (getSelection()?.isCollapsed === false && leaf.contains(getSelection()?.anchorNode ?? null)) return;
      const caret = editor.leaf.caretAt(clientX, clientY);
      if (caret) editor.select(caret);
      focusText();
    };
    const scrollColumns = (/** @type {WheelEvent} */ { deltaY, ctrlKey }) => {
      if (editor.leaf.isVertical && !ctrlKey) leaf.scrollBy(-deltaY, 0);
    };
    on(leaf, "click", pointAt, signal);
    leaf.addEventListener("wheel", scrollColumns, { passive: true, signal });
    on(byId("direction"), "click", () => this.#turn(), signal);
    on(byId("copy"), "click", () => this.#copy(), signal);
    on(byId("download"), "click", () => this.#download(), signal);
    on(window, "beforeunload", (event) => this.session.unsaved.length && event.preventDefault(), signal);
  }

  #turn() {
    const editor = this.#editor;
    editor.leaf.keepingPlace(() => {
      remember("vertical", document.body.classList.toggle("vertical"));
      editor.update();
    });
  }

  /**
   * Says that the model is still at work, for as long as `work` takes.
   * @template T
   * @param {Promise<T>} work
   */
  #waitFor(work) {
    if (!this.session.marker.isIdle) notify("waiting", say("finishing"), { kind: "lasting" });
    return work.finally(() => dismiss("waiting"));
  }

  async #download() {
    const { text, file } = this.session;
    const bytes = await this.#waitFor(this.session.result());
    const link = element("a", "");
    link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    // The extension tells `judou train` the form.
    link.download = text.name || `judou.${file.extension}`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), REVOKE_MS);
  }

  async #copy() {
    const { session } = this;
    const words = session.file.container
      ? session.marker.settle().then(() => plainText(session.book))
      : session.result();
    // Handed over as a promise, since some browsers allow copying only during the click itself.
    const text = this.#waitFor(Promise.resolve(words)).then((part) => new Blob([part], { type: "text/plain" }));
    const copying = async () => navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    const [, isCopied] = await Promise.all([
      text,
      copying().then(
        () => true,
        () => false,
      ),
    ]);
    notify("hint", say(isCopied ? "copied" : "notCopied"));
  }
}
