// Draws a book, and knows where its cells are on the screen.
//
// The book is divided into sheets, and only those near the screen are drawn. The others are empty boxes.

import { firstFailing } from "../bisect.js";
import { breakBefore, cellsFrom } from "../text/cells.js";
import { paragraphOf } from "../text/typing.js";
import { lookOf, render, signature } from "./cell.js";
import { element } from "./dom.js";

/** @import {Book} from "../text/book.js" */
/** @import {Cell} from "../text/cells.js" */
/** @import {Caret} from "../text/typing.js" */
/** @import {Scene} from "./cell.js" */

/** A sheet ends at the first break after so many characters. One long paragraph needs many more. */
const SHEET = { atBreak: 400, inParagraph: 4000 };
const CHARACTERS_A_LINE = 26;

/**
 * @typedef {{node: HTMLElement, look: string}} Drawn
 * @typedef {{start: Cell, node: HTMLElement, lines: number, drawn?: Map<Cell, Drawn>}} Sheet
 */

export class Leaf {
  /** Called with the first cell of what is drawn, when scrolling has drawn more. */
  onScroll = (/** @type {Cell} */ _cell) => {};
  /** @type {Map<Cell, Sheet>} By their first cells. */ #sheets = new Map();
  /** @type {Map<Element, Sheet>} */ #byNode = new Map();
  /** @type {Set<Sheet>} */ #near = new Set();
  /** @type {WeakMap<Element, Cell>} */ #cells = new WeakMap();
  #node;
  #scene;
  #observer;

  /**
   * @param {HTMLElement} node
   * @param {Book} book
   * @param {() => Scene} scene
   */
  constructor(node, book, scene) {
    this.#node = node;
    this.#scene = scene;
    this.#observer = new IntersectionObserver((entries) => this.#notice(entries), { root: node, rootMargin: "60%" });
    const sheets = divide(book);
    node.lang = book.pieces[0].section.style === "Curly" ? "zh-Hans" : "zh-Hant";
    node.replaceChildren();
    for (const sheet of sheets) {
      this.#sheets.set(sheet.start, sheet);
      this.#byNode.set(sheet.node, sheet);
      this.#observer.observe(node.appendChild(sheet.node));
    }
    node.scrollTo(0, 0);
    this.#draw(sheets[0]);
  }

  close() {
    this.#observer.disconnect();
    this.#node.replaceChildren();
  }

  get isVertical() {
    return document.body.classList.contains("vertical");
  }

  /** @param {number} screens how many on, or back */
  scroll(screens) {
    const { clientWidth, clientHeight } = this.#node;
    this.#node.scrollBy(this.isVertical ? -screens * clientWidth : 0, this.isVertical ? 0 : screens * clientHeight);
  }

