// What a server's frames tell of a position: only some of it, and to each seat a different part.

import { uncounted } from './call.mjs';
import { copy, isContainer, isInnermost, isObject, same, unordered, without } from './json.mjs';
import { checkList } from './lists.mjs';
import { moverOf, onTurn, seatOf, wrap } from './moves.mjs';
import { ending, examine, legal } from './rules.mjs';
import { Misuse } from './sandbox.mjs';

/** @import { Json, Path } from './json.mjs' */
/** What one seat was told since the last move. `late` is the part that followed its last `moved`, and
 * `fitted` the told part of a position that it was found to fit.
 * @typedef {{seat: number, position?: Json, legal?: Json[], result?: Json, late?: Told, fitted?: string}} Told */
/** `pairs` has each value of ours with the told one in its place. `bag` counts the wrong items of a
 * list, and `places` the wrong places.
 * @typedef {{path: Path, expected: Json, actual: Json, pairs: Json[][], bag: number, places: number}} Wrong */

/** In place of a field's name, for what is no part of the position. */
export const [LEGAL, RESULT] = ['\0legal', '\0result'];

/** An object with no fields says nothing, so it stands for an untold item of a list.
 * @type {(value: Json) => boolean} */
function isUntold(value) {
  if (typeof value !== 'object' || value === null) return false;
  for (const _ in value) return false;
  return !Array.isArray(value);
}

/** A copy with no `undefined` in it. @type {(value: Json) => Json} */
export function tidy(value) {
  const text = JSON.stringify(value);
  // JSON has null for such an item, and most frames have no null at all.
  if (!text.includes('null')) return JSON.parse(text);
  /** @this {Json} @param {string} _ @param {Json} part */
  function untold(_, part) {
    if (typeof part === 'number' && !Number.isFinite(part))
      throw new Misuse(`\`rule.sees\` gives ${part}`);
    return part === undefined && Array.isArray(this) ? {} : part;
  }
  return JSON.parse(JSON.stringify(value, untold));
}

/** The parts of a position that were told. @type {(told: Json, ours: Json) => Json} */
export function toldPart(told, ours) {
  if (typeof told !== 'object' || typeof ours !== 'object' || !told || !ours || Array.isArray(told))
    return ours;
  const parts = [];
  for (const name in told)
    parts.push(typeof told[name] === 'object' ? toldPart(told[name], ours[name]) : ours[name]);
  return parts;
}

/** `base` with all that is told. Where `base` is itself told, a list's new length voids its items.
 * @type {(base: Json, told: Json, isTold?: boolean) => Json} */
export function overlay(base, told, isTold = false) {
  if (!isContainer(told) || base === undefined) return told;
  if (isUntold(told)) return base;
  if (!isContainer(base)) return told;
  if (Array.isArray(told)) {
    return told.map((item, at) =>
      isUntold(item) || (!isTold && isObject(item)) ? overlay(base[at], item, isTold) : item,
    );
  }
  const isResized =
    told.length !== undefined && base.length !== undefined && told.length !== base.length;
  if (isTold && isResized) return told;
  const whole = Array.isArray(base)
    ? Array.from(
        { length: told.length ?? base.length },
        (_, at) => base[at] ?? (isTold ? {} : null),
      )
    : { ...base };
  for (const name in told) whole[name] = overlay(whole[name], told[name], isTold);
  return whole;
}

/** @type {(told: Json, ours: Json) => boolean} */
export function fits(told, ours) {
  if (!isContainer(told)) return same(told, ours);
  if (!isContainer(ours)) return isUntold(told);
  if (Array.isArray(told) && told.length !== ours.length) return false;
  for (const name in told)
    if (told[name] !== ours[name] && !fits(told[name], ours[name])) return false;
  return true;
}

/** The items of ours that nothing told fits, and the told ones that fit none of ours.
 * @type {(told: Json[], ours: Json[]) => [Json[], Json[]]} */
function leftOver(told, ours) {
  const extra = without(ours, told);
  const missing = without(told, ours).filter((item) => {
    if (isUntold(item)) return false;
    const place = isContainer(item) ? extra.findIndex((other) => fits(item, other)) : -1;
    if (place >= 0) extra.splice(place, 1);
    return place < 0;
  });
  return [extra, missing];
}

/** @type {(ours: Json, told: Json, pairs: Json[][]) => void} */
function pairUp(ours, told, pairs) {
  if (fits(told, ours)) return;
  pairs.push([ours, told]);
  if (!isContainer(ours) || !isContainer(told)) return;
  for (const name in told) pairUp(ours[name], told[name], pairs);
}

/** `told` is a whole list, or some items by their places and perhaps a length.
 * @type {(told: Json, ours: Json[], path: Path, loose: boolean) => Wrong | undefined} */
