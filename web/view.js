// Draws a book, and knows where its gaps are on the screen.
//
// Only blocks near the screen get an element for each character; the others are one text node, which
// keeps a long book light and still lets the browser search it.

import { halves, kindOf, upright } from "./marks.js";

const CHARACTERS_A_LINE = 28;

export function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

export class View {
  /** The selected place, or undefined. */
  cursor;
  /** Stretches of one section's characters, in the order in which they are read. */
  #runs = [];
  #blocks = new Map();
  #observer;

  constructor(leaf, book) {
    Object.assign(this, { leaf, book });
    this.#observer = new IntersectionObserver((entries) => this.#notice(entries), { root: leaf, rootMargin: "100%" });
    for (const section of book.sections) section.runs = [];
    const nodes = document.createDocumentFragment();
    for (const { kind, pieces } of book.blocks) {
      const block = { node: element("p", kind), near: false };
      block.pieces = pieces.map((piece) => (typeof piece === "string" ? piece : this.#addRun(block, piece)));
      this.#draw(block);
      block.node.style.setProperty("--lines", Math.ceil(block.node.textContent.length / CHARACTERS_A_LINE));
      this.#blocks.set(block.node, block);
      this.#observer.observe(block.node);
      nodes.append(block.node);
    }
    leaf.lang = book.sections[0].text.style === "Curly" ? "zh-Hans" : "zh-Hant";
    leaf.replaceChildren(nodes);
    leaf.scrollTo(0, 0);
  }

  close() {
    this.#observer.disconnect();
    this.leaf.replaceChildren();
  }

  get vertical() {
    return document.body.classList.contains("vertical");
  }

  #addRun(block, [index, from, to]) {
    const section = this.book.sections[index];
    // A run owns the gaps after its characters, and the first run also the gap before them.
    const run = {
      block,
      section,
      from,
      to,
      firstGap: from === section.first ? from : from + 1,
      order: this.#runs.length,
    };
    this.#runs.push(run);
    section.runs.push(run);
    return run;
  }

  #runOf({ section, gap }) {
    return section.runs.find((run) => gap <= run.to);
  }

