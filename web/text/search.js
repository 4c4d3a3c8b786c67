// Finding a phrase whatever marks, signs and notes stand in it, in either script.

import { cellsFrom } from "./cells.js";

/** @import {Book} from "./book.js" */
/** @import {Cell} from "./cells.js" */

const LETTER = /[\p{L}\p{N}\p{Co}□■]/u;

export class Search {
  #fold;
  /** @type {Map<string, string>} */ #keys = new Map();

  /** @param {Record<string, string>} fold the simplified form of each traditional and variant character */
  constructor(fold) {
    this.#fold = fold;
  }

  /**
   * What is compared of one cell or typed character. It is empty for a mark.
   * @param {string} text
   */
  #keyOf(text) {
    let key = this.#keys.get(text);
    if (key === undefined) {
      const letters = [...text.normalize("NFKC").toLowerCase()].filter((sign) => LETTER.test(sign));
      this.#keys.set(text, (key = letters.map((letter) => this.#fold[letter] ?? letter).join("")));
    }
    return key;
  }

  /**
   * The cells of each place where `phrase` stands, in the order of the page.
   * @param {Book} book
   * @param {string} phrase
   */
  find(book, phrase) {
    const wanted = [...phrase].map((sign) => this.#keyOf(sign)).join("");
    if (!wanted) return [];
    const cells = [...cellsFrom(book.first)];
    const keys = cells.map((cell) => this.#keyOf(cell.text));
    // A phrase may be read with the notes and sigla in it, or across them.
    const readings = [() => true, (/** @type {Cell} */ cell) => cell.kind === "text"];
    /** @type {Map<number, Cell[]>} */ const places = new Map();
    for (const isRead of cells.every((cell, at) => !keys[at] || cell.kind === "text") ? [readings[0]] : readings) {
      /** @type {number[]} For each unit of the string, its cell. */ const owners = [];
      const read = keys.map((key, at) => (isRead(cells[at]) ? key : ""));
      read.forEach((key, at) => {
        for (let unit = 0; unit < key.length; unit++) owners.push(at);
      });
      const text = read.join("");
      for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + wanted.length)) {
        places.set(
          owners[at],
          [...new Set(owners.slice(at, at + wanted.length))].map((index) => cells[index]),
        );
      }
    }
    return [...places].sort(([a], [b]) => a - b).map(([, place]) => place);
  }
}
