// Holds one step of an engine's game to the rules. Each check returns all that is wrong.

import { uncounted, unlessFails } from './call.mjs';
import { drawFrom } from './draw.mjs';
import { fields, overlaid } from './fields.mjs';
import { copy, differences, isObject, overlap, same, showPath, valueAt } from './json.mjs';
import { checkAnswers, checkList } from './lists.mjs';
import { onTurn, seatOf } from './moves.mjs';
import { MAX_STEERED_TRIALS, search } from './outcomes.mjs';
import { applied, brokenAlways, counts, ending, examine, holds, now, rules } from './rules.mjs';
import { host } from './sandbox.mjs';
import { watch, writtenPaths } from './writes.mjs';

/** @import { Json, Path, Difference } from './json.mjs' */
/** @import { Rule } from './rules.mjs' */
/** @import { Outcome, Verdict } from './outcomes.mjs' */
/** @typedef {{kind: string, rule?: Rule} & Record<string, Json>} Mismatch */
/** @typedef {{move: Json, rule: Rule}} Refusal */
/** What the engine says of a position. It may leave out the result. With `refused`, it has no list,
 * and `moves` are those that it was seen to take.
 * @typedef {{seat: number | null, moves: Json[], refused?: Json[], ranged?: boolean, result?: Json}} Claims */

export const followed = {
  /** The rule that drew, for each step whose draws were neither found nor ruled out. @type {Rule[]} */
  unconfirmed: [],
};

/** An engine may add fields to a result, and a bare list stands for its scores.
 * @type {(expected: Json, actual: Json) => boolean} */
export function sameResult(expected, actual) {
  if (expected === actual) return true;
  if (Array.isArray(actual) && isObject(expected)) return same(expected.scores ?? {}, actual);
  if (Array.isArray(expected) && isObject(actual)) return same(expected, actual.scores);
  if (!isObject(expected) || !isObject(actual)) return same(expected, actual);
  return Object.keys(expected).every((name) =>
    same(expected[name], overlaid(expected[name], actual[name], name)),
  );
}

/** `refused` gets each offered move that a rule forbids.
 * @type {(position: Json, claims: Claims, refused: Refusal[]) => Mismatch[]} */
export function checkPosition(position, claims, refused) {
  /** @type {Mismatch[]} */
  const broken = [];
  let { result } = claims;
  for (const rule of rules.always) {
    if (result === undefined && rule.run.length > 1) result = ending(position)?.result ?? null;
    if (holds(rule, position, result)) rule.held = true;
    else broken.push({ kind: 'always', rule });
  }
  if (broken.length === 0) return checkTurn(position, claims, refused);
  return [...broken, ...(unlessFails(() => checkTurn(position, claims, refused)) ?? [])];
}

/** @type {(position: Json, claims: Claims, refused: Refusal[]) => Mismatch[]} */
function checkTurn(position, claims, refused) {
  const { seat, moves, result } = claims;
  const end = ending(position);
  if (end && moves.length > 0) return [{ kind: 'after-end', rule: end.rule, move: moves[0] }];
  const expectedSeat = moves.length > 0 && seat !== null ? seatOf(position) : undefined;
  if (
    expectedSeat !== undefined &&
    expectedSeat !== seat &&
    !onTurn(expectedSeat).includes(Number(seat))
  ) {
    return [{ kind: 'seat', expected: expectedSeat, actual: seat }];
  }
  const found =
    (!end && (claims.refused ? checkAnswers : checkList)(position, claims, refused)) || [];
  // An engine that stops too soon gives a result for that reason alone.
  const stopsEarly = found.length > 0 && moves.length === 0 && !claims.refused;
  if (stopsEarly || rules.result.length === 0 || result === undefined) return found;
  const [rule, expected] = [end?.rule ?? rules.result[0], end?.result ?? null];
  if (!sameResult(expected, result)) found.push({ kind: 'result', rule, expected, actual: result });
  else if (end) rule.held = true;
  return found;
}

/** The engine's position, with our values wherever the code has nothing to say.
 * @type {(ours: Json, theirs: Json, written: Path[] | undefined) => Json} */
export function comparable(ours, theirs, written) {
  if (!written || written.some((path) => path.length === 0)) {
    return same(ours, theirs) ? ours : overlaid(ours, theirs);
  }
  const actual = copy(ours);
  for (const path of written) {
    const key = path[path.length - 1];
    const field = overlaid(valueAt(ours, path), valueAt(theirs, path), String(key));
    valueAt(actual, path.slice(0, -1))[key] = field;
  }
  return actual;
}

/** @type {(run: (draw: object) => Outcome, steered?: number, seed?: number) => Verdict} */
export const findDraws = (run, steered, seed) =>
  uncounted(() => search((source) => (host.renew(), run(drawFrom(source))), steered, seed));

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

