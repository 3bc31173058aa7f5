// Finds draws under which a whole game agrees with all that its seats were told. Every draw since
// the deal is kept, so a card that was once shown can never move.

import { unlessFails } from './call.mjs';
import { drawFrom, upTo } from './draw.mjs';
import { isContainer, keyOf, overlap, showPath } from './json.mjs';
import { applied, combined, examine, rules } from './rules.mjs';
import { host } from './sandbox.mjs';
import { fits, toldPart, wrongIn } from './told.mjs';
import { partsOf, random, repeating, shuffle, swap } from './trials.mjs';

/** @import { Json } from './json.mjs' */
/** @import { Rule } from './rules.mjs' */
/** @import { Told, Wrong } from './told.mjs' */
/** @import { Call, Draws } from './trials.mjs' */
/** The deal or a move, and the position after it. `tolds` came after `span` moves, of which this is the last.
 * @typedef {{move?: Json, draws: Draws, calls: Call[], position: Json, tolds: Told[], span: number}} Step */
/** `wrong` is of the step `at`, which is the first that has any. The later positions are out of date.
 * @typedef {{line: Step[], at: number, wrong: Wrong[]}} Trial */
/** A `draw.int` or a `draw.one` with few outcomes. @typedef {{step: number, index: number, values: Json[]}} Lever */

/** How hard to look for draws. @typedef {'none' | 'some' | 'all'} Effort */

const MOST_ROUNDS = 24;
const FEW_OUTCOMES = 13;
const MOST_ENUMERATED = 40;
/** Levers are pulled in so many of the latest steps that have any. */
const LEVER_STEPS = 3;
/** How often the untold items are dealt anew, and how often that may change nothing. */
const MOST_RESTARTS = 200;
const IDLE_RESTARTS = 8;

const ignore = () => {};

/** The step with its position, and with any draws that it lacks. `wrote` is told of each effect that did.
 * @type {(before: Step | undefined, step: Step, wrote?: (rule: Rule) => void) => Step} */
export function taken(before, step, wrote = ignore) {
  const source = repeating(step.draws);
  const draw = drawFrom(source);
  const position = before
    ? applied(before.position, step.move, draw, wrote)
    : (examine(undefined), combined(rules.start, 'a position', draw));
  return { ...step, position, draws: source.draws, calls: source.calls };
}

/** After several moves at once, a field may have been told before the last of them.
 * @type {(line: Step[], at: number) => Wrong[]} */
function wrongAt(line, at) {
  const { tolds, position, span } = line[at];
  return tolds.flatMap((told) => {
    // A game is played again for each card that turns up, and the told parts seldom change.
    const isPlain = told.position && !told.legal && told.result === undefined;
    const part = isPlain ? JSON.stringify(toldPart(told.position, position)) : undefined;
    if (isPlain && part === told.fitted) return [];
    const found = wrongIn(told, position);
    if (found.length === 0) told.fitted = part;
    if (span < 2 || found.length === 0) return found;
    const late = told.late ? wrongIn(told.late, position) : [];
    const earlier = line.slice(at + 1 - span, at).map((step) => wrongIn(told, step.position));
    /** @type {(one: Wrong) => (others: Wrong[]) => boolean} */
    const has = (one) => (others) => others.some(({ path }) => overlap(path, one.path));
    return found.filter((one) => has(one)(late) || earlier.every(has(one)));
  });
}

/** Judges the last step, whose position is there. @type {(line: Step[]) => Trial} */
export const judged = (line) => ({
  line,
  at: line.length - 1,
  wrong: wrongAt(line, line.length - 1),
});

/** Plays a line again from one step on. Undefined if the code fails under these draws.
 * @type {(steps: Step[], from: number) => Trial | undefined} */
const replayed = (steps, from) =>
  unlessFails(() => {
    host.renew();
    const line = [...steps];
    for (let at = from; ; at++) {
      line[at] = taken(line[at - 1], line[at]);
      const wrong = wrongAt(line, at);
      if (wrong.length > 0 || at === line.length - 1) return { line, at, wrong };
    }
  });

