// A text is characters and the gaps between them.
//
// Cells are linked twice. `previous` and `next` give the order of the page, and pass through deleted cells.
// `before` and `after` lead through gaps along one flow: a paragraph's own text, a note, or a run of signs.

import { closingOf, openingOf, stopOf, withStop } from "./marks.js";

/** @import {Paragraph, Section, StopDoubt} from "../protocol.js" */

/**
 * A section of the file, with the cells of its body.
 * @typedef {{section: Section, cells: Cell[], isMarked: boolean}} Piece
 */

/** A character, or the start of a paragraph. */
export class Cell {
  /** @type {Cell | undefined} */ previous;
  /** @type {Cell | undefined} */ next;
  isDeleted = false;
  /** A new cell that is saved before the next cell of the file, and not after the last one. */
  leads = false;
  /** A sign that is set as small as the note beside it. */
  isSmall = false;
  /** The cells of a flow that have one number are read together after a decision. */
  block = 0;
  /** @type {Piece | undefined} */ piece;
  /** @type {Paragraph | undefined} The paragraph that a break begins. */ paragraph;

  /**
   * @param {"text" | "note" | "sign" | "fixed" | "rest" | "break"} kind The model marks text and notes. The
   *   editor can mark and change signs too. A rest shows as a break if a sentence ends there.
   * @param {number | string} id its offset in the file, or a name
   * @param {string} text
   * @param {Gap} before
   */
  constructor(kind, id, text, before) {
    this.kind = kind;
    this.id = id;
    this.text = text;
    /** What the model reads. */
    this.char = text;
    this.before = before;
    this.after = new Gap(this);
    this.after.left = this;
    // Edits change `before` and `after`. These two stay, and keys and the model's marks go by them.
    this.ownBefore = before;
    this.ownAfter = this.after;
  }

  get isNew() {
    return typeof this.id === "string" && this.id.startsWith("+");
  }

  get isRead() {
    return this.kind === "text" || this.kind === "note";
  }

  get isCharacter() {
    return this.isRead || this.kind === "sign";
  }

  get opening() {
    return openingOf(this.before.marks);
  }

  get closing() {
    return closingOf(this.after.marks);
  }
}

/** The place between two cells of a flow, or at an end of one. */
export class Gap {
  /** @type {Cell | undefined} */ left;
  /** @type {Cell | undefined} */ right;
  /** @type {Cell | undefined} The cell of the file that it stood before, if it begins a flow. */ first;
  /** The marks of the file. */
  given = "";
  /** @type {unknown} What the file's layout says. The page only hands it back. */ layout;

  /** The marks that the model gave it, knowing nothing of the editor. */
  drafted = "";
  /** @type {StopDoubt | undefined} */ draftDoubt;
  /** @type {Record<string, number> | undefined} How likely 「 」 《 and 》 are here. */ leanings;
  /** @type {{stop: string, doubt?: StopDoubt} | undefined} The model's view after a decision nearby. */ revised;

  /** @type {string | undefined} All of its marks, as the editor decided. */ pin;
  /** @type {string | undefined} Its paired marks, as a decision elsewhere left them. */ paired;
  /** A mark that was put here only as the partner of one that the editor set. */
  guess = "";
  /** A character beside it came or went. */
  isEdited = false;
  /** @type {Gap | undefined} The gap that took its place when a cell was deleted. */ heir;
  /** @type {Cell | undefined} The deleted character whose place new text takes. */ vacancy;

  /** @param {Cell} [owner] the cell that it came with, unless it begins a flow */
  constructor(owner) {
    this.owner = owner;
  }

  /** Its name in stored decisions. */
  get key() {
    return this.owner?.isCharacter || this.owner?.isNew ? `${this.owner.id}` : `<${this.first?.id}`;
  }

  get marks() {
    if (this.pin !== undefined) return this.pin;
    if (this.paired === undefined && !this.revised) return this.drafted;
    const [marks, stop] = [this.paired ?? this.drafted, this.revised?.stop ?? stopOf(this.drafted)];
    return stop === stopOf(marks) ? marks : withStop(marks, stop);
  }

  /** Whether it is in the text now. */
  get isLive() {
    return !this.heir && (this.left ?? this.right)?.isDeleted === false;
  }

  /** Whether the editor can go there. */
  get isOpen() {
    return this.isLive && Boolean(this.left?.isCharacter || this.right?.isCharacter || this.isEdited);
  }

  /** Whether the model has yet to read it. */
  get isPending() {
    return this.left?.piece?.isMarked === false;
  }

  /**
   * The gap beyond the next character (1) or the last one (-1), in the same flow.
   * @param {number} direction
   * @returns {Gap | undefined}
   */
  step(direction) {
    const cell = direction > 0 ? this.right : this.left;
    if (!cell?.isCharacter) return undefined;
    return direction > 0 ? cell.after : cell.before;
  }

  /**
   * The further gaps of its flow, nearest first.
   * @param {number} direction
   * @param {number} [most]
   */
  beyond(direction, most = Infinity) {
    const gaps = [];
    for (let gap = this.step(direction); gap && gaps.length < most; gap = gap.step(direction)) gaps.push(gap);
    return gaps;
  }
}

/**
 * The live cells from `cell` on, in the order of the page (1) or against it (-1).
 * @param {Cell | undefined} cell
 * @param {number} [direction]
 */
export function* cellsFrom(cell, direction = 1) {
  for (; cell; cell = direction > 0 ? cell.next : cell.previous) if (!cell.isDeleted) yield cell;
}

/**
 * The break that begins the paragraph of `cell`.
 * @param {Cell | undefined} cell
 */
export function breakBefore(cell) {
  while (cell && (cell.kind !== "break" || cell.isDeleted)) cell = cell.previous;
  return cell;
}

/**
 * The gaps in the order of the page, beginning after `start` and going round at the end if `edge` is given.
 * @param {Gap} start
 * @param {number} direction
 * @param {Cell} [edge] where the walk goes on after the end
 */
export function* gapsFrom(start, direction, edge) {
  let isPast = false;
  for (const first of [start.left ?? start.right, edge]) {
    for (const cell of cellsFrom(first, direction)) {
      const gaps = cell.before.left ? [cell.after] : [cell.before, cell.after];
      for (const gap of direction > 0 ? gaps : gaps.reverse()) {
        if (isPast && gap.isOpen) yield gap;
        if (isPast && gap === start) return;
        isPast ||= gap === start;
      }
    }
  }
}
