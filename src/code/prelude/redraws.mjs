// Draws that are taken down, so that they can be made again, alike or nearly.

import { drawFrom, upTo } from './draw.mjs';
import { meter } from './gauges.mjs';
import { keysOf, shallowCopy } from './json.mjs';

/** @import { Json } from './json.mjs' */
/** A number below `size`, or the first `count` of some `keys`, which hold all that was drawn from.
 * @typedef {{size: number, value: number} | {keys: Json[], count: number}} Drawn */

/** Fewer items are a choice, and no pack. */
const SMALLEST_PACK = 4;
const MOST_CARDS = 4096;

/** The keys of all that has been drawn from a pack. @type {Set<Json>} */
export const cards = new Set();

export const drawing = {
  /** What is to come again, as far as it can. @type {Drawn[] | undefined} */
  wanted: undefined,
  /** @type {Drawn[] | undefined} */
  made: undefined,
  odds: 1,
};

/** @type {(list: Json[], one: number, other: number) => void} */
export function exchange(list, one, other) {
  const item = list[one];
  list[one] = list[other];
  list[other] = item;
}

export const draw = drawFrom({
  below(size) {
    const made = (drawing.made ??= []);
    const old = drawing.wanted?.[made.length];
    const value = old && 'value' in old && old.value < size ? old.value : meter.below(size);
    made.push({ size, value });
    drawing.odds *= size;
    return value;
  },
  places(list, count, inOrder) {
    const made = (drawing.made ??= []);
    const old = drawing.wanted?.[made.length];
    const wanted = old && 'keys' in old ? old.keys : [];
    const [keys, places] = [keysOf(list), upTo(list.length)];
    for (let taken = 0; taken < count; taken++) {
      let next = taken < wanted.length ? keys.indexOf(wanted[taken], taken) : -1;
      if (next < 0) next = taken + meter.below(keys.length - taken);
      exchange(keys, taken, next);
      exchange(places, taken, next);
      drawing.odds *= keys.length - taken;
    }
    made.push({ keys, count });
    if (keys.length >= SMALLEST_PACK && cards.size < MOST_CARDS && !cards.has(keys[0])) {
      for (const key of keys) cards.add(key);
    }
    places.length = count;
    return inOrder ? places.sort((a, b) => a - b) : places;
  },
});

/** The same draws, but for one or for all the dice. @type {(draws: Drawn[]) => Drawn[]} */
export function redrawn(draws) {
  const place = meter.below(draws.length);
  const old = draws[place];
  if ('value' in old) {
    const { size } = old;
    const other = draws[meter.below(draws.length)];
    const twin = 'value' in other && other !== old ? other.value : size - 1;
    const near = [0, size - 1, twin, old.value + 1, old.value - 1][meter.below(8)];
    const drawn = { size, value: near >= 0 && near < size ? near : meter.below(size) };
    // Several dice are rarest when they are all alike.
    if (meter.below(3)) return draws.with(place, drawn);
    return draws.map((one) => ('size' in one && one.size === size ? drawn : one));
  }
  const keys = shallowCopy(old.keys);
  for (let swaps = old.count > 0 ? 1 + meter.below(3) : 0; swaps > 0; swaps--) {
    exchange(keys, meter.below(old.count), meter.below(keys.length));
  }
  return draws.with(place, { keys, count: old.count });
}
