// The foot of the page: advice on the selected gap, the counts, and the buttons.

import { canTurn } from "../text/decisions.js";
import { hasStopInside, mirror, opens, stopOf } from "../text/marks.js";
import { placeForPartner } from "../text/pairs.js";
import { say } from "../words/say.js";
import { byId, element } from "./dom.js";
import { ACTION_KEYS, focusText, MARK_KEYS } from "./keyboard.js";
import { on } from "./notices.js";

/** @import {Gap} from "../text/cells.js" */
/** @import {Doubt} from "../text/survey.js" */
/** @import {Action, Editor} from "./editor.js" */

export class Palette {
  #editor;
  /** @type {[Action, HTMLButtonElement, HTMLElement][]} Each with its button and label. */ #actions = [];

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    const marks = [...MARK_KEYS].map(([mark, key]) => button(mark, mark, key, () => editor.setMark(mark)));
    byId("marks").replaceChildren(...marks);
    for (const [mode, actions] of Object.entries(ACTION_KEYS)) {
      const buttons = actions.map(([action, key]) => {
        const label = element("span", "");
        const node = button(action, label, key.replace("Escape", "Esc"), () => editor.run(action));
        this.#actions.push([action, node, label]);
        return node;
      });
      byId(mode).replaceChildren(...buttons);
    }
  }

  update() {
    const editor = this.#editor;
    const [{ doubts, pins }, { progress, isIdle }] = [editor.book.survey, editor.session.marker];
    const gap = editor.cursor?.gap;
    document.body.classList.toggle("editing", editor.isEditing);
    byId("leaf").ariaBusy = `${!isIdle}`;
    byId("advice").textContent = editor.isEditing
      ? say("adviceEditing")
      : gap
        ? advice(editor, gap)
        : say("adviceStart");
    const counts = say("tally", doubts.size, pins);
    byId("tally").textContent = progress < 1 ? `${say("marking", percent(progress))} · ${counts}` : counts;
    for (const [action, node, label] of this.#actions) {
      node.disabled = !editor.can(action);
      const words = labelOf(action, gap, editor.doubt);
      if (label.textContent !== words) label.textContent = words;
    }
  }
}

/**
 * @param {string} value
 * @param {Node | string} label
 * @param {string} key
 * @param {() => unknown} act
 */
function button(value, label, key, act) {
  const node = Object.assign(element("button", "", label, element("kbd", "", key)), { value });
  // The text keeps the focus, and with it a phone's keyboard.
  on(node, "mousedown", (event) => event.preventDefault());
  on(node, "click", async ({ detail }) => {
    const done = act();
    if (detail || value === "edit") {
      if (value === "edit" || value === "done") byId("typing").blur();
      focusText();
    }
    await done;
  });
  return node;
}

/**
 * @param {Action} action
 * @param {Gap | undefined} gap
 * @param {Doubt | undefined} doubt
 */
function labelOf(action, gap, doubt) {
  if (action === "turn") return gap && canTurn(gap) && !hasStopInside(gap.marks) ? "。」" : "」。";
  // The model's second choice is no advice, so it is not called a suggestion.
  return say(action === "swap" && (doubt?.kind === "unsure" || doubt?.kind === "changed") ? "other" : action);
}

/** @param {number} probability */
const percent = (probability) => `${Math.round(probability * 100)}%`;

/** @param {string} marks */
const named = (marks) => (marks ? `〔${marks}〕` : say("nothing"));

/**
 * @param {Editor} editor
 * @param {Gap} gap
 */
function advice({ doubt, book }, gap) {
  const stop = named(stopOf(gap.marks));
  switch (doubt?.kind) {
    case undefined:
      return gap.pin === undefined ? "" : say("advicePinned", named(gap.marks));
    case "unsure":
      return say("adviceUnsure", stop, percent(doubt.confidence), named(doubt.stop), percent(doubt.chance));
    case "added":
      return say("adviceAdded", stop, percent(doubt.chance));
    case "changed":
      return say("adviceChanged", named(doubt.stop), stop);
    case "doubled":
      return say("adviceDoubled", named(doubt.stop));
    case "guessed":
      return say("adviceGuessed", named(gap.guess));
    case "fault": {
      const remedy = doubt.shift ? say(doubt.shift < 0 ? "earlier" : "later") : named(doubt.stop);
      if (!stopOf(gap.marks)) return say("adviceMissing", percent(doubt.chance), remedy);
      return say("adviceFault", stop, percent(doubt.chance), remedy);
    }
    case "mismatched":
      return say("adviceMismatched", named(doubt.mark.glyph), named(mirror(doubt.mark.partner?.glyph ?? "")));
    case "unpaired": {
      const { glyph } = doubt.mark;
      const place = placeForPartner({ pairsAt: (at) => book.survey.pairs.get(at) ?? [] }, doubt.mark);
      if (!place) return say("adviceStray", named(glyph));
      const near = [place, ...place.beyond(opens(glyph) ? -1 : 1, 2)];
      const words = opens(glyph) ? near.reverse().map(({ left }) => left) : near.map(({ right }) => right);
      const shown = words.map((cell) => (cell?.isCharacter ? cell.text : "")).join("");
      return say(
        "adviceUnpaired",
        named(glyph),
        opens(glyph) ? `…${shown}${mirror(glyph)}` : `${mirror(glyph)}${shown}…`,
      );
    }
  }
}
