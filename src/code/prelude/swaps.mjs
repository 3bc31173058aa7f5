// Swaps cards within a position, and the same cards within the draw that they came from.

import { meter } from './gauges.mjs';
import { isContainer, keyOf, shallowCopy } from './json.mjs';
import { cards, exchange } from './redraws.mjs';

/** @import { Json } from './json.mjs' */
/** @import { Drawn } from './redraws.mjs' */
/** @typedef {[list: Json[], index: number]} Place */
/** The keys of two cards. @typedef {[Json, Json]} Swap */

/** @type {<T>(list: T[]) => T} */
export const oneOf = (list) => list[meter.below(list.length)];

/** The lists of cards in a value. @type {(value: Json, piles?: Json[][]) => Json[][]} */
export function pilesOf(value, piles = []) {
  if (Array.isArray(value) && value.length > 0 && cards.has(keyOf(value[0]))) {
    piles.push(value);
  } else if (isContainer(value)) {
    for (const inner of Object.values(value)) if (isContainer(inner)) pilesOf(inner, piles);
  }
  return piles;
}

/** The next cards to move lie at one end of a pile. @type {(pile: Json[]) => Place} */
function nearAnEnd(pile) {
  const inward = meter.below(1 + meter.below(1 + meter.below(pile.length)));
  return [pile, meter.below(2) ? inward : pile.length - 1 - inward];
}

/** Of two piles, the longer. @type {(piles: Json[][]) => Place} */
function anywhere(piles) {
  const [one, other] = [oneOf(piles), oneOf(piles)];
  const pile = one.length > other.length ? one : other;
  return [pile, meter.below(pile.length)];
}

/** A card's rank or its suit, as nearly as can be told. @type {(card: Json, which: number) => Json} */
function traitOf(card, which) {
  if (typeof card === 'string') return which % 2 ? card[0] : card.at(-1);
  if (typeof card === 'number') return which % 2 ? card >> 2 : card & 3;
  const parts = Object.values(card ?? {});
  return parts[which % parts.length];
}

/** Sets, flushes and voids are rare. So a pile takes in cards that are like one of its own, or gives
 * up all of those. @type {(piles: Json[][]) => Place[][]} */
function sorting(piles) {
  const [home, which, gathers] = [oneOf(piles), meter.below(6), meter.below(2) === 0];
  const trait = traitOf(oneOf(home), which);
  const others = meter.below(2) ? piles : [oneOf(piles)];
  /** @type {Place[][]} */
  const [leaving, coming] = [[], []];
  for (const pile of others.includes(home) ? others : [home, ...others]) {
    for (let index = 0; index < pile.length; index++) {
      const isWanted = (traitOf(pile[index], which) === trait) === gathers;
      if (isWanted !== (pile === home)) (isWanted ? coming : leaving).push([pile, index]);
    }
  }
  const most = Math.min(leaving.length, coming.length);
  const count = gathers ? Math.min(most, 1 + meter.below(1 + meter.below(most))) : most;
  const take = (/** @type {Place[]} */ places) => places.splice(meter.below(places.length), 1)[0];
  return Array.from({ length: count }, () => [take(leaving), take(coming)]);
}

/** Changes the position. @type {(position: Json) => Swap[]} */
export function swapCards(position) {
  const piles = cards.size > 0 ? pilesOf(position) : [];
  /** @type {Swap[]} */
  const swaps = [];
  for (let left = piles.length > 0 ? 1 + meter.below(1 + meter.below(3)) : 0; left > 0; left--) {
    const pairs = meter.below(2) ? [[nearAnEnd(oneOf(piles)), anywhere(piles)]] : sorting(piles);
    for (const [[here, index], [there, otherIndex]] of pairs) {
      const [one, other] = [here[index], there[otherIndex]];
      /** @type {Swap} */
      const swap = [keyOf(one), keyOf(other)];
      if (swap[0] === swap[1] || !cards.has(swap[0]) || !cards.has(swap[1])) continue;
      [here[index], there[otherIndex]] = [other, one];
      swaps.push(swap);
    }
  }
  return swaps;
}

/** Undefined unless one of the draws holds the first two cards.
 * @type {(draws: Drawn[], swaps: Swap[]) => Drawn[] | undefined} */
export function withSwaps(draws, swaps) {
  /** @type {(drawn: Drawn) => boolean} */
  const holds = (drawn) => 'keys' in drawn && swaps[0].every((key) => drawn.keys.includes(key));
  const place = draws.findLastIndex(holds);
  const old = draws[place];
  if (!old || !('keys' in old)) return;
  const keys = shallowCopy(old.keys);
  // A pack may have two of a card, and nothing tells which of them moved.
  const find = (/** @type {Json} */ key) =>
    meter.below(2) ? keys.indexOf(key) : keys.lastIndexOf(key);
  for (const swap of swaps) {
    const [one, other] = swap.map(find);
    if (one >= 0 && other >= 0) exchange(keys, one, other);
  }
  return draws.with(place, { keys, count: old.count });
}
