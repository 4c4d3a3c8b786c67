// Reading the neighbourhood of a decision again.
//
// Only stops within reach of a pin or an edit take the new reading, and the blocks are fixed. So a book
// shows the same marks after a reload, whatever the order in which its decisions were made.

import { stopOf } from "./marks.js";

/** @import {Proof, Section} from "../protocol.js" */
/** @import {Cell, Gap} from "./cells.js" */

/** The characters that the model sees beyond each end of a block. */
const CONTEXT = 48;
/** How many gaps before and after a decision may change because of it. */
const REACH = { back: 6, ahead: 24 };

/**
 * One gap of each block that can see `gap`.
 * @param {Gap} gap
 */
export function blocksAround(gap) {
  const near = [...gap.beyond(-1, CONTEXT + 1).reverse(), ...gap.beyond(1, CONTEXT + 1), gap];
  const read = near.filter(({ left }) => left?.isRead);
  return read.filter(({ left }, index) => left?.block !== read[index + 1]?.left?.block);
}

/** One block as it stands now. */
export class Revision {
  /** @type {Gap[]} The gaps after the block's characters. */ body;
  /** @type {Section | undefined} What to ask the model, unless no decision is within reach. */ section;
  /** @type {Gap[]} */ #gaps;
  /** @type {Set<Gap>} */ #reached = new Set();

  /** @param {Gap} gap any gap after a character of the block */
  constructor(gap) {
    const block = gap.left?.block;
    const isOwn = (/** @type {Gap | undefined} */ at) => at?.left?.isRead && at.left.block === block;
    let [first, length] = [gap, 1];
    for (let at = gap.step(-1); at && isOwn(at); at = at.step(-1)) [first, length] = [at, length + 1];
    for (let at = gap.step(1); isOwn(at); at = at?.step(1)) length++;
    const [before, rest] = [first.beyond(-1, CONTEXT + 1).reverse(), first.beyond(1, length - 1 + CONTEXT)];
    this.#gaps = [...before, first, ...rest];
    this.body = this.#gaps.slice(before.length, before.length + length);

    this.#gaps.forEach(({ pin, isEdited }, at) => {
      if (pin === undefined && !isEdited) return;
      for (const near of this.#gaps.slice(Math.max(0, at - REACH.back), at + REACH.ahead + 1)) this.#reached.add(near);
    });
    if (this.body.some((at) => this.#reached.has(at))) {
      this.section = sectionOf(this.#gaps, [before.length - 1, rest.length + 1 - length]);
    }
  }

  /** @param {Proof} [proof] the model's answer, if it was asked */
  finish(proof) {
    const start = this.#gaps.indexOf(this.body[0]);
    this.body.forEach((gap, index) => {
      const isReached = proof && this.#reached.has(gap) && gap.pin === undefined;
      const at = start + index;
      gap.revised = isReached ? { stop: stopOf(proof.marks[at] ?? ""), doubt: proof.doubts[at] } : undefined;
    });
  }
}

/**
 * @param {Gap[]} gaps one more than there are characters
 * @param {[number, number]} context
 * @returns {Section}
 */
function sectionOf(gaps, context) {
  const cells = gaps.slice(1).map(({ left }) => /** @type {Cell} */ (left));
  const sources = [...new Set(cells.flatMap(({ piece }) => piece?.section ?? []))];
  /** @type {Section} */
  const section = {
    chars: cells.map((cell) => cell.char).join(""),
    marks: {},
    layout: {},
    pins: gaps.flatMap((gap, at) => (gap.pin === undefined ? [] : [at])),
    context,
    fragment: Boolean(sources.at(-1)?.fragment) && !gaps.at(-1)?.right?.isNew,
    style: sources[0]?.style ?? "Corner",
    words: sources.flatMap(({ words }) => words),
  };
  gaps.forEach(({ pin, given, layout }, at) => {
    if (pin ?? given) section.marks[at] = pin ?? given;
    if (layout) section.layout[at] = layout;
  });
  return section;
}
