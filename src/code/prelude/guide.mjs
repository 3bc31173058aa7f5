// What guide.rs calls: plays the gauged code one move at a time, and tells the meter what it shows.

import { POSITION, withoutForeign } from './fields.mjs';
import { measure, meter, newShape, tallies } from './gauges.mjs';
import { copy, isObject, keyOf, keysOf, same } from './json.mjs';
import { draw, drawing, redrawn } from './redraws.mjs';
import * as game from './rules.mjs';
import { Misuse } from './sandbox.mjs';
import { swapCards, withSwaps } from './swaps.mjs';
import { watch } from './writes.mjs';

/** @import { Json } from './json.mjs' */
/** @import { Shape } from './gauges.mjs' */
/** @import { Drawn } from './redraws.mjs' */
/** @import { Swap } from './swaps.mjs' */
/** A position, and how it came of the one before. It is also the model for another like it.
 * @typedef {{position: Json, legal: Json[], move?: Json, draws?: Drawn[], isVouched?: boolean, swaps?: Swap[]}} Node */

const { parse, stringify } = JSON;
const { counts, now } = game;

/** @type {{position: Shape, result: Shape, moves: Shape} | undefined} */
let shapes;
let asksAlways = false;

/** How a move is liked, in this run of moves. @type {((move: Json) => Json) | undefined} */
let nameOf;
/** @type {Map<Json, number>} */
const likings = new Map();
/** The most liked of so many moves is made. */
const SHORTLIST = 4;

/** @type {(text: string) => void} */
export function guideAsksAlways(text) {
  asksAlways = parse(text);
}

/** @type {(move: Json) => Json} */
const kindOf = (move) => stringify(move).replace(/\d+/g, '');

export function guideTaste() {
  nameOf = [keyOf, kindOf][meter.below(4)];
  likings.clear();
}

/** @type {(legal: Json[]) => Json} */
function pick(legal) {
  if (!nameOf || legal.length === 1) return legal[meter.below(legal.length)];
  let [best, most] = [legal[0], -1];
  for (let left = SHORTLIST; left > 0; left--) {
    const move = legal[meter.below(legal.length)];
    const name = nameOf(move);
    let liking = likings.get(name);
    if (liking === undefined) likings.set(name, (liking = meter.below(1000)));
    if (liking > most) [best, most] = [move, liking];
  }
  return best;
}

/** Nothing watches what is written, since the moves that count are judged again.
 * @type {(model?: Node) => void} */
function begin(model) {
  counts.fill(0);
  tallies.fill(0);
  watch.position = watch.log = now.rule = drawing.made = undefined;
  watch.changed = true;
  drawing.wanted = model?.draws;
  drawing.odds = 1;
}

/** `told` is what an engine says of the position.
 * @type {(position: Json, move: Json, told?: {moves: Json[], result: Json}) => Node} */
function arrive(position, move, told) {
  const isBroken = asksAlways && game.brokenAlways(position, told?.result) !== undefined;
  const result = game.ending(position)?.result ?? told?.result ?? null;
  const offers = game.rules.offer.length > 0 ? undefined : told?.moves;
  let legal = result === null ? game.allowed(position, offers ?? game.offered(position)) : [];
  if (told) legal = told.moves;
  shapes ??= { position: newShape(), result: newShape(), moves: newShape() };
  measure(position, shapes.position);
  if (result === null) meter.note(shapes.moves.gauge, legal.length);
  else measure(result, shapes.result);
  const isStuck = legal.length === 0 && result === null && game.rules.result.length > 0;
  meter.conclude(counts, tallies, legal.length, drawing.odds, isBroken || isStuck);
  return { position, legal, move, draws: drawing.made };
}

/** @type {(position: Json, move: Json) => Json} */
function applied(position, move) {
  const next = copy(position);
  const { effect } = game.rules;
  for (let place = 0; place < effect.length; place++) {
    effect[place].run(next, typeof move === 'object' ? copy(move) : move, draw);
  }
  return next;
}

/** A start of `rule.positions` if the text or the model says so, and else a deal.
 * @type {(text: string, model?: Node) => Node} */
export function guideStart(text, model) {
  begin(model);
  const { start, positions } = game.rules;
  const isVouched = model?.isVouched ?? text === 'vouched';
  let position = start.length > 0 ? game.combined(start, 'a position', draw) : {};
  if (isVouched) {
    const rule = positions[draw.int(0, positions.length - 1)];
    const own = game.combined([rule], 'a position', draw);
    if (!isObject(own)) throw new Misuse('`rule.positions` must return a position, as an object');
    position = { ...position, ...own };
    const broken = game.brokenAlways(position);
    if (broken) {
      now.rule = rule;
      throw new Misuse(
        `this \`rule.positions\` gives a position that breaks the \`rule.always\` at line ${broken.line}: ${stringify(position)}`,
      );
    }
  }
  return { ...arrive(copy(position), undefined), isVouched };
}

/** Makes the model's move and its draws, or else any. With `exact` it makes no other move, and with
 * `other` only the draws are the model's. @type {(text: string, from: Node, model?: Node) => Node | undefined} */
export function guideMove(text, { position, legal }, model) {
  let place = -1;
  if (model && text !== 'other') {
    const { move } = model;
    place = typeof move === 'object' ? keysOf(legal).indexOf(keyOf(move)) : legal.indexOf(move);
    if (place < 0 && text === 'exact') return;
  }
  const move = place < 0 ? pick(legal) : legal[place];
  begin(model);
  return arrive(applied(position, move), move);
}

/** A position that came from elsewhere, with the move that led to it from `from`.
 * @type {(text: string, given: Node, from?: Node) => Node} */
export function guideFollow(text, given, from) {
  const [move, told] = parse(text);
  begin();
  if (from) applied(from.position, move);
  drawing.made = undefined;
  return arrive(withoutForeign(given.position, POSITION), move, told ?? undefined);
}

/** @type {(text: string, from: Node) => Node | undefined} */
export function guideSwap(_, from) {
  const position = copy(from.position);
  const swaps = swapCards(position);
  if (swaps.length === 0) return;
  begin();
  return { ...arrive(position, undefined), swaps };
}

/** @type {(text: string, model: Node, swapped?: Node) => Node | undefined} */
export function guideRedraw(_, model, swapped) {
  const { draws: old } = model;
  const draws = old && (swapped?.swaps ? withSwaps(old, swapped.swaps) : redrawn(old));
  return draws && { ...model, draws };
}

/** @type {(text: string, node: Node) => string} */
export function guideTell(text, { move, legal, draws }) {
  if (text === 'move') return stringify(move ?? null);
  if (text === 'any') return stringify(pick(legal));
  return stringify(draws?.map((one) => ('keys' in one ? one.keys.slice(0, one.count) : one)) ?? []);
}

/** @type {(text: string, node: Node, given: Node) => string} */
export const guideIsAt = (_, { position }, given) =>
  stringify(same(position, withoutForeign(given.position, POSITION)));
