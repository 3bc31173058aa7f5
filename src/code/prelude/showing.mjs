// Rules an engine's position out by the draws that it shows. Once the dice or the hands are the
// engine's, what follows from them, such as a score or who leads, must be the engine's too.

import { upTo } from './draw.mjs';
import { differences, isLoose, keyOf, keysOf, same, valueAt, without } from './json.mjs';
import { corners, exchanges, othersOf, placesIn, steer } from './steering.mjs';
import { rotated, shuffle, swap } from './trials.mjs';
import { walk } from './walk.mjs';

/** @import { Json, Path, Difference } from './json.mjs' */
/** @import { Draws, Trial, Trials } from './trials.mjs' */

const SURVEYED = 24;
const MAX_HIDDEN_OUTCOMES = 10000;
const RANDOM_TRIALS = 100;
/** Cards are dealt in blocks, or in turn to at most so many hands. */
const MAX_STRIDE = 8;

/** @type {(trial: Trial) => Json[]} */
const drawnIn = ({ draws, calls }) =>
  calls.flatMap(({ keys, low, count }, at) => (keys ? draws[at].slice(0, count) : low + draws[at]));

/** The parts of an outcome that vary, and only ever by holding drawn items.
 * @type {(trials: Trials) => Path[]} */
export function showingParts(trials) {
  const survey = upTo(SURVEYED).map(() => trials.keep(trials.attempt([])));
  const drawn = survey.map(drawnIn);
  return placesIn(trials.best.expected).filter((path) => {
    const values = survey.map(({ expected }) => valueAt(expected, path));
    if (values.every((value) => same(value, values[0], isLoose(path)))) return false;
    if (!values.every(Array.isArray)) {
      return drawn[0].some((_, at) => values.every((one, run) => keyOf(one) === drawn[run][at]));
    }
    const lists = values.map(keysOf);
    const constant = lists.reduce((common, list) => without(common, without(common, list)));
    return lists.every((list, run) => without(list, constant.concat(drawn[run])).length === 0);
  });
}

/** The groups of places in one order whose items can change places unseen, such as a hand's.
 * @type {(trials: Trials, trial: Trial, index: number) => number[][]} */
function groupsOf(trials, { draws }, index) {
  const order = draws[index];
  /** @type {number[][]} */
  const groupAt = [];
  for (let place = 0; place < order.length; place++) {
    const nearby = upTo(Math.min(place, MAX_STRIDE)).map((back) => place - back - 1);
    const partner = nearby.find(
      (other) =>
        order[other] !== order[place] &&
        trials.attempt(draws.with(index, swap([...order], place, other))).astray === 0,
    );
    groupAt.push(partner === undefined ? [] : groupAt[partner]);
    groupAt[place].push(place);
  }
  return [...new Set(groupAt)].filter((group) => group.length > 1);
}

/** Other draws that may well show the same. @type {(trials: Trials) => Generator<Draws>} */
function* rearrangements(trials) {
  yield* exchanges(trials.best);
  for (const [index, { count }] of trials.best.calls.entries()) {
    if (count < 2 || !Array.isArray(trials.best.draws[index])) continue;
    const groups = groupsOf(trials, trials.best, index);
    /** @type {(moved: number[][], move: (group: number[]) => number[]) => Draws} */
    function rearranged(moved, move) {
      const { draws } = trials.best;
      const order = [...draws[index]];
      for (const group of moved) {
        move(group).forEach((from, at) => (order[group[at]] = draws[index][from]));
      }
      return draws.with(index, order);
    }
    const holdsOrder = () => Array.isArray(trials.best.draws[index]);
    for (const group of groups) {
      const { best } = trials;
      for (let by = 1; by < group.length && trials.best === best && holdsOrder(); by++) {
        yield rearranged([group], (places) => rotated(places, by));
      }
    }
    for (let made = 0; made < RANDOM_TRIALS && groups.length > 0 && holdsOrder(); made++) {
      yield rearranged(groups, (places) => shuffle([...places]));
    }
  }
}

/** What is wrong in every outcome that shows what the engine does in the parts in focus.
 * @type {(trials: Trials) => Difference[]} */
function wrongBesideFocus(trials) {
  steer(trials);
  if (trials.isFound || trials.best.astray > 0) return [];
  const { best } = trials;
  const fixed = best.draws.map((drawn, index) => {
    const others = othersOf(best, index).slice(0, MAX_STRIDE);
    const isHidden = others.some((one) => trials.attempt(best.draws.with(index, one)).astray === 0);
    return isHidden ? undefined : drawn;
  });
  const isWalked = walk(trials, MAX_HIDDEN_OUTCOMES, fixed);
  const outcomes = [trials.best.expected];
  if (trials.isFound) return [];
  const sampled = upTo(isWalked ? 0 : RANDOM_TRIALS).map(() => fixed);
  for (const candidates of [rearrangements(trials), sampled]) {
    for (const draws of candidates) {
      if (trials.isFound) return [];
      const trial = trials.keep(trials.attempt(draws));
      if (trial.astray === 0) outcomes.push(trial.expected);
    }
  }
  return differences(trials.best.expected, trials.best.actual).filter(({ path, expected }) =>
    outcomes.every((outcome) => same(valueAt(outcome, path), expected, isLoose(path))),
  );
}

/** What cannot follow from the draws that the engine shows in these parts.
 * @type {(trials: Trials, showing: Path[]) => Difference[]} */
export function wrongGivenShown(trials, showing) {
  const { best } = trials;
  // Where some rolls lead to more rolls, the dice that are shown may not be the first ones.
  const rollsOn = (/** @type {Draws} */ draws) =>
    trials.attempt(draws).calls.length !== best.calls.length;
  const areDice = best.calls.every(({ count }) => count === 1);
  if (showing.length === 0 || (areDice && corners(best).some(rollsOn))) return [];
  // One field that seems to show draws may follow from another, as the highest dice do.
  const fields = new Set(showing.map(([name]) => name));
  const singly = [...fields].map((name) => showing.filter((path) => path[0] === name));
  for (const focus of [showing, ...(fields.size > 1 ? singly : [])]) {
    trials.focusOn(focus);
    const wrong = wrongBesideFocus(trials);
    if (wrong.length > 0 || trials.isFound) return wrong;
    if (trials.best.astray === 0) break;
  }
  trials.focusOn([]);
  trials.keep(best);
  return [];
}
