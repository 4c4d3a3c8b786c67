// One open text: its book, its history and the model at work on it, kept in step with other tabs.

import { Engine } from "./engine.js";
import { Refusal } from "./refusal.js";
import { addEvent, getEvents, watch } from "./store/shelf.js";
import { Book } from "./text/book.js";
import { changesOf } from "./text/changes.js";
import { History } from "./text/history.js";
import { Marker } from "./text/marker.js";
import { Pen } from "./text/pen.js";

/** @import {Backend, Opened} from "./protocol.js" */
/** @import {StoredText} from "./store/shelf.js" */
/** @import {Event} from "./text/history.js" */

export class Session {
  /** Called when steps, of this tab or another, have changed the book. */
  onSteps = () => {};
  /** Called when the model has. */
  onMarks = () => {};
  onFailure = (/** @type {unknown} */ _error) => {};
  /** @type {Event[]} Those that the browser would not store. */ unsaved = [];
  #closing;

  /**
   * @param {Backend} backend
   * @param {StoredText} text
   */
  static async open(backend, text) {
    const [engine, history, closing] = [new Engine(backend, text), new History(), new AbortController()];
    /** @type {Session | undefined} */ let session;
    // Listening comes before reading, so that no event falls between the two.
    watch(({ text: id, event }) => {
      if (id !== text.id || !event) return;
      history.add([event]);
      if (session) session.#follow();
    }, closing.signal);
    try {
      // A text that is not stored yet can be worked on even if nothing can be stored.
      const stored = getEvents(text.id).catch((error) => (text.added ? Promise.reject(error) : []));
      const [opened, events] = await Promise.all([engine.open(), stored]);
      history.add(events);
      return (session = new Session(text, engine, opened, history, closing));
    } catch (error) {
      closing.abort();
      throw error;
    }
  }

  /**
   * @param {StoredText} text
   * @param {Engine} engine
   * @param {Opened} opened
   * @param {History} history
   * @param {AbortController} closing
   */
  constructor(text, engine, opened, history, closing) {
    const { form, extension, container, circles } = opened;
    this.text = text;
    this.file = { form, extension, container, circles };
    this.engine = engine;
    this.history = history;
    this.#closing = closing;
    this.book = new Book(opened);
    this.marker = new Marker(this.book, engine, {
      onMarks: () => this.onMarks(),
      onFailure: (error) => this.onFailure(error),
    });
  }

  /** Applies the stored steps, and sets the model to work. */
  start() {
    this.book.onChange = (gaps) => this.marker.revise(gaps);
    this.book.follow(this.history.done);
  }

  close() {
    this.#closing.abort();
    this.marker.close();
  }

  /**
   * Makes one step of all that `act` writes.
   * @param {(pen: Pen) => void} act
   */
  decide(act) {
    const id = this.history.nextId();
    const step = this.book.record(id, (apply) => act(new Pen(this.book, id, apply)));
    if (step) this.#add(step);
  }

  /** Takes back the last step, and returns its place. */
  undo() {
    const step = this.history.done.at(-1);
    return step && this.#add({ id: this.history.nextId(), undo: step.id });
  }

  redo() {
    const step = this.history.undone.at(-1);
    return step && this.#add({ id: this.history.nextId(), redo: step.id });
  }

  /** The file as it came in, with what the page shows. */
  async result() {
    await this.marker.settle();
    return this.engine.save(changesOf(this.book));
  }

  /** @param {Event} event */
  #add(event) {
    this.history.add([event]);
    for (const one of [...this.unsaved.splice(0), event]) {
      addEvent(this.text, one, () => this.history.events).catch(() => {
        this.unsaved.push(one);
        this.onFailure(new Refusal("unsaved"));
      });
    }
    return this.#follow();
  }

  #follow() {
    const place = this.book.follow(this.history.done);
    this.onSteps();
    return place;
  }
}
