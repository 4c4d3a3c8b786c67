// Writes the operations of one step.

/** @import {Book, Operation} from "./book.js" */
/** @import {Cell, Gap} from "./cells.js" */

export class Pen {
  #book;
  #apply;
  #step;
  #inserted = 0;

  /**
   * @param {Book} book
   * @param {string} step its id
   * @param {(operation: Operation) => void} apply
   */
  constructor(book, step, apply) {
    this.#book = book;
    this.#step = step;
    this.#apply = apply;
  }

  /** @param {Gap} gap */
  pairsAt(gap) {
    return this.#book.survey.pairs.get(gap) ?? [];
  }

  /**
   * @param {Gap} gap
   * @param {string | null} marks null hands the gap back to the model
   */
  pin(gap, marks) {
    if (marks !== gap.pin || gap.guess) this.#apply({ type: "pin", gap: gap.key, marks });
  }

  /**
   * Changes the paired marks of a gap, and leaves its stop to whoever chose it.
   * @param {Gap} gap
   * @param {string} marks
   * @param {string} [guess] the one among them that the editor has yet to confirm
   */
  pair(gap, marks, guess) {
    guess ??= marks.includes(gap.guess) ? gap.guess || undefined : undefined;
    this.#apply({ type: "pair", gap: gap.key, marks, guess });
  }

  /**
   * @param {Gap} gap
   * @param {string} text one character, or a line break
   * @param {boolean} late whether it goes after the gap's marks
   */
  insert(gap, text, late) {
    const id = `+${this.#step}.${this.#inserted++}`;
    this.#apply({ type: "insert", gap: gap.key, id, text, late });
    return /** @type {Cell} */ (this.#book.cellNamed(id));
  }

  /**
   * @param {Cell} cell
   * @param {"before" | "after"} keep which of its gaps stays
   */
  delete(cell, keep) {
    this.#apply({ type: "delete", id: cell.id, keep });
  }
}
