// The built-in functions that QuickJS lacks, or in which it differs from Node, as Node has them.
// sandbox.mjs puts them in place, and refuses whatever they cannot match.

/** @typedef {(a: any, b: any) => number} Comparator */

/** Node sorts a shorter list in one run, and merges the runs of a longer one. */
export const ONE_RUN = 64;

/** Sorts a list that is shorter than `ONE_RUN` in Node's steps: the run at its start, and then each
 * other item put in by halving. Only so does `a > b ? 1 : -1` leave ties in Node's order.
 * @type {(list: any[], compare: Comparator) => any[]} */
export function sortRun(list, compare) {
  const { length } = list;
  if (length < 2) return list;
  const falls = compare(list[1], list[0]) < 0;
  let done = 2;
  while (done < length && compare(list[done], list[done - 1]) < 0 === falls) done++;
  for (let low = 0, high = done - 1; falls && low < high; low++, high--) {
    const item = list[low];
    list[low] = list[high];
    list[high] = item;
  }
  for (; done < length; done++) {
    const item = list[done];
    let low = 0;
    for (let high = done; low < high; ) {
      const middle = (low + high) >> 1;
      if (compare(item, list[middle]) < 0) high = middle;
      else low = middle + 1;
    }
    for (let at = done; at > low; at--) list[at] = list[at - 1];
    list[low] = item;
  }
  return list;
}

/** The order of English, for the characters that are known here. */
const LETTERS =
  '\t\n\v\f\r _-,;:!?.\'"()[]{}@*/\\&#%`^+<=>|~♔♕♖♗♘♙♚♛♜♝♞♟♠♡♢♣♤♥♦♧⚀⚁⚂⚃⚄⚅$0123456789abcdefghijklmnopqrstuvwxyz';
const ACCENTS = '\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0327\u0328\u0304';

/** @typedef {{numeric?: boolean, sensitivity?: string, caseFirst?: string}} Collation */

/** A text that `<` orders as `localeCompare` does the given one, unless a character is not known.
 * Letters count first, then accents, and then case.
 * @type {(text: string, options: Collation) => string | undefined} */
export function collationKey(text, { numeric, sensitivity = 'variant', caseFirst }) {
  const code = String.fromCharCode;
  let [letters, accents, cases] = ['', '', ''];
  for (const part of text.normalize('NFD').match(numeric ? /\d+|[^]/g : /[^]/g) ?? []) {
    const small = part.toLowerCase();
    if (ACCENTS.includes(part)) {
      accents += code(2 + ACCENTS.indexOf(part));
      continue;
    }
    if (!LETTERS.includes(small[0])) return undefined;
    const isNumber = numeric && /\d/.test(part);
    const digits = part.replace(/^0+/, '');
    letters += code(1 + LETTERS.indexOf(isNumber ? '0' : small));
    if (isNumber) letters += code(1 + digits.length) + digits;
    accents += code(1);
    cases += (small !== part) === (caseFirst === 'upper') ? 'a' : 'b';
  }
  if (sensitivity === 'base' || sensitivity === 'case') accents = '';
  if (sensitivity === 'base' || sensitivity === 'accent') cases = '';
  return `${letters}\0${accents}\0${cases}`;
}

/** @type {(value: any) => string} */
const kindOf = (value) => Object.prototype.toString.call(value).slice(8, -1);

/** `structuredClone`. `refuse` is told the kind of a value that it does not copy.
 * @type {(value: any, refuse: (kind: string) => never, made?: Map<any, any>) => any} */
export function clone(value, refuse, made = new Map()) {
  const type = typeof value;
  if (type === 'function' || type === 'symbol') refuse(type);
  if (type !== 'object' || value === null) return value;
  if (made.has(value)) return made.get(value);
  const kind = Array.isArray(value) ? 'Array' : kindOf(value);
  /** @type {any} */
  let twin;
  if (kind === 'Array') twin = value.slice();
  else if (kind === 'Object') twin = { ...value };
  else if (kind === 'Set') twin = new Set();
  else if (kind === 'Map') twin = new Map();
  else if (kind === 'RegExp') twin = new RegExp(value);
  else twin = ArrayBuffer.isView(value) && 'slice' in value ? Object(value).slice() : refuse(kind);
  made.set(value, twin);
  if (kind === 'Set') for (const item of value) twin.add(clone(item, refuse, made));
  if (kind === 'Map') {
    for (const [key, item] of value) twin.set(clone(key, refuse, made), clone(item, refuse, made));
  }
  if (kind === 'Array' || kind === 'Object') {
    for (const key of Object.keys(value)) {
      const item = value[key];
      twin[key] = typeof item === 'string' ? item : clone(item, refuse, made);
    }
  }
  return twin;
}

/** @type {(text: string) => string} */
function quoted(text) {
  const json = JSON.stringify(text);
  return text.includes("'") ? json : `'${json.slice(1, -1).replaceAll('\\"', '"')}'`;
}

/** A value as Node's console writes it, but whole and on one line.
 * @type {(value: any, within?: any[]) => string} */
function inspect(value, within = []) {
  if (typeof value === 'string') return quoted(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') {
    return value.name ? `[Function: ${value.name}]` : '[Function (anonymous)]';
  }
  if (typeof value !== 'object' || value === null || value instanceof RegExp) {
    return Object.is(value, -0) ? '-0' : String(value);
  }
  if (value instanceof Error) return String(value);
  if (within.includes(value)) return '[Circular]';
  const inner = (/** @type {any} */ item) => inspect(item, [...within, value]);
  /** @type {(start: string, items: string[], end: string) => string} */
  const around = (start, items, end) =>
    items.length > 0 ? `${start} ${items.join(', ')} ${end}` : start + end;
  const name = value.constructor?.name ?? 'Object';
  if (Array.isArray(value)) return around('[', Array.from(value, inner), ']');
  if (value instanceof Set)
    return around(`${name}(${value.size}) {`, Array.from(value, inner), '}');
  if (value instanceof Map) {
    const pairs = Array.from(value, (pair) => pair.map(inner).join(' => '));
    return around(`${name}(${value.size}) {`, pairs, '}');
  }
  if (ArrayBuffer.isView(value)) {
    const items = Array.from(Object(value), inner);
    return around(`${name}(${items.length}) [`, items, ']');
  }
  const fields = Object.entries(value).map(
    ([key, item]) => `${/^[a-z_]\w*$/i.test(key) ? key : quoted(key)}: ${inner(item)}`,
  );
  const label = name === 'Object' || !name ? kindOf(value) : name;
  return around(label === 'Object' ? '{' : `${label} {`, fields, '}');
}

/** @type {(value: any) => string} */
const written = (value) => (typeof value === 'string' ? value : inspect(value));

/** @type {Record<string, (value: any) => string>} */
const PLACEHOLDERS = {
  s: written,
  d: (value) => inspect(Number(value)),
  i: (value) => inspect(parseInt(value)),
  f: (value) => inspect(parseFloat(value)),
  j: (value) => String(JSON.stringify(value)),
  o: (value) => inspect(value),
  O: (value) => inspect(value),
  c: () => '',
};

/** The line that `console.log` writes. @type {(values: any[]) => string} */
export function logLine([...values]) {
  if (typeof values[0] !== 'string' || values.length === 1) return values.map(written).join(' ');
  /** @type {(whole: string, letter: string) => string} */
  const fill = (whole, letter) =>
    letter === '%' ? '%' : values.length > 0 ? PLACEHOLDERS[letter](values.shift()) : whole;
  const first = values.shift().replace(/%([%sdifjoOc])/g, fill);
  return [first, ...values.map(written)].join(' ');
}
