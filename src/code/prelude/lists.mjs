// Holds an engine's list of moves to the offers and the forbids, or else its answers to single moves.

import { uncounted, unlessFails } from './call.mjs';
import { keyOf, keysOf, same, scan } from './json.mjs';
import {
  asListed,
  distinct,
  hasRange,
  isAmong,
  neighboursOf,
  ranges,
  samplesOf,
  seatOf,
  standsForAny,
} from './moves.mjs';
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

/** Ranges are compared at and around the ends of both sides' own, and at some amounts inside.
 * @type {(position: Json, moves: Json[]) => Json[]} */
function amountsToCompare(position, moves) {
  const both = distinct([...uncounted(() => offers(position)), ...moves]);
  return distinct([...both.flatMap(samplesOf), ...both.flatMap(neighboursOf)]);
}

/** The quick test of a list with ranges, unless it could hold the engine to a rule for the first time.
 * @type {(position: Json, moves: Json[], refused: Refusal[]) => boolean} */
function hasSameRanges(position, moves, refused) {
  if (rules.offer.length === 0 || rules.offer.some(isUnheld) || moves.length > SHORT_LIST) return false;
  const [ours, theirs] = [game.legal(position, refused), moves.filter(standsForAny)];
  const isSame = ours.length === theirs.length && ours.every((move) => theirs.some((one) => same(one, move)));
  if (isSame && refused.every(({ rule }) => rule.held)) return true;
  refused.length = 0;
  return false;
}

/** @type {Check} */
export function checkList(position, { moves, ranged }, refused) {
  if (ranges.areOffered && hasSameRanges(position, moves, refused)) return;
  const compared = ranged || ranges.areOffered ? amountsToCompare(position, moves) : undefined;
  const listed = compared ? compared.filter(isAmong(moves)) : moves;
  if (rules.offer.length === 0) return checkUnoffered(position, listed);
  const unheld = rules.offer.some(isUnheld) ? rules.offer.filter(isUnheld) : undefined;
  const before = unheld?.map((rule) => counts[rule.block]);
  const legal = allowed(position, offered(position, compared), refused);
  for (let index = 0; unheld && before && index < unheld.length; index++) {
    const rule = unheld[index];
    if (counts[rule.block] > before[index]) holdOffer(rule, position, legal, listed);
  }
  /** @type {Set<Json> | undefined} */
  let listedKeys;
  for (let index = 0; index < refused.length && listed.length > 0; index++) {
    const { move, rule } = refused[index];
    if (rule.held || (listedKeys ??= new Set(keysOf(listed))).has(keyOf(move))) continue;
    rule.held = isSoleForbidder(refused[index], position);
  }
  if (areSurelySame(legal, listed)) return;
  const keys = new Set(keysOf(listed));
  const missing = legal.filter((move) => !keys.has(keyOf(move)));
  if (missing.length === 0 && keys.size === legal.length) return;
  return mismatches(position, { legal, refused, listed, missing }, listed.length === 0);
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
  const missing = turnedDown.filter(isLegal);
  if (missing.length === 0 && taken.every(isLegal)) return;
  return mismatches(position, { legal, refused, listed: taken, missing }, false);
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

/** `listed` are the moves that the engine allows, and `missing` the legal ones that it does not.
 * @type {(position: Json, sides: {legal: Json[], refused: Refusal[], listed: Json[], missing: Json[]}, stops: boolean) => Mismatch[]} */
function mismatches(position, sides, stops) {
  const { refused, listed, missing } = sides;
  const legal = ranges.areOffered ? uncounted(() => game.legal(position)) : sides.legal;
  const [isListed, isLegal] = [isAmong(listed), isAmong(sides.legal)];
  const forbidden = refused.filter(({ move }) => isListed(move));
  if (forbidden.length > 0) return oneForEachRule(forbidden, legal);
  if (missing.length > 0) {
    const [move] = missing;
    return [{ kind: 'missing', rule: offererOf(position, move), move, legal, stops }];
  }
  const move = listed.find((one) => !isLegal(one));
  // An amount just outside a range is the affair of the rule that offers the range.
  /** @type {(rule: Rule) => boolean} */
  const isNear = (rule) => {
    const shape = (/** @type {Json} */ one) => JSON.stringify(one).replace(/-?[\d.]+/g, '');
    return ownOffer(rule, position).filter(hasRange).flatMap(neighboursOf).some((one) => shape(one) === shape(move));
  };
  const rule = (ranges.areOffered && rules.offer.find(isNear)) || offererOf(position);
  return [{ kind: 'not-offered', rule, move, legal }];
}

/** An offer is held once the engine allows a legal move of its.
 * @type {(rule: Rule, position: Json, legal: Json[], listed: Json[]) => void} */
function holdOffer(rule, position, legal, listed) {
  rule.held = legal.filter(isAmong(listed)).some(isAmong(ownOffer(rule, position)));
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
