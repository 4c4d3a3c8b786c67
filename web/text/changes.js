// What the page shows, as changes to the characters of the file.

import { cellsFrom } from "./cells.js";
import { closingOf, openingOf } from "./marks.js";

/** @import {Change} from "../protocol.js" */
/** @import {Book} from "./book.js" */
/** @import {Cell} from "./cells.js" */

/** @param {Book} book */
export function changesOf(book) {
  /** @type {Record<number, Change>} */ const changes = {};
  const joins = [];
  /** @type {Cell[]} */ let lead = [];
  for (let /** @type {Cell | undefined} */ cell = book.first; cell; cell = cell.next) {
    if (cell.isNew) {
      if (cell.leads && !cell.isDeleted) lead.push(cell);
    } else if (cell.isCharacter) {
      const change = changeOf(cell, lead);
      if (change) changes[Number(cell.id)] = change;
      lead = [];
    } else if (cell.isDeleted && cell.paragraph?.parting) joins.push(cell.paragraph.parting);
  }
  return { changes, joins };
}

/**
 * The whole text without its markup.
 * @param {Book} book
 */
export const plainText = (book) => paragraphsOf([...cellsFrom(book.first.next)]).join("\n");

/**
 * @param {Cell} cell a character of the file
 * @param {Cell[]} lead the new cells before it
 * @returns {Change | undefined}
 */
function changeOf(cell, lead) {
  const tail = [];
  for (let next = cell.next; next?.isNew && !next.leads; next = next.next) if (!next.isDeleted) tail.push(next);
  const hadMarks = openingOf(cell.ownBefore.given) || closingOf(cell.ownAfter.given);
  // A character that is typed for a deleted one takes its place, inside any markup around it.
  const shown = cell.isDeleted ? (tail[0]?.isCharacter ? tail.shift() : undefined) : cell;
  const [opening, closing, after] = shown ? [shown.opening, shown.closing, dangling(shown)] : ["", "", ""];
  if (shown === cell && !(opening || closing || after || hadMarks || lead.length || tail.length)) return undefined;
  return {
    lead: lead.length ? paragraphsOf(lead) : undefined,
    opening: opening || undefined,
    text: shown === cell ? undefined : (shown?.text ?? ""),
    closing: closing || undefined,
    tail: tail.length || after ? paragraphsOf(tail, after) : undefined,
  };
}

/**
 * Opening marks after `cell` that have no character to open before.
 * @param {Cell} cell
 */
export const dangling = ({ after }) => (after.right?.isCharacter ? "" : openingOf(after.marks));

/**
 * @param {Cell[]} cells
 * @param {string} [start]
 */
function paragraphsOf(cells, start = "") {
  const paragraphs = [start];
  for (const cell of cells) {
    if (cell.kind === "break") paragraphs.push(dangling(cell));
    else paragraphs[paragraphs.length - 1] += cell.opening + cell.text + cell.closing + dangling(cell);
  }
  return paragraphs;
}
