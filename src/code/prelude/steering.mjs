// Ways to bring a trial nearer to the engine's position.

import { upTo } from './draw.mjs';
import {
  entriesOf,
  isContainer,
  isInnermost,
  isLoose,
  keyOf,
  keysOf,
  same,
  shallowCopy,
  valueAt,
  without,
} from './json.mjs';
import { partsOf, rotated, swap } from './trials.mjs';

/** @import { Json, Path } from './json.mjs' */
/** @import { Draws, Trial, Trials } from './trials.mjs' */

export const MAX_STEERED_TRIALS = 600;
const MAX_VALUES_TRIED = 64;
const MAX_SMALL_DRAW = 6;
const MAX_BLIND_TRIALS = 20000;
const RESTARTS = 2;
const TAILS = 6;

/** Each innermost list of a value, and each other part that holds nothing.
 * @type {(value: Json, path?: Path) => Path[]} */
export const placesIn = (value, path = []) =>
  !isContainer(value) || (Array.isArray(value) && isInnermost(value))
    ? [path]
    : entriesOf(value).flatMap(([key, item]) => placesIn(item, [...path, key]));

/** Draws that put one of the engine's lists at either end of a shuffle.
 * @type {(trial: Trial, turns: number) => Generator<Draws>} */
function* alignments({ draws, calls, actual }, turns) {
  const lists = partsOf(actual).filter((part) => Array.isArray(part) && part.length > 1);
  for (const [index, { keys, count }] of calls.entries()) {
    if (!keys || count < 2) continue;
    for (const list of lists.filter(({ length }) => length * 3 > count).map(keysOf)) {
      const run = without(list, without(list, keys));
      if (run.length * 2 < list.length) continue;
      const others = without(draws[index], run);
      for (let turn = 0; turn < Math.min(turns, others.length || 1); turn++) {
        const rest = rotated(others, turn);
        for (const order of [run.concat(rest), rest.concat(run)]) {
          yield draws.with(index, order);
          yield draws.with(index, order.toReversed());
        }
      }
    }
  }
}

/** Draws in which a run of dice shows one of the engine's lists.
 * @type {(trial: Trial) => Generator<Draws>} */
function* rolls({ draws, calls, actual }) {
  /** @type {(key: Json, index: number) => Json} */
  function showing(key, index) {
    const { keys, low, size, count } = calls[index];
    if (keys) return count === 1 && keys.includes(key) ? rotated(keys, keys.indexOf(key)) : null;
    return Number.isInteger(key) && key >= low && key < low + size ? key - low : null;
  }
  if (calls.length < 2) return;
  for (const list of partsOf(actual).filter((part) => Array.isArray(part) && part.length > 1)) {
    for (let first = 0; first + list.length <= calls.length; first++) {
      const run = keysOf(list).map((key, at) => showing(key, first + at));
      if (!run.includes(null)) yield draws.toSpliced(first, run.length, ...run);
    }
  }
}

/** @type {(key: Json, keys: Json[]) => number[]} */
function placesOf(key, keys) {
  const places = [];
  for (let at = keys.indexOf(key); at >= 0; at = keys.indexOf(key, at + 1)) places.push(at);
  return places;
}

/** The pairs that may be items of this order, as keys.
 * @type {(pairs: Json[][], order: Json[]) => Json[][]} */
function keyPairs(pairs, order) {
  const hasContainers = String(order[0]).startsWith('\0');
  return pairs.filter(([ours]) => hasContainers || !isContainer(ours)).map(keysOf);
}

/** Draws that make every correction of one order at once. @type {(trial: Trial) => Generator<Draws>} */
function* overhauls({ draws, calls, pairs }) {
  for (const [index, { count }] of calls.entries()) {
    if (count < 2) continue;
    const [unclaimed, open, order] = upTo(3).map(() => shallowCopy(draws[index]));
    for (const [ours, theirs] of keyPairs(pairs, order)) {
      const [from, to] = [unclaimed.indexOf(ours), open.indexOf(theirs)];
      if (from < 0 || to < 0) continue;
      swap(order, from, to);
      swap(open, from, to)[from] = unclaimed[from] = open;
    }
    if (!same(order, draws[index])) yield draws.with(index, order);
  }
}

