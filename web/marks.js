// The marks of one gap, written as a string such as ：「 or 》。」

const STOP = /[，。、；：？！]/u;
const PAIRED = { "「": /[「『“‘]/u, "」": /[」』”’]/u, "《": /《/u, "》": /》/u };

export const stopOf = (marks) => marks.match(STOP)?.[0] ?? "";

/** The marks that cling to the character before the gap, and those that cling to the one after. */
export function halves(marks) {
  const cut = marks.search(/[「『“‘《]/u);
  return cut < 0 ? [marks, ""] : [marks.slice(0, cut), marks.slice(cut)];
}

/** `marks` with its stop replaced by `stop`, which may be empty. */
export function withStop(marks, stop) {
  if (stopOf(marks)) return marks.replace(STOP, stop);
  const [closing, opening] = halves(marks);
  // The end of a sentence goes inside a quotation, and a lesser pause outside.
  return /[。？！]/u.test(stop) ? marks.replace(/^》?/u, (title) => title + stop) : closing + stop + opening;
}

/** `marks` with one more of 「 」 《 》, in writing order. */
export function withPaired(marks, mark) {
  const [closing, opening] = halves(marks);
  if (mark === "》") return mark + marks;
  if (mark === "《") return marks + mark;
  if (mark === "「") return closing + mark + opening;
  return withStop(withStop(closing, "") + mark, stopOf(closing)) + opening;
}

export function togglePaired(marks, mark) {
  return PAIRED[mark].test(marks) ? marks.replace(PAIRED[mark], "") : withPaired(marks, mark);
}

/** What a mark is, whatever its glyph: 『 and “ are both 「. */
export const kindOf = (glyph) => Object.keys(PAIRED).find((mark) => PAIRED[mark].test(glyph)) ?? glyph;

/** Vertical text takes corner brackets in either script. */
export const upright = (glyph) => ({ "“": "「", "”": "」", "‘": "『", "’": "』" })[glyph] ?? glyph;