  #notice(entries) {
    for (const { target, isIntersecting } of entries) {
      const block = this.#blocks.get(target);
      if (block.near === isIntersecting) continue;
      block.near = isIntersecting;
      this.#draw(block);
    }
  }

  redraw(section) {
    const blocks = section ? section.runs.map((run) => run.block) : this.#blocks.values();
    for (const block of new Set(blocks)) this.#draw(block);
  }

  #draw(block) {
    const detailed = block.near || (this.cursor && this.#runOf(this.cursor).block === block);
    const drawRun = (run) => {
      const content = detailed ? this.#detailed(run) : [this.#plain(run)];
      const node = element("span", run.section.note ? "note" : "", ...content);
      node.dataset.run = run.order;
      return node;
    };
    // Brackets and signs beside a note are set as small as the note.
    const isNote = (piece) => piece?.section?.note;
    const drawFixed = (words, index) =>
      [index - 1, index + 1].some((beside) => isNote(block.pieces[beside])) ? element("span", "note", words) : words;
    const draw = (piece, index) => (typeof piece === "string" ? drawFixed(piece, index) : drawRun(piece));
    block.node.replaceChildren(...block.pieces.map(draw));
  }

  #plain({ section, from, to }) {
    let text = "";
    for (let gap = from; gap < to; gap++) {
      const [, opening] = halves(this.book.marksAt({ section, gap }));
      const [closing] = halves(this.book.marksAt({ section, gap: gap + 1 }));
      text += opening + (section.spellings[gap] ?? section.chars[gap]) + closing;
    }
    return text;
  }

  #detailed({ section, from, to, firstGap }) {
    const doubts = new Set(this.book.doubtsOf(section).map(({ gap }) => gap));
    const nodes = [];
    for (let gap = from; gap <= to; gap++) {
      const marks = this.book.marksAt({ section, gap });
      const [closing, opening] = halves(marks);
      const glyphs = (gap > from ? closing : "") + (gap < to ? opening : "");
      const states = {
        pinned: section.pins.has(gap),
        doubt: doubts.has(gap),
        cursor: this.cursor?.section === section && this.cursor.gap === gap,
      };
      const classes = Object.keys(states).filter((state) => gap >= firstGap && states[state]);
      if (glyphs || classes.length) {
        const given = [...section.text.marks[gap]].map(kindOf);
        const origin = (glyph) => (states.pinned ? "" : given.includes(kindOf(glyph)) ? "given" : "ours");
        const shown = [...glyphs].map((glyph) =>
          element("span", origin(glyph), this.vertical ? upright(glyph) : glyph),
        );
        nodes.push(element("span", ["gap", ...classes].join(" "), ...shown));
        nodes.at(-1).dataset.gap = gap;
      }
      if (gap < to) {
        nodes.push(element("span", "char", section.spellings[gap] ?? section.chars[gap]));
        nodes.at(-1).dataset.gap = gap + 1;
      }
    }
    return nodes;
  }

  select(place) {
    const before = this.cursor;
    this.cursor = place;
    for (const block of new Set([before, place].filter(Boolean).map((at) => this.#runOf(at).block))) this.#draw(block);
    this.reveal();
  }

  reveal() {
    const scroll = () => this.leaf.querySelector(".cursor")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    scroll();
    // Far blocks have only a guessed size until they are first drawn, which can shift the cursor again.
    requestAnimationFrame(() => requestAnimationFrame(scroll));
  }

  /** The gap under a point of the screen: that of a mark, or the nearer one beside a character. */
  placeAt(x, y) {
    const node = document.elementFromPoint(x, y)?.closest("#leaf [data-gap]");
    if (!node) return undefined;
    const box = node.getBoundingClientRect();
    const along = this.vertical ? (y - box.top) / box.height : (x - box.left) / box.width;
    // The middle of a character counts as after it, where a reader would put the dot.
    const gap = Number(node.dataset.gap) - (node.matches(".char") && along < 0.3 ? 1 : 0);
    return { section: this.#runs[node.closest("[data-run]").dataset.run].section, gap };
  }

  /** The place one gap on (1) or back (-1) from the cursor. */
  beside(direction) {
    if (!this.cursor) return { section: this.#runs[0].section, gap: this.#runs[0].firstGap + 1 };
    const run = this.#runOf(this.cursor);
    const gap = this.cursor.gap + direction;
    if (gap >= run.firstGap && gap <= run.to) return { section: run.section, gap };
    const next = this.#runs[run.order + direction];
    return next && { section: next.section, gap: direction > 0 ? next.firstGap : next.to };
  }

  /** The place one line on or back from the cursor. */
  across(direction) {
    const box = this.leaf.querySelector(".cursor")?.getBoundingClientRect();
    if (!box) return this.beside(direction);
    const line = parseFloat(getComputedStyle(this.leaf).lineHeight) * direction;
    const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
    // Blank space, after a short line or between paragraphs, is stepped over.
    const tries = [1, 1.5, 2, 2.5, 3].map((n) =>
      this.vertical ? this.placeAt(x - n * line, y) : this.placeAt(x, y + n * line),
    );
    return tries.find(Boolean) ?? this.beside(direction);
  }

  /** The nearest doubtful place after (1) or before (-1) the cursor, going round at the end. */
  nextDoubt(direction) {
    const count = this.#runs.length;
    const start = this.cursor ? this.#runOf(this.cursor).order : direction > 0 ? 0 : count - 1;
    for (let step = 0; step <= count; step++) {
      const { section, firstGap, to } = this.#runs[(start + direction * step + count) % count];
      const isAhead = (gap) => step > 0 || !this.cursor || (gap - this.cursor.gap) * direction > 0;
      const gaps = this.book.doubtsOf(section).map(({ gap }) => gap);
      const ahead = gaps.filter((gap) => gap >= firstGap && gap <= to && isAhead(gap));
      if (ahead.length) return { section, gap: direction > 0 ? Math.min(...ahead) : Math.max(...ahead) };
    }
    return undefined;
  }
}
