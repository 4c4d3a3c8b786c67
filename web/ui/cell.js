// How one cell looks: its opening marks, its character and its closing marks.

import { dangling } from "../text/changes.js";
import { endsSentence, upright } from "../text/marks.js";
import { element } from "./dom.js";

/** @import {Cell, Gap} from "../text/cells.js" */
/** @import {Caret} from "../text/typing.js" */

/**
 * What decides the look of a cell, besides the cell.
 * @typedef {object} Scene
 * @property {Map<Gap, unknown>} doubts
 * @property {Caret | undefined} cursor
 * @property {boolean} isEditing
 * @property {boolean} isVertical
 * @property {Map<Cell, string>} found the class of each cell that the search has found
 */

/** @typedef {string | {className: string, children: Look[]}} Look A text, or a span. */

/**
 * @param {Cell} cell
 * @param {Scene} scene
 * @returns {Look}
 */
export function lookOf(cell, scene) {
  const { before, after, kind } = cell;
  if (kind === "rest") return span(endsSentence(cell.next?.before.marks ?? "") ? "rest" : "");
  const caret = (/** @type {boolean} */ isHere) => (isHere && scene.isEditing ? [span("caret cursor")] : []);
  const { gap: at, late } = scene.cursor ?? {};
  if (kind === "break") {
    const isEmpty = !after.right?.isCharacter;
    return span("cell", ...(isEmpty ? [...side(after, after.marks, true, scene), ...caret(at === after)] : []));
  }
  const [opening, closing] = [cell.opening, cell.closing + dangling(cell)];
  const isFirst = !before.left?.isCharacter;
  const classes = [
    "cell",
    kind === "note" || cell.isSmall ? "note" : "",
    cell.isNew ? "new" : "",
    scene.found.get(cell),
  ];
  return span(
    classes.filter(Boolean).join(" "),
    ...caret(at === before && isFirst && !late),
    ...side(before, opening, !opening && isFirst, scene),
    ...caret(at === before && Boolean(late)),
    cell.text,
    ...caret(at === after && !late),
    ...side(after, closing, !closing && !after.marks, scene),
    ...caret(at === after && Boolean(late) && !after.right?.isCharacter),
  );
}

/**
 * @param {string} className
 * @param {Look[]} children
 * @returns {Look}
 */
const span = (className, ...children) => ({ className, children });

/**
 * The marks that a gap has on one side of a character.
 * @param {Gap} gap
 * @param {string} glyphs
 * @param {boolean} standsForEmpty whether to show the gap's state here even without marks
 * @param {Scene} scene
 * @returns {Look[]}
 */
function side(gap, glyphs, standsForEmpty, { doubts, cursor, isEditing, isVertical }) {
  if (!glyphs && !standsForEmpty) return [];
  const isPinned = gap.pin !== undefined;
  const isCursor = cursor?.gap === gap && !isEditing;
  const states = (isPinned ? " pinned" : "") + (doubts.has(gap) ? " doubt" : "") + (isCursor ? " cursor" : "");
  const mark = (/** @type {string} */ glyph) =>
    span(isPinned ? "" : gap.given.includes(glyph) ? "given" : "ours", isVertical ? upright(glyph) : glyph);
  return glyphs || states ? [span(`gap${states}`, ...[...glyphs].map(mark))] : [];
}

/**
 * @param {Look} look
 * @returns {Node | string}
 */
export function render(look) {
  if (typeof look === "string") return look;
  return element("span", look.className, ...look.children.map(render));
}

/**
 * A string that is the same for two looks only if they are alike.
 * @param {Look} look
 * @returns {string}
 */
export const signature = (look) =>
  typeof look === "string" ? look : `${look.className}(${look.children.map(signature)})`;
