// Puts the server's own chance under the keys that Renuncio gives. It fills the table of
// `early.cjs`, which Node has loaded first.

'use strict';

const { createCipheriv, createHash } = require('node:crypto');
const Module = require('node:module');

const { before } = require('./hook.cjs');
const { hasLastingStore } = require('./stores.cjs');

/** This many bytes at once are an id or a key, and fewer are a number. */
const ID_BYTES = 8;
const ZEROS = Buffer.alloc(512);

/** @typedef {{ numbers?: string, ids?: string }} Keys With no `ids`, the server does not yet listen. */

/** Endless bytes that follow from a text. */
class Stream {
  #cipher;
  /** @type {Buffer} */
  #unread = Buffer.alloc(0);
  #at = 0;

  /** @param {string} text */
  constructor(text) {
    const digest = createHash('sha256').update(text).digest();
    this.#cipher = createCipheriv('aes-128-ctr', digest.subarray(0, 16), digest.subarray(16));
  }

  /** From 0 up to 1. */
  fraction() {
    if (this.#at === this.#unread.length)
      [this.#unread, this.#at] = [this.#cipher.update(ZEROS), 0];
    const [high, low] = [
      this.#unread.readUInt32BE(this.#at),
      this.#unread.readUInt32BE(this.#at + 4),
    ];
    this.#at += 8;
    return ((high >>> 11) * 2 ** 32 + low) / 2 ** 53;
  }

  /** @param {Uint8Array} bytes */
  fill(bytes) {
    bytes.set(this.#cipher.update(Buffer.alloc(bytes.length)));
  }
}

/** @type {Keys} */
let keys = {};
/** One for each function and size, so that a socket's id takes nothing from the deal.
 * @type {Map<string, Stream>} */
const streams = new Map();

/** @param {Keys} given */
function seed(given) {
  keys = given;
  streams.clear();
}

/** Gives the server its own chance back if its data outlives it, and says whether it is seeded. */
function review() {
  if (keys.numbers && hasLastingStore()) seed({});
  return Boolean(keys.numbers);
}

/** @param {string} name @param {string | undefined} key */
function stream(name, key) {
  if (!key) return undefined;
  if (!streams.has(name)) streams.set(name, new Stream(`${key} ${name}`));
  return streams.get(name);
}

/** For the cryptographic functions. @param {string} name */
const idStream = (name) => stream(name, keys.ids);
/** @param {string} name */
const numberStream = (name) => stream(name, keys.ids && keys.numbers);

/** @type {(target: any, offset?: number, count?: number) => unknown} */
function refill(target, offset = 0, count = Infinity) {
  const { buffer = target, byteOffset, byteLength, BYTES_PER_ELEMENT: size = 1 } = target;
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  const part = bytes.subarray(offset * size, (offset + count) * size);
  const isId = size === 1 && part.length >= ID_BYTES;
  (isId ? idStream : numberStream)(`${part.length} bytes by ${size}`)?.fill(part);
  return target;
}

/** @param {string} drawn */
function redrawUuid(drawn) {
  const source = idStream('uuid');
  if (!source) return drawn;
  /** @type {(first: number, count: number) => string} */
  const digit = (first, count) => (first + Math.floor(source.fraction() * count)).toString(16);
  const [versionAt, variantAt] = [14, 19];
  return drawn.replace(/\w/g, (same, at) =>
    at === versionAt ? same : at === variantAt ? digit(8, 4) : digit(0, 16),
  );
}

/**
 * Node's own function runs first, and so checks the arguments and calls back as it would.
 * @param {(drawn: any, ...given: any[]) => unknown} redraw Gives what takes the place of its result.
 * @returns {(own: Function, ...given: any[]) => unknown}
 */
function overruling(redraw) {
  return (own, ...given) => {
    if (typeof given.at(-1) !== 'function') return redraw(own(...given), ...given);
    const done = given.pop();
    return own(...given, (/** @type {unknown} */ error, /** @type {unknown} */ drawn) =>
      error ? done(error) : done(error, redraw(drawn, ...given)),
    );
  };
}

/** boardgame.io seeds each match with the date. */
function adaptBoardgameIo() {
  before(Module.prototype, '_compile', (_, args) => {
    if (!/node_modules[\\/]boardgame\.io[\\/]/.test(args[1])) return;
    args[0] = args[0].replace('Date.now().toString(36)', 'Math.random().toString(36)');
  });
}

/** @param {string} numbers */
function install(numbers) {
  seed({ numbers });
  adaptBoardgameIo();
  const filling = overruling((target, _, offset, count) => refill(target, offset, count));
  Object.assign(Reflect.get(globalThis, Symbol.for('renuncio.chance')), {
    random: (/** @type {() => number} */ own) =>
      stream('random', keys.numbers)?.fraction() ?? own(),
    randomInt: overruling((drawn, first, second) => {
      const [min, max] = second === undefined ? [0, first] : [first, second];
      const source = numberStream('int');
      return source ? min + Math.floor(source.fraction() * (max - min)) : drawn;
    }),
    randomBytes: overruling((bytes) => refill(bytes)),
    randomFill: filling,
    randomFillSync: filling,
    getRandomValues: filling,
    randomUUID: overruling(redrawUuid),
  });
}

module.exports = { install, review, seed };
