// Holds one step of an engine's game to the rules. Each check returns what is wrong, or nothing.

import { drawFrom } from './draw.mjs';
import { fields } from './fields.mjs';
import {
  copy,
  differences,
  isObject,
  keyOf,
  keysOf,
  overlap,
  same,
  shallowCopy,
  showPath,
  valueAt,
} from './json.mjs';
import { MAX_STEERED_TRIALS, search } from './outcomes.mjs';
import {
  allowed,
  applied,
  brokenAlways,
  counts,
  ending,
  examine,
  now,
  offered,
  rules,
} from './rules.mjs';
import { host } from './sandbox.mjs';
import { watch, writtenPaths } from './writes.mjs';

/** @import { Json, Path, Difference } from './json.mjs' */
/** @import { Rule } from './rules.mjs' */
/** @import { Outcome, Verdict } from './outcomes.mjs' */
/** @typedef {{kind: string, rule?: Rule} & Record<string, Json>} Mismatch */
/** What the engine says of a position. It may leave out the result.
 * @typedef {{seat: number | null, moves: Json[], result?: Json}} Claims */

export const followed = {
  /** Steps whose draws were neither found nor ruled out. */
  unconfirmed: 0,
  /** Fields of the engine's positions of which a whole game's code knows nothing. @type {Set<string>} */
  ignored: new Set(),
};

/** An engine may add fields to a result, and a bare list stands for its scores.
 * @type {(expected: Json, actual: Json) => boolean} */
function sameResult(expected, actual) {
  if (expected === actual) return true;
  if (Array.isArray(actual) && isObject(expected)) return same(expected.scores ?? {}, actual);
  if (Array.isArray(expected) && isObject(actual)) return same(expected, actual.scores);
  if (!isObject(expected) || !isObject(actual)) return same(expected, actual);
  return Object.keys(expected).every((name) => same(expected[name], actual[name]));
}

/** @type {(position: Json, claims: Claims) => Mismatch | undefined} */
export function checkPosition(position, { seat, moves, result }) {
  const broken = brokenAlways(position, result);
  if (broken) return { kind: 'always', rule: broken };

  const end = ending(position);
  if (end && moves.length > 0) return { kind: 'after-end', rule: end.rule, move: moves[0] };
  const expected = end?.result ?? null;
  if (rules.result.length > 0 && result !== undefined && !sameResult(expected, result)) {
    return { kind: 'result', rule: end?.rule ?? rules.result[0], expected, actual: result };
  }
  if (end || (moves.length === 0 && rules.result.length === 0 && (result ?? null) !== null)) return;

  if (moves.length > 0 && seat !== null && isObject(position) && Object.hasOwn(position, 'seat')) {
    if (position.seat !== seat) return { kind: 'seat', expected: position.seat, actual: seat };
  }
  return checkMoves(position, moves);
}

/** @type {(position: Json, listed: Json[]) => Mismatch | undefined} */
function checkMoves(position, listed) {
  /** @type {{move: Json, rule: Rule}[]} */
  const refused = [];
  if (rules.offer.length === 0) {
    allowed(position, listed, refused);
    return refused[0] && { kind: 'forbidden', ...refused[0] };
  }
  const legal = allowed(position, offered(position));
  if (listed.length === legal.length && legal.every((move) => listed.includes(move))) return;
  const keys = new Set(keysOf(listed));
  const missing = legal.filter((move) => !keys.has(keyOf(move)));
  if (missing.length === 0 && keys.size === legal.length) return;

  /** @type {Map<Json, Rule>} */
  const offerers = new Map();
  allowed(position, offered(position, offerers), refused);
  const forbidden = refused.find(({ move }) => keys.has(keyOf(move)));
  if (forbidden) return { kind: 'forbidden', ...forbidden, legal };
  if (missing.length > 0) {
    const [move] = missing;
    return { kind: 'missing', rule: offerers.get(keyOf(move)), move, legal };
  }
  const move = listed.find((one) => !legal.some((other) => keyOf(other) === keyOf(one)));
  return { kind: 'not-offered', rule: [...offerers.values(), ...rules.offer][0], move, legal };
}

/** The engine's position, with our values wherever the code has nothing to say.
 * @type {(ours: Json, theirs: Json, written: Path[] | undefined) => Json} */
