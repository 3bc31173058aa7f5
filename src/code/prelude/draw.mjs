// The `draw` that rule code is handed, over any source of choices.

import { Misuse } from './sandbox.mjs';

/** @import { Json } from './json.mjs' */
/**
 * @typedef {object} Source
 * @property {(size: number, low?: number) => number} below `low` is what will be added.
 * @property {(list: Json[], count: number, inOrder: boolean) => number[]} places
 */

/** @type {(length: number) => number[]} */
export function upTo(length) {
  const numbers = [];
  for (let number = 0; number < length; number++) numbers.push(number);
  return numbers;
}

/** A source that makes each outcome from exactly one series of choices.
 * @type {(choose: (bound: number) => number, skip?: (items: number, wanted: number) => number) => Source} */
export const choosing = (choose, skip = (items, wanted) => choose(items - wanted + 1)) => ({
  below: choose,
  places({ length }, count, inOrder) {
    const places = [];
    if (inOrder) {
      for (let next = 0; places.length < count; next++) {
        next += skip(length - next, count - places.length);
        places.push(next);
      }
    } else {
      const left = upTo(length);
      while (places.length < count) places.push(left.splice(choose(left.length), 1)[0]);
    }
    return places;
  },
});

/** @type {(source: Source) => Record<string, (...values: Json[]) => Json>} */
export function drawFrom(source) {
  /** @type {(call: string, list: Json, count: Json, inOrder?: boolean) => Json[]} */
  function take(call, list, count, inOrder = false) {
    if (!Array.isArray(list)) throw new Misuse(`\`draw.${call}\` takes a list, not ${list}`);
    if (!Number.isInteger(count) || count < 0 || count > list.length) {
      throw new Misuse(`\`draw.${call}\` cannot take ${count} from a list of ${list.length}`);
    }
    return source.places(list, count, inOrder).map((place) => list[place]);
  }
  return {
    int(low, high) {
      if (![low, high, high - low + 1].every(Number.isSafeInteger) || low > high) {
        throw new Misuse(`\`draw.int\` takes whole numbers, low then high, not ${low} and ${high}`);
      }
      return low + source.below(high - low + 1, low);
    },
    one: (list) => take('one', list, 1)[0],
    some: (list, count) => take('some', list, count),
    subset: (list, count) => take('subset', list, count, true),
    shuffle: (list) => take('shuffle', list, list?.length),
  };
}
