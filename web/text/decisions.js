// What the editor can decide about the marks of one gap.

import { hasClosingQuote, hasStopInside, mirror, placeStop, stopOf, withPaired, withStop } from "./marks.js";
import { placeForPartner, removePair } from "./pairs.js";

/** @import {Gap} from "./cells.js" */
/** @import {Pen} from "./pen.js" */
/** @import {Doubt} from "./survey.js" */

/**
 * @param {Pen} pen
 * @param {Gap} gap
 * @param {string} stop
 */
export function setStop(pen, gap, stop) {
  if (!gap.step(-1)) return;
  const [{ marks }, own] = [gap, stopOf(gap.marks)];
  if (gap.pin === undefined) pen.pin(gap, own === stop ? withStop(marks, stop) : withStop(withStop(marks, ""), stop));
  // In a gap that the editor is working on, marks stand in the order in which they are typed.
  else pen.pin(gap, own && own !== stop ? withStop(marks, stop) : placeStop(marks, stop, false));
}

/** @param {Gap} gap */
export const canTurn = ({ marks }) => Boolean(stopOf(marks)) && hasClosingQuote(marks);

/**
 * Turns 。」 into 」。 or back.
 * @param {Pen} pen
 * @param {Gap} gap
 */
export function turn(pen, gap) {
  pen.pin(gap, placeStop(gap.marks, stopOf(gap.marks), !hasStopInside(gap.marks)));
}

/**
 * Removes what the doubt is about; or else the stop; or, if there is none, the pairs that end here.
 * @param {Pen} pen
 * @param {Gap} gap
 * @param {Doubt} [doubt]
 */
export function clear(pen, gap, doubt) {
  const pairs = pen.pairsAt(gap);
  const doubted = pairs.filter((mark) => (doubt && "mark" in doubt ? mark === doubt.mark : mark.glyph === gap.guess));
  const isAboutStop = !doubted.length && (stopOf(gap.marks) || doubt);
  if (!isAboutStop) for (const mark of doubted.length ? doubted : pairs) removePair(pen, mark);
  pen.pin(gap, isAboutStop ? withStop(gap.marks, "") : gap.marks);
}

/**
 * Hands a gap back to the model, and takes away the partners that its marks were given.
 * @param {Pen} pen
 * @param {Gap} gap
 */
export function release(pen, gap) {
  for (const { glyph, partner } of pen.pairsAt(gap)) {
    const isBrought = partner && !gap.drafted.includes(glyph) && !partner.gap.drafted.includes(partner.glyph);
    if (isBrought) pen.pair(partner.gap, partner.gap.marks.replace(partner.glyph, ""));
  }
  pen.pin(gap, null);
}

/**
 * @param {Pen} pen
 * @param {Gap} gap
 * @param {Doubt} doubt
 */
export function takeSuggestion(pen, gap, doubt) {
  if (doubt.kind === "guessed") return pen.pin(gap, gap.marks);
  if (doubt.kind === "unpaired" || doubt.kind === "mismatched") {
    const { glyph, partner } = doubt.mark;
    const place = partner ? undefined : placeForPartner(pen, doubt.mark);
    pen.pair(gap, place ? gap.marks : gap.marks.replace(glyph, partner ? mirror(partner.glyph) : ""));
    if (place) pen.pair(place, withPaired(place.marks, mirror(glyph)));
    return;
  }
  const to = doubt.kind === "fault" && doubt.shift ? gap.step(doubt.shift) : undefined;
  pen.pin(gap, withStop(gap.marks, to ? "" : doubt.stop));
  if (to) pen.pin(to, withStop(to.marks, doubt.stop));
}
