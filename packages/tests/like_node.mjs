// Holds the functions that rule code gets in QuickJS to Node's own, on drawn inputs.

import assert from 'node:assert/strict';
import { formatWithOptions } from 'node:util';
import { ONE_RUN, clone, collationKey, logLine, sortRun } from '../../src/code/prelude/node.mjs';

let state = 1;
const below = (bound) => (state = (state * 48271) % 2147483647) % bound;
const one = (list) => list[below(list.length)];
const some = (most, make) => Array.from({ length: below(most + 1) }, make);

const signs = '\t\n _-,;:!?.\'"()[]{}@*/\\&#%`^+<=>|~♔♟♠♡♢♣♤♥♦♧⚀⚅$';
const alphabets = ['aAáÁàäÄbB', '0019aA ', 'eéèêëEÉñÑnçcžzåāęőăż', `${signs}09azAZ`, 'a1áA0-'];
for (let round = 0; round < 40_000; round++) {
  const letters = [...one(alphabets)];
  const [a, b] = [0, 1].map(() => some(4, () => one(letters)).join(''));
  const options = {
    numeric: one([true, false, undefined]),
    sensitivity: one(['base', 'accent', 'case', 'variant', undefined]),
    caseFirst: one(['upper', 'lower', undefined]),
  };
  const [ours, theirs] = [a, b].map((text) => collationKey(text, options));
  const expected = a.localeCompare(b, one(['en', 'de', 'fr', 'it', 'nl', 'pt-BR']), options);
  assert.equal((ours > theirs) - (ours < theirs), expected, JSON.stringify([a, b, options]));
}

const comparisons = [
  (a, b) => a.rank - b.rank,
  (a, b) => (a.rank > b.rank ? 1 : -1),
  (a, b) => (a.rank < b.rank ? -1 : 1),
  (a, b) => a.rank > b.rank,
  (a, b) => (a.rank ? a.rank - b.rank : NaN),
];
for (let round = 0; round < 3000; round++) {
  const cards = some(one([6, ONE_RUN - 1]), (_, place) => ({ rank: below(5), place }));
  const compare = one(comparisons);
  assert.deepEqual(sortRun([...cards], compare), cards.toSorted(compare), String(compare));
}

class Card {
  rank = 7;
}
const leaves = [0, -0, 1.5, NaN, 2n, 'a', "it's", 'a"b', '%d', '%s%%', null, undefined, true, /a/g];
function value(depth) {
  const items = () => some(3, () => value(depth - 1));
  const pairs = (key) => items().map((item) => [key(), item]);
  if (depth === 0) return one(leaves);
  return one([
    () => one(leaves),
    () => one([new Card(), Uint8Array.of(1, 2)]),
    items,
    () => new Set(items()),
    () => new Map(pairs(() => one(leaves))),
    () => Object.fromEntries(pairs(() => one(['a', 'b_1', '2', 'a-b']))),
  ])();
}
const oneLine = { depth: null, breakLength: Infinity, compact: true };
for (let round = 0; round < 3000; round++) {
  const [first, second] = [value(3), value(2)];
  assert.deepEqual(clone(first, assert.fail), structuredClone(first));
  const line = [one(['seen:', '%O of', '100%% %O']), first, second];
  assert.equal(logLine(line), formatWithOptions(oneLine, ...line));
}
