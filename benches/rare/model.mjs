// Runs a document's rule code in Node, as the model that an engine is compared with.
import { readFileSync } from 'node:fs';
import { chanceFrom } from './engines.mjs';

/** @import { Below, Chance, Engine } from './engines.mjs' */
/** @typedef {{draws: number[], moves: unknown[]}} Played */

export class Mismatch extends Error {}

/** @type {(game: string) => {calls: Record<string, Function[]>, unordered: string[]}} */
export function readRules(game) {
  const document = readFileSync(new URL(`${game}.md`, import.meta.url), 'utf8');
  const blocks = [...document.matchAll(/^```js rule\n(.*?)^```/gms)].map((found) => found[1]);
  /** @type {Record<string, Function[]>} */
  const calls = { start: [], offer: [], forbid: [], effect: [], result: [] };
  const rule = Object.entries(calls).map(([kind, list]) => [kind, list.push.bind(list)]);
  new Function('rule', blocks.join('\n'))(Object.fromEntries(rule));
  return { calls, unordered: document.match(/unordered: \[(.*?)\]/)?.[1].split(', ') ?? [] };
}

/** @type {(a: any, b: any) => boolean} */
function same(a, b) {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false;
  if (Array.isArray(a)) return a.length === b.length && a.every((item, n) => same(item, b[n]));
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => same(a[key], b[key]));
}

/** @type {(item: unknown) => unknown} */
const textOf = (item) => (typeof item === 'object' ? JSON.stringify(item) : item);

/** Whether two lists are the same but for the order of the innermost. @type {(a: any[], b: any[]) => boolean} */
function sameItems(a, b) {
  if (a.length !== b.length) return false;
  if (Array.isArray(a[0])) return a.every((list, n) => sameItems(list, b[n]));
  if (a.every((item, n) => same(item, b[n]))) return true;
  return same(a.map(textOf).sort(), b.map(textOf).sort());
}

/** One game, played on the rules and on an engine at once. Any difference throws a `Mismatch`. */
export class Table {
  /** @type {any[]} The legal moves. There are none once play is over. */
  moves = [];

  /**
   * @param {ReturnType<typeof readRules>} rules
   * @param {Engine<any, any>} engine
   * @param {Below} below Rolls and shuffles for the engine. The rules are given the same outcomes.
   */
  constructor(rules, engine, below) {
    const chance = chanceFrom(below);
    /** @type {any[]} */
    const outcomes = [];
    /** @type {<T>(outcome: T) => T} */
    const noted = (outcome) => (outcomes.push(outcome), outcome);
    this.rules = rules;
    this.engine = engine;
    this.draw = {
      int: () => outcomes.shift() ?? chance.die(),
      /** @type {Chance['shuffle']} */
      shuffle: (cards) => [...(outcomes.shift() ?? cards)],
    };
    this.state = engine.start({
      die: () => noted(chance.die()),
      shuffle: (cards) => noted(chance.shuffle(cards)),
    });
    this.position = rules.calls.start[0](this.draw);
    this.compare();
  }

  /** @param {unknown} move */
  play(move) {
    this.engine.apply(this.state, move);
    for (const effect of this.rules.calls.effect) effect(this.position, move, this.draw);
    this.compare();
  }

  compare() {
    const { position, engine, state } = this;
    const { calls, unordered } = this.rules;
    const theirs = engine.position(state);
    for (const field in position) {
      const equal = unordered.includes(field) ? sameItems : same;
      if (!equal(position[field], /** @type {any} */ (theirs[field]))) throw new Mismatch(field);
    }
    const result = calls.result.map((call) => call(position)).find(Boolean);
    const offered = result ? [] : calls.offer.flatMap((offer) => offer(position));
    this.moves = offered.filter((move) => !calls.forbid.some((forbid) => forbid(position, move)));
    if (!sameItems(this.moves, engine.legal(state))) throw new Mismatch('legal moves');
    if (result && !same(result, engine.result(state))) throw new Mismatch('result');
  }
}

/**
 * Whether the engine differs from the rules in a game that was played before.
 * @type {(rules: ReturnType<typeof readRules>, engine: Engine<any, any>, played: Played) => boolean}
 */
export function differs(rules, engine, { draws, moves }) {
  let drawn = 0;
  try {
    // A wrong engine may draw where the right one did not.
    const table = new Table(rules, engine, () => draws[drawn++] ?? 0);
    for (const move of moves) table.play(move);
    return false;
  } catch (error) {
    if (error instanceof Mismatch) return true;
    throw error;
  }
}