  /** Brings what is drawn up to date. */
  refresh() {
    for (const sheet of this.#near) this.#draw(sheet);
  }

  /** @param {IntersectionObserverEntry[]} entries */
  #notice(entries) {
    const { cursor } = this.#scene();
    const kept = this.#sheetOf(cursor?.gap.left ?? cursor?.gap.right);
    const latest = new Map(entries.map(({ target, isIntersecting }) => [this.#byNode.get(target), isIntersecting]));
    this.keepingPlace(() => {
      for (const [sheet, isNear] of latest) {
        if (sheet && isNear && !sheet.drawn) this.#draw(sheet);
        else if (sheet?.drawn && !isNear && sheet !== kept) this.#empty(sheet);
      }
    });
    this.onScroll(this.firstInView() ?? [...this.#sheets.keys()][0]);
  }

  /** @param {Sheet} sheet */
  #empty(sheet) {
    const { width, height } = sheet.node.getBoundingClientRect();
    sheet.node.style.setProperty("--lines", `${(this.isVertical ? width : height) / this.#lineHeight}`);
    sheet.node.replaceChildren();
    sheet.drawn = undefined;
    this.#near.delete(sheet);
  }

  get #lineHeight() {
    return parseFloat(getComputedStyle(this.#node).lineHeight);
  }

  /** @param {Sheet} sheet */
  #draw(sheet) {
    const [scene, old] = [this.#scene(), sheet.drawn ?? new Map()];
    /** @type {Map<Cell, Drawn>} */ const drawn = new Map();
    /** @type {{kind: string, nodes: HTMLElement[]}[]} */ const paragraphs = [];
    // A sheet whose first cell is deleted is drawn by the one before, so that joined paragraphs flow on.
    for (const cell of cellsFrom(sheet.start.isDeleted ? undefined : sheet.start)) {
      if (!cell.next || (cell !== sheet.start && this.#sheets.has(cell))) break;
      if (cell.kind === "break" || cell === sheet.start) {
        const kind = paragraphOf(breakBefore(cell))?.kind;
        paragraphs.push({ kind: cell.kind === "break" ? `${kind}` : `${kind} continued`, nodes: [] });
      }
      const look = lookOf(cell, scene);
      const [key, former] = [signature(look), old.get(cell)];
      const node = former?.look === key ? former.node : /** @type {HTMLElement} */ (render(look));
      if (node !== former?.node) former?.node.replaceWith(node);
      this.#cells.set(node, cell);
      drawn.set(cell, { node, look: key });
      paragraphs[paragraphs.length - 1].nodes.push(node);
    }
    const blocks = paragraphs.map(({ kind, nodes }, index) => {
      const block = sheet.node.children[index] ?? element("p", kind);
      if (block.className !== kind) block.className = kind;
      return fill(block, nodes);
    });
    fill(sheet.node, blocks);
    if (!blocks.length) sheet.node.style.setProperty("--lines", "0");
    sheet.drawn = drawn;
    this.#near.add(sheet);
  }

  /** @param {Cell | undefined} cell */
  #sheetOf(cell) {
    for (const earlier of cellsFrom(cell, -1)) if (this.#sheets.has(earlier)) return this.#sheets.get(earlier);
    return undefined;
  }

  /**
   * The element of `cell`, which is drawn if it has none.
   * @param {Cell | undefined} cell
   */
  nodeOf(cell) {
    const sheet = this.#sheetOf(cell);
    if (sheet && cell && !sheet.drawn?.has(cell)) this.#draw(sheet);
    return cell && sheet?.drawn?.get(cell)?.node;
  }

  /** The element that shows the cursor. */
  cursorNode() {
    const { left, right } = this.#scene().cursor?.gap ?? {};
    return this.nodeOf(left)?.querySelector(".cursor") ?? this.nodeOf(right)?.querySelector(".cursor");
  }

  /** The first cell on the screen. */
  firstInView() {
    const frame = this.#node.getBoundingClientRect();
    const isPast = (/** @type {Element} */ node) => {
      const box = node.getBoundingClientRect();
      return this.isVertical ? box.left >= frame.right : box.bottom <= frame.top;
    };
    const sheet = firstFailing([...this.#byNode.keys()], isPast);
    const node = sheet && firstFailing([...sheet.querySelectorAll(".cell:not(:empty)")], isPast);
    return node ? this.#cells.get(node) : sheet && this.#byNode.get(sheet)?.start;
  }

  /**
   * Runs `change`, and scrolls so that the first cell on the screen stays as far from the leading edge.
   * @param {() => void} change
   */
  keepingPlace(change) {
    const cell = this.firstInView();
    const distance = () => {
      const [box, frame] = [this.nodeOf(cell)?.getBoundingClientRect(), this.#node.getBoundingClientRect()];
      return !box ? 0 : this.isVertical ? frame.right - box.right : box.top - frame.top;
    };
    const before = distance();
    change();
    const shift = distance() - before;
    if (shift) this.#node.scrollBy(this.isVertical ? -shift : 0, this.isVertical ? 0 : shift);
  }

  /**
   * The place under a point of the screen: the gap of a mark, or the nearer one beside a character.
   * @param {number} x
   * @param {number} y
   * @returns {Caret | undefined}
   */
  caretAt(x, y) {
    const target = document.elementFromPoint(x, y);
    const node = target?.closest("#leaf .cell") ?? target?.closest("#leaf p")?.lastElementChild;
    const cell = node && this.#cells.get(node);
    const text = node && [...node.childNodes].find((child) => child instanceof Text);
    if (!cell || !text) return cell?.after.isOpen ? { gap: cell.after, late: true } : undefined;
    const range = new Range();
    range.selectNode(text);
    const box = range.getBoundingClientRect();
    const along = !node.contains(target)
      ? 2
      : this.isVertical
        ? (y - box.top) / box.height
        : (x - box.left) / box.width;
    // The middle of a character counts as after it, where a reader would put the dot.
    const caret = along < 0.3 ? { gap: cell.before, late: along >= 0 } : { gap: cell.after, late: along > 1 };
    return caret.gap.isOpen ? caret : undefined;
  }

  /**
   * The place one line on (1) or back (-1) from the cursor.
   * @param {number} direction
   */
  across(direction) {
    const box = this.cursorNode()?.getBoundingClientRect();
    if (!box) return undefined;
    const [x, y, line] = [box.left + box.width / 2, box.top + box.height / 2, this.#lineHeight * direction];
    // Blank space between paragraphs is stepped over.
    const tries = [1, 1.5, 2, 2.5].map((n) => (this.isVertical ? [x - n * line, y] : [x, y + n * line]));
    const from = this.#scene().cursor?.gap;
    return tries.map(([x, y]) => this.caretAt(x, y)).find((caret) => caret && caret.gap !== from);
  }
}

/**
 * @param {Book} book
 * @returns {Sheet[]}
 */
function divide(book) {
  /** @type {Sheet[]} */ const sheets = [];
  let [size, inParagraph] = [Infinity, 0];
  for (let cell = book.first; cell.next; cell = cell.next) {
    const isBreak = cell.kind === "break";
    const mayCut = isBreak ? size >= SHEET.atBreak : inParagraph >= SHEET.inParagraph && cell.piece?.cells[0] === cell;
    if (mayCut && !cell.isNew) {
      sheets.push({ start: cell, node: element("div", "sheet"), lines: 0 });
      size = inParagraph = 0;
    }
    [size, inParagraph] = [size + 1, isBreak ? 0 : inParagraph + 1];
    sheets[sheets.length - 1].lines += isBreak ? 1 : 1 / CHARACTERS_A_LINE;
  }
  for (const { node, lines } of sheets) node.style.setProperty("--lines", `${Math.ceil(lines)}`);
  return sheets;
}

/**
 * Gives `parent` just these children, and moves none that is in its place.
 * @template {Element} T
 * @param {T} parent
 * @param {Element[]} children
 */
function fill(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
  return parent;
}
