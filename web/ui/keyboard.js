// From keys and input methods to the editor's commands.
//
// An input method needs a text field, so a small one follows the cursor and has the focus.

import { isCurly, isInner, isMark, isPaired, mirror, quoteLike } from "../text/marks.js";
import { say } from "../words/say.js";
import { byId } from "./dom.js";
import { notify, on } from "./notices.js";

/** @import {Action, Editor} from "./editor.js" */

/** The marks on the palette, each with its key. */
export const MARK_KEYS = new Map(
  [..."，。、；：？！「」『』《》"].map((mark, index) => [mark, ",.\\;:?![]{}<>"[index]]),
);

/** What input methods give for those keys, besides the marks themselves. */
const OTHER_FORMS = new Map(
  [..."．｡､【】［］｛｝〈〉＜＞"].map((sign, index) => [sign, "。。、「」「」『』《》《》"[index]]),
);

/** @type {Record<"marking" | "editing", [Action, ...string[]][]>} The first key is the one shown. */
export const ACTION_KEYS = {
  marking: [
    ["clear", "x", "Backspace", "Delete"],
    ["keep", "Enter"],
    ["swap", "s"],
    ["turn", "o"],
    ["release", "r"],
    ["edit", "e"],
    ["undo", "u", "Ctrl+z"],
    ["redo", "y", "Ctrl+y", "Ctrl+Z"],
    ["previous", "p", "Shift+Space"],
    ["next", "Space", "n"],
  ],
  editing: [
    ["erase", "Backspace"],
    ["eraseAhead", "Delete"],
    ["split", "Enter"],
    ["undo", "Ctrl+z"],
    ["redo", "Ctrl+y", "Ctrl+Z"],
    ["done", "Escape"],
  ],
};

/** How many screens each scrolls. The focus is in the field, so the browser would not. */
const SCROLL_KEYS = new Map(Object.entries({ PageDown: 0.9, PageUp: -0.9, End: 1e6, Home: -1e6 }));

const field = () => byId("typing", HTMLTextAreaElement);

/** Gives the keys to the text. */
export const focusText = () => field().focus({ preventScroll: true });

/**
 * Puts the field at the cursor, where an input method then shows its candidates.
 * @param {Editor} editor
 */
export function placeField(editor) {
  const box = (editor.leaf.cursorNode() ?? byId("leaf")).getBoundingClientRect();
  const within = (/** @type {number} */ at, /** @type {number} */ most) => `${Math.max(0, Math.min(at, most - 48))}px`;
  Object.assign(field().style, { left: within(box.left, innerWidth), top: within(box.top, innerHeight) });
  // A phone's keyboard is wanted only for characters.
  field().inputMode = !editor.isEditing && matchMedia("(pointer: coarse)").matches ? "none" : "text";
}

/**
 * @param {Editor} editor
 * @param {AbortSignal} signal
 */
export function listenToKeys(editor, signal) {
  const takeTyped = () => {
    const text = field().value;
    field().value = "";
    return text && take(editor, text);
  };
  on(document, "keydown", (event) => press(editor, event), signal);
  on(field(), "input", (event) => event instanceof InputEvent && !event.isComposing && takeTyped(), signal);
  on(field(), "compositionend", takeTyped, signal);
}

/**
 * @param {Editor} editor
 * @param {KeyboardEvent} event
 */
function press(editor, event) {
  const target = /** @type {Element} */ (event.target);
  const isForControl =
    target.closest("select, input, dialog") || (target.closest("button") && /^( |Enter)$/.test(event.key));
  // Safari ends a composition before the key that confirms it, which only the old code tells apart.
  if (isForControl || event.isComposing || event.keyCode === 229) return undefined;
  const key = keyName(event);
  const arrows = editor.leaf.isVertical ? ["Down", "Up", "Left", "Right"] : ["Right", "Left", "Down", "Up"];
  const arrow = arrows.findIndex((name) => key === `Arrow${name}`);
  const command = arrow < 0 ? commandFor(editor, key) : () => editor.move(arrow % 2 ? -1 : 1, arrow > 1);
  if (command) event.preventDefault();
  else if (key.length === 1 && target !== field()) focusText();
  return command?.();
}

/** @param {KeyboardEvent} event */
function keyName(event) {
  const { key, shiftKey } = event;
  // AltGr, which types [ ] \ on many keyboards, also reports Ctrl and Alt.
  const isPlain = event.getModifierState("AltGraph") || !(event.ctrlKey || event.metaKey || event.altKey);
  const letter = /^[a-z]$/i.test(key) ? (shiftKey ? key.toUpperCase() : key.toLowerCase()) : key;
  if (!isPlain) return event.altKey ? "" : `Ctrl+${letter}`;
  return key === " " ? (shiftKey ? "Shift+Space" : "Space") : letter;
}

/**
 * @param {Editor} editor
 * @param {string} key
 * @returns {(() => unknown) | undefined}
 */
function commandFor(editor, key) {
  const [action] =
    ACTION_KEYS[editor.isEditing ? "editing" : "marking"].find(([, ...keys]) => keys.includes(key)) ?? [];
  if (action) return () => editor.run(action);
  const screens = SCROLL_KEYS.get(key);
  if (screens) return () => editor.leaf.scroll(screens);
  const mark = editor.isEditing ? undefined : markFor(key);
  return mark ? () => editor.setMark(mark) : undefined;
}

/**
 * The palette's mark for a key or a typed sign. The text's own style then decides the glyph.
 * @param {string} sign
 */
function markFor(sign) {
  if (sign.length !== 1) return undefined;
  if (isCurly(sign)) return quoteLike(sign, { inner: isInner(sign), curly: false });
  return OTHER_FORMS.get(sign) ?? [...MARK_KEYS].find((pair) => pair.includes(sign))?.[0];
}

/**
 * Takes what has been typed or pasted into the field.
 * @param {Editor} editor
 * @param {string} text
 */
async function take(editor, text) {
  if (editor.isEditing) return editor.type(text);
  // Some input methods type both halves of a pair at once.
  const signs = text.length === 2 && isPaired(text[0]) && text[1] === mirror(text[0]) ? [text[0]] : [...text];
  const isCommand = (/** @type {string} */ sign) => (signs.length === 1 || isMark(sign)) && commandFor(editor, sign);
  if (signs.every(isCommand)) for (const sign of signs) await commandFor(editor, sign)?.();
  else if (/\P{ASCII}/u.test(text)) notify("hint", say("adviceEdit"), { action: [say("edit"), () => editor.edit()] });
}
