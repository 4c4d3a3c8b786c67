// The steps in force, worked out from events that are only ever added. So two tabs cannot overwrite each other.

/** @import {Step} from "./book.js" */

/** @typedef {Step | {id: string, undo: string} | {id: string, redo: string}} Event Ids sort by time. */

const TIME_DIGITS = 9;

export class History {
  /** @type {Event[]} */ events = [];
  /** @type {Step[]} */ done = [];
  /** @type {Step[]} */ undone = [];
  #known = new Set();

  /** An id that sorts after all those known, even if the clock has gone back. */
  nextId() {
    const last = parseInt(this.events.at(-1)?.id.slice(0, TIME_DIGITS) ?? "0", 36);
    const time = Math.max(Date.now(), last + 1).toString(36);
    return time.padStart(TIME_DIGITS, "0") + Math.random().toString(36).slice(2, 6);
  }

  /** @param {Event[]} events in any order, and known already or not */
  add(events) {
    const fresh = events.filter(({ id }) => !this.#known.has(id) && this.#known.add(id));
    const isNext = fresh.length === 1 && fresh[0].id > (this.events.at(-1)?.id ?? "");
    this.events = this.events.concat(fresh);
    if (!isNext) {
      this.events.sort((a, b) => (a.id < b.id ? -1 : 1));
      [this.done, this.undone] = [[], []];
    }
    for (const event of isNext ? fresh : this.events) this.#take(event);
  }

  /** @param {Event} event */
  #take(event) {
    if ("operations" in event) {
      this.done.push(event);
      this.undone = [];
      return;
    }
    const [id, from, to] =
      "undo" in event ? [event.undo, this.done, this.undone] : [event.redo, this.undone, this.done];
    const index = from.findLastIndex((step) => step.id === id);
    if (index >= 0) to.push(...from.splice(index, 1));
  }

  /** The number of pinned gaps, and the time of the last event if it is known. */
  get summary() {
    const operations = this.done.flatMap((step) => step.operations);
    const pins = new Map(operations.filter((one) => one.type === "pin").map(({ gap, marks }) => [gap, marks]));
    return {
      pins: [...pins.values()].filter((marks) => marks !== null).length,
      edits: operations.filter(({ type }) => type === "insert" || type === "delete").length,
      changed: parseInt(this.events.at(-1)?.id.slice(0, TIME_DIGITS) ?? "0", 36),
    };
  }
}
