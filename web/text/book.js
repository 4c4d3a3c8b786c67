// An open text: the file's cells, with the editor's steps applied to them.
//
// The file itself never changes. A book is always its file plus its steps, and is built again from the two.

import { firstFailing } from "../bisect.js";
import { build } from "./build.js";
import { Cell, Gap } from "./cells.js";
import { closingOf, openingOf } from "./marks.js";
import { survey } from "./survey.js";

/** @import {Opened} from "../protocol.js" */
/** @import {Survey} from "./survey.js" */

/**
 * `pin` sets all the marks of a gap, or hands it back to the model. `pair` sets only its paired marks.
 * `insert` puts a character or a break before the gap's marks, or after them if `late`. `delete` takes one
 * out, and `keep` names the one of its two gaps that stays.
 * @typedef {{type: "pin", gap: string, marks: string | null}
 *   | {type: "pair", gap: string, marks: string, guess?: string}
 *   | {type: "insert", gap: string, id: string, text: string, late: boolean}
 *   | {type: "delete", id: number | string, keep: "before" | "after"}} Operation
 */

/** @typedef {{id: string, operations: Operation[]}} Step */

/**
 * A step as it was applied. `trail` has the fields that it overwrote.
 * @typedef {{id: string, trail: [Cell | Gap, object][], isPlaced: boolean}} Applied
 */

export class Book {
  /** Called with the gaps that steps have changed. */
  onChange = (/** @type {Gap[]} */ _gaps) => {};
  /** @type {Applied[]} */ #applied = [];
  /** @type {Map<string, Cell>} New cells, and the breaks that can go. */ #named;
  /** @type {Survey | undefined} */ #survey;

  /** @param {Opened} opened */
  constructor(opened) {
    const { first, last, characters, breaks, pieces } = build(opened);
    this.first = first;
    this.last = last;
    this.characters = characters;
    this.pieces = pieces;
    this.#named = new Map(breaks.filter((cell) => cell.paragraph?.parting).map((cell) => [`${cell.id}`, cell]));
  }

