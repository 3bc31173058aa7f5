// One run of the rules under chosen draws, and how far its outcome is from the engine's position.

import { upTo } from './draw.mjs';
import {
  isContainer,
  isInnermost,
  isLoose,
  isObject,
  keysOf,
  namesOfBoth,
  same,
  unordered,
  valueAt,
  without,
} from './json.mjs';

/** @import { Json, Path } from './json.mjs' */
/** @import { Source } from './draw.mjs' */
/** A number for each `draw.int`, and for each other draw the keys of its whole list in some order.
 * A draw that is left out is made anew. @typedef {any[]} Draws */
/** @typedef {{size: number, low: number, keys?: Json[], count: number, inOrder?: boolean}} Call */
/** @typedef {{expected: Json, actual: Json}} Outcome */
/** `astray` is the distance in the parts that the search has in focus, and counts first.
 * @typedef {Outcome & {draws: Draws, calls: Call[], distance: number, astray: number, pairs: Json[][]}} Trial */

const MAX_OUTCOMES_KEPT = 1000;
/** A longer text may be a whole board, which is reached one square at a time. */
const MAX_WORD_LETTERS = 8;

let state = 1;

/** The search's own chance. @type {(size: number) => number} */
export function random(size) {
  state = (state * 48271) % 2147483647;
  return Math.floor((state / 2147483647) * size);
}

/** @type {(seed: number) => void} */
export function reseed(seed) {
  state = 1 + ((1234567 + 7654321 * seed) % 2147483646);
}

/** @type {<T>(list: T[], a: number, b: number) => T[]} */
export function swap(list, a, b) {
  [list[a], list[b]] = [list[b], list[a]];
  return list;
}

/** In place. @type {<T>(list: T[]) => T[]} */
export function shuffle(list) {
  for (let last = list.length - 1; last > 0; last--) swap(list, last, random(last + 1));
  return list;
}

/** @type {<T>(list: T[], by: number) => T[]} */
export const rotated = (list, by) => [...list.slice(by), ...list.slice(0, by)];

/** Every value within a value, itself included. @type {(value: Json, all?: Json[]) => Json[]} */
export function partsOf(value, all = []) {
  all.push(value);
  if (isContainer(value)) for (const item of Object.values(value)) partsOf(item, all);
  return all;
}

/** The places of `keys` in the `wanted` order. An earlier draw may have changed the list, and then
 * the items that are new to it stand in for those that have left.
 * @type {(wanted: Json[], keys: Json[]) => number[]} */
function arranged(wanted, keys) {
  /** @type {Json[]} */
  const left = keys.toSpliced(0, 0);
  const order = wanted.map((key) => {
    const place = left.indexOf(key);
    if (place >= 0) left[place] = left;
    return place;
  });
  if (order.length === keys.length && !order.includes(-1)) return order;
  const others = upTo(keys.length).filter((place) => left[place] !== left);
  const filled = order.map((place) => (place < 0 ? (others.pop() ?? -1) : place));
  return filled.filter((place) => place >= 0).concat(others);
}

/** Makes the given draws where they fit. The others are left to `free`, or else are random.
 * @type {(given: Draws, free?: Source) => Source & {draws: Draws, calls: Call[]}} */
export function repeating(given, free) {
  /** @type {Draws} */
  const draws = [];
  /** @type {Call[]} */
  const calls = [];
  return {
    draws,
    calls,
    below(size, low = 0) {
      const wanted = given[draws.length];
      const fits = typeof wanted === 'number' && wanted < size;
      const value = fits ? wanted : (free?.below ?? random)(size);
      draws.push(value);
      calls.push({ size, low, count: 1 });
      return value;
    },
    places(list, count, inOrder) {
      const [wanted, size] = [given[draws.length], list.length];
      // A function is made anew in each run, so only its place can name it.
      const keys = typeof list[0] === 'function' ? upTo(size) : keysOf(list);
      let order;
      if (Array.isArray(wanted)) order = arranged(wanted, keys);
      else if (free) order = [...new Set(free.places(list, count, inOrder).concat(upTo(size)))];
      else order = shuffle(upTo(size));
      draws.push(order.map((place) => keys[place]));
      calls.push({ size, low: 0, keys, count, inOrder });
      const places = order.slice(0, count);
      return inOrder ? places.sort((a, b) => a - b) : places;
    },
  };
}