function wrongList(told, ours, path, loose) {
  const names = Object.keys(told).filter((name) => name !== 'length');
  const gap = Math.abs((told.length ?? ours.length) - ours.length);
  const misplaced = names.filter((name) => !fits(told[name], ours[Number(name)]));
  if (gap === 0 && misplaced.length === 0) return;
  const [extra, missing] = leftOver(
    names.map((name) => told[name]),
    ours,
  );
  if (gap === 0 && loose && missing.length === 0) return;
  /** @type {Json[][]} */
  const pairs = [];
  // The code may sort a list, and then a place says nothing until the items are right.
  if (loose || (missing.length > 0 && Array.isArray(told))) {
    missing.slice(0, extra.length).forEach((item, at) => pairUp(extra[at], item, pairs));
  } else {
    for (const name of misplaced) pairUp(ours[Number(name)], told[name], pairs);
  }
  const bag = gap + missing.length;
  const places = loose ? bag : gap + misplaced.length;
  return { path, expected: ours, actual: overlay(ours, told), pairs, bag, places };
}

/** @type {(told: Json, ours: Json, path: Path, loose: boolean, found: Wrong[]) => void} */
function compare(told, ours, path, loose, found) {
  if (told === ours || isUntold(told)) return;
  if (!isContainer(told) || !isContainer(ours) || (Array.isArray(told) && !Array.isArray(ours))) {
    if (same(told, ours)) return;
    // A sum of many dice is reached one die at a time.
    const far = typeof told === 'number' && typeof ours === 'number' ? Math.abs(told - ours) : 0;
    const bag = 1 + Math.log1p(far) / 1000;
    found.push({ path, expected: ours, actual: told, pairs: [[ours, told]], bag, places: bag });
    return;
  }
  const isList = Array.isArray(ours);
  if (isList && Array.isArray(told) && JSON.stringify(told) === JSON.stringify(ours)) return;
  if (
    isList &&
    told.length === ours.length &&
    Object.keys(told).length === 1 &&
    !Array.isArray(told)
  )
    return;
  if (isList && ((told.length ?? ours.length) !== ours.length || isInnermost(ours))) {
    const wrong = wrongList(told, ours, path, loose && isInnermost(ours));
    if (wrong) found.push(wrong);
    return;
  }
  const first = found.length;
  for (const name in told) {
    if (told[name] === ours[name]) continue;
    const key = isList ? Number(name) : name;
    compare(told[name], ours[name], [...path, key], loose || unordered.has(name), found);
  }
  // The two may be cards.
  if (!isList && path.length > 0) found[first]?.pairs.unshift([ours, told]);
}

/** @type {(position: Json) => ReturnType<typeof ending>} */
export const endOf = (position) => (examine(position), ending(position));

/** The whole list of legal moves, with one seat's as it was told them. A seat that is not on turn
 * may be told none, or the mover's. @type {(told: Told, position: Json) => Json[] | undefined} */
export function listedBy({ seat, legal: listed }, position) {
  const turn = seatOf(position);
  const movers = onTurn(turn);
  if (!listed || (listed.length === 0 && !movers.includes(seat)) || endOf(position)) return;
  if (movers.length < 2) return listed;
  const others = legal(position).filter((move) => moverOf(move, turn) !== seat);
  return others.concat(listed.map((move) => wrap(move, seat, turn)));
}

/** @type {(told: Told, position: Json) => Wrong[]} */
export function wrongIn(told, position) {
  /** @type {Wrong[]} */
  let found = [];
  if (told.position) compare(told.position, position, [], false, found);
  const isSeatRight = () =>
    same(onTurn(told.position.seat), onTurn(position.seat)) || endOf(position);
  if (found.some(({ path }) => path[0] === 'seat') && isSeatRight()) {
    found = found.filter(({ path }) => path[0] !== 'seat');
  }
  const moves = listedBy(told, position);
  if (moves && uncounted(() => checkList(position, { seat: null, moves, ranged: true }, []))) {
    const ours = legal(position);
    const wrong = wrongList(moves, ours, [LEGAL], true);
    found.push({
      path: [LEGAL],
      expected: ours,
      pairs: [],
      bag: 1,
      places: 1,
      ...wrong,
      actual: moves,
    });
  }
  if (told.result !== undefined) {
    const ours = endOf(position)?.result;
    const isNamed = isObject(ours) && Array.isArray(told.result);
    const theirs = isNamed ? { scores: told.result } : told.result;
    // A server may add fields to a result.
    const known =
      isObject(ours) && isObject(theirs)
        ? Object.keys(ours).map((name) => [name, theirs[name]])
        : undefined;
    const result = known
      ? tidy(Object.fromEntries(known))
      : Array.isArray(ours)
        ? (theirs.scores ?? theirs)
        : theirs;
    if (ours !== undefined) compare(result, ours, [RESULT], false, found);
    else
      found.push({ path: [RESULT], expected: null, actual: result, pairs: [], bag: 1, places: 1 });
  }
  return found;
}

/** The position, the list of moves and the result as the server has them, as far as it has told.
 * @type {(position: Json, wrong: Wrong[]) => {position: Json, listed?: Json[], result?: Json}} */
export function asTold(position, wrong) {
  const whole = { ...copy(position), [RESULT]: copy(endOf(position)?.result) };
  for (const { path, actual } of wrong.toReversed()) {
    path.slice(0, -1).reduce((inner, key) => inner[key], whole)[path[path.length - 1]] = actual;
  }
  const { [LEGAL]: listed, [RESULT]: result, ...rest } = whole;
  return { position: rest, listed, result };
}
