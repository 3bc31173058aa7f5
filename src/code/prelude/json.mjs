// Plain JSON values: copying them, comparing them and finding one's way in them.

/** @typedef {any} Json */
/** @typedef {(string | number)[]} Path */
/** @typedef {{path: Path, expected: Json, actual: Json}} Difference */

const MAX_DEPTH = 64;
/** Two programs may add the same fractions in another order. */
const TOLERANCE = 1e-9;

/** The fields whose innermost lists have no order. @type {Set<string | number>} */
export const unordered = new Set();

/**
 * From native.rs. Each passes over items from a list's end, and returns the index at which to go on.
 * @typedef {object} Scans
 * @property {(list: Json[], length: number) => number} simple Texts, small integers, booleans and null.
 * @property {(a: Json[], b: Json[], length: number) => number} equal Those that are `===` in both.
 */

/** @type {Scans} */
export const scan = /** @type {any} */ ({});

/** @type {(value: Json) => boolean} */
export const isContainer = (value) => typeof value === 'object' && value !== null;

/** @type {(value: Json) => boolean} */
export const isObject = (value) => isContainer(value) && !Array.isArray(value);

/** In QuickJS this is five times as quick as `slice`. @type {<T>(list: T[]) => T[]} */
export const shallowCopy = (list) => list.toSpliced(0, 0);

/** @type {(value: Json) => Json} */
export function copy(value) {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    const list = shallowCopy(value);
    for (let index = scan.simple(list, list.length); index >= 0; index--) {
      if (typeof list[index] === 'object') list[index] = copy(list[index]);
    }
    return list;
  }
  const object = { ...value };
  for (const name in object) {
    if (typeof object[name] === 'object') object[name] = copy(object[name]);
  }
  return object;
}

/** The same moves and cards come again and again, and `canonical` is slow. @type {Map<string, string>} */
const keysByText = new Map();
const MOST_KEYS = 10_000;
const LONGEST_KEY = 200;

/** Equal values have one key, whatever the order of their fields. @type {(value: Json) => Json} */
export function keyOf(value) {
  if (typeof value !== 'object' || value === null) return value;
  const text = JSON.stringify(value);
  let key = keysByText.get(text);
  if (key === undefined) {
    key = `\0${canonical(value)}`;
    if (keysByText.size === MOST_KEYS) keysByText.clear();
    if (text.length <= LONGEST_KEY) keysByText.set(text, key);
  }
  return key;
}

/** @type {(list: Json[]) => Json[]} */
export const keysOf = (list) =>
  scan.simple(list, list.length) < 0 ? shallowCopy(list) : list.map(keyOf);

