// Holds an engine's list of moves to the offers and the forbids, or else its answers to single moves.

import { uncounted, unlessFails } from './call.mjs';
import { keyOf, keysOf, scan } from './json.mjs';
import { asListed, edgesOf, isAmong, neighboursOf, ranges, samplesOf, seatOf } from './moves.mjs';
import { allowed, counts, enter, forbids, offerOf, offered, offers, rules } from './rules.mjs';
import * as game from './rules.mjs';

/** @import { Claims, Mismatch, Refusal } from './follow.mjs' */
/** @import { Json } from './json.mjs' */
/** @import { Rule } from './rules.mjs' */
/** `refused` gets each offered move that a rule forbids.
 * @typedef {(position: Json, claims: Claims, refused: Refusal[]) => Mismatch[] | undefined} Check */

/** Up to this length, searching one list for each item of another is quicker than making a set. */
const SHORT_LIST = 32;

/** @type {(rule: Rule) => boolean} */
export const isUnheld = (rule) => !rule.held;

/** @type {(refusals: Refusal[], legal: Json[]) => Mismatch[]} */
function oneForEachRule(refusals, legal) {
  const seen = new Set();
  return refusals
    .filter(({ rule }) => !seen.has(rule) && seen.add(rule))
    .map((refusal) => ({ kind: 'forbidden', ...refusal, legal }));
}

/** The quick test of two lists of moves, which may say no though they have the same ones.
 * @type {(legal: Json[], listed: Json[]) => boolean} */
const areSurelySame = (legal, listed) =>
  legal.length === listed.length &&
  (scan.equal(legal, listed, legal.length) < 0 ||
    (legal.length <= SHORT_LIST && legal.every((move) => listed.includes(move))));

/** @type {Check} */
export function checkList(position, { moves: listed, ranged }, refused) {
  if (rules.offer.length === 0) {
    return checkUnoffered(position, ranged ? listed.flatMap(samplesOf) : listed);
  }
  const unheld = rules.offer.some(isUnheld) ? rules.offer.filter(isUnheld) : undefined;
  const before = unheld?.map((rule) => counts[rule.block]);
  const offer = offers(position);
  const legal = game.legal(position, offer, refused);
  for (let index = 0; unheld && before && index < unheld.length; index++) {
    const rule = unheld[index];
    if (counts[rule.block] > before[index]) holdOffer(rule, position, legal, listed);
  }
  /** @type {((move: Json) => boolean) | undefined} */
  let isListed;
  for (let index = 0; index < refused.length && listed.length > 0; index++) {
    const { move, rule } = refused[index];
    if (rule.held || (isListed ??= isAmong(listed))(move)) continue;
    rule.held = isSoleForbidder(refused[index], position);
  }
  if (areSurelySame(legal, listed)) return;
  const [ours, theirs] = [new Set(keysOf(legal)), new Set(keysOf(listed))];
  let missing = legal.filter((move) => !theirs.has(keyOf(move)));
  if (missing.length === 0 && theirs.size === ours.size) return;
  let extra = listed.filter((move) => !ours.has(keyOf(move)));
  isListed ??= isAmong(listed);
  const unlike = [...missing, ...extra];
  // Ranges that are written otherwise are compared at and around their ends, and then inside.
  for (const amountsOf of ranged || ranges.areOffered ? [edgesOf, samplesOf] : []) {
    const amounts = unlike.flatMap(amountsOf);
    const right = new Set(allowed(position, amounts.filter(isAmong(offer)), refused));
    const taken = new Set(amounts.filter(isListed));
    missing = [...right].filter((move) => !taken.has(move));
    extra = [...taken].filter((move) => !right.has(move));
    if (missing.length + extra.length > 0) break;
  }
  return mismatches(position, { legal, refused, missing, extra }, listed.length === 0);
}

/** With no offers, only the forbids speak. @type {(position: Json, listed: Json[]) => Mismatch[] | undefined} */
function checkUnoffered(position, listed) {
  /** @type {Refusal[]} */
  const forbidden = [];
  const left = allowed(position, listed, forbidden);
  return forbidden.length > 0 ? oneForEachRule(forbidden, left) : undefined;
}

