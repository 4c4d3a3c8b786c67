// Setting, moving and removing quotation and title marks, two at a time.

import { endsSentence, isCurly, isInner, isTitle, mirror, opens, quoteLike, stopOf, withPaired } from "./marks.js";

/** @import {Gap} from "./cells.js" */
/** @import {Pen} from "./pen.js" */
/** @import {Paired} from "./survey.js" */

/** How many characters away a partner is sought. */
const LONGEST_TITLE = 12;
const LONGEST_QUOTATION = 400;
/** And how far away a mark that is there already may be. */
const FARTHEST = 6000;
/** A place for a partner loses this much of its merit with each character between. */
const FADING = 0.99;

/**
 * Sets `typed` in `gap` together with its partner. If it is there already, the pair goes.
 * @param {Pen} pen
 * @param {Gap} gap
 * @param {string} typed one of 「」『』《》
 * @param {Gap} [last] where the step before was taken
 */
export function togglePair(pen, gap, typed, last) {
  const direction = opens(typed) ? 1 : -1;
  if (!gap.step(direction)) return;
  const own = pen.pairsAt(gap).filter(({ glyph }) => faces(glyph, typed));
  const present =
    own.find(({ glyph }) => isInner(glyph) === isInner(typed)) ??
    own.find((mark) => !isInner(typed) && (opens(typed) || isGuess(mark)));
  if (!present) return setPair(pen, gap, typed);
  // Whoever has just set one half means the other half to stay.
  const other = present.partner?.gap;
  const isAwaited = other?.pin !== undefined && (gap.pin === undefined || (other === last && direction < 0));
  if (isGuess(present) || isAwaited) return pen.pin(gap, gap.marks);
  removePair(pen, present);
  pen.pin(gap, gap.marks);
}

/**
 * @param {Pen} pen
 * @param {Paired} mark
 */
export function removePair(pen, mark) {
  const halves = mark.partner ? [mark, mark.partner] : [mark];
  for (const { gap, glyph } of halves) pen.pair(gap, gap.marks.replace(glyph, ""));
  if (mark.partner && !isTitle(mark.glyph)) nestBetween(pen, mark.gap, mark.partner.gap);
}

/**
 * The likeliest place for the partner that `mark` lacks, unless it is better removed.
 * @param {Pick<Pen, "pairsAt">} pen
 * @param {Paired} mark
 */
export function placeForPartner(pen, { gap, glyph }) {
  const place = likeliestPlace(lookOut(pen, gap, glyph).places, glyph);
  return isTitle(glyph) && !place?.leanings?.[usual(mirror(glyph))] ? undefined : place;
}

/**
 * @param {Pen} pen
 * @param {Gap} gap
 * @param {string} typed
 */
function setPair(pen, gap, typed) {
  const { places, partner, boundary } = lookOut(pen, gap, typed);
  const moved = partner?.partner;
  const place = partner?.gap ?? likeliestPlace(places, typed);
  const curly = (gap.left?.piece ?? gap.right?.piece)?.section.style === "Curly";
  const inner = isInner(typed) || Boolean(boundary && !isTitle(boundary.glyph) && !isInner(boundary.glyph));
  const glyph = partner ? mirror(partner.glyph) : isTitle(typed) ? typed : quoteLike(typed, { inner, curly });

  pen.pin(gap, withPaired(gap.marks, glyph));
  if (moved) pen.pair(moved.gap, moved.gap.marks.replace(moved.glyph, ""));
  if (place && !partner) pen.pair(place, withPaired(place.marks, mirror(glyph)), mirror(glyph));
  const farEnd = moved?.gap ?? place;
  if (farEnd && !isTitle(glyph)) nestBetween(pen, gap, farEnd);
}

/**
 * Looks from `gap` towards the side where the partner of `typed` belongs.
 * @param {Pick<Pen, "pairsAt">} pen
 * @param {Gap} gap
 * @param {string} typed
 * @returns {{places: Gap[], partner?: Paired, boundary?: Paired}} a mark that is to be the partner, giving up
 *   any that it has; or else the gaps where a new one would nest, and the mark at which those end
 */
