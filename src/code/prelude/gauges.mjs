// The numbers by which the search tells a notable move from an ordinary one.

import { isContainer, scan } from './json.mjs';

/** @import { Json } from './json.mjs' */
/**
 * From meter.rs.
 * @typedef {object} Meter
 * @property {() => void} clear
 * @property {(gauge: number, value: number) => void} note
 * @property {(bound: number) => number} below A random whole number.
 * @property {(counts: number[], tallies: number[], legal: number, sort: number, odds: number, isAmiss: boolean) => void} conclude
 */
/** The gauges of one place in a position. The items of a list share theirs.
 * @typedef {{gauge: number, items?: Shape, fields?: Map<string, Shape>}} Shape */

/** @type {Meter} */
export const meter = /** @type {any} */ ({});

/** How often each loop turned, or each test passed, in the present move. @type {number[]} */
export const tallies = [];

/** `taken` counts the code's own gauges at first. */
export const gauges = { taken: 0, ofShapes: 0 };

/** A table's keys are data, and there may be no end of them. */
const MOST_SHAPES = 256;
/** A longer list is a pile or a board, and only its totals are looked at. */
const MOST_ITEMS = 8;

/** After a `filter`. @type {(gauge: number, list: Json) => Json} */
export function kept(gauge, list) {
  if (Array.isArray(list)) meter.note(gauge, list.length);
  return list;
}

/** After an `every`. @type {(verdict: Json, gauge: number, tally: number) => Json} */
export function passed(verdict, gauge, tally) {
  meter.note(gauge, tallies[tally]);
  tallies[tally] = 0;
  return verdict;
}

/** It has four gauges, for its size, its ends and what a move does to it. @type {() => Shape} */
export function newShape() {
  gauges.ofShapes++;
  return { gauge: (gauges.taken += 4) - 4 };
}

/** Notes the numbers in a value, and the lengths of its lists. @type {(value: Json, shape: Shape) => void} */
export function measure(value, shape) {
  if (typeof value !== 'object') {
    if (typeof value !== 'string' && value !== undefined) meter.note(shape.gauge, Number(value));
  } else if (Array.isArray(value)) {
    measureList(value, shape);
  } else {
    const fields = (shape.fields ??= new Map());
    let total = 0;
    let numbers = 0;
    for (const name in value) {
      const inner = value[name];
      if (typeof inner === 'string') continue;
      if (typeof inner === 'number') {
        total += inner;
        numbers++;
      }
      let field = fields.get(name);
      if (!field && gauges.ofShapes < MOST_SHAPES) fields.set(name, (field = newShape()));
      if (field) measure(inner, field);
    }
    // Such as a score sheet.
    if (numbers > 2) meter.note(shape.gauge + 1, total);
  }
}

/** @type {(list: Json[], shape: Shape) => void} */
function measureList(list, shape) {
  const { length } = list;
  const first = list[0] ?? list.find((item) => item !== null);
  meter.note(shape.gauge, length);
  if (first === undefined || typeof first === 'string') return;
  const items = (shape.items ??= newShape());
  if (typeof first === 'number') {
    measureNumbers(list, shape, items);
  } else if (length <= MOST_ITEMS) {
    for (let index = 0; index < length; index++) measure(list[index], items);
  }
}

/** The total, the ends, and the gap between the two at each end, which a tie closes.
 * @type {(list: number[], shape: Shape, items: Shape) => void} */
function measureNumbers(list, shape, items) {
  const { length } = list;
  let most = -Infinity;
  let least = Infinity;
  let nextMost = most;
  let nextLeast = least;
  let total = 0;
  for (let index = 0; index < length; index++) {
    const item = list[index];
    if (typeof item !== 'number') continue;
    total += item;
    if (item > nextMost) nextMost = item > most ? most : item;
    if (item > most) most = item;
    if (item < nextLeast) nextLeast = item < least ? least : item;
    if (item < least) least = item;
  }
  meter.note(items.gauge, most);
  meter.note(items.gauge + 1, least);
  if (length > MOST_ITEMS) return;
  meter.note(items.gauge + 3, total);
  meter.note(shape.gauge + 1, most - nextMost);
  meter.note(items.gauge + 2, nextLeast - least);
}

/** Notes the greatest gain and loss of a number, and returns how many cells have changed. A list
 * that grows or shrinks is a pile, and no board. @type {(old: Json, value: Json, gauge: number) => number} */
function changes(old, value, gauge) {
  if (typeof value === 'number' && typeof old === 'number') meter.note(gauge, value - old);
  if (!isContainer(old) || !isContainer(value)) return 1;
  if (!Array.isArray(value) || value.length !== old.length) return 0;
  let cells = 0;
  for (let index = scan.equal(old, value, value.length); index >= 0; index--) {
    if (old[index] !== value[index]) cells += changes(old[index], value[index], gauge);
  }
  return cells;
}

/** What one move has done to each field. `measure` has made the shapes.
 * @type {(old: Json, position: Json, shape: Shape) => void} */
export function measureMove(old, position, shape) {
  for (const name in position) {
    const field = old[name] !== position[name] && shape.fields?.get(name);
    const cells = field ? changes(old[name], position[name], field.gauge + 2) : 0;
    if (field && cells > 1) meter.note(field.gauge + 3, cells);
  }
}