/** For a subject with no list. It is held to a rule only by a move that it was given. @type {Check} */
export function checkAnswers(position, claims, refused) {
  const [taken, turnedDown] = [claims.moves, claims.refused ?? []].map((moves) =>
    moves.map((move) => asListed(move, position)),
  );
  const hasOffers = rules.offer.length > 0;
  const judged = hasOffers ? offered(position, [...taken, ...turnedDown]) : turnedDown;
  const legal = allowed(position, judged, refused);
  const [isTurnedDown, isLegal] = [isAmong(turnedDown), isAmong(legal)];
  for (const refusal of turnedDown.length > 0 ? refused : []) {
    if (isTurnedDown(refusal.move)) refusal.rule.held ||= isSoleForbidder(refusal, position);
  }
  if (!hasOffers) return checkUnoffered(position, taken);
  for (const rule of taken.length > 0 ? rules.offer.filter(isUnheld) : []) {
    holdOffer(rule, position, legal, taken);
  }
  const [missing, extra] = [turnedDown.filter(isLegal), taken.filter((move) => !isLegal(move))];
  if (missing.length + extra.length === 0) return;
  const shown = ranges.areOffered ? uncounted(() => game.legal(position)) : legal;
  return mismatches(position, { legal: shown, refused, missing, extra }, false);
}

/** @type {(rule: Rule, position: Json) => Json[]} */
function ownOffer(rule, position) {
  enter(rule);
  return uncounted(() => offerOf(rule, position, seatOf(position)));
}

/** The rule that offers a move, or else any move. @type {(position: Json, move?: Json) => Rule} */
export function offererOf(position, move) {
  /** @type {(offer: Json[]) => boolean} */
  const has = (offer) => (move === undefined ? offer.length > 0 : isAmong(offer)(move));
  return rules.offer.find((rule) => has(ownOffer(rule, position))) ?? rules.offer[0];
}

/** @type {(move: Json) => string} */
const shapeOf = (move) => JSON.stringify(move).replace(/-?[\d.]+/g, '');

/** `missing` are the legal moves that the engine does not allow, and `extra` the others that it does.
 * @type {(position: Json, sides: {legal: Json[], refused: Refusal[], missing: Json[], extra: Json[]}, stops: boolean) => Mismatch[] | undefined} */
function mismatches(position, { legal, refused, missing, extra }, stops) {
  const isExtra = isAmong(extra);
  const forbidden = refused.filter(({ move }) => isExtra(move));
  if (forbidden.length > 0) return oneForEachRule(forbidden, legal);
  if (missing.length > 0) {
    const [move] = missing;
    return [{ kind: 'missing', rule: offererOf(position, move), move, legal, stops }];
  }
  if (extra.length === 0) return;
  // An amount outside a range is the affair of the rule that offers the range.
  const [move] = extra;
  /** @type {(rule: Rule) => boolean} */
  const isNear = (rule) =>
    ownOffer(rule, position).flatMap(neighboursOf).map(shapeOf).includes(shapeOf(move));
  const rule = (ranges.areOffered && rules.offer.find(isNear)) || offererOf(position);
  return [{ kind: 'not-offered', rule, move, legal }];
}

/** An offer is held once the engine allows a legal move of its.
 * @type {(rule: Rule, position: Json, legal: Json[], listed: Json[]) => void} */
function holdOffer(rule, position, legal, listed) {
  rule.held = legal
    .flatMap(samplesOf)
    .filter(isAmong(listed))
    .some(isAmong(ownOffer(rule, position)));
}

/** A forbid is held once the engine keeps out a move that no other decision forbids.
 * @type {(refusal: Refusal, position: Json) => boolean} */
export function isSoleForbidder({ move, rule }, position) {
  const later = rules.forbid.slice(rules.forbid.indexOf(rule) + 1);
  // A later rule may count on the earlier ones to keep such a move from it.
  /** @type {(other: Rule) => boolean} */
  const joins = (other) =>
    other.block !== rule.block && unlessFails(() => forbids(other, position, move));
  return !uncounted(() => later.some(joins));
}
