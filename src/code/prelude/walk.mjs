// Tries every outcome of some draws.

import { choosing } from './draw.mjs';
import { random } from './trials.mjs';

/** @import { Call, Draws, Trials } from './trials.mjs' */

/** Code that draws again until a tie is broken would never end on first choices alone. */
const MAX_CHOICES = 200;

/** @type {(calls: Call[]) => number} */
function outcomesOf(calls) {
  let product = 1;
  for (const { size, count, inOrder } of calls) {
    for (let taken = 0; taken < count; taken++)
      product *= (size - taken) / (inOrder ? taken + 1 : 1);
  }
  return product;
}

/** Walks the draws that `fixed` leaves out. Returns false if they have more than `most` outcomes.
 * @type {(trials: Trials, most: number, fixed?: Draws) => boolean} */
export function walk(trials, most, fixed = []) {
  if (outcomesOf(trials.best.calls.filter((_, at) => fixed[at] === undefined)) > most) return false;
  /** @type {number[]} */
  let values = [];
  for (let walked = 0; walked < most; walked++) {
    /** @type {number[]} */
    const bounds = [];
    const source = choosing((bound) =>
      bounds.length < MAX_CHOICES ? (values[bounds.push(bound) - 1] ?? 0) : random(bound),
    );
    trials.keep(trials.attempt(fixed, source));
    if (bounds.length === MAX_CHOICES) return trials.isFound;
    const made = bounds.map((_, index) => values[index] ?? 0);
    const last = made.findLastIndex((value, index) => value + 1 < bounds[index]);
    if (trials.isFound || last < 0) return true;
    values = [...made.slice(0, last), made[last] + 1];
  }
  return false;
}