/** @type {(line: Step[], step: number, index: number, drawn: Json) => Step[]} */
const withDraw = (line, step, index, drawn) =>
  line.with(step, { ...line[step], draws: line[step].draws.with(index, drawn) });

/** @type {(key: Json) => Json} */
export const itemOf = (key) =>
  typeof key === 'string' && key[0] === '\0' ? JSON.parse(key.slice(1)) : key;

/** The places of a value in an order. One that is told may lack some fields.
 * @type {(order: Json[], value: Json) => number[]} */
function placesOf(order, value) {
  const key = keyOf(value);
  const places = [];
  for (let at = order.indexOf(key); at >= 0; at = order.indexOf(key, at + 1)) places.push(at);
  if (places.length > 0 || !isContainer(value) || order[0]?.[0] !== '\0') return places;
  return upTo(order.length).filter((place) => fits(value, itemOf(order[place])));
}

/** Swaps each wrong item with the told one, in the latest draw that holds both. `settled` has the
 * places that were filled so, which matters where a pack has several copies of a card.
 * @type {(trial: Trial, settled: Set<string>, round: number) => {line: Step[], from: number, isSure: boolean} | undefined} */
function swapped({ line, at, wrong }, settled, round) {
  /** @type {{step: number, index: number, before: Json[], order?: Json[]}[]} */
  const orders = [];
  for (let step = at; step >= 0; step--) {
    const { draws } = line[step];
    for (let index = draws.length - 1; index >= 0; index--) {
      if (Array.isArray(draws[index])) orders.push({ step, index, before: draws[index] });
    }
  }
  const [filled, done] = [new Set(), new Map()];
  let isSure = true;
  for (const entry of wrong) {
    for (const [ours, told] of entry.pairs) {
      // Each seat may be told the same thing.
      const pair = JSON.stringify([ours, told]);
      if ((done.get(pair) ?? entry) !== entry) continue;
      const draw = orders.find(
        ({ before }) => placesOf(before, ours).length > 0 && placesOf(before, told).length > 0,
      );
      if (!draw) continue;
      done.set(pair, entry);
      const order = (draw.order ??= [...draw.before]);
      const name = (/** @type {number} */ place) => `${draw.step} ${draw.index} ${place}`;
      /** @type {(places: number[], way: number) => number | undefined} */
      const choose = (places, way) => {
        isSure &&= places.length < 2;
        const open = places.filter((place) => !filled.has(name(place)));
        const free = open.filter((place) => !settled.has(name(place)));
        const some = free.length > 0 ? free : open;
        return some.at([0, -1, random(some.length)][way % 3]);
      };
      const [place, source] = [
        choose(placesOf(draw.before, ours), round),
        choose(placesOf(order, told), 2),
      ];
      if (place === undefined || source === undefined) continue;
      swap(order, place, source);
      for (const names of [filled, settled]) names.add(name(place));
    }
  }
  if (filled.size === 0) return;
  let from = at;
  for (const { step, index, order } of orders) {
    if (order) [line, from] = [withDraw(line, step, index, order), Math.min(from, step)];
  }
  return { line, from, isSure };
}

/** @type {(trial: Trial, measure?: 'bag' | 'places') => number} */
const cost = ({ wrong }, measure = 'bag') =>
  wrong.reduce((sum, one) => sum + one[measure] + (one.bag + one.places) / 1000, 0);

/** @type {(one: Trial, other: Trial, measure?: 'bag' | 'places') => boolean} */
const isNearer = (one, other, measure) =>
  (other.at - one.at || cost(one, measure) - cost(other, measure)) < 0;

