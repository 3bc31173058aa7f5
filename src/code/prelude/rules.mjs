// The `rule` object: collects a document's rules, and runs them.

import { drawFrom } from './draw.mjs';
import { fields, noticeLacking } from './fields.mjs';
import { kept, meter, passed, tallies } from './gauges.mjs';
import { copy, flaw, isObject, isPlain, keyOf, keysOf, scan } from './json.mjs';
import { forgetMemos, memo } from './memo.mjs';
import { Misuse, caught, host, rethrow } from './sandbox.mjs';
import { edit, watch, write } from './writes.mjs';

/** @import { Json } from './json.mjs' */
/**
 * @typedef {object} Rule
 * @property {string} kind
 * @property {number} block
 * @property {number} line
 * @property {string} [op]
 * @property {Function} run
 * @property {boolean} held The engine's answer has been compared where this rule made a difference.
 * @property {boolean} drew It has drawn in a game of the engine's.
 */

const KINDS =
  'always offer forbid effect result start positions view answer inputs frames sees sends'.split(
    ' ',
  );

/** @type {Record<string, Rule[]>} */
export let rules = {};

/** How often each block decided something, then how often each branch was taken. @type {number[]} */
export const counts = [];

/** How many times as far as usual a mutant moves a number. */
export const scale = { by: 1 };

export const now = {
  /** Whether to make the checks of the code that are too slow for every game. */
  strict: true,
  loading: false,
  /** @type {{kind?: string, block: number, line: number} | undefined} */
  rule: undefined,
  /** @type {Json} */
  move: undefined,
};

/** @type {(rule: {block: number, line: number}) => void} */
export function enter(rule) {
  now.rule = rule;
  if (!now.strict) return;
  fields.reader = rule;
  host.running(rule.block, rule.line);
}

/** Hands a position to rules that may only read it. @type {(position: Json) => void} */
export function examine(position) {
  watch.position = position;
  watch.mayChange = watch.changed = false;
  watch.log = watch.local = now.move = undefined;
  if (now.strict) noticeLacking(position);
}

/** @type {(value: Json, what: string) => Json} */
export function plain(value, what) {
  const found = !isPlain(value) && flaw(value);
  if (found) throw new Misuse(`${what} must be plain JSON, but ${found}`);
  return value;
}

/** `result` is the engine's, if it gave one. @type {(position: Json, result?: Json) => Rule | undefined} */
export function brokenAlways(position, result) {
  for (const rule of rules.always) {
    if (result === undefined && rule.run.length > 1) result = ending(position)?.result ?? null;
    if (!holds(rule, position, result)) return rule;
  }
}

/** @type {(rule: Rule, first: Json, second?: Json) => boolean} */
export function holds(rule, first, second) {
  enter(rule);
  const verdict = rule.run(first, second);
  if (typeof verdict !== 'boolean') {
    const shown = JSON.stringify(verdict);
    throw new Misuse(`\`rule.${rule.kind}\` must return true or false, not ${shown}`);
  }
  counts[rule.block]++;
  return verdict;
}

/** @type {(position: Json) => {rule: Rule, result: Json} | undefined} */
export function ending(position) {
  for (const rule of rules.result) {
    enter(rule);
    const result = rule.run(position) ?? null;
    if (result === null) continue;
    if (result === false) throw new Misuse('`rule.result` must return null until play is over');
    counts[rule.block]++;
    return { rule, result: plain(result, 'a result') };
  }
}

/** Each offered move once. `offerers` gets the rule that first offered each key.
 * @type {(position: Json, offerers?: Map<Json, Rule>) => Json[]} */
export function offered(position, offerers) {
  /** @type {Json[]} */
  let moves = [];
  for (const rule of rules.offer) {
    enter(rule);
    const offer = rule.run(position) || [];
    if (!Array.isArray(offer)) throw new Misuse('`rule.offer` must return a list of moves');
    if (offer.length === 0) continue;
    counts[rule.block]++;
    if (now.strict) plain(offer, 'a list of moves');
    moves = moves.concat(offer);
    if (offerers) for (const key of keysOf(offer)) offerers.set(key, offerers.get(key) ?? rule);
  }
  for (let index = scan.simple(moves, moves.length); index >= 0; index--) {
    if (typeof moves[index] !== 'object') continue;
    return [...new Map(moves.map((move) => [keyOf(move), move])).values()];
  }
  const distinct = new Set(moves);
  return distinct.size === moves.length ? moves : [...distinct];
}

/** The moves that no rule forbids. `refused` gets the others, with the first rule against each.
 * @type {(position: Json, moves: Json[], refused?: {move: Json, rule: Rule}[]) => Json[]} */
export function allowed(position, moves, refused) {
  const { forbid, offer } = rules;
  const { strict } = now;
  for (let place = 0; place < forbid.length; place++) {
    const rule = (now.rule = forbid[place]);
    if (strict) enter(rule);
    const { run } = rule;
    const { length } = moves;
    /** Made only once a move is forbidden. @type {Json[] | undefined} */
    let left;
    for (let index = 0; index < length; index++) {
      const move = moves[index];
      if (strict) now.move = move;
      if (run(position, move)) {
        left ??= moves.slice(0, index);
        refused?.push({ move, rule });
      } else {
        left?.push(move);
      }
    }
    if (left) moves = left;
    // With no offers a right engine lists nothing to forbid, so each move that is judged counts.
    if (offer.length === 0) counts[rule.block] += length;
    else if (left) counts[rule.block] += length - left.length;
  }
  now.move = undefined;
  return moves;
}

