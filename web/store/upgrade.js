// Decisions as judou 0.1 stored them: for each text, two lists of steps in localStorage.

/** @import {Event} from "../text/history.js" */

/** @typedef {[gap: string, marks: string | null][]} OldStep */

/**
 * Their ids sort before any other, and are the same each time.
 * @param {{done: OldStep[], undone: OldStep[]} | undefined} steps
 * @returns {Event[]}
 */
export function eventsOfFirstFormat(steps) {
  if (!steps) return [];
  const id = (/** @type {number} */ number) => `${number}`.padStart(18, "0");
  const all = [...steps.done, ...steps.undone.toReversed()].map((step, number) => ({
    id: id(number),
    operations: step.map(([gap, marks]) => ({ type: /** @type {const} */ ("pin"), gap, marks })),
  }));
  return [
    ...all,
    ...steps.undone.map((_, number) => ({ id: id(all.length + number), undo: id(all.length - 1 - number) })),
  ];
}
