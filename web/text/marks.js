// The marks of one gap, written as a string such as ：「 or 》。」

const STOP = /[，。、；：？！]/u;
const STOPS = new RegExp(STOP, "gu");
const OPENERS = "「『“‘《〈";
const CLOSERS = "」』”’》〉";
const OPENER = new RegExp(`[${OPENERS}]`, "gu");
const NOT_OPENER = new RegExp(`[^${OPENERS}]`, "gu");
const CLOSING_QUOTE = /[」』”’]/u;

/** @param {string} glyph */
export const isStop = (glyph) => STOP.test(glyph);
/** @param {string} glyph */
export const opens = (glyph) => OPENERS.includes(glyph);
/** @param {string} glyph */
export const isPaired = (glyph) => opens(glyph) || CLOSERS.includes(glyph);
/** @param {string} glyph */
export const isMark = (glyph) => isStop(glyph) || isPaired(glyph);
/** @param {string} glyph */
export const isTitle = (glyph) => "《》〈〉".includes(glyph);
/** @param {string} glyph */
export const isInner = (glyph) => "『』‘’".includes(glyph);
/** @param {string} glyph */
export const isCurly = (glyph) => "“”‘’".includes(glyph);
/** @param {string} marks */
export const endsSentence = (marks) => /[。？！]/u.test(marks);

/**
 * The other half of a pair.
 * @param {string} glyph
 */
export const mirror = (glyph) => CLOSERS[OPENERS.indexOf(glyph)] ?? OPENERS[CLOSERS.indexOf(glyph)];

/**
 * A quotation mark that faces as `glyph` does.
 * @param {string} glyph
 * @param {{inner: boolean, curly: boolean}} shape
 */
export const quoteLike = (glyph, { inner, curly }) => (opens(glyph) ? OPENERS : CLOSERS)[+inner + 2 * +curly];

/**
 * Vertical text takes corner brackets in either script.
 * @param {string} glyph
 */
export const upright = (glyph) => (isCurly(glyph) ? quoteLike(glyph, { inner: isInner(glyph), curly: false }) : glyph);

/** @param {string} marks */
export const stopOf = (marks) => marks.match(STOP)?.[0] ?? "";
/** @param {string} marks */
export const hasTwoStops = (marks) => marks.length > 1 && (marks.match(STOPS)?.length ?? 0) > 1;
/** @param {string} marks */
export const hasClosingQuote = (marks) => CLOSING_QUOTE.test(marks);

/**
 * The marks that cling to the character before the gap.
 * @param {string} marks
 */
export const closingOf = (marks) => marks && marks.replace(OPENER, "");

/**
 * The marks that cling to the character after the gap.
 * @param {string} marks
 */
export const openingOf = (marks) => marks && marks.replace(NOT_OPENER, "");

/**
 * `marks` with `stop` as its only stop, in the place of the one that it has.
 * @param {string} marks
 * @param {string} stop may be empty
 */
export function withStop(marks, stop) {
  const at = marks.search(STOP);
  if (at >= 0) return marks.slice(0, at) + stop + marks.slice(at).replace(STOPS, "");
  // The end of a sentence goes inside a quotation, and a lesser pause outside.
  return placeStop(marks, stop, endsSentence(stop));
}

/**
 * @param {string} marks
 * @param {string} stop
 * @param {boolean} isInside whether the stop goes before the closing quotation marks
 */
export function placeStop(marks, stop, isInside) {
  const closing = closingOf(marks).replace(STOPS, "");
  const at = isInside && hasClosingQuote(closing) ? closing.search(CLOSING_QUOTE) : closing.length;
  return closing.slice(0, at) + stop + closing.slice(at) + openingOf(marks);
}

/** @param {string} marks */
export const hasStopInside = (marks) => STOP.test(marks) && marks.search(STOP) < marks.search(CLOSING_QUOTE);

/**
 * `marks` with one more quotation or title mark, in writing order.
 * @param {string} marks
 * @param {string} glyph
 */
export function withPaired(marks, glyph) {
  const depth = (/** @type {string} */ mark) => (isTitle(mark) ? 2 : +isInner(mark));
  const closing = [...withStop(closingOf(marks), "")];
  const opening = [...openingOf(marks)];
  if (opens(glyph)) return closingOf(marks) + [...opening, glyph].sort((a, b) => depth(a) - depth(b)).join("");
  const paired = [...closing, glyph].sort((a, b) => depth(b) - depth(a)).join("") + opening.join("");
  return placeStop(paired, stopOf(marks), hasClosingQuote(marks) ? hasStopInside(marks) : endsSentence(marks));
}