/** @type {(line: Step[], step: number, wrong: Wrong[]) => Lever[]} */
function leversOf(line, step, wrong) {
  const { calls, draws } = line[step];
  return calls.flatMap(({ keys, size, low, count }, index) => {
    if (size < 2 || count !== 1 || (keys && size > FEW_OUTCOMES)) return [];
    if (keys)
      return [
        { step, index, values: upTo(size).map((place) => swap([...draws[index]], 0, place)) },
      ];
    const told = size > FEW_OUTCOMES ? partsOf(wrong.map(({ actual }) => actual)) : undefined;
    const values = told?.filter(Number.isInteger).map((number) => number - low) ?? upTo(size);
    const others = values.filter((value) => value !== draws[index] && value >= 0 && value < size);
    return [{ step, index, values: [draws[index], ...new Set(others)] }];
  });
}

/** The items of a step's draws that no seat was told since, and that no move has named.
 * @type {(line: Step[], step: number) => Json[]} */
export function untoldIn(line, step) {
  const keys = line[step].draws.filter(Array.isArray).flat();
  if (keys.length === 0) return [];
  const said = line
    .slice(step)
    .map(({ move, tolds }, after) => [
      after > 0 ? move : null,
      tolds.map(({ position, legal, result }) => [position, legal, result]),
    ]);
  if (!keys.some((key) => typeof key !== 'string' || key[0] === '\0')) {
    const text = JSON.stringify(said);
    return keys.filter((key) => !text.includes(JSON.stringify(key)));
  }
  // Each plain value, and each innermost object or list, once.
  const text = JSON.stringify(said);
  const parts = [/\{[^{}[\]]*\}|\[[^{}[\]]*\]/g, /"[^"]*"|-?\d+/g].slice(
    0,
    keys.every((key) => key[0] === '\0') ? 1 : 2,
  );
  const told = [...new Set(parts.flatMap((pattern) => text.match(pattern) ?? []))].map((part) =>
    unlessFails(() => JSON.parse(part)),
  );
  const shown = new Set(told.map(keyOf));
  return keys.filter((key) => !shown.has(key));
}

/** The line with the untold items of its latest draws in other places.
 * @type {(trial: Trial) => Trial | undefined} */
export function redealt({ line, at }) {
  const steps = upTo(at + 1).filter((step) => line[step].draws.some(Array.isArray));
  let from = at;
  for (const step of steps.slice(-LEVER_STEPS)) {
    const untold = new Set(untoldIn(line, step));
    for (const [index, drawn] of line[step].draws.entries()) {
      const free = Array.isArray(drawn) ? shuffle(drawn.filter((key) => untold.has(key))) : [];
      if (free.length < 2) continue;
      const order = drawn.map((/** @type {Json} */ key) => (untold.has(key) ? free.pop() : key));
      [line, from] = [withDraw(line, step, index, order), Math.min(from, step)];
    }
  }
  return replayed(line, from);
}

/** Other lines that differ in one small draw of the latest step that has any. @type {(line: Step[]) => Trial[]} */
export function neighbours(line) {
  const step = line.findLastIndex((_, at) => leversOf(line, at, []).length > 0);
  return (step < 0 ? [] : leversOf(line, step, [])).flatMap(
    ({ index, values }) =>
      (values.length > 1 && replayed(withDraw(line, step, index, values[1]), step)) || [],
  );
}

class Search {
  /** @param {Trial} first */
  constructor(first) {
    this.best = first;
    /** Each swap so far had one way to go. */
    this.isSure = true;
  }

  get isFound() {
    return this.best.wrong.length === 0;
  }

  /** @param {Trial | undefined} trial */
  keep(trial) {
    if (trial && isNearer(trial, this.best)) this.best = trial;
    return trial;
  }

  /** Swaps until nothing is left to swap. One swap may break an earlier step, and the next mend it.
   * @param {Trial | undefined} start @returns {Trial | undefined} */
  steer(start) {
    let [trial, nearest, idle] = [this.keep(start), start, 0];
    const settled = new Set();
    for (
      let round = 0;
      trial && nearest && trial.wrong.length > 0 && round < MOST_ROUNDS;
      round++
    ) {
      const next = idle < (this.isSure ? 2 : FEW_OUTCOMES) && swapped(trial, settled, round);
      if (!next) break;
      this.isSure &&= next.isSure;
      trial = this.keep(replayed(next.line, next.from));
      if (trial && isNearer(trial, nearest)) [nearest, idle] = [trial, 0];
      else idle++;
    }
    return trial;
  }

