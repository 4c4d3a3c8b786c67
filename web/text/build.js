// From the engine's account of a file to linked cells.

import { Cell, Gap } from "./cells.js";
import { closingOf, openingOf } from "./marks.js";

/** @import {Opened, Paragraph, Passage} from "../protocol.js" */
/** @import {Piece} from "./cells.js" */

/** The characters that the model reads again together. */
const BLOCK = 160;

/**
 * @typedef {object} Built
 * @property {Cell} first a break
 * @property {Cell} last a break that begins no paragraph
 * @property {Cell[]} characters those of the file, by offset
 * @property {Cell[]} breaks
 * @property {Piece[]} pieces in the order of the page
 */

/**
 * @param {Opened} opened
 * @returns {Built}
 */
export function build({ passages, paragraphs }) {
  const builder = new Builder();
  const readers = passages.map((passage) => new PassageReader(passage));
  for (const paragraph of paragraphs) {
    builder.addBreak(paragraph);
    for (const piece of paragraph.pieces) {
      if (Array.isArray(piece)) builder.addRun(readers[piece[0]], piece[2] - piece[1]);
      else if (piece === "rest") builder.addFixed("rest", "");
      else if (piece.offset === null) builder.addFixed("fixed", piece.text);
      else builder.addSign(piece.offset, piece.text, paragraph.kind === "heading");
    }
  }
  const { characters, breaks, pieces } = builder;
  return { last: builder.addBreak(undefined), first: breaks[0], characters, breaks, pieces };
}

/** How far a passage has been laid out. */
class PassageReader {
  index = 0;
  /** The same place in the characters of `piece`. */
  at = 0;
  /** @type {string[]} */ chars = [];
  /** @type {Piece | undefined} */ piece;
  /** The end of a note's flow so far. */
  end = new Gap();
  #taken = 0;

  /** @param {Passage} passage */
  constructor(passage) {
    this.passage = passage;
  }

  /** The piece that holds the next character. */
  currentPiece() {
    if (this.piece && this.at < this.chars.length - this.piece.section.context[1]) return this.piece;
    const section = this.passage.sections[this.#taken++];
    [this.chars, this.at] = [[...section.chars], section.context[0]];
    return (this.piece = { section, cells: [], isMarked: false });
  }
}

class Builder {
  /** @type {Cell[]} */ characters = [];
  /** @type {Cell[]} */ breaks = [];
  /** @type {Piece[]} */ pieces = [];
  /** @type {Cell | undefined} */ #last;
  /** The end of the paragraph's own flow so far. */
  #end = new Gap();

  /** @param {Cell} cell */
  #append(cell) {
    cell.previous = this.#last;
    if (this.#last) this.#last.next = cell;
    cell.before.right = cell;
    if (!cell.before.left?.isCharacter) cell.before.first = cell;
    if (cell.isCharacter) this.characters.push(cell);
    return (this.#last = cell);
  }

  /** @param {Paragraph | undefined} paragraph */
  addBreak(paragraph) {
    const cell = this.#append(new Cell("break", `¶${paragraph?.parting?.end}`, "\n", this.#end));
    cell.paragraph = paragraph;
    this.#end = cell.after;
    this.breaks.push(cell);
    return cell;
  }

  /**
   * @param {"fixed" | "rest"} kind
   * @param {string} text
   */
  addFixed(kind, text) {
    this.#append(new Cell(kind, "", text, new Gap()));
  }

  /**
   * @param {number} offset
   * @param {string} text
   * @param {boolean} isHeading
   */
  addSign(offset, text, isHeading) {
    const last = this.#last;
    const before = isHeading ? this.#end : last?.kind === "sign" ? last.after : new Gap();
    const cell = this.#append(new Cell("sign", offset, text, before));
    cell.isSmall = last?.kind === "note";
    if (isHeading) this.#end = cell.after;
  }

  /**
   * @param {PassageReader} reader
   * @param {number} length
   */
  addRun(reader, length) {
    const { note, offsets, spellings } = reader.passage;
    if (note && this.#last?.kind === "sign") this.#last.isSmall = true;
    for (const end = reader.index + length; reader.index < end; reader.index++, reader.at++) {
      const piece = reader.currentPiece();
      const { index, at, chars } = reader;
      const before = note ? reader.end : this.#end;
      const cell = this.#append(new Cell(note ? "note" : "text", offsets[index], chars[at], before));
      cell.text = spellings[index] ?? cell.char;
      cell.block = Math.floor(index / BLOCK);
      cell.piece = piece;
      if (piece.cells.push(cell) === 1) this.pieces.push(piece);
      const { marks, layout } = piece.section;
      before.given = before.drafted = before.given + openingOf(marks[at] ?? "");
      cell.after.given = cell.after.drafted = closingOf(marks[at + 1] ?? "");
      cell.after.layout = layout[at + 1];
      if (note) reader.end = cell.after;
      else this.#end = cell.after;
    }
  }
}
