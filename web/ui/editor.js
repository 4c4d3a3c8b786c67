// The cursor, and what each key and button does at it.

import { recall, remember } from "../store/preferences.js";
import { cellsFrom, gapsFrom } from "../text/cells.js";
import { canTurn, clear, release, setStop, takeSuggestion, turn } from "../text/decisions.js";
import { isStop } from "../text/marks.js";
import { togglePair } from "../text/pairs.js";
import { canDelete, canSplit, erase, type } from "../text/typing.js";
import { say } from "../words/say.js";
import { byId } from "./dom.js";
import { Leaf } from "./leaf.js";
import { notify } from "./notices.js";

/** @import {Session} from "../session.js" */
/** @import {Cell, Gap} from "../text/cells.js" */
/** @import {Pen} from "../text/pen.js" */
/** @import {Caret} from "../text/typing.js" */

/**
 * @typedef {"clear" | "keep" | "swap" | "release" | "turn" | "undo" | "redo" | "previous" | "next" | "edit"
 *   | "done" | "erase" | "eraseAhead" | "split"} Action
 */

export class Editor {
  /** Called when the page around the text should be brought up to date. */
  onUpdate = () => {};
  /** @type {Caret | undefined} */ cursor;
  /** Whether keys type characters. Otherwise they change only marks. */
  isEditing = false;
  /** @type {Map<Cell, string>} */ found = new Map();
  /** @type {Gap | undefined} Where the last step was taken. */ #last;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.book = session.book;
    this.leaf = new Leaf(byId("leaf"), this.book, () => ({
      doubts: this.book.survey.doubts,
      cursor: this.cursor,
      isEditing: this.isEditing,
      isVertical: document.body.classList.contains("vertical"),
      found: this.found,
    }));
    this.leaf.onScroll = (cell) => session.marker.prefer(cell.piece ?? cell.after.right?.piece);
  }

  /** Goes to where the last visit ended. */
  resume() {
    const gap = this.book.gapNamed(recall(`cursor:${this.session.text.id}`, ""));
    if (gap) this.select({ gap, late: false });
    else this.update();
  }

  get doubt() {
    return this.cursor && this.book.survey.doubts.get(this.cursor.gap);
  }

  /** Draws what has changed. A cursor whose gap has gone goes to the one that took its place. */
  update() {
    let gap = this.cursor?.gap;
    while (gap?.heir) gap = gap.heir;
    this.cursor = gap?.isOpen && this.cursor ? { ...this.cursor, gap } : undefined;
    this.leaf.refresh();
    this.onUpdate();
  }

  /** @param {Caret | undefined} caret */
  select(caret) {
    if (caret) remember(`cursor:${this.session.text.id}`, caret.gap.key);
    this.cursor = caret ?? this.cursor;
    this.update();
    this.leaf.cursorNode()?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.onUpdate();
  }

  /** @param {Action} action */
  can(action) {
    const { gap } = this.cursor ?? {};
    if (["next", "previous", "edit", "done"].includes(action)) return true;
    if (action === "undo") return this.session.history.done.length > 0;
    if (action === "redo") return this.session.history.undone.length > 0;
    if (!gap) return false;
    if (action === "swap") return Boolean(this.doubt);
    if (action === "turn") return canTurn(gap);
    return action !== "release" || gap.pin !== undefined || gap.paired !== undefined;
  }

  /** @param {Action} action */
  async run(action) {
    if (this.can(action)) await this[action]();
  }

  /**
   * Takes a step at the cursor, and brings the cursor into view.
   * @param {(pen: Pen, gap: Gap, late: boolean) => Caret | void} act may return the cursor's new place
   */
  #decide(act) {
    const { cursor } = this;
    if (!cursor) return notify("hint", say("adviceStart"));
    this.session.decide((pen) => (this.cursor = act(pen, cursor.gap, cursor.late) ?? cursor));
    this.#last = cursor.gap;
    this.select(this.cursor);
  }

  /** @param {string} mark a stop, or one of 「」『』《》 */
  setMark(mark) {
    this.#decide((pen, gap) => {
      if (isStop(mark)) setStop(pen, gap, mark);
      else togglePair(pen, gap, mark, this.#last);
      return { gap, late: true };
    });
  }

  clear() {
    const { doubt } = this;
    this.#decide((pen, gap) => clear(pen, gap, doubt));
  }

  async keep() {
    this.#decide((pen, gap) => pen.pin(gap, gap.marks));
    await this.next();
  }

  swap() {
    const { doubt } = this;
    if (doubt) this.#decide((pen, gap) => takeSuggestion(pen, gap, doubt));
  }

  release() {
    this.#decide(release);
  }

  turn() {
    this.#decide(turn);
  }

  undo() {
    const gap = this.session.undo();
    this.select(gap && { gap, late: false });
  }

  redo() {
    const gap = this.session.redo();
    this.select(gap && { gap, late: false });
  }

  /** Goes to the nearest doubt after (1) or before (-1) the cursor, and round at the end. */
  async next(direction = 1) {
    const { cursor, book, session } = this;
    const edge = direction > 0 ? book.first : book.last;
    const start = cursor?.gap ?? this.leaf.firstInView()?.before;
    for (const gap of gapsFrom(start?.isOpen ? start : book.last.before, direction, edge)) {
      if (gap.isPending) {
        session.marker.prefer(gap.left?.piece);
        await session.marker.settle(() => !gap.isPending);
        if (gap.isPending || this.cursor?.gap !== cursor?.gap) return;
      }
      if (book.survey.doubts.has(gap)) return this.select({ gap, late: false });
    }
    notify("hint", say("allDone"));
  }

  previous() {
    return this.next(-1);
  }

  /**
   * Moves by a character, or by a line.
   * @param {number} direction
   * @param {boolean} isAcross
   */
  move(direction, isAcross) {
    const { cursor, leaf } = this;
    if (cursor && isAcross) leaf.cursorNode()?.scrollIntoView({ block: "nearest", inline: "nearest" });
    const below = isAcross ? leaf.across(direction) : undefined;
    if (below) return this.select(below);
    const stays = cursor && this.isEditing && cursor.gap.marks && cursor.late !== direction > 0;
    if (stays) return this.select({ gap: cursor.gap, late: direction > 0 });
    const [gap] = gapsFrom(cursor?.gap ?? (leaf.firstInView() ?? this.book.first).after, direction);
    this.select(gap && { gap, late: direction < 0 });
  }

  edit() {
    this.isEditing = true;
    if (this.cursor) this.select(this.cursor);
    else this.move(1, false);
  }

  done() {
    this.isEditing = false;
    this.update();
  }

  /** @param {string} text */
  type(text) {
    if (/[\r\n]/.test(text) && this.cursor && !canSplit(this.cursor.gap)) {
      notify("hint", say("cannotSplit"));
      text = text.replace(/[\r\n]/g, "");
    }
    this.#decide((pen, gap, late) => type(pen, { gap, late }, text));
  }

  split() {
    this.type("\n");
  }

  /** Deletes what stands before (-1) or after (1) the caret: a gap's marks, a character or a break. */
  erase(direction = -1) {
    this.#decide((pen, gap, late) => {
      if (gap.marks && late === direction < 0) return clear(pen, gap);
      // At the end of a note or a run of signs, the cell beside the caret belongs to another flow.
      const [cell] = cellsFrom(
        direction < 0 ? (gap.left ?? gap.right?.previous) : (gap.right ?? gap.left?.next),
        direction,
      );
      if (!canDelete(cell)) return notify("hint", say("cannotErase"));
      const caret = erase(pen, cell);
      const [near] = caret.gap.isOpen ? [caret.gap] : gapsFrom(cell.previous?.after ?? gap, 1);
      return near && { ...caret, gap: near };
    });
  }

  eraseAhead() {
    this.erase(1);
  }
}