  /** Tries every outcome of some levers, since which card is whose may depend on who deals.
   * @param {Step[]} line @param {Lever[]} levers @param {number} from */
  enumerate(line, levers, from, isChanged = false) {
    if (levers.length === 0) return void (isChanged && this.steer(replayed(line, from)));
    const [{ step, index, values }, ...rest] = levers;
    for (let at = 0; at < values.length && !this.isFound; at++) {
      this.enumerate(withDraw(line, step, index, values[at]), rest, from, isChanged || at > 0);
    }
  }

  /** Sets one lever at a time. @param {Lever[]} levers */
  climb(levers) {
    let trial = this.best;
    for (const measure of /** @type {const} */ (['places', 'bag', 'bag', 'places'])) {
      for (const { step, index, values } of levers) {
        for (const value of values) {
          if (this.isFound) return;
          if (index >= trial.line[step].draws.length) break;
          const next = this.keep(replayed(withDraw(trial.line, step, index, value), step));
          if (next && isNearer(next, trial, measure)) trial = next;
        }
      }
    }
    this.steer(trial);
  }

  /** @param {number} steps */
  pullLevers(steps) {
    for (let step = this.best.at; step >= 0 && steps > 0 && !this.isFound; step--) {
      const levers = leversOf(this.best.line, step, this.best.wrong);
      if (levers.length === 0) continue;
      steps--;
      const outcomes = levers.reduce((product, { values }) => product * values.length, 1);
      if (outcomes > MOST_ENUMERATED) this.climb(levers);
      else this.enumerate(this.best.line, levers, step);
    }
  }

  /** For what only follows from hidden items, as a trump suit does. Returns whether the search is in
   * doubt: all that is wrong changed with those items, so some other deal may yet be right. */
  restart() {
    const drawn = new Set(
      this.best.line.flatMap(({ draws }) => draws.filter(Array.isArray).flat()),
    );
    /** @type {(one: Wrong) => boolean} */
    const isDerived = ({ expected }) =>
      !isContainer(expected) && !(typeof expected === 'string' && drawn.has(expected));
    /** @type {(one: Wrong) => string} */
    const name = (one) => showPath(one.path) + (isDerived(one) ? `=${one.expected}` : '');
    let steady = this.best.wrong.map(name);
    let trial = this.steer(this.best);
    for (let made = 0, idle = 0; made < MOST_RESTARTS && !this.isFound; made++) {
      if (steady.length > 0 && idle >= IDLE_RESTARTS * (this.isSure ? 1 : 4)) break;
      trial = this.steer(redealt(trial ?? this.best));
      // A swap took away the card that gave the trump suit, and few of the untold ones may give it.
      if (!(trial && trial.at < this.best.at && trial.wrong.every(isDerived))) idle++;
      if (trial?.at !== this.best.at) continue;
      const names = trial.wrong.map(name);
      steady = steady.filter((one) => names.includes(one));
    }
    return steady.length === 0 && !this.isFound;
  }
}

/** The nearest line to one whose last step alone may be wrong. Its earlier steps still hold.
 * @type {(first: Trial, effort: Effort) => Trial & {isInDoubt?: boolean}} */
export function inferred(first, effort) {
  if (first.wrong.length === 0 || effort === 'none') return first;
  const isThorough = effort === 'all';
  const search = new Search(first);
  search.steer(first);
  const isNew = first.line.slice(-first.line[first.at].span).some(({ draws }) => draws.length > 0);
  search.pullLevers(isThorough ? LEVER_STEPS : Number(isNew));
  const isInDoubt = isThorough && !search.isFound && search.restart();
  return { ...search.best, isInDoubt };
}