/** @type {(value: Json) => string} */
export function canonical(value) {
  if (!isContainer(value)) return JSON.stringify(value ?? null);
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  const names = Object.keys(value).filter((name) => (value[name] ?? null) !== null);
  return `{${names.sort().map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`)}}`;
}

/** @type {(value: Json) => boolean} */
const hasList = (value) =>
  isContainer(value) && (Array.isArray(value) || Object.values(value).some(hasList));

/** @type {(list: Json[]) => boolean} */
export const isInnermost = (list) => scan.simple(list, list.length) < 0 || !list.some(hasList);

/** The items of `list` that are left when those of `others` are taken out, once each.
 * @type {(list: Json[], others: Json[]) => Json[]} */
export function without(list, others) {
  const [keys, counts] = [keysOf(list), new Map()];
  const left = [];
  for (const key of keysOf(others)) counts.set(key, (counts.get(key) ?? 0) + 1);
  for (let index = 0; index < keys.length; index++) {
    const count = counts.get(keys[index]);
    if (count) counts.set(keys[index], count - 1);
    else left.push(list[index]);
  }
  return left;
}

/** Null and an absent field are the same. `loose` holds within an unordered field.
 * @type {(a: Json, b: Json, loose?: boolean) => boolean} */
export function same(a, b, loose = false) {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) {
    if (typeof a !== 'number' || typeof b !== 'number') return (a ?? null) === (b ?? null);
    if (Number.isInteger(a) && Number.isInteger(b)) return false;
    return Math.abs(a - b) <= TOLERANCE * Math.max(1, Math.min(Math.abs(a), Math.abs(b)));
  }
  if (Array.isArray(a)) {
    if (!Array.isArray(b) || a.length !== b.length) return false;
    let index = scan.equal(a, b, a.length);
    while (index >= 0 && (a[index] === b[index] || same(a[index], b[index], loose))) index--;
    return index < 0 || (loose && isInnermost(a) && without(a, b).length === 0);
  }
  if (Array.isArray(b)) return false;
  for (const name in a) {
    if (a[name] !== b[name] && !same(a[name], b[name], loose || unordered.has(name))) return false;
  }
  for (const name in b) if (a[name] === undefined && b[name] !== null) return false;
  return true;
}

/** @type {(a: Json, b: Json) => string[]} */
export const namesOfBoth = (a, b) => [...new Set([...Object.keys(a), ...Object.keys(b)])];

/** Where two values differ. An innermost list is one difference.
 * @type {(expected: Json, actual: Json, path?: Path) => Difference[]} */
export function differences(expected, actual, path = []) {
  if (same(expected, actual, path.length > 0 && isLoose(path))) return [];
  /** @type {(key: string | number) => Difference[]} */
  const within = (key) => differences(expected[key], actual[key], [...path, key]);
  if (isObject(expected) && isObject(actual)) return namesOfBoth(expected, actual).flatMap(within);
  const alike = Array.isArray(expected) && Array.isArray(actual);
  if (alike && expected.length === actual.length && !isInnermost(expected)) {
    return [...expected.keys()].flatMap(within);
  }
  return [{ path, expected, actual }];
}

/** @type {(path: Path) => boolean} */
export const isLoose = (path) => path.some((key) => unordered.has(key));

/** @type {(value: Json, path: Path) => Json} */
export const valueAt = (value, path) => path.reduce((inner, key) => inner?.[key], value);

/** Whether one path leads into the other. @type {(a: Path, b: Path) => boolean} */
export const overlap = (a, b) => a.every((key, depth) => depth >= b.length || key === b[depth]);

/** @type {(path: Path) => string} */
export const showPath = (path) =>
  path
    .map((key, depth) => (typeof key === 'number' ? `[${key}]` : depth > 0 ? `.${key}` : key))
    .join('');

/** @type {(container: Json) => [string | number, Json][]} */
export const entriesOf = (container) =>
  Array.isArray(container) ? [...container.entries()] : Object.entries(container);

/** The quick test, for values that are nearly always fine. @type {(value: Json, depth?: number) => boolean} */
export function isPlain(value, depth = 0) {
  if (typeof value !== 'object') {
    return typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
  }
  if (value === null) return true;
  const isList = Array.isArray(value);
  if (depth > MAX_DEPTH || !(isList || value.constructor === Object)) return false;
  const items = isList ? value : Object.values(value);
  for (let index = scan.simple(items, items.length); index >= 0; index--) {
    if (typeof items[index] !== 'string' && !isPlain(items[index], depth + 1)) return false;
  }
  return true;
}

/** What keeps a value from being JSON, if anything does.
 * @type {(value: Json, path?: Path) => string | undefined} */
export function flaw(value, path = []) {
  const type = typeof value;
  if (value === null || type === 'string' || type === 'boolean' || Number.isFinite(value)) return;
  if (path.length > MAX_DEPTH) return `it is nested deeper than the limit of ${MAX_DEPTH} levels`;
  const kind = type === 'object' ? Object.prototype.toString.call(value).slice(8, -1) : type;
  if (kind !== 'Array' && kind !== 'Object') {
    const what = type === 'number' || type === 'undefined' ? value : `a ${kind}`;
    return `${path.length > 0 ? `\`${showPath(path)}\`` : 'it'} is ${what}`;
  }
  for (const key of kind === 'Array' ? value.keys() : Object.keys(value)) {
    const item = value[key];
    if (typeof item === 'string' || (item === undefined && kind === 'Object')) continue;
    path.push(key);
    const found = flaw(item, path);
    path.pop();
    if (found) return found;
  }
}
