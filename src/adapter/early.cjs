// Node loads this before an adapter. A package such as lodash keeps the `Math.random` that it finds
// on import, which may be before the adapter library is loaded. So what it finds is a function that
// calls Node's own, until the library puts a seeded one into this table. An adapter with no library
// may run on an old Node, so the syntax is old too.

const crypto = require('crypto');

/** @type {Record<string, Function>} */
const seeded = {};
Reflect.set(globalThis, Symbol.for('renuncio.chance'), seeded);

for (const [owner, names] of /** @type {[any, string][]} */ ([
  [Math, 'random'],
  [crypto, 'randomInt randomBytes randomFill randomFillSync randomUUID'],
  [crypto.webcrypto, 'getRandomValues randomUUID'],
])) {
  for (const name of names.split(' ').filter((name) => owner && owner[name])) {
    const own = owner[name].bind(owner);
    owner[name] = (/** @type {unknown[]} */ ...given) =>
      seeded[name] ? seeded[name](own, ...given) : own(...given);
  }
}
