// What the keys and the buttons do to an open book.

import { halves, stopOf, togglePaired, withPaired, withStop } from "./marks.js";
import { recall, remember } from "./store.js";
import { say } from "./strings.js";
import { View } from "./view.js";

/** The marks on the palette, each with its key. Typing the mark itself works too. */
export const MARK_KEYS = {
  "，": ",",
  "。": ".",
  "、": "\\",
  "；": ";",
  "：": ":",
  "？": "?",
  "！": "!",
  "「": "[",
  "」": "]",
  "《": "<",
  "》": ">",
};

/** The actions on the palette, each with its keys; the first is the one shown. */
export const ACTION_KEYS = {
  clear: ["x", "Backspace", "Delete"],
  keep: ["Enter"],
  swap: ["s"],
  release: ["r"],
  undo: ["u", "Ctrl+z"],
  redo: ["y", "Ctrl+y", "Ctrl+Z"],
  previous: ["p", "Shift+Space"],
  next: ["Space", "n"],
};

const percent = (probability) => `${Math.round(probability * 100)}%`;

export class Editor {
  /** `page` has onUpdate(), notify(words) and fail(error). */
  constructor(leaf, book, page) {
    Object.assign(this, { book, page, view: new View(leaf, book) });
    book.onChange = (section) => this.view.redraw(section);
    const cursor = recall(`cursor:${book.text.id}`);
    if (cursor) this.view.select(book.placeOf(cursor));
  }

  close() {
    this.book.onChange = () => {};
    this.view.close();
  }

  /** Runs what `key` stands for, and says whether it stands for anything. */
  press(key) {
    const mark = Object.keys(MARK_KEYS).find((mark) => key === mark || key === MARK_KEYS[mark]);
    const action = Object.keys(ACTION_KEYS).find((action) => ACTION_KEYS[action].includes(key));
    const arrows = this.view.vertical ? ["Down", "Up", "Left", "Right"] : ["Right", "Left", "Down", "Up"];
    const arrow = arrows.findIndex((name) => key === `Arrow${name}`);
    if (mark) this.setMark(mark);
    else if (action) this[action]();
    else if (key === "{" || key === "}") this.#change((marks) => withPaired(marks, key === "{" ? "「" : "」"));
    else if (arrow >= 0) this.select(this.view[arrow < 2 ? "beside" : "across"](arrow % 2 ? -1 : 1));
    else return false;
    return true;
  }

  select(place) {
    if (!place) return;
    this.view.select(place);
    this.#store("cursor", this.book.keyOf(place));
    this.page.onUpdate();
  }

  /** Whether the button for `action`, or for a mark, has anything to do. */
  can(action) {
    const { cursor } = this.view;
    if (action === "next" || action === "previous") return true;
    if (action === "undo") return this.book.steps.done.length > 0;
    if (action === "redo") return this.book.steps.undone.length > 0;
    if (!cursor) return false;
    if (action === "swap") return Boolean(this.book.doubtAt(cursor));
    return action !== "release" || cursor.section.pins.has(cursor.gap);
  }

  setMark(mark) {
    this.#change((marks) => (stopOf(mark) ? withStop(marks, mark) : togglePaired(marks, mark)));
  }

  clear() {
    this.#change(() => "");
  }

  keep() {
    this.#change((marks) => marks);
    this.next();
  }

  swap() {
    if (!this.can("swap")) return;
    const { cursor } = this.view;
    const { suggestion, to } = this.book.doubtAt(cursor);
    const set = (place, stop) => [place, withStop(this.book.marksAt(place), stop)];
    this.#decide(
      to === undefined ? [set(cursor, suggestion)] : [set(cursor, ""), set({ ...cursor, gap: to }, suggestion)],
    );
  }

  release() {
    if (this.can("release")) this.#decide([[this.view.cursor, null]]);
  }

  undo() {
    this.select(this.book.undo());
    this.#save();
  }

  redo() {
    this.select(this.book.redo());
    this.#save();
  }

  next(direction = 1) {
    const place = this.view.nextDoubt(direction);
    if (place) this.select(place);
    else this.page.notify(say("allDone"));
  }

  previous() {
    this.next(-1);
  }

  /** A line about the selected gap. */
  advice() {
    const { cursor } = this.view;
    if (!cursor) return say("adviceStart");
    const name = (marks) => (marks ? `〔${marks}〕` : say("nothing"));
    const marks = this.book.marksAt(cursor);
    const doubt = this.book.doubtAt(cursor);
    if (cursor.section.pins.has(cursor.gap)) return say("advicePinned", name(marks));
    if (!doubt) return "";
    const [stop, suggestion] = [name(stopOf(marks)), name(doubt.suggestion)];
    if (doubt.confidence !== undefined)
      return say("adviceOurs", stop, percent(doubt.confidence), suggestion, percent(doubt.chance));
    const remedy = doubt.to === undefined ? suggestion : say(doubt.to < cursor.gap ? "earlier" : "later");
    return say("adviceGiven", stop, percent(doubt.chance), remedy);
  }

  /** Shows the pins at once, and the marks around them when the server has answered. */
  refresh() {
    this.page.onUpdate();
    this.book.settle().then(this.page.onUpdate, this.page.fail);
  }

  #change(edit) {
    const { cursor } = this.view;
    if (!cursor) return;
    const { section, gap } = cursor;
    const wanted = edit(this.book.marksAt(cursor));
    // Nothing closes before the first character, or opens after the last.
    const [closing, opening] = halves(wanted);
    const fits = !(gap === section.first && closing) && !(gap === section.last && opening);
    if (fits && section.pins.get(gap) !== wanted) this.#decide([[cursor, wanted]]);
  }

  #decide(changes) {
    this.book.decide(changes);
    this.#save();
  }

  #save() {
    this.#store("steps", this.book.steps);
    this.refresh();
  }

  #store(what, value) {
    try {
      remember(`${what}:${this.book.text.id}`, value);
    } catch {
      this.page.fail(new Error(say("unsaved")));
    }
  }
}
