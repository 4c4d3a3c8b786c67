// Changing characters and paragraphs, so that the marks around them stay.

import { breakBefore } from "./cells.js";
import { closingOf, isMark, isStop, mirror, openingOf, opens, stopOf, withPaired, withStop } from "./marks.js";

/** @import {Cell, Gap} from "./cells.js" */
/** @import {Pen} from "./pen.js" */

/**
 * A place for typing: before the marks of a gap, or after them if `late`.
 * @typedef {{gap: Gap, late: boolean}} Caret
 */

/**
 * Whether the file's form lets a paragraph end in this gap.
 * @param {Gap} gap
 */
export function canSplit(gap) {
  const start = (gap.beyond(-1).at(-1) ?? gap).left;
  return Boolean(start && paragraphOf(start)?.splits);
}

/**
 * The paragraph of the file that a break, or the one before it, begins.
 * @param {Cell | undefined} cell
 */
export function paragraphOf(cell) {
  while (cell?.isNew) cell = breakBefore(cell.previous);
  return cell?.paragraph;
}

/** @param {Cell | undefined} cell */
export const canDelete = (cell) => Boolean(cell?.isCharacter || cell?.isNew || cell?.paragraph?.parting);

/**
 * Writes `text` at the caret. Its marks are pinned as they stand.
 * @param {Pen} pen
 * @param {Caret} caret
 * @param {string} text
 * @returns {Caret} the place after it
 */
export function type(pen, { gap, late }, text) {
  const safe = text.replace(/\s*[\r\n]\s*/g, "\n").replace(/[!-/:-@[-`{-~]/g, widen);
  const signs = [...new Intl.Segmenter().segment(safe)].map(({ segment }) => segment);
  /** @type {string[]} */ let marks = [];
  for (const [index, sign] of signs.entries()) {
    if (sign.length === 1 && isMark(sign)) marks.push(sign);
    else if (sign === "\n" || !/\p{Cc}/u.test(sign)) {
      const isBreak = sign === "\n";
      const cell = pen.insert(gap, sign, late || (isBreak && index === signs.length - 1));
      if (isBreak) carryOpeners(pen, cell);
      addMarks(pen, cell.before, marks);
      [gap, late, marks] = [cell.after, isBreak, []];
    }
  }
  addMarks(pen, gap, marks);
  return { gap, late: late || marks.length > 0 };
}

/**
 * @param {Pen} pen
 * @param {Gap} gap
 * @param {string[]} glyphs
 */
function addMarks(pen, gap, glyphs) {
  const fitting = glyphs.filter((glyph) => opens(glyph) || gap.step(-1));
  const add = (/** @type {string} */ marks, /** @type {string} */ glyph) =>
    isStop(glyph) ? withStop(marks, glyph) : withPaired(marks, glyph);
  const typed = fitting.join("");
  if (typed) pen.pin(gap, gap.marks ? fitting.reduce(add, gap.marks) : closingOf(typed) + openingOf(typed));
}

/**
 * Opening marks go with the character after them, into the new paragraph.
 * @param {Pen} pen
 * @param {Cell} cell a new break
 */
function carryOpeners(pen, { before, after }) {
  const opening = openingOf(before.marks);
  if (!opening) return;
  pen.pair(before, closingOf(before.marks));
  pen.pair(after, after.marks + opening);
}

/**
 * Deletes a character or a break. Its two gaps become one, which has the marks of both.
 * @param {Pen} pen
 * @param {Cell} cell
 * @returns {Caret} where it stood
 */
export function erase(pen, cell) {
  const { before, after } = cell;
  let [left, right] = [before.marks, after.marks];
  for (const opener of openingOf(left)) {
    if (right.includes(mirror(opener))) [left, right] = [left.replace(opener, ""), right.replace(mirror(opener), "")];
  }
  // No stop follows an opening mark, or begins a paragraph.
  const mayStop = Boolean(before.step(-1)) && !openingOf(left);
  const isDecided = after.pin !== undefined && before.pin === undefined && !left;
  const keep = cell.isCharacter && mayStop && (stopOf(right) || isDecided) ? "after" : "before";
  const [kept, lost] = keep === "after" ? [right, left] : [left, right];
  const moved = [...withStop(lost, "")].filter((glyph) => opens(glyph) || before.step(-1));
  const [gap, marks] = [cell[keep], moved.reduce(withPaired, kept)];
  pen.delete(cell, keep);
  if (marks !== gap.marks) pen.pair(gap, marks);
  return { gap, late: keep === "before" && (Boolean(left) || !marks) };
}

/**
 * The full-width form of an ASCII sign, which no file takes for markup.
 * @param {string} sign
 */
const widen = (sign) => (sign === "." ? "。" : String.fromCharCode(sign.charCodeAt(0) + 0xfee0));
