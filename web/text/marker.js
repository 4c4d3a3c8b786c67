// Has the model mark a book: what is on the screen first, and the neighbourhood of a decision at once.

import { closingOf, openingOf } from "./marks.js";
import { blocksAround, Revision } from "./revision.js";

/** @import {Proof} from "../protocol.js" */
/** @import {Engine} from "../engine.js" */
/** @import {Book} from "./book.js" */
/** @import {Gap, Piece} from "./cells.js" */

/** The characters in one call: few enough that a decision never waits long behind it. */
const BATCH = 1500;
const RETRY_MS = 2000;

export class Marker {
  #book;
  #engine;
  #listener;
  /** @type {Piece[]} Those not yet asked for, the next one last. */ #waiting;
  /** @type {Set<Gap>} A gap of each block to read again, the latest last. */ #stale = new Set();
  /** @type {Set<Promise<void>>} */ #drafting = new Set();
  /** @type {Promise<void> | undefined} */ #revising;
  /** @type {number | undefined} */ #retry;
  #isClosed = false;
  #marked = 0;

  /**
   * @param {Book} book
   * @param {Engine} engine
   * @param {{onMarks: () => void, onFailure: (error: unknown) => void}} listener
   */
  constructor(book, engine, listener) {
    this.#book = book;
    this.#engine = engine;
    this.#listener = listener;
    this.#waiting = book.pieces.toReversed();
  }

  close() {
    this.#isClosed = true;
  }

  /** The share of the book that has its marks. */
  get progress() {
    return this.#marked / this.#book.pieces.length;
  }

  get isIdle() {
    return this.progress === 1 && !this.#stale.size && !this.#revising;
  }

  /**
   * Puts `piece` and those after it at the head of the queue.
   * @param {Piece | undefined} piece
   */
  prefer(piece) {
    const at = piece ? this.#waiting.indexOf(piece) : -1;
    if (at >= 0) this.#waiting = [...this.#waiting.slice(at + 1), ...this.#waiting.slice(0, at + 1)];
    this.#work();
  }

  /** @param {Gap[]} gaps those that steps have changed */
  revise(gaps) {
    for (const gap of [...new Set(gaps)].flatMap(blocksAround)) {
      this.#stale.delete(gap);
      this.#stale.add(gap);
    }
    this.#work();
  }

  /**
   * Resolves once `isEnough`, or else when all is done. Rejects if the engine fails.
   * @param {() => boolean} [isEnough]
   */
  async settle(isEnough = () => false) {
    while (!this.isIdle && !this.#isClosed && !isEnough()) {
      this.#work(this.#engine.lanes);
      await Promise.race([...this.#drafting, ...(this.#revising ? [this.#revising] : [])]);
    }
  }

  /** @param {number} lanes One is kept free for decisions, unless the editor is waiting for the whole. */
  #work(lanes = Math.max(1, this.#engine.lanes - 1)) {
    if (this.#isClosed) return;
    if (this.#stale.size && !this.#revising) {
      this.#revising = this.#reviseSome().finally(() => (this.#revising = undefined));
      this.#follow(this.#revising);
    }
    while (this.#waiting.length && this.#drafting.size < lanes) {
      const job = this.#draftSome().finally(() => void this.#drafting.delete(job));
      this.#drafting.add(job);
      this.#follow(job);
    }
  }

  /** @param {Promise<void>} job */
  async #follow(job) {
    try {
      await job;
      this.#book.forgetSurvey();
      this.#work();
      if (!this.#isClosed) this.#listener.onMarks();
    } catch (error) {
      clearTimeout(this.#retry);
      this.#retry = setTimeout(() => this.#work(), RETRY_MS);
      if (!this.#isClosed) this.#listener.onFailure(error);
    }
  }

  async #draftSome() {
    let [from, size] = [this.#waiting.length, 0];
    while (from > 0 && size < BATCH) size += this.#waiting[--from].cells.length;
    const pieces = this.#waiting.splice(from);
    try {
      const proofs = await this.#engine.mark(pieces.map(({ section }) => section));
      pieces.forEach((piece, index) => draft(piece, proofs[index]));
      this.#marked += pieces.length;
    } catch (error) {
      this.#waiting = this.#waiting.concat(pieces);
      throw error;
    }
  }

  async #reviseSome() {
    /** @type {Revision[]} */ const asked = [];
    let size = 0;
    for (const gap of [...this.#stale].reverse()) {
      if (size >= BATCH) break;
      if (!this.#stale.delete(gap) || !gap.isLive || !gap.left?.isRead) continue;
      const revision = new Revision(gap);
      for (const own of revision.body) this.#stale.delete(own);
      if (revision.section) asked.push(revision);
      else revision.finish();
      size += revision.body.length;
    }
    try {
      // An answer that a later step has outdated is soon replaced, since that step made its block stale.
      const proofs = asked.length ? await this.#engine.mark(asked.flatMap(({ section }) => section ?? [])) : [];
      asked.forEach((revision, index) => revision.finish(proofs[index]));
    } catch (error) {
      for (const { body } of asked) this.#stale.add(body[0]);
      throw error;
    }
  }
}

/**
 * @param {Piece} piece
 * @param {Proof} proof
 */
function draft(piece, { marks, doubts, leanings }) {
  piece.cells.forEach(({ ownBefore: before, ownAfter: after }, index) => {
    const at = piece.section.context[0] + index;
    before.drafted = closingOf(before.drafted) + openingOf(marks[at] ?? "");
    after.drafted = closingOf(marks[at + 1] ?? "") + openingOf(after.drafted);
    after.draftDoubt = doubts[at + 1];
    before.leanings ??= leanings[at];
    after.leanings ??= leanings[at + 1];
  });
  piece.isMarked = true;
}
