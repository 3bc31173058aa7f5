// The fields on which a position and the code differ: those that one has, and the other knows nothing of.

import { canonical, isContainer, isObject, same, scan } from './json.mjs';
import { onTurn } from './moves.mjs';

/** @import { Json } from './json.mjs' */

export const fields = {
  /** The names that the code reads without allowing for their absence. @type {Set<unknown>} */
  required: new Set(),
  /** Every name and text in the code. @type {Set<string>} */
  mentioned: new Set(),
  /** Those that may name a part of a position, and not only of a result or a view. @type {Set<string>} */
  ofPositions: new Set(),
  /** The names under which the code looks things up, as in `p.board[square]`. @type {Set<unknown>} */
  indexed: new Set(),
  /** The engine's fields that were left out of a comparison. @type {Set<string>} */
  ignored: new Set(),
  /** What the present call has read in vain. @type {{name: string, present: string[]}[]} */
  lacking: [],
  /** Each with the first line that read it. @type {Map<string, {block: number, line: number}>} */
  everLacking: new Map(),
  /** The code is being run on something that no game has had. */
  isMadeUp: false,
  /** The rule that is running, in a strict call. */
  reader: { block: 0, line: 0 },
  /** @type {Set<string>} */
  everPresent: new Set(),
};

/** A read of a field that an object lacks goes on to its prototype, so a proxy in that place sees
 * it, and costs other reads nothing. */
const NOTICING = new Proxy(
  {},
  {
    get(target, name, receiver) {
      if (name in target) return Reflect.get(target, name, receiver);
      if (typeof name === 'string' && fields.required.has(name)) {
        fields.lacking = fields.lacking.filter((field) => field.name !== name);
        fields.lacking.push({ name, present: Object.keys(receiver) });
        const { block, line } = fields.reader;
        if (!fields.isMadeUp && line < (fields.everLacking.get(name)?.line ?? Infinity)) {
          fields.everLacking.set(name, { block, line });
        }
      }
    },
  },
);

/** @type {(value: Json) => void} */
export function noticeLacking(value) {
  if (!isContainer(value)) return;
  if (Array.isArray(value)) {
    for (let index = scan.simple(value, value.length); index >= 0; index--) {
      if (typeof value[index] === 'object') noticeLacking(value[index]);
    }
    return;
  }
  if (Object.getPrototypeOf(value) === NOTICING) return;
  for (const name of Object.keys(value)) {
    if (!fields.isMadeUp && fields.required.has(name)) fields.everPresent.add(name);
    noticeLacking(value[name]);
  }
  Reflect.setPrototypeOf(value, NOTICING);
}

/** In place of a field's name: the whole of a position, or of a view or a result. */
export const [POSITION, WHOLE] = ['\0position', '\0whole'];

/** A key such as `e4` or `H` is data, though the code never spells it. */
const WORD = /^[\p{L}_$-]{2,}$/u;

/** The keys of an object of which the code knows nothing. A table's keys are data, and it has none.
 * `field` is where the object stands.
 * @type {(object: Json, field: string) => string[]} */
function foreignKeys(object, field) {
  const keys = Object.keys(object);
  const known = field === POSITION ? fields.ofPositions : fields.mentioned;
  const unmentioned = keys.filter((key) => !known.has(key));
  if (field === POSITION || field === WHOLE) return unmentioned;
  const isTable = fields.indexed.has(field) || unmentioned.length === keys.length;
  return isTable ? [] : unmentioned.filter((key) => WORD.test(key));
}

/** @type {(value: Json, field: string) => Json} */
export function withoutForeign(value, field) {
  if (Array.isArray(value)) return value.map((item) => withoutForeign(item, ''));
  if (!isObject(value)) return value;
  const foreign = foreignKeys(value, field);
  const kept = Object.entries(value).filter(([key]) => !foreign.includes(key));
  return Object.fromEntries(kept.map(([key, inner]) => [key, withoutForeign(inner, key)]));
}

/** The engine's value, with ours in each field that the code never mentions, at any depth.
 * @type {(ours: Json, theirs: Json, field?: string) => Json} */
export function overlaid(ours, theirs, field = POSITION) {
  if (field === 'seat' && ours !== theirs && same(onTurn(ours), onTurn(theirs))) return ours;
  if (!isContainer(ours) || !isContainer(theirs) || same(ours, theirs)) return theirs;
  if (Array.isArray(ours) !== Array.isArray(theirs)) return theirs;
  if (Array.isArray(theirs)) {
    if (!theirs.some(isContainer)) return theirs;
    // A list may be in another order, so an item is laid over its like if it has one.
    const likes = ours.map((/** @type {Json} */ item) => canonical(withoutForeign(item, '')));
    return theirs.map((item, index) => {
      const text = canonical(withoutForeign(item, ''));
      const like = likes[index] === text ? index : likes.indexOf(text);
      likes[like] = undefined;
      return overlaid(ours[like < 0 ? index : like], item, '');
    });
  }
  const foreign = foreignKeys({ ...ours, ...theirs }, field);
  const whole = { ...theirs };
  for (const key of foreign) {
    if (!same(ours[key], theirs[key])) fields.ignored.add(key);
    whole[key] = ours[key] ?? null;
  }
  for (const key in theirs) {
    if (!foreign.includes(key)) whole[key] = overlaid(ours[key], theirs[key], key);
  }
  return whole;
}