/** How far apart two values are. `pairs` gets each item of ours, with the engine's in its place.
 * @type {(ours: Json, theirs: Json, loose: boolean, pairs: Json[][]) => number} */
function distance(ours, theirs, loose, pairs) {
  if (same(ours, theirs, loose)) return 0;
  pairs.push([ours, theirs]);
  let sum = 0;
  if (isObject(ours) && isObject(theirs)) {
    for (const name of namesOfBoth(ours, theirs)) {
      sum += distance(ours[name], theirs[name], loose || unordered.has(name), pairs);
    }
  } else if (Array.isArray(ours) && Array.isArray(theirs)) {
    const [extra, missing] = [without(ours, theirs), without(theirs, ours)];
    missing.slice(0, extra.length).forEach((item, index) => pairs.push([extra[index], item]));
    // Which items a list holds counts for more than their order, which the code may sort.
    if (isInnermost(ours)) sum += 4 * (extra.length + missing.length);
    if (loose && isInnermost(ours)) return sum;
    // A stock that was dealt from once too often is out of step at its top, and right at its bottom.
    const isFromEnd = ours.length !== theirs.length && same(ours.at(-1), theirs.at(-1), loose);
    const [a, b] = isFromEnd ? [ours.toReversed(), theirs.toReversed()] : [ours, theirs];
    for (let index = 0; index < Math.max(a.length, b.length); index++) {
      if (a[index] !== b[index]) sum += distance(a[index], b[index], loose, pairs);
    }
  } else if (typeof ours === 'number' && typeof theirs === 'number') {
    // A sum of many dice is reached one die at a time.
    sum = 1 + Math.log1p(Math.abs(ours - theirs)) / 1000;
  } else if (typeof ours === 'string' && ours.length > MAX_WORD_LETTERS) {
    sum = 1 + [...ours].filter((letter, at) => letter !== theirs?.[at]).length / 1000;
  }
  return Math.max(sum, 1);
}

/** The trials of one search, and the nearest of them. */
export class Trials {
  /** `run` runs the rules under a source of choices. @param {(source: Source) => Outcome} run
   * @param {number} seed */
  constructor(run, seed) {
    reseed(seed);
    this.run = run;
    /** The first outcomes. @type {Json[]} */
    this.seen = [];
    /** How many more trials `improve` may make. */
    this.left = 0;
    /** @type {Path[]} */
    this.focus = [];
    /** @type {Trial} */
    this.best = this.attempt([]);
  }

  get isFound() {
    return this.best.distance === 0;
  }

  /** @param {Draws} draws @param {Source} [free] @returns {Trial} */
  attempt(draws, free) {
    const source = repeating(draws, free);
    const { expected, actual } = this.run(source);
    if (this.seen.length < MAX_OUTCOMES_KEPT) this.seen.push(expected);
    /** @type {Json[][]} */
    const pairs = [];
    let astray = 0;
    for (const path of this.focus) {
      astray += distance(valueAt(expected, path), valueAt(actual, path), isLoose(path), pairs);
    }
    const gap = astray || distance(expected, actual, false, pairs);
    const { calls } = source;
    return { expected, actual, draws: source.draws, calls, distance: gap, astray, pairs };
  }

  /** Keeps a trial if it is the nearest so far. @param {Trial} trial */
  keep(trial) {
    const { astray, distance: gap } = this.best;
    if ((trial.astray - astray || trial.distance - gap) < 0) this.best = trial;
    return trial;
  }

  /** Whether any of these came nearer. @param {Iterable<Draws>} candidates */
  improve(candidates, firstWillDo = false) {
    const before = this.best;
    if (this.isFound || this.left <= 0) return false;
    for (const draws of candidates) {
      this.keep(this.attempt(draws));
      if (--this.left <= 0 || this.isFound || (firstWillDo && this.best !== before)) break;
    }
    return this.best !== before;
  }

  /** @param {Path[]} paths */
  focusOn(paths) {
    this.focus = paths;
    this.best = this.attempt(this.best.draws);
  }
}
