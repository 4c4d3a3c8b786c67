// An open text: its sections as the server punctuated them, and the editor's decisions.
//
// A place is {section, gap}; gap g lies before character g of the section. The server keeps nothing,
// so a book is always its file plus its steps, and a reload builds it again from those two.

import { say } from "./strings.js";

async function post(path, body, headers) {
  const response = await fetch(path, { method: "POST", body, headers }).catch(() => {
    throw new Error(say("offline"));
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

const postJson = (path, value) => post(path, JSON.stringify(value), { "content-type": "application/json" });

/** Names a gap by the byte offset of a character beside it, which outlasts any change of model. */
function keyOf({ section, gap }) {
  return gap === section.first ? `<${section.offsets[0]}` : `${section.offsets[gap - 1 - section.first]}`;
}

export class Book {
  /** Called with a section whenever its marks or pins change. */
  onChange = () => {};
  /** Each step lists [key, marks]; null marks take a pin away. */
  steps = { done: [], undone: [] };
  #pins = new Map();
  #stale = new Set();
  #revising = null;

  static async open(text) {
    const reading = { name: text.name, ...text.options };
    return new Book(text, reading, await post(`page/open?${new URLSearchParams(reading)}`, text.bytes));
  }

  constructor(text, reading, { source, form, sections, blocks }) {
    Object.assign(this, { text, reading: { ...reading, form }, source, sections, blocks });
    for (const section of sections) {
      section.chars = [...section.text.chars];
      section.first = section.text.context[0];
      section.last = section.chars.length - section.text.context[1];
      section.pins = new Map();
      section.unpinned = { marks: section.marks, doubts: section.doubts };
    }
  }

  /** A name whose extension tells `judou train` the form. */
  get fileName() {
    const { name, form } = this.reading;
    return name || `judou.${{ plain: "txt", kanripo: "txt", markdown: "md" }[form] ?? form}`;
  }

  get pinCount() {
    return this.#pins.size;
  }

  get doubtCount() {
    return this.sections.reduce((count, section) => count + this.doubtsOf(section).length, 0);
  }

  doubtsOf(section) {
    return section.doubts.filter(({ gap }) => !section.pins.has(gap));
  }

  doubtAt({ section, gap }) {
    return this.doubtsOf(section).find((doubt) => doubt.gap === gap);
  }

  marksAt({ section, gap }) {
    return (this.#stale.has(section) ? section.pins.get(gap) : undefined) ?? section.marks[gap];
  }

  /** Takes over the steps of an earlier visit or of another tab. */
  restore(steps) {
    this.steps = steps;
    this.#replay(this.sections);
  }

  /** One step: each of `changes` is [place, marks]. */
  decide(changes) {
    this.steps.done.push(changes.map(([place, marks]) => [keyOf(place), marks]));
    this.steps.undone = [];
    this.#replay(changes.map(([{ section }]) => section));
  }

  /** Takes back the last step and returns its place, if there is one. */
  undo() {
    return this.#shift(this.steps.done, this.steps.undone);
  }

  redo() {
    return this.#shift(this.steps.undone, this.steps.done);
  }

  #shift(from, to) {
    if (!from.length) return undefined;
    to.push(from.pop());
    const place = this.placeOf(to.at(-1)[0][0]);
    this.#replay(place ? [place.section] : []);
    return place;
  }

  keyOf = keyOf;

  placeOf(key) {
    const offset = Number(key.replace("<", ""));
    for (const section of this.sections) {
      const index =
        section.offsets[0] <= offset && offset <= section.offsets.at(-1) ? section.offsets.indexOf(offset) : -1;
      if (index >= 0) return { section, gap: section.first + (key.startsWith("<") ? 0 : index + 1) };
    }
    return undefined;
  }

  /** Works out the pins from the steps, and marks those of `sections` whose pins changed as stale. */
  #replay(sections) {
    this.#pins = new Map([...new Map(this.steps.done.flat())].filter(([, marks]) => marks !== null));
    for (const section of new Set(sections)) {
      const pins = new Map();
      for (let gap = section.first; this.#pins.size && gap <= section.last; gap++) {
        const marks = this.#pins.get(keyOf({ section, gap }));
        if (marks !== undefined) pins.set(gap, marks);
      }
      if (JSON.stringify([...pins]) === JSON.stringify([...section.pins])) continue;
      section.pins = pins;
      if (pins.size) {
        this.#stale.add(section);
      } else {
        this.#stale.delete(section);
        Object.assign(section, section.unpinned);
      }
      this.onChange(section);
    }
  }

  /** Resolves once every section has been punctuated again around its pins. */
  async settle() {
    while (this.#stale.size) {
      this.#revising ??= this.#revise().finally(() => (this.#revising = null));
      await this.#revising;
    }
  }

  async #revise() {
    const asked = [...this.#stale].slice(0, 100).map((section) => ({ section, pins: section.pins }));
    const sections = asked.map(({ section, pins }) => ({ text: section.text, pins: [...pins] }));
    const answers = await postJson("page/revise", sections);
    asked.forEach(({ section, pins }, index) => {
      // An answer to pins that have changed since is out of date, and the section is asked for again.
      if (section.pins !== pins) return;
      this.#stale.delete(section);
      Object.assign(section, answers[index]);
      this.onChange(section);
    });
  }

  /** The file as it came in, with the marks that the page shows. */
  async result() {
    await this.settle();
    const sections = this.sections.map(({ offsets, marks, first, last }) => ({
      offsets,
      marks: marks.slice(first, last + 1),
    }));
    return (await postJson("page/save", { reading: this.reading, source: this.source, sections })).text;
  }
}
