// Which marks pair with which, and which gaps are in doubt.

import { hasTwoStops, isPaired, isTitle, mirror, opens, stopOf } from "./marks.js";

/** @import {StopDoubt} from "../protocol.js" */
/** @import {Cell, Gap} from "./cells.js" */

/**
 * A quotation or title mark.
 * @typedef {object} Paired
 * @property {Gap} gap
 * @property {string} glyph
 * @property {Paired} [partner]
 * @property {Paired} [outer] for an opener, that of the quotation around it
 * @property {boolean} [isCarried] the quotation goes on in the next paragraph, which opens it again
 */

/** @typedef {{pairs: Map<Gap, Paired[]>, doubts: Map<Gap, Doubt>, pins: number}} Survey */

/**
 * `changed` says that the model has changed the stop since it was first shown as `stop`.
 * @typedef {StopDoubt
 *   | {kind: "changed", stop: string}
 *   | {kind: "doubled", stop: string}
 *   | {kind: "unpaired", mark: Paired}
 *   | {kind: "mismatched", mark: Paired}
 *   | {kind: "guessed"}} Doubt
 */

/** An opener this far down among the open ones is not looked for, which keeps the time linear. */
const DEEPEST = 16;

/**
 * @param {Cell} first
 * @returns {Survey}
 */
export function survey(first) {
  /** @type {Survey} */ const found = { pairs: new Map(), doubts: new Map(), pins: 0 };
  /** @type {Paired[][]} */ const paragraphs = [];
  for (let /** @type {Cell | undefined} */ cell = first; cell; cell = cell.next) {
    if (cell.isDeleted) continue;
    if (cell.kind === "break") paragraphs.push(surveyFlow(cell.after, found));
    else if (!cell.before.left) surveyFlow(cell.before, found);
  }
  pairAcross(paragraphs);
  for (const [gap, marks] of found.pairs) {
    const alone = marks.find((mark) => !mark.partner && !mark.isCarried);
    const unlike = marks.find(({ glyph, partner }) => partner && !opens(glyph) && partner.glyph !== mirror(glyph));
    if (alone) found.doubts.set(gap, { kind: "unpaired", mark: alone });
    else if (unlike) found.doubts.set(gap, { kind: "mismatched", mark: unlike });
    else if (gap.guess) found.doubts.set(gap, { kind: "guessed" });
  }
  return found;
}

/**
 * @param {Gap} start
 * @param {Survey} found
 * @returns {Paired[]} the flow's paired marks
 */
function surveyFlow(start, found) {
  /** @type {Paired[]} */ const all = [];
  /** @type {Paired[]} */ const open = [];
  for (let /** @type {Gap | undefined} */ gap = start; gap; gap = gap.step(1)) {
    const { marks } = gap;
    const doubt = gap.pin === undefined ? doubtAboutStop(gap, marks) : undefined;
    if (doubt) found.doubts.set(gap, doubt);
    if (gap.pin !== undefined) found.pins++;
    if (!marks || marks === "，" || marks === "。") continue;
    const here = gap;
    const paired = [...marks].filter(isPaired).map((glyph) => ({ gap: here, glyph }));
    if (paired.length) found.pairs.set(gap, paired);
    for (const mark of paired) pairWithin(mark, open);
    all.push(...paired);
  }
  return all;
}

/**
 * @param {Gap} gap
 * @param {string} marks
 * @returns {Doubt | undefined}
 */
function doubtAboutStop({ revised, drafted, draftDoubt, owner }, marks) {
  if (hasTwoStops(marks)) return { kind: "doubled", stop: stopOf(marks) };
  if (!revised) return draftDoubt;
  return revised.stop === stopOf(drafted) || owner?.isNew ? revised.doubt : { kind: "changed", stop: stopOf(drafted) };
}

/**
 * @param {Paired} mark
 * @param {Paired[]} open the openers that wait for a partner
 */
function pairWithin(mark, open) {
  const near = open.slice(-DEEPEST).reverse();
  if (opens(mark.glyph)) {
    mark.outer = near.find(({ glyph }) => !isTitle(glyph));
    open.push(mark);
    return;
  }
  const alike = near.findIndex(({ glyph }) => glyph === mirror(mark.glyph));
  if (alike < 0 && (!near.length || isTitle(near[0].glyph) !== isTitle(mark.glyph))) return;
  const [opener] = open.splice(-1 - Math.max(alike, 0));
  [mark.partner, opener.partner] = [opener, mark];
}

/**
 * A long quotation may be closed in a later paragraph, whether or not each one opens it again.
 * @param {Paired[][]} paragraphs
 */
function pairAcross(paragraphs) {
  /** @type {Map<string, {opener: Paired, number: number, carried: Paired[]}>} */ const waiting = new Map();
  paragraphs.forEach((marks, number) => {
    for (const mark of marks.filter(({ glyph }) => !isTitle(glyph))) {
      const shape = opens(mark.glyph) ? mark.glyph : mirror(mark.glyph);
      const earlier = (waiting.get(shape)?.number ?? number) < number ? waiting.get(shape) : undefined;
      if (!opens(mark.glyph) && (mark.partner || !earlier)) continue;
      if (earlier) waiting.delete(shape);
      const reopens = earlier?.number === number - 1 && opens(mark.glyph) && !mark.gap.step(-1);
      const carried = earlier && (reopens || !opens(mark.glyph)) ? earlier.carried : [];
      if (earlier && reopens) carried.push(earlier.opener);
      if (earlier && !opens(mark.glyph)) [mark.partner, earlier.opener.partner] = [earlier.opener, mark];
      if (mark.partner) for (const opener of carried) opener.isCarried = true;
      else waiting.set(shape, { opener: mark, number, carried });
    }
  });
}