/** Draws with one change that may bring a trial nearer. @type {(trial: Trial) => Generator<Draws>} */
function* corrections({ draws, calls, pairs }) {
  for (const [index, { size, low, count }] of calls.entries()) {
    const drawn = draws[index];
    if (typeof drawn === 'number') {
      const gaps = pairs.map(([ours, theirs]) => (isContainer(ours) ? NaN : theirs - ours));
      const shown = gaps.filter((_, at) => pairs[at][0] === low + drawn);
      for (const gap of new Set([...shown, ...gaps, ...gaps.map((one) => -one)])) {
        const value = drawn + gap;
        if (Number.isInteger(value) && value >= 0 && value < size) yield draws.with(index, value);
      }
      continue;
    }
    for (const [ours, theirs] of keyPairs(pairs, drawn)) {
      const wanted = placesOf(theirs, drawn);
      for (const from of wanted.length > 0 ? placesOf(ours, drawn) : []) {
        for (const to of wanted.filter((place) => Math.min(place, from) < count)) {
          yield draws.with(index, swap(shallowCopy(drawn), from, to));
        }
      }
    }
  }
}

/** Other values of one draw: each number in turn, or each item in every place.
 * @type {(trial: Trial, index: number) => Json[]} */
export function othersOf({ draws, calls }, index) {
  const [drawn, { size }] = [draws[index], calls[index]];
  if (typeof drawn !== 'number') return upTo(size - 1).map((by) => rotated(drawn, by + 1));
  const values = new Set([...upTo(Math.min(size, MAX_VALUES_TRIED)), size - 1]);
  return [...values].filter((value) => value !== drawn);
}

/** @type {(trial: Trial, largest?: number) => Generator<Draws>} */
export function* variations(trial, largest = Infinity) {
  for (const [index, { size }] of trial.calls.entries()) {
    if (size > largest) continue;
    for (const other of othersOf(trial, index)) yield trial.draws.with(index, other);
  }
}

/** Each swap of two items in the chosen orders, made in whichever trial is the nearest by then.
 * @type {(trials: Trials, isChosen: (order: Json[]) => boolean) => Generator<Draws>} */
function* swaps(trials, isChosen) {
  for (const [index, { keys, size, count }] of trials.best.calls.entries()) {
    if (!keys || count < 2 || !isChosen(trials.best.draws[index] ?? [])) continue;
    for (let from = 0; from < count; from++) {
      for (let to = from + 1; to < size; to++) {
        const { draws } = trials.best;
        if (draws[index]?.length !== size) return;
        yield draws.with(index, swap(shallowCopy(draws[index]), from, to));
      }
    }
  }
}

/** Each swap of two whole draws, such as two dice. @type {(trial: Trial) => Generator<Draws>} */
export function* exchanges({ draws, calls }) {
  for (const [index, { size }] of calls.entries()) {
    for (let other = 0; other < index; other++) {
      if (calls[other].size !== size || same(draws[index], draws[other])) continue;
      yield swap(shallowCopy(draws), index, other);
    }
  }
}

/** Draws in which all the dice are alike. Rules often single those out, and chance seldom gives them.
 * @type {(trial: Trial) => Draws[]} */
export const corners = ({ calls }) =>
  upTo(calls.length > 1 ? MAX_SMALL_DRAW + 1 : 0).map((face) =>
    calls.map(({ keys, size }) => {
      const value = face < MAX_SMALL_DRAW ? Math.min(face, size - 1) : size - 1;
      return keys ? rotated(keys, value) : value;
    }),
  );

