// The `rule` object: collects a document's rules, and runs them.

import { drawFrom } from './draw.mjs';
import { fields, noticeLacking } from './fields.mjs';
import { kept, meter, passed, tallies } from './gauges.mjs';
import { copy, flaw, isObject, isPlain, same, scan } from './json.mjs';
import { forgetMemos, memo } from './memo.mjs';
import {
  distinct,
  hasRange,
  isAmong,
  isWrapped,
  legalSpans,
  moverOf,
  onTurn,
  ranges,
  rangesIn,
  samplesOf,
  seatOf,
  standsForAny,
  unwrap,
} from './moves.mjs';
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

/** @type {number[]} */
let numbersOfForbids = [];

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

/** @type {(rule: Rule, position: Json, mover?: number) => Json[]} */
function offerTo(rule, position, mover) {
  const offer = rule.run(position, mover) || [];
  if (!Array.isArray(offer)) throw new Misuse('`rule.offer` must return a list of moves');
  return offer;
}

/** What one rule offers to the seats on turn. A function that names no mover gets none while `seat`
 * is a number, as it may have a default in that place. @type {(rule: Rule, position: Json, seat: Json) => Json[]} */
export function offerOf(rule, position, seat) {
  if (!Array.isArray(seat)) return offerTo(rule, position, rule.run.length > 1 ? seat : undefined);
  const movers = onTurn(seat);
  if (movers.length === 1) return offerTo(rule, position, movers[0]);
  return movers.flatMap(($seat) =>
    offerTo(rule, position, $seat).map(($move) => ({ $seat, $move })),
  );
}

/** Each offered move once, with its ranges. @type {(position: Json) => Json[]} */
export function offers(position) {
  const seat = seatOf(position);
  /** @type {Json[]} */
  let moves = [];
  if (ranges.areOffered) noteNumbers(position);
  for (const rule of rules.offer) {
    enter(rule);
    const offer = offerOf(rule, position, seat);
    if (offer.length === 0) continue;
    counts[rule.block]++;
    if (now.strict) plain(offer, 'a list of moves');
    if (ranges.areOffered) offer.flatMap(rangesIn).forEach(requireWhole);
    moves = moves.concat(offer);
  }
  for (let index = scan.simple(moves, moves.length); index >= 0; index--) {
    if (typeof moves[index] === 'object') return distinct(moves);
  }
  const different = new Set(moves);
  return different.size === moves.length ? moves : [...different];
}

/** A forbid may rule out one amount of a wide range, such as another seat's bid.
 * @type {(position: Json) => void} */
export function noteNumbers(position) {
  if (rules.forbid.length === 0) return void (ranges.notable = []);
  const numbers = Object.values(position ?? {})
    .flat()
    .filter(Number.isInteger);
  ranges.notable = [...new Set([...numbers, ...numbersOfForbids])];
}

/** @type {(range: {$min: Json, $max: Json}) => void} */
function requireWhole({ $min, $max }) {
  if ([$min, $max].every((end) => typeof end === 'number' && Number.isSafeInteger(Math.floor(end))))
    return;
  throw new Misuse(`\`$min\` and \`$max\` must be numbers within 2^53, not ${$min} and ${$max}`);
}

/** The same with amounts in place of ranges: some of ours, and those of `others` that are offered.
 * @type {(position: Json, others?: Json[]) => Json[]} */
export function offered(position, others = []) {
  const moves = offers(position);
  if (!ranges.areOffered || !moves.some(hasRange)) return moves;
  const samples = moves.flatMap(samplesOf);
  const more = others
    .filter(isAmong(moves))
    .filter((one) => !samples.some((own) => same(own, one)));
  return samples.concat(more);
}

/** As `allowed`, for the offered moves with their ranges.
 * @type {(position: Json, moves?: Json[], refused?: {move: Json, rule: Rule}[]) => Json[]} */
export function legal(position, moves = offers(position), refused = undefined) {
  if (!ranges.areOffered) return allowed(position, moves, refused);
  if (rules.forbid.length === 0) return moves.filter(standsForAny);
  return moves.flatMap((move) => legalSpans(move, (some) => allowed(position, some, refused)));
}

/** @type {(rule: Rule, position: Json, move: Json) => Json} */
export function forbids(rule, position, move) {
  const seat = seatOf(position);
  const isTold = rule.run.length > 2 || Array.isArray(seat);
  return rule.run(position, unwrap(move), isTold ? moverOf(move, seat) : undefined);
}

/** The moves that no rule forbids. `refused` gets the others, with the first rule against each.
 * @type {(position: Json, moves: Json[], refused?: {move: Json, rule: Rule}[]) => Json[]} */
export function allowed(position, moves, refused) {
  const { forbid, offer } = rules;
  const { strict } = now;
  const areSeveral = forbid.length > 0 && Array.isArray(seatOf(position));
  for (let place = 0; place < forbid.length; place++) {
    const rule = (now.rule = forbid[place]);
    if (strict) enter(rule);
    const { run } = rule;
    const { length } = moves;
    const needsMover = areSeveral || run.length > 2;
    /** Made only once a move is forbidden. @type {Json[] | undefined} */
    let left;
    for (let index = 0; index < length; index++) {
      const move = moves[index];
      if (strict) now.move = move;
      if (needsMover ? forbids(rule, position, move) : run(position, move)) {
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

/** Runs one effect on `next`. `seat` is that before the move.
 * @type {(rule: Rule, next: Json, move: Json, draw: object, seat: Json) => Json} */
export function affect(rule, next, move, draw, seat) {
  const own = typeof move === 'object' ? copy(unwrap(move)) : move;
  const isTold = rule.run.length > 3 || typeof seat === 'object';
  return rule.run(next, own, draw, isTold ? moverOf(move, seat) : undefined);
}

/** The position after a move. `after` is told of each effect that wrote to it.
 * @type {(position: Json, move: Json, draw: object, after: (rule: Rule, next: Json) => void) => Json} */
export function applied(position, move, draw, after) {
  const next = (watch.position = copy(position));
  const { effect } = rules;
  const { strict } = now;
  const seat = seatOf(position);
  const isBare = typeof move !== 'object' && typeof seat !== 'object';
  watch.mayChange = true;
  watch.changed = false;
  watch.local = undefined;
  now.move = move;
  if (strict) noticeLacking(next);
  for (let place = 0; place < effect.length; place++) {
    const rule = (now.rule = effect[place]);
    if (strict) enter(rule);
    const returned =
      isBare && rule.run.length < 4
        ? rule.run(next, move, draw)
        : affect(rule, next, move, draw, seat);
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
    /** @type {(p: Json, seat?: number) => Json[]} */
    legal(p, seat) {
      // A result may turn on there being no move, as checkmate does.
      const isInResult = now.rule?.kind === 'result';
      const moves = nested(p, () => (!isInResult && ending(p) ? [] : legal(p)));
      if (seat === undefined || !Array.isArray(p.seat)) return moves;
      return moves.filter((/** @type {Json} */ move) => moverOf(move, p.seat) === seat).map(unwrap);
    },
    /** @type {(p: Json, move: Json, draw?: object, $seat?: number) => Json} */
    apply(p, move, draw = NO_DRAW, $seat = undefined) {
      const made = $seat === undefined || isWrapped(move) ? move : { $seat, $move: move };
      return nested(p, () => applied(p, made, draw, countDecision));
    },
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
  // The numbers of our own probes come after `$$counts[` and the like.
  const written = rules.forbid.flatMap(({ run }) => String(run).match(/(?<=[=<>] *)\d+\b/g) ?? []);
  numbersOfForbids = written.map(Number);
}
