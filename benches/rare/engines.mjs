// The engines by name, and what they have in common.
import * as reversi from './reversi.mjs';
import * as spades from './spades.mjs';
import * as yacht from './yacht.mjs';

/**
 * Whether the engine has this fault. An engine has no other way to know, so a game in which it never
 * asks about a fault goes the same way with that fault and without it.
 * @typedef {(fault: string) => boolean} Has
 *
 * A source of whole numbers from 0 up to `count - 1`.
 * @typedef {(count: number) => number} Below
 *
 * @typedef {{die: () => number, shuffle: (cards: string[]) => string[]}} Chance
 *
 * `stated` is whether the document has a case or a comparison for just what the fault gets wrong.
 * @typedef {Record<string, {stated: boolean, does: string}>} Faults
 */

/**
 * @template State, Move
 * @typedef {object} Engine
 * @property {number} seats
 * @property {(chance: Chance) => State} start
 * @property {(position: any, chance: Chance) => State} load
 * @property {(state: State) => Record<string, unknown>} position
 * @property {(state: State) => Move[]} legal
 * @property {(state: State, move: Move) => void} apply
 * @property {(state: State) => unknown} result
 */

/** @type {Record<string, {faults: Faults, engine: (has: Has) => Engine<any, any>}>} */
export const games = { yacht, spades, reversi };

/** The sfc32 generator. @type {(seed: string) => Below} */
export function seeded(seed) {
  let [a, b, c, turns] = [1, 2, 3, 4];
  /** @type {Below} */
  const below = (count) => {
    const sum = (a + b + turns++) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + sum) | 0;
    return Math.floor(((sum >>> 0) / 2 ** 32) * count);
  };
  for (const letter of seed.padEnd(32)) {
    a ^= Math.imul(letter.charCodeAt(0), 0x9e3779b1);
    below(1);
  }
  return below;
}

/** @type {(below: Below) => Chance} */
export const chanceFrom = (below) => ({
  die: () => below(6) + 1,
  shuffle(cards) {
    const left = [...cards];
    return cards.map(() => left.splice(below(left.length), 1)[0]);
  },
});
