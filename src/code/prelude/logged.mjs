// What logged.rs calls to follow a record that tells what chance did.

import { begin, reported, uncounted } from './call.mjs';
import { drawFrom } from './draw.mjs';
import { checkMove, comparable, findDraws } from './follow.mjs';
import { isObject, same } from './json.mjs';
import { MAX_STEERED_TRIALS } from './outcomes.mjs';
import { applied, rules } from './rules.mjs';
import { watch, writtenPaths } from './writes.mjs';

/** @import { Json, Path } from './json.mjs' */
/** @import { Box } from './main.mjs' */
/** @import { Outcome, Verdict } from './outcomes.mjs' */

/** So many searches for the draws must end alike, before what is told is taken to settle them. */
const SEARCHES = 20;

/** A position with the fields that are told. Objects may be told in part. @type {(whole: Json, told: Json) => Json} */
function withTold(whole, told) {
  if (!isObject(whole) || !isObject(told)) return told;
  const fields = Object.keys(told).map((name) => [name, withTold(whole[name], told[name])]);
  return { ...whole, ...Object.fromEntries(fields) };
}

/** @type {(position: Json, move: Json, told: Json) => (draw: object) => Outcome & {written?: Path[]}} */
const runner = (position, move, told) => (draw) => {
  const log = (watch.log = rules.start.length > 0 ? undefined : new Map());
  const expected = applied(position, move, draw, () => {});
  const written = log && writtenPaths(expected, log);
  return { expected, actual: comparable(expected, withTold(expected, told), written), written };
};

/** @type {(verdict: Verdict) => boolean} */
const isFound = ({ confirmed, wrong }) => confirmed && wrong.length === 0;

/** The position after a move as it is told, and whether the rules can give it: null if that is in
 * doubt. `own` is what the subject made of the move. @type {(text: string, box: Box, own: Box) => string} */
export function toldOutcome(text, { position }, own) {
  const [move, told] = JSON.parse(text);
  const run = runner(begin(position), move, told);
  const verdict = findDraws(run);
  const { expected, written } = run(drawFrom(verdict.source()));
  const next = withTold(comparable(own.position, expected, written), told);
  return JSON.stringify([next, verdict.confirmed ? isFound(verdict) : null]);
}

/** @type {(text: string, box: Box) => string} */
export function blameOutcome(text, { position }) {
  const [move, told] = JSON.parse(text);
  const run = runner(begin(position), move, told);
  const { expected } = run(drawFrom(findDraws(run).source()));
  return reported(checkMove(position, move, withTold(expected, told), false));
}

/** Whether a position is as it is told. @type {(text: string, box: Box) => string} */
export const isAsTold = (text, { position }) =>
  String(same(position, withTold(position, JSON.parse(text))));

/** Whether a move has several outcomes that agree with what is told. @type {(text: string, box: Box) => string} */
export function isOpen(text, { position }) {
  const [move, told] = JSON.parse(text);
  const run = runner(begin(position), move, told);
  /** @type {Json} */
  let first;
  for (let seed = 0; seed < SEARCHES; seed++) {
    const verdict = findDraws(run, MAX_STEERED_TRIALS, seed);
    if (!isFound(verdict)) continue;
    const source = verdict.source();
    const { expected } = uncounted(() => run(drawFrom(source)));
    if (!same((first ??= expected), expected)) return 'true';
    if ('calls' in source && /** @type {Json} */ (source).calls.length === 0) break;
  }
  return 'false';
}
