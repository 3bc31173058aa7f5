// Moves that name their seat, and moves with a range of amounts. moves.rs has the same in Rust.

import { isContainer, keyOf, keysOf, same } from './json.mjs';

/** @import { Json } from './json.mjs' */
/** @typedef {{$min: number, $max: number}} Range */

/** A range with no more numbers than this is tried in full. */
const NARROW = 16;
/** A move with more ranges than this is tried only at their ends. */
const MOST_SAMPLED = 2;
/** Where in a wide range some more numbers are taken. */
const INSIDE = [0.01, 0.137, 0.5, 0.859];

/** So many moves are quicker to look through than to make keys of. */
const FEW_MOVES = 12;
/** So many of the numbers that a forbid may single out are tried in a range. */
const MOST_NOTABLE = 8;

export const ranges = {
  /** Looking for ranges is slow, so it is done only if the code spells one. */
  areOffered: false,
  /** The numbers in the position and in the code of the forbids. @type {number[]} */
  notable: [],
};

/** An example's position may have none, and that is no slip. @type {(position: Json) => Json} */
export const seatOf = (position) =>
  typeof position === 'object' && position && Object.hasOwn(position, 'seat')
    ? position.seat
    : undefined;

/** Each seat that a position's `seat` puts on turn, from the lowest. @type {(seat: Json) => number[]} */
export const onTurn = (seat) =>
  Array.isArray(seat) ? [...new Set(seat)].sort((a, b) => a - b) : [seat ?? []].flat();

/** @type {(move: Json) => boolean} */
export const isWrapped = (move) => typeof move === 'object' && move?.$seat !== undefined;

/** @type {(move: Json) => Json} */
export const unwrap = (move) => (isWrapped(move) ? move.$move : move);

/** A move names its seat unless that alone is on turn. @type {(move: Json, mover: number, seat: Json) => Json} */
export const wrap = (move, mover, seat) =>
  same(onTurn(seat), [mover]) ? move : { $seat: mover, $move: move };

/** @type {(move: Json, seat: Json) => number} */
export const moverOf = (move, seat) =>
  isWrapped(move) ? move.$seat : Array.isArray(seat) ? seat[0] : seat;

/** As lists of legal moves write it. @type {(move: Json, position: Json) => Json} */
export const asListed = (move, position) =>
  isWrapped(move) ? wrap(move.$move, move.$seat, seatOf(position)) : move;

/** @type {(value: Json) => boolean} */
const isRange = (value) => value?.$min !== undefined && value.$max !== undefined;

/** @type {(move: Json) => Range[]} */
export function rangesIn(move) {
  if (!isContainer(move)) return [];
  return isRange(move) ? [move] : Object.values(move).flatMap(rangesIn);
}

/** @type {(move: Json) => boolean} */
export const hasRange = (move) =>
  isContainer(move) && (isRange(move) || Object.values(move).some(hasRange));

/** The move with these in place of its ranges, in order. It uses them up.
 * @type {(move: Json, amounts: Json[]) => Json} */
function filled(move, amounts) {
  if (typeof move !== 'object' || move === null) return move;
  if (isRange(move)) return amounts.shift();
  const whole = Array.isArray(move) ? [...move] : { ...move };
  for (const name in whole) whole[name] = filled(whole[name], amounts);
  return whole;
}

/** @type {(listed: Json, move: Json) => boolean} */
function covers(listed, move) {
  if (listed === move) return typeof move !== 'object' || !hasRange(move);
  if (isRange(listed)) return Number.isInteger(move) && listed.$min <= move && move <= listed.$max;
  if (!isContainer(listed) || !isContainer(move)) return same(listed, move);
  if (Array.isArray(listed) !== Array.isArray(move)) return false;
  if (Array.isArray(listed) && listed.length !== move.length) return false;
  for (const name in listed) if (!covers(listed[name], move[name])) return false;
  for (const name in move) if (listed[name] === undefined && move[name] !== null) return false;
  return true;
}

/** Whether a list has a move, or a range that stands for it. @type {(list: Json[]) => (move: Json) => boolean} */
export function isAmong(list) {
  if (list.length <= FEW_MOVES) return (move) => list.some((listed) => covers(listed, move));
  const [keys, ranged] = [new Set(keysOf(list)), list.filter(hasRange)];
  return (move) => keys.has(keyOf(move)) || ranged.some((listed) => covers(listed, move));
}