function lookOut(pen, gap, typed) {
  const direction = opens(typed) ? 1 : -1;
  const gaps = gap.beyond(direction, FARTHEST);
  const marksIn = (/** @type {Gap} */ at) => (direction > 0 ? pen.pairsAt(at) : pen.pairsAt(at).toReversed());
  const isAnswer = (/** @type {Paired} */ mark) => faces(mirror(mark.glyph), typed);
  const unsure = gaps.flatMap(marksIn).find((mark) => isAnswer(mark) && mark.partner && isGuess(mark.partner));
  if (unsure && (!isInner(typed) || isInner(unsure.glyph))) return { places: [], partner: unsure };

  const places = [];
  let [depth, hasPassedStop] = [0, false];
  for (const at of gaps) {
    if (depth === 0) places.push(at);
    for (const mark of marksIn(at)) {
      const isOnLevel = !isInner(typed) || isInner(mark.glyph);
      if (opens(mark.glyph) === opens(typed)) {
        const isNear = isTitle(typed) ? !hasPassedStop && !stopOf(at.marks) : direction < 0;
        const isLoose = at.pin === undefined && !at.given.includes(mark.glyph) && at === places.at(-1);
        const yields = faces(mark.glyph, typed) && isOnLevel && isNear && isLoose && depth === 0;
        if (yields && mark.partner) return { places, partner: mark.partner };
        if (mark.partner) depth++;
      } else if (depth > 0 && mark.partner) {
        if (--depth === 0) places.push(at);
      } else if (mark.partner?.gap !== gap || (isInner(typed) && !isTitle(mark.glyph))) {
        // An opening quotation mark inside a quotation begins another. Any other mark moves its like.
        const yields = !mark.partner || (isOnLevel && (isTitle(typed) || direction < 0));
        if (isAnswer(mark) && yields) return { places, partner: mark };
        if (mark.partner) return { places, boundary: mark };
      }
    }
    hasPassedStop ||= Boolean(stopOf(at.marks));
  }
  return { places };
}

/**
 * @param {Gap[]} places nearest first
 * @param {string} glyph the mark that needs a partner
 */
function likeliestPlace(places, glyph) {
  const end = places.findIndex(({ marks }) => {
    return isTitle(glyph) ? stopOf(marks) : endsSentence(marks) || (!opens(glyph) && stopOf(marks) === "：");
  });
  const near = places.slice(0, isTitle(glyph) ? Math.min(LONGEST_TITLE, end + 1 || Infinity) : LONGEST_QUOTATION);
  const merits = near.map(({ leanings }, index) => (leanings?.[usual(mirror(glyph))] ?? 0) * FADING ** index);
  const best = Math.max(0, ...merits);
  return best > 0 ? near[merits.indexOf(best)] : (near[end] ?? near.at(-1));
}

/**
 * Gives each quotation between two gaps the glyphs of its depth, since a pair around it has come or gone.
 * @param {Pen} pen
 * @param {Gap} one
 * @param {Gap} other
 */
function nestBetween(pen, one, other) {
  const gaps = [one.beyond(1), other.beyond(1)].map((gaps, side) => {
    return gaps.slice(0, Math.max(0, gaps.indexOf(side ? one : other)));
  });
  const marks = gaps.flat().flatMap((gap) => pen.pairsAt(gap));
  for (const opener of marks.filter(({ glyph }) => opens(glyph) && !isTitle(glyph))) {
    const shape = { inner: Boolean(opener.outer && !isInner(opener.outer.glyph)), curly: isCurly(opener.glyph) };
    for (const mark of opener.partner ? [opener, opener.partner] : []) {
      const glyph = quoteLike(mark.glyph, shape);
      if (glyph !== mark.glyph) pen.pair(mark.gap, mark.gap.marks.replace(mark.glyph, glyph));
      mark.glyph = glyph;
    }
  }
}

/**
 * Whether two marks are of one kind, and both open or both close.
 * @param {string} one
 * @param {string} other
 */
const faces = (one, other) => opens(one) === opens(other) && isTitle(one) === isTitle(other);

/** @param {Paired} mark */
const isGuess = ({ gap, glyph }) => gap.guess === glyph;

/**
 * The glyph by which the engine names a mark.
 * @param {string} glyph
 */
const usual = (glyph) => (isTitle(glyph) ? "》《" : "」「")[+opens(glyph)];
