// Changes a position as no move would, to see whether an engine is wrong somewhere beyond the games
// that have been played.

import { meter } from './gauges.mjs';
import { copy, isContainer } from './json.mjs';
import { oneOf, pilesOf } from './swaps.mjs';

/** @import { Json } from './json.mjs' */
/** The places that are alike, such as each seat's score. @typedef {[owner: Json, key: string][]} Group */

/** By the outermost field. @type {(value: Json, group: Group) => Group} */
function leavesOf(value, group) {
  for (const key in value) {
    if (isContainer(value[key])) leavesOf(value[key], group);
    else group.push([value, key]);
  }
  return group;
}

/** From 1 to `most`, and mostly small. @type {(most: number) => number} */
const few = (most) => Math.ceil(most ** (meter.below(1001) / 1000));

/** @type {(piles: Json[][]) => void} */
function moveCards(piles) {
  const [from, to] = [oneOf(piles), oneOf(piles)];
  for (let left = few(from.length); left > 0 && from.length > 1; left--) {
    to.push(...from.splice(meter.below(from.length), 1));
  }
}

/** @type {(places: Group, gap: number) => void} */
function changeNumbers(places, gap) {
  const largest = Math.max(...places.map(([owner, key]) => Math.abs(owner[key])));
  const by = (meter.below(3) ? few(2 * largest + 4) : gap) * (meter.below(3) ? 1 : -1);
  const some = meter.below(3) ? [oneOf(places)] : places.filter(() => meter.below(4));
  for (const [owner, key] of some) {
    if (owner[key] < 0 || owner[key] + by >= 0) owner[key] += by;
  }
}

/** As on a board. @type {(places: Group) => void} */
function paint(places) {
  const [model, key] = oneOf(places);
  const [value, first] = [model[key], meter.below(places.length)];
  const isRun = meter.below(2) === 0;
  for (let left = few(2 * places.length); left > 0; left--) {
    const [owner, key] = isRun ? places[(first + left) % places.length] : oneOf(places);
    owner[key] = value;
  }
}

/** `gap` is how far some comparison is from being met. `last` is the field that was changed before,
 * which is likely to be changed again. @type {(position: Json, gap: number, last?: string) => {position: Json, field?: string}} */
export function stretched(position, gap, last) {
  const changed = copy(position);
  const piles = pilesOf(changed);
  /** @type {[field: string, change: () => void][]} */
  const changes = piles.length > 1 ? Array(2).fill(['', () => moveCards(piles)]) : [];
  for (const [name, field] of Object.entries(changed)) {
    if (name === 'seat' || (isContainer(field) && pilesOf(field).length > 0)) continue;
    /** @type {Group} */
    const places = isContainer(field) ? leavesOf(field, []) : [[changed, name]];
    const numbers = places.filter(([owner, key]) => typeof owner[key] === 'number');
    if (numbers.length > 0) changes.push([name, () => changeNumbers(numbers, gap)]);
    if (places.length > 1) changes.push([name, () => paint(places)]);
  }
  const alike = changes.filter(([name]) => name === last);
  let field;
  for (let left = meter.below(3) ? 1 : 2; left > 0 && changes.length > 0; left--) {
    const [name, change] = oneOf(alike.length > 0 && meter.below(3) ? alike : changes);
    change();
    field = name;
  }
  return { position: changed, field };
}
