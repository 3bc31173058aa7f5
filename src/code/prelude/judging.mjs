// What follow.rs, examples.rs and switches.rs call to hold an engine's game to the rules.

import { begin, reported, uncounted, unlessFails } from './call.mjs';
import { choosing, drawFrom } from './draw.mjs';
import { POSITION, WHOLE, fields, overlaid } from './fields.mjs';
import { checkMove, checkPosition, sameResult, shown } from './follow.mjs';
import { copy, differences, isObject, keyOf, same } from './json.mjs';
import { isSoleForbidder } from './lists.mjs';
import { isAmong, moverOf, samplesOf, seatOf, unwrap } from './moves.mjs';
import * as game from './rules.mjs';
import { host } from './sandbox.mjs';

/** @import { Refusal } from './follow.mjs' */
/** @import { Json } from './json.mjs' */
/** @import { Box } from './main.mjs' */
/** @import { Rule } from './rules.mjs' */
/** One position of an engine's game, with the way back to its first.
 * @typedef {{position: Json, listed: Json[], refused: Refusal[], before?: Passed}} Passed */

const { parse, stringify } = JSON;

/** With the box of the position before, the game is kept for `forbiddenMoves`.
 * @type {(text: string, box: Box, before?: Box) => string} */
export function followPosition(text, box, before) {
  const [position, claims] = [begin(box.position), parse(text)];
  claims.ranged = text.includes('"$min"');
  for (const name in isObject(position) ? position : {}) fields.everPresent.add(name);
  box.passed = { position, listed: claims.moves, refused: [], before: before?.passed };
  return reported(checkPosition(position, claims, box.passed.refused));
}

/** @type {(text: string, box: Box, next: Box) => string} */
export function followMove(text, { position }, next) {
  const [move, quick] = parse(text);
  return reported(checkMove(begin(position), move, next.position, quick));
}

/** With no offers, each position is tried with so many of the moves that were legal at other times. */
const CANDIDATES = 12;

/** For each forbid, the moves that it ruled out in the game that led here, and after how many moves.
 * @type {(text: string, box: Box) => string} */
export function forbiddenMoves(_, box) {
  /** @type {Passed[]} */
  const steps = [];
  for (let step = box.passed; step; step = step.before) steps.push(step);
  steps.reverse();
  const isGuessed = game.rules.offer.length === 0;
  const ever = isGuessed ? steps.flatMap(({ listed }) => listed) : [];
  /** @type {Map<Rule, Json[]>} */
  const byRule = new Map(game.rules.forbid.map((rule) => [rule, []]));
  let passed = 0;
  for (const [after, { position, listed, refused }] of steps.entries()) {
    passed += listed.length;
    for (const { move, rule } of refused) byRule.get(rule)?.push([after, move]);
    if (!isGuessed || listed.length === 0) continue;
    host.renew();
    begin(position);
    const isListed = isAmong(listed);
    const near = ever.slice(Math.max(0, passed - 3 * CANDIDATES), passed + 3 * CANDIDATES);
    const others = new Map(near.flatMap(samplesOf).map((move) => [keyOf(move), move]));
    for (const move of [...others.values()].filter((one) => !isListed(one)).slice(-CANDIDATES)) {
      /** @type {Refusal[]} */
      const against = [];
      unlessFails(() => uncounted(() => game.allowed(position, [move], against)));
      if (against.length === 0) continue;
      against[0].rule.held ||= isSoleForbidder(against[0], position);
      byRule.get(against[0].rule)?.push([after, move]);
    }
  }
  return stringify([...byRule.values()]);
}

/** Where the engine's value differs from ours, in what the code mentions.
 * @type {(text: string) => string} */
export function contrast(text) {
  const [ours, theirs, isPosition] = parse(text);
  const actual = overlaid(ours, theirs, isPosition ? POSITION : WHOLE);
  return stringify(shown(differences(ours, actual)));
}

/** The engine's reply to a `game.try`, written as the code's is wherever the two mean the same.
 * @type {(text: string) => string} */
export function inOurWords(text) {
  const [ours, theirs] = parse(text);
  const reply = { ...ours, ...theirs };
  if (ours.position) reply.position = overlaid(ours.position, reply.position);
  if (same(ours.position, reply.position)) reply.position = ours.position;
  if (sameResult(ours.result, reply.result)) reply.result = ours.result;
  return stringify(reply);
}

/** What the rules of some blocks do in a position, with each of some moves: whether they read the
 * position, and whether they decide something. @type {(text: string, box: Box) => string} */
export function activity(text, { position }) {
  /** @type {[number[], Json[]]} */
  const [blocks, listed] = parse(text);
  const moves = listed.flatMap(samplesOf);
  const first = drawFrom(choosing(() => 0));
  /** @type {[Rule, boolean, boolean][]} */
  const calls = [];
  const seat = seatOf(position);
  /** @type {(rule: Rule, own: Json, second: Json) => Json} */
  function call(rule, own, second) {
    if (rule.kind === 'effect') return game.affect(rule, own, second, first, seat);
    if (rule.kind === 'offer') return game.offerOf(rule, own, seat);
    if (rule.kind !== 'forbid') return rule.run(own, second);
    return rule.run(
      own,
      copy(unwrap(second)),
      rule.run.length > 2 ? moverOf(second, seat) : undefined,
    );
  }
  /** @type {(rule: Rule, own: Json, second: Json) => void} */
  function run(rule, own, second) {
    const isEffect = rule.kind === 'effect';
    if (!blocks.includes(rule.block)) {
      if (isEffect) unlessFails(() => call(rule, own, second));
      return;
    }
    let looks = false;
    const before = isEffect && copy(own);
    const watched = new Proxy(own, { get: (target, key) => ((looks = true), target[key]) });
    const given = unlessFails(() => call(rule, watched, second));
    calls.push([rule, looks, isEffect ? !same(before, own) : Boolean(given) && given.length !== 0]);
  }
  const { always, offer, forbid, effect, result, view } = game.rules;
  begin(undefined);
  for (const rule of [...always, ...offer, ...result]) run(rule, position, null);
  for (const rule of view) run(rule, position, 0);
  const hasEffect = effect.some((rule) => blocks.includes(rule.block));
  for (const move of [...moves, ...(unlessFails(() => game.offered(position)) ?? [])]) {
    for (const rule of forbid) run(rule, position, move);
  }
  for (const move of moves) {
    const next = hasEffect && copy(position);
    for (const rule of hasEffect ? effect : []) run(rule, next, move);
  }
  return stringify(calls);
}