/** The position after a move. `after` is told of each effect that wrote to it.
 * @type {(position: Json, move: Json, draw: object, after: (rule: Rule, next: Json) => void) => Json} */
export function applied(position, move, draw, after) {
  const next = (watch.position = copy(position));
  const { effect } = rules;
  const { strict } = now;
  const isShared = typeof move === 'object';
  watch.mayChange = true;
  watch.changed = false;
  watch.local = undefined;
  now.move = move;
  if (strict) noticeLacking(next);
  for (let place = 0; place < effect.length; place++) {
    const rule = (now.rule = effect[place]);
    if (strict) enter(rule);
    const returned = rule.run(next, isShared ? copy(move) : move, draw);
    if (watch.changed) {
      if (strict) plain(next, 'a position');
      after(rule, next);
      watch.changed = false;
      watch.local = undefined;
    } else if (returned !== undefined && returned !== next && isObject(returned)) {
      throw new Misuse('`rule.effect` must change the position that it is given, not return one');
    }
  }
  return next;
}

/** @type {(rule: Rule) => void} */
export function countDecision(rule) {
  counts[rule.block]++;
}

/** What some rules return, as one value. Objects add up, and the earlier of two fields stands.
 * @type {(some: Rule[], what: string, ...values: Json[]) => Json} */
export function combined(some, what, ...values) {
  /** @type {Json} */
  let whole;
  for (const rule of some) {
    enter(rule);
    const part = rule.run(...values) ?? null;
    if (part === null) continue;
    counts[rule.block]++;
    plain(part, what);
    if (whole === undefined) whole = part;
    else if (isObject(whole) && isObject(part)) whole = { ...whole, ...part, ...whole };
  }
  return whole;
}

/** Runs other rules on behalf of the running one. @type {(position: Json, run: () => Json) => Json} */
function nested(position, run) {
  const [outerWatch, outerNow] = [{ ...watch }, { ...now }];
  examine(position);
  const value = run();
  Object.assign(watch, outerWatch);
  Object.assign(now, outerNow);
  return value;
}

function refuseDraw() {
  throw new Misuse('an effect draws here, so `rule.apply` needs `draw` as its third argument');
}
const NO_DRAW = drawFrom(/** @type {any} */ ({ below: refuseDraw, places: refuseDraw }));

/** @type {Record<string, (a: Json, b: Json) => boolean>} */
const COMPARISONS = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a == b,
  '!=': (a, b) => a != b,
  '===': (a, b) => a === b,
  '!==': (a, b) => a !== b,
};

/** Runs the documents' scripts, with one mutant switched on or none (-1).
 * @type {(documents: Function[], mutant: number) => void} */
export function load(documents, mutant) {
  rules = Object.fromEntries(KINDS.map((kind) => [kind, []]));
  forgetMemos();
  const values = new Map();
  let place = { block: 0, line: 0 };

  /** @type {Record<string, Function>} */
  const rule = {
    /** @param {string} id */
    value(id) {
      let value = values.get(id);
      if (value === undefined) values.set(id, (value = JSON.parse(host.value(String(id)))));
      return typeof value === 'object' ? copy(value) : value;
    },
    memo,
    /** @param {Json} p */
    legal: (p) => nested(p, () => (ending(p) ? [] : allowed(p, offered(p)))),
    /** @type {(p: Json, move: Json, draw?: object) => Json} */
    apply: (p, move, draw = NO_DRAW) => nested(p, () => applied(p, move, draw, countDecision)),
  };
  for (const kind of KINDS) {
    const named = kind === 'answer' || kind === 'inputs';
    rule[kind] = (/** @type {Json[]} */ ...given) => {
      const [op, run] = named ? given : [undefined, ...given];
      if (!now.loading) throw new Misuse(`\`rule.${kind}\` cannot be called from within a rule`);
      if (typeof run !== 'function' || (named && typeof op !== 'string')) {
        const wanted = named ? "an operation's name and a function" : 'a function';
        throw new Misuse(`\`rule.${kind}\` takes ${wanted}`);
      }
      rules[kind].push({ kind, ...place, op, run, held: false, drew: false });
    };
  }

  const hooks = {
    rule: Object.freeze(rule),
    /** @type {(block: number, line: number) => void} */
    $$block: (block, line) => enter((place = { block, line })),
    /** A rule belongs to the block that is running, though a function of another may state it.
     * @type {(block: number, line: number, dropped?: boolean) => object} */
    $$rule(block, line, dropped) {
      if (block === place.block) place = { block, line };
      if (!dropped) return rule;
      // It stays as a rule that does nothing: with no offer at all, less would be checked.
      return Object.fromEntries(KINDS.map((kind) => [kind, () => rule[kind](() => {})]));
    },
    $$counts: counts,
    $$mutant: mutant,
    $$scale: scale,
    $$compare: COMPARISONS,
    $$write: write,
    $$edit: edit,
    $$caught: caught,
    $$rethrow: rethrow,
    $$note: meter.note,
    $$tallies: tallies,
    $$kept: kept,
    $$passed: passed,
  };
  examine(undefined);
  now.loading = true;
  for (const script of documents) script(hooks);
  now.loading = false;
}