export function comparable(ours, theirs, written) {
  if (written) {
    if (written.some((path) => path.length === 0)) return theirs;
    const actual = copy(ours);
    for (const path of written) {
      valueAt(actual, path.slice(0, -1))[path[path.length - 1]] = valueAt(theirs, path);
    }
    return actual;
  }
  if (same(ours, theirs)) return ours;
  let actual = theirs;
  for (const name in isObject(theirs) ? theirs : {}) {
    if (fields.mentioned.has(name) || same(ours[name], theirs[name])) continue;
    followed.ignored.add(name);
    actual = { ...actual, [name]: ours[name] };
  }
  return actual;
}

/** @type {(run: (draw: object) => Outcome, steered?: number, restart?: number) => Verdict} */
export const findDraws = (run, steered, restart) =>
  uncounted(() => search((source) => (host.renew(), run(drawFrom(source))), steered, restart));

/** Outcomes that did not happen are no coverage. @type {<T>(work: () => T) => T} */
export function uncounted(work) {
  const before = shallowCopy(counts);
  const value = work();
  for (let index = before.length - 1; index >= 0; index--) counts[index] = before[index];
  return value;
}

/** @type {(wrong: Difference[]) => Json[]} */
export const shown = (wrong) =>
  wrong.map(({ path, expected = null, actual = null }) => {
    return { field: showPath(path), expected, actual };
  });

/** Stops the first try of a move at its first draw. */
const DRAWS = Symbol('draws');
let drew = false;
function stop() {
  drew = true;
  throw DRAWS;
}
const STOPPING = drawFrom(/** @type {any} */ ({ below: stop, places: stop }));

/** @type {(position: Json, move: Json, next: Json, quick: boolean) => Mismatch | undefined} */
export function checkMove(position, move, next, quick) {
  if (rules.effect.length === 0) return;
  /** @type {Rule[]} */
  let writers = [];
  /** @type {(draw: object) => Outcome} */
  function run(draw) {
    writers = [];
    const log = (watch.log = rules.start.length > 0 ? undefined : new Map());
    const expected = applied(position, move, draw, (rule) => writers.push(rule));
    return { expected, actual: comparable(expected, next, log && writtenPaths(expected, log)) };
  }

  /** @type {Difference[]} */
  let wrong = [];
  let draw = () => STOPPING;
  drew = false;
  try {
    const { expected, actual } = run(STOPPING);
    wrong = differences(expected, actual);
  } catch (error) {
    if (error !== DRAWS) throw error;
  }
  const drawer = drew ? /** @type {Rule} */ (now.rule) : undefined;
  if (drawer) {
    const verdict = findDraws(run, quick ? MAX_STEERED_TRIALS / 10 : undefined);
    if (!verdict.confirmed) followed.unconfirmed++;
    wrong = verdict.wrong;
    draw = () => drawFrom(verdict.source());
    run(draw());
  }
  for (const { block } of writers) counts[block]++;
  if (wrong.length === 0) return;

  // A position that can never be says more than the fields in which it differs.
  if (!quick) {
    examine(next);
    const broken = brokenAlways(next);
    if (broken) return { kind: 'always', rule: broken };
  }

  for (const { path, actual } of wrong) {
    if (path.length !== 1 || actual !== undefined) continue;
    fields.lacking.push({ name: String(path[0]), present: Object.keys(next) });
  }
  return {
    kind: 'position',
    rule: responsible(position, move, draw(), wrong, drawer),
    move,
    drawn: drawer !== undefined,
    differences: shown(wrong),
  };
}

/** The earliest effect that had the last word on a wrong field, or that drew what went into one.
 * @type {(position: Json, move: Json, draw: object, wrong: Difference[], drawer?: Rule) => Rule | undefined} */
function responsible(position, move, draw, wrong, drawer) {
  /** @type {(Rule | undefined)[]} */
  const lastWriters = wrong.map(() => undefined);
  let drawerWrote = false;
  watch.log = new Map();
  applied(position, move, draw, (rule, next) => {
    const written = writtenPaths(next, watch.log ?? new Map());
    watch.log = new Map();
    for (const [index, { path }] of wrong.entries()) {
      if (!written.some((other) => overlap(path, other))) continue;
      lastWriters[index] = rule;
      drawerWrote ||= rule === drawer;
    }
  });
  if (drawerWrote) return drawer;
  // The engine changed what no effect did: the nearest is an effect that would, in another position.
  const name = String(wrong[0].path[0]).replace(/\W/g, '.');
  const writing = new RegExp(`\\$\\$(write|edit)\\(\\w+\\)?\\.${name}\\b`);
  return (
    rules.effect.find((rule) => lastWriters.includes(rule)) ??
    rules.effect.find((rule) => writing.test(String(rule.run)))
  );
}