  /** Its pairs, and its numbers of doubts and pins. */
  get survey() {
    return (this.#survey ??= survey(this.first));
  }

  /** To be called when marks have changed. */
  forgetSurvey() {
    this.#survey = undefined;
  }

  /** How many steps name a place that this reading of the file does not have. */
  get unplacedSteps() {
    return this.#applied.filter((step) => !step.isPlaced).length;
  }

  /** @param {number | string} id */
  cellNamed(id) {
    const offset = Number(/^\d+$/.exec(`${id}`)?.[0]);
    if (Number.isNaN(offset)) return this.#named.get(`${id}`);
    const cell = firstFailing(this.characters, (cell) => Number(cell.id) < offset);
    return cell?.id === offset ? cell : undefined;
  }

  /** @param {string} key */
  gapNamed(key) {
    const cell = this.cellNamed(key.replace("<", ""));
    let gap = key.startsWith("<") ? cell?.ownBefore : cell?.ownAfter;
    while (gap?.heir) gap = gap.heir;
    return gap?.isLive ? gap : undefined;
  }

  /**
   * Makes a step of the operations that `act` passes to its argument. Each takes effect at once.
   * @param {string} id
   * @param {(apply: (operation: Operation) => void) => void} act
   * @returns {Step | undefined} unless there were none
   */
  record(id, act) {
    /** @type {Operation[]} */ const operations = [];
    /** @type {Applied} */ const applied = { id, trail: [], isPlaced: true };
    act((operation) => {
      operations.push(operation);
      this.#apply(operation, applied);
      this.forgetSurvey();
    });
    if (!operations.length) return undefined;
    this.#applied.push(applied);
    this.#announce([applied]);
    return { id, operations };
  }

  /**
   * Takes back and applies steps until just `steps` are in force.
   * @param {Step[]} steps
   * @returns {Gap | undefined} the first place that changed
   */
  follow(steps) {
    let shared = 0;
    while (shared < steps.length && steps[shared].id === this.#applied[shared]?.id) shared++;
    const undone = this.#applied.splice(shared).reverse();
    for (const { trail } of undone) for (const [target, fields] of trail.toReversed()) Object.assign(target, fields);
    for (const { id, operations } of steps.slice(shared)) {
      /** @type {Applied} */ const applied = { id, trail: [], isPlaced: true };
      for (const operation of operations) this.#apply(operation, applied);
      this.#applied.push(applied);
    }
    const changed = [...undone, ...this.#applied.slice(shared)];
    return changed.length ? this.#announce(changed)[0] : undefined;
  }

  /** @param {Applied[]} steps */
  #announce(steps) {
    const targets = steps.flatMap(({ trail }) => trail.map(([target]) => target));
    const gaps = targets.filter((target) => target instanceof Gap).filter((gap) => gap.isLive);
    this.forgetSurvey();
    this.onChange(gaps);
    return gaps;
  }

  /**
   * @param {Operation} operation
   * @param {Applied} step
   */
  #apply(operation, step) {
    /** @type {Assign} */
    const assign = (target, fields) => {
      if (!target) return;
      const former = Object.keys(fields).map((name) => [name, Reflect.get(target, name)]);
      step.trail.push([target, Object.fromEntries(former)]);
      Object.assign(target, fields);
    };
    if (operation.type === "delete") {
      const cell = this.cellNamed(operation.id);
      if (!cell) step.isPlaced = false;
      else if (!cell.isDeleted) remove(cell, operation.keep, assign);
      return;
    }
    const gap = this.gapNamed(operation.gap);
    if (!gap) step.isPlaced = false;
    else if (operation.type === "insert") this.#named.set(operation.id, insert(gap, operation, assign));
    else assign(gap, marksAfter(operation, gap));
  }
}

/** @typedef {<T extends Cell | Gap>(target: T | undefined, fields: Partial<T>) => void} Assign */

/**
 * @param {Operation & {type: "pin" | "pair"}} operation
 * @param {Gap} gap
 * @returns {Partial<Gap>}
 */
function marksAfter(operation, gap) {
  const { marks } = operation;
  if (marks === null) return { pin: undefined, paired: undefined, guess: "" };
  // A key names only the opening marks where another reading of the file began a flow at this gap.
  if (operation.gap.startsWith("<") && gap.left?.isCharacter && !gap.isEdited) {
    return { [gap.pin === undefined ? "paired" : "pin"]: closingOf(gap.marks) + openingOf(marks) };
  }
  if (operation.type === "pin") return { pin: marks, guess: "" };
  return { [gap.pin === undefined ? "paired" : "pin"]: marks, guess: operation.guess ?? "" };
}

/**
 * @param {Gap} gap
 * @param {{id: string, text: string, late: boolean}} operation
 * @param {Assign} assign
 */
function insert(gap, { id, text, late }, assign) {
  const { left, right, vacancy } = gap;
  const hosts = (late ? [right, left] : [left, right]).filter((cell) => cell?.isCharacter || cell?.isNew);
  const host = /** @type {Cell} */ (vacancy ?? hosts[0] ?? left);
  const sibling = [host, left, right].find((cell) => cell?.isCharacter);
  const cell = new Cell(text === "\n" ? "break" : (sibling?.kind ?? "text"), id, text, gap);
  cell.char = /^\p{Script=Han}/u.test(text) ? [...text][0] : "□";
  cell.leads = host.isNew ? host.leads : host === right;
  cell.block = host.block;
  cell.piece = host.piece;
  cell.isDeleted = true;

  const added = cell.ownAfter;
  const [before, after] = late ? [gap, added] : [added, gap];
  const [previous, next] = host === right ? [host.previous, host] : [host, host.next];
  assign(before, { left, right: cell, isEdited: true, vacancy: undefined });
  assign(after, { left: cell, right, isEdited: true, vacancy: undefined });
  assign(left, { after: before });
  assign(right, { before: after });
  assign(previous, { next: cell });
  assign(next, { previous: cell });
  // Set through `assign`, so that the cell and its gap are out of the text once the step is taken back.
  assign(cell, { before, after, previous, next, isDeleted: false });
  return cell;
}

/**
 * @param {Cell} cell
 * @param {"before" | "after"} keep
 * @param {Assign} assign
 */
function remove(cell, keep, assign) {
  const [{ left }, { right }, heir] = [cell.before, cell.after, cell[keep]];
  const vacancy = cell.isCharacter ? cell : (cell.after.vacancy ?? cell.before.vacancy);
  assign(heir, { left, right, isEdited: true, vacancy });
  assign(keep === "before" ? cell.after : cell.before, { heir });
  assign(left, { after: heir });
  assign(right, { before: heir });
  assign(cell, { isDeleted: true });
}