/** Puts the drawn items where the engine has them. @type {(trials: Trials, most?: number) => void} */
export function steer(trials, most = MAX_STEERED_TRIALS) {
  trials.left = most;
  trials.improve(rolls(trials.best));
  trials.improve(alignments(trials.best, 1));
  while (
    trials.improve(overhauls(trials.best)) ||
    trials.improve(corrections(trials.best), true) ||
    // What a small draw decides may not show the drawn item itself, so each value is tried.
    trials.improve(variations(trials.best, MAX_SMALL_DRAW)) ||
    trials.improve(swaps(trials, (order) => order.length <= MAX_SMALL_DRAW)) ||
    trials.improve(exchanges(trials.best), true)
  );
}

/** Steering can get stuck near a wrong outcome, so this sets out from others.
 * @type {(trials: Trials) => void} */
export function steerAgain(trials) {
  /** @type {(candidates: Iterable<Draws>) => boolean} */
  function steerFrom(candidates) {
    trials.left = MAX_STEERED_TRIALS;
    const isNearer = trials.improve(candidates);
    if (isNearer) steer(trials);
    return isNearer;
  }
  steerFrom(corners(trials.best));
  steerFrom(alignments(trials.best, MAX_VALUES_TRIED));
  while (steerFrom(variations(trials.best)));
  for (let restart = 0; restart < RESTARTS && !trials.isFound; restart++) {
    const { best } = trials;
    trials.best = trials.attempt([]);
    steer(trials);
    trials.keep(best);
  }
}

/** Settles the numbers in the order drawn, each by the items that no later draw moves. A deal that
 * picks its cards by number needs this, since each pick shifts all the later ones.
 * @type {(trials: Trials) => void} */
function settleInTurn(trials) {
  /** @type {(trial: Trial, path: Path, at: number) => boolean} */
  function fits({ expected, actual }, path, at) {
    const [ours, theirs] = [valueAt(expected, path)?.[at], valueAt(actual, path)];
    if (!Array.isArray(theirs)) return false;
    return isLoose(path) ? keysOf(theirs).includes(keyOf(ours)) : same(ours, theirs[at]);
  }
  let trial = trials.best;
  for (let index = 0; index < trial.calls.length && trials.left > 0; index++) {
    const [{ keys, size }, { expected }] = [trial.calls[index], trial];
    if (keys) continue;
    const head = trial.draws.slice(0, index + 1);
    const tails = upTo(TAILS).map(() => trials.attempt(head).expected);
    const settled = placesIn(expected).flatMap((path) => {
      const list = valueAt(expected, path);
      return upTo(Array.isArray(list) ? list.length : 0)
        .filter((at) => tails.every((tail) => same(valueAt(tail, path)?.[at], list[at])))
        .map((at) => ({ path, at }));
    });
    /** @type {(one: Trial) => number} */
    const misfits = (one) => settled.filter(({ path, at }) => !fits(one, path, at)).length;
    let fewest = misfits(trial);
    trials.left -= TAILS;
    for (let value = 0; value < size && fewest > 0 && trials.left-- > 0; value++) {
      const other = trials.attempt(head.with(index, value));
      if (misfits(other) < fewest) [trial, fewest] = [other, misfits(other)];
    }
  }
  trials.keep(trial);
}

/** Steers draws whose items are not to be seen in the position, which takes far more trials.
 * @type {(trials: Trials) => void} */
export function steerBlindly(trials) {
  const before = trials.best;
  trials.left = MAX_BLIND_TRIALS;
  if (trials.isFound) return;
  if (before.calls.some(({ keys, size }) => !keys && size > MAX_SMALL_DRAW)) settleInTurn(trials);
  const present = new Set(keysOf(partsOf(before.expected)));
  /** A number may stand for a card, and be in the position by accident.
   * @type {(order: Json[]) => boolean} */
  const isHidden = (order) => !order.some((key) => typeof key !== 'number' && present.has(key));
  while (trials.improve(swaps(trials, isHidden)));
  if (trials.best !== before) steer(trials);
}