/** The ends, what is next to them, round and notable numbers, and a few others. @type {(range: Range) => number[]} */
function amountsOf({ $min, $max }) {
  const [least, most] = [Math.ceil($min), Math.floor($max)];
  const width = most - least + 1;
  if (!(width > NARROW)) return Array.from({ length: width }, (_, step) => least + step);
  const amounts = [least, least + 1, most - 1, most];
  for (const share of INSIDE) amounts.push(least + Math.floor(width * share));
  for (const round of [10, 100, 1000]) amounts.push((Math.floor(least / round) + 1) * round);
  const inside = ranges.notable.filter((amount) => least < amount && amount < most);
  amounts.push(...inside.slice(0, MOST_NOTABLE));
  return [...new Set(amounts)].filter((amount) => amount <= most).sort((a, b) => a - b);
}

/** @type {(range: Range) => number[]} */
const endsOf = (range) => amountsOf(range).filter((_, at, all) => at % (all.length - 1 || 1) === 0);

/** Some of the moves for which a move stands. @type {(move: Json) => Json[]} */
export function samplesOf(move) {
  const found = rangesIn(move);
  if (found.length === 0) return [move];
  if (found.length === 1) return amountsOf(found[0]).map((amount) => filled(move, [amount]));
  const each = found.map(found.length > MOST_SAMPLED ? endsOf : amountsOf);
  /** @type {number[][]} */
  let all = [[]];
  for (const amounts of each) {
    all = all.flatMap((some) => amounts.map((one) => [...some, one])).slice(0, NARROW * NARROW);
  }
  return all.map((amounts) => filled(move, amounts));
}

/** The move with one of its ranges at `ends` of its own, and the others at their least.
 * @type {(move: Json, ends: (least: number, most: number) => number[]) => Json[]} */
function atEnds(move, ends) {
  const found = rangesIn(move);
  const least = found.map(({ $min }) => Math.ceil($min));
  return found.flatMap(({ $max }, at) =>
    ends(least[at], Math.floor($max)).map((amount) => filled(move, least.with(at, amount))),
  );
}

/** The moves that lie just outside one of a move's ranges. @type {(move: Json) => Json[]} */
export const neighboursOf = (move) => atEnds(move, (least, most) => [least - 1, most + 1]);

/** Those, after the moves at the ends themselves. @type {(move: Json) => Json[]} */
export const edgesOf = (move) =>
  hasRange(move) ? atEnds(move, (least, most) => [least, most, least - 1, most + 1]) : [move];

/** @type {(moves: Json[]) => Json[]} */
export const distinct = (moves) => [...new Map(moves.map((move) => [keyOf(move), move])).values()];

/** @type {(move: Json) => boolean} */
export const standsForAny = (move) =>
  rangesIn(move).every(({ $min, $max }) => Math.ceil($min) <= $max);

/** What is left of a move's ranges. Only some amounts are asked about, so a legal one may be left
 * out or a forbidden one in, but both ends of each range are legal.
 * @type {(move: Json, allowed: (moves: Json[]) => Json[]) => Json[]} */
export function legalSpans(move, allowed) {
  const [found, samples] = [rangesIn(move), samplesOf(move)];
  const legal = allowed(samples);
  if (legal.length > 0 && legal.length === samples.length) return [move];
  if (found.length !== 1) return legal;
  const amounts = amountsOf(found[0]);
  const asked = new Map(amounts.map((amount, at) => [amount, legal.includes(samples[at])]));
  /** @type {(amount: number) => boolean} */
  function ask(amount) {
    if (!asked.has(amount)) asked.set(amount, allowed([filled(move, [amount])]).length > 0);
    return asked.get(amount) === true;
  }
  for (const [at, amount] of amounts.entries()) {
    let [low, high] = [amount, amounts[at + 1] ?? amount];
    while (ask(low) !== ask(high) && high - low > 1) {
      const middle = low + Math.floor((high - low) / 2);
      [low, high] = ask(middle) === ask(low) ? [middle, high] : [low, middle];
    }
  }
  // If only round amounts are legal, two of them make no range.
  for (const [amount, is] of [...asked]) if (is && amount + 1 <= found[0].$max) ask(amount + 1);
  /** @type {Range[]} */
  const spans = [];
  let isOpen = false;
  for (const [amount, is] of [...asked].sort(([a], [b]) => a - b)) {
    if (is && isOpen) spans[spans.length - 1].$max = amount;
    else if (is) spans.push({ $min: amount, $max: amount });
    isOpen = is;
  }
  return spans.map((span) => filled(move, [span.$min === span.$max ? span.$min : span]));
}