/** @type {(position: Json, move: Json, next: Json, quick: boolean) => Mismatch[]} */
export function checkMove(position, move, next, quick) {
  if (rules.effect.length === 0) return [];
  /** @type {Rule[]} */
  let writers = [];
  /** `amend` may change the position after each effect that wrote to it.
   * @type {(draw: object, amend?: (rule: Rule, position: Json) => void) => Outcome} */
  function run(draw, amend) {
    writers = [];
    const log = (watch.log = rules.start.length > 0 ? undefined : new Map());
    const expected = applied(position, move, draw, (rule, changed) => {
      writers.push(rule);
      amend?.(rule, changed);
    });
    return { expected, actual: comparable(expected, next, log && writtenPaths(expected, log)) };
  }

  /** @type {Difference[]} */
  let wrong = [];
  let draw = () => STOPPING;
  let isSure = true;
  drew = false;
  try {
    const { expected, actual } = run(STOPPING);
    if (expected !== actual) wrong = differences(expected, actual);
  } catch (error) {
    if (error !== DRAWS) throw error;
  }
  const drawer = drew ? /** @type {Rule} */ (now.rule) : undefined;
  if (drawer) {
    const verdict = findDraws(run, quick ? MAX_STEERED_TRIALS / 10 : undefined);
    drawer.drew = true;
    isSure = verdict.confirmed;
    if (!isSure) followed.unconfirmed.push(drawer);
    wrong = verdict.wrong;
    draw = () => drawFrom(verdict.source());
    run(draw());
  }
  for (let index = 0; index < writers.length; index++) {
    const rule = writers[index];
    counts[rule.block]++;
    if (!rule.held && isSure && !quick) holdEffect(rule, position, move, draw, wrong);
  }
  if (wrong.length === 0) return [];

  // A position that can never be says more than the fields in which it differs.
  if (!quick) {
    const broken = (examine(next), brokenAlways(next));
    if (broken && (examine(position), holds(broken, position, null))) {
      return [{ kind: 'always', rule: broken }];
    }
  }

  for (const { path, actual } of wrong) {
    if (path.length !== 1 || actual !== undefined) continue;
    fields.lacking.push({ name: String(path[0]), present: Object.keys(next) });
  }
  const lastWriters = lastWritersOf(position, move, draw(), wrong, drawer);
  /** @type {Mismatch[]} */
  const found = [];
  /** @type {(rule: Rule | undefined, some: Difference[]) => void} */
  function blame(rule, some) {
    const writers = some.flatMap((one) => lastWriters[wrong.indexOf(one)]?.block ?? []);
    found.push({
      kind: 'position',
      rule,
      move,
      drawn: !!drawer,
      differences: shown(some),
      writers,
    });
  }
  const first = rules.effect.find((rule) => lastWriters.includes(rule));
  if (!first || drawer) {
    blame(first ?? nearestWriter(wrong[0].path), wrong);
    return found;
  }

  // A wrong field misleads the effects after it. What is still wrong once they are given the
  // engine's value there is a fault of their own.
  /** @type {(rule: Rule, changed: Json) => void} */
  function asTheEngine(rule, changed) {
    for (const [index, { path, actual }] of wrong.entries()) {
      const owner = lastWriters[index] === rule && valueAt(changed, path.slice(0, -1));
      if (owner && rule === first) owner[path[path.length - 1]] = copy(actual);
    }
  }
  const amended = unlessFails(() => uncounted(() => run(STOPPING, asTheEngine)));
  const left = amended ? differences(amended.expected, amended.actual) : [];
  /** @type {(one: Difference, index: number) => boolean} */
  const isApart = (one, index) =>
    ![first, undefined].includes(lastWriters[index]) &&
    left.some(({ path }) => overlap(path, one.path));
  blame(
    first,
    wrong.filter((one, index) => !isApart(one, index)),
  );
  const apart = wrong.filter(isApart);
  const second = rules.effect.find((rule) =>
    apart.some((one) => lastWriters[wrong.indexOf(one)] === rule),
  );
  if (second) blame(second, apart);
  return found;
}

/** An effect is held once the engine's position is right in a field that would differ without it.
 * @type {(rule: Rule, position: Json, move: Json, draw: () => object, wrong: Difference[]) => void} */
function holdEffect(rule, position, move, draw, wrong) {
  const all = rules.effect;
  /** @type {(effects: Rule[]) => Json} */
  function after(effects) {
    rules.effect = effects;
    watch.log = undefined;
    const next = unlessFails(() => uncounted(() => applied(position, move, draw(), () => {})));
    rules.effect = all;
    return next;
  }
  const [withIt, without] = [after(all), after(all.filter((other) => other !== rule))];
  /** @type {(one: Difference) => boolean} */
  const isRight = ({ path }) => !wrong.some((other) => overlap(path, other.path));
  // With no deal only what is written is compared, so writing the same value says something too.
  const saysSomething = wrong.length === 0 && rules.start.length === 0;
  rule.held = saysSomething || differences(withIt, without).some(isRight);
}

/** For each wrong field, the effect that had the last word on it. A draw answers for all that follows.
 * @type {(position: Json, move: Json, draw: object, wrong: Difference[], drawer?: Rule) => (Rule | undefined)[]} */
function lastWritersOf(position, move, draw, wrong, drawer) {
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
  return drawerWrote ? wrong.map(() => drawer) : lastWriters;
}

/** The engine changed what no effect did: the nearest is an effect that would, in another position.
 * @type {(path: Path) => Rule | undefined} */
function nearestWriter(path) {
  const name = String(path[0]).replace(/\W/g, '.');
  const writing = new RegExp(`\\$\\$(write|edit)\\(\\w+\\)?\\.${name}\\b`);
  return rules.effect.find((rule) => writing.test(String(rule.run)));
}
