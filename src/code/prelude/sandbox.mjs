// What rule code may not do, and the globals that it gets in place of a browser's or Node's.

import { shallowCopy } from './json.mjs';
import { ONE_RUN, clone, collationKey, logLine, sortRun } from './node.mjs';

/** @import { Collation, Comparator } from './node.mjs' */

/**
 * The functions that the runtime lends.
 * @typedef {object} Host
 * @property {(bound: number) => number} choose A number below `bound`.
 * @property {(items: number, wanted: number) => number} skip How many items a subset passes over.
 * @property {(id: string) => string} value A decision's value, as JSON.
 * @property {(block: number, line: number) => void} running Tells the watchdog the rule.
 * @property {(position: string) => void} examining Tells the watchdog the position.
 * @property {() => void} renew Starts the count of steps again.
 * @property {(text: string) => void} log
 */

/** @type {Host} */
export const host = /** @type {any} */ ({});

/** A use of the API that its contract rules out. Rule code cannot catch it. */
export class Misuse extends Error {}

/** @type {unknown[]} */
const uncatchable = [];

/** Sees each error on its way to a `catch`. @type {(error: any) => unknown} */
export function caught(error) {
  const exhausted = error === null || /out of memory|call stack size/.test(error?.message);
  if (exhausted || error instanceof Misuse) uncatchable.push(error);
  return error;
}

/** Runs first in each `catch`. */
export function rethrow() {
  if (uncatchable.length > 0) throw uncatchable.pop();
}

/** @type {(owner: object, name: string, cause: string) => void} */
function refuse(owner, name, cause) {
  Object.defineProperty(owner, name, {
    get() {
      throw new Misuse(cause);
    },
  });
}

refuse(Math, 'random', 'rule code has no chance of its own: use `draw`, not `Math.random`');
for (const name of ['Date', 'performance', 'setTimeout', 'setInterval']) {
  refuse(globalThis, name, `rule code has no clock, so it cannot use \`${name}\``);
}
for (const name of ['eval', 'Function', 'Promise', 'queueMicrotask', 'require', 'fetch']) {
  refuse(globalThis, name, `rule code cannot use \`${name}\``);
}

/** @type {(what: string, remedy: string) => never} */
function unlikeNode(what, remedy) {
  throw new Misuse(`rule code cannot use ${what}, as it might not agree with Node: ${remedy}`);
}

/** Not by assignment, so that a new method is not enumerable.
 * @type {(owner: object, methods: Record<string, (this: any, ...given: any[]) => unknown>) => void} */
function replace(owner, methods) {
  for (const [name, value] of Object.entries(methods)) {
    Object.defineProperty(owner, name, { value, writable: true, configurable: true });
  }
}

const typedLists = Object.getPrototypeOf(Int8Array.prototype);

Object.defineProperty(globalThis, 'Intl', {
  get: () => unlikeNode('`Intl`', 'compare texts with `localeCompare`, and write numbers yourself'),
});
for (const owner of [Number.prototype, BigInt.prototype, typedLists]) {
  replace(owner, {
    toLocaleString: () => unlikeNode('`toLocaleString`', 'use `String` or `toFixed`'),
  });
}

/** The languages that order texts, and change their case, as English does. */
const LIKE_ENGLISH = /^(?!fr-CA)(en|de|fr|it|nl|pt)(-[A-Z]{2})?$/i;

/** @type {(method: string, locales: unknown) => void} */
function requireEnglish(method, locales) {
  const [first = 'en'] = [locales].flat();
  if (LIKE_ENGLISH.test(String(first))) return;
  unlikeNode(`\`${method}\` for the language \`${first}\``, 'leave the language out');
}

/** @type {Record<string, unknown[]>} */
const COLLATIONS = {
  numeric: [true, false],
  sensitivity: ['base', 'accent', 'case', 'variant'],
  caseFirst: ['upper', 'lower', 'false'],
  ignorePunctuation: [false],
  usage: ['sort'],
};
const BY_HAND = 'compare with `<`, or by the place in a list';
const MOST_KEYS = 4096;
/** By options and text, since a sort asks for each many times. @type {Map<string, string>} */
const collationKeys = new Map();

/** @type {(text: string, options: Collation | undefined) => string} */
function keyToCollate(text, options) {
  const name = `${options ? JSON.stringify(options) : ''}\0${text}`;
  const known = collationKeys.get(name);
  if (known !== undefined) return known;
  for (const [option, value] of Object.entries(options ?? {})) {
    if (value === undefined || COLLATIONS[option]?.includes(value)) continue;
    unlikeNode(`\`localeCompare\` with \`${option}: ${value}\``, BY_HAND);
  }
  const key =
    collationKey(text, options ?? {}) ??
    unlikeNode(`\`localeCompare\` on ${JSON.stringify(text)}`, BY_HAND);
  if (collationKeys.size >= MOST_KEYS) collationKeys.clear();
  collationKeys.set(name, key);
  return key;
}

replace(String.prototype, {
  localeCompare(other, locales, options) {
    if (locales !== undefined) requireEnglish('localeCompare', locales);
    const ours = keyToCollate(String(this), options);
    const theirs = keyToCollate(String(other), options);
    return ours < theirs ? -1 : ours > theirs ? 1 : 0;
  },
  toLocaleLowerCase(locales) {
    requireEnglish('toLocaleLowerCase', locales);
    return this.toLowerCase();
  },
  toLocaleUpperCase(locales) {
    requireEnglish('toLocaleUpperCase', locales);
    return this.toUpperCase();
  },
});

/** Any two ways to sort agree, as long as the comparison does not contradict itself.
 * @type {(sorted: any[], compare: Comparator) => void} */
function requireConsistency(sorted, compare) {
  for (let index = 1; index < sorted.length && sorted[index] !== undefined; index++) {
    const [first, second] = [sorted[index - 1], sorted[index]];
    if (first === second) continue;
    const order = compare(first, second);
    if (!(order > 0) && order < 0 === compare(second, first) > 0) continue;
    unlikeNode(
      'a comparison that contradicts itself to sort this list',
      'return a number below 0, 0 for a tie, or a number above 0',
    );
  }
}

for (const owner of [Array.prototype, typedLists]) {
  const { sort } = owner;
  replace(owner, {
    sort(compare) {
      if (typeof compare !== 'function') return sort.call(this, compare);
      if (Array.isArray(this) && this.length < ONE_RUN && !this.includes(undefined)) {
        // On a copy, since the comparison may read the list.
        const sorted = sortRun(shallowCopy(this), compare);
        for (let index = sorted.length - 1; index >= 0; index--) this[index] = sorted[index];
      } else {
        requireConsistency(sort.call(this, compare), compare);
      }
      return this;
    },
    toSorted(compare) {
      if (owner === typedLists) return this.slice().sort(compare);
      return (Array.isArray(this) ? shallowCopy(this) : Array.from(this)).sort(compare);
    },
  });
}

/** @type {(...values: unknown[]) => void} */
const log = (...values) => host.log(logLine(values));

/** @type {(kind: string) => never} */
const refuseClone = (kind) => unlikeNode(`\`structuredClone\` on this ${kind}`, 'copy it yourself');

Object.assign(globalThis, {
  structuredClone: (/** @type {unknown} */ value) => clone(value, refuseClone),
  console: { log, info: log, warn: log, error: log, debug: log },
});
