// `rule.memo`: a function that remembers what it gave for the same arguments.

import { fields } from './fields.mjs';
import { copy, flaw, isContainer } from './json.mjs';
import { Misuse } from './sandbox.mjs';

/** @import { Json } from './json.mjs' */

/** Of the keys and results of all memos together. Once they have more, all is forgotten. */
const MOST_CHARACTERS = 4_000_000;
/** What an entry costs besides its text. */
const CHARACTERS_OF_ENTRY = 40;

/** By function. What is run on made-up positions is not counted as coverage, so it is kept apart.
 * @type {Map<Function, Map<string, Json>>[]} */
const remembered = [new Map(), new Map()];
const characters = [0, 0];

export function forgetMemos() {
  for (const tables of remembered) tables.clear();
  characters.fill(0);
}

/** @type {(value: Json, what: string) => void} */
function requirePlain(value, what) {
  const found = value !== undefined && flaw(value);
  if (found) throw new Misuse(`${what} of a \`rule.memo\` must be plain JSON, but ${found}`);
}

/** @type {(run: Function) => Function} */
export function memo(run) {
  if (typeof run !== 'function') throw new Misuse('`rule.memo` takes a function');
  return (/** @type {Json[]} */ ...given) => {
    const [key, side] = [JSON.stringify(given), Number(fields.isMadeUp)];
    const known = remembered[side].get(run)?.get(key);
    if (known !== undefined) return copy(known);
    // JSON writes these in place of a Set, a function or NaN.
    if (key.includes('{}') || key.includes('null')) {
      for (const argument of given) requirePlain(argument, 'an argument');
    }
    const result = run(...given);
    if (isContainer(result) || typeof result === 'function') requirePlain(result, 'the result');
    const length = typeof result === 'number' ? 0 : (JSON.stringify(result)?.length ?? 0);
    if ((characters[side] += key.length + length + CHARACTERS_OF_ENTRY) > MOST_CHARACTERS) {
      remembered[side].clear();
      characters[side] = 0;
    }
    const table = remembered[side].get(run) ?? new Map();
    remembered[side].set(run, table.set(key, copy(result)));
    return result;
  };
}
