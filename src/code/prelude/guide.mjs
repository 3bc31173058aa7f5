// What guide.rs calls: plays the gauged code one move at a time, and tells the meter what it shows.

import { POSITION, withoutForeign } from './fields.mjs';
import { measure, measureMove, meter, newShape, tallies } from './gauges.mjs';
import { copy, isObject, same } from './json.mjs';
import { leap } from './leaps.mjs';
import { ranges, samplesOf, seatOf } from './moves.mjs';
import { choose, legalMoves, plan } from './plans.mjs';
import { draw, drawing, redrawn } from './redraws.mjs';
import * as game from './rules.mjs';
import { Misuse } from './sandbox.mjs';
import { stretched } from './stretches.mjs';
import { swapCards, withSwaps } from './swaps.mjs';
import { watch } from './writes.mjs';

export { guidePlan, guideTaste } from './plans.mjs';

/** @import { Json } from './json.mjs' */
/** @import { Shape } from './gauges.mjs' */
/** @import { Model } from './plans.mjs' */
/** @import { Swap } from './swaps.mjs' */
/** A position, and how it came of the one before. Until it is sifted, `moves` has forbidden ones too.
 * `sort` has a bit for each rule that offered one.
 * @typedef {Model & {position: Json, result: Json, isBroken: boolean, moves: Json[], sort: number, isSifted: boolean, depth: number, before?: Node, isVouched?: boolean, swaps?: Swap[], edited?: string}} Node */
/** What an engine says of a position. @typedef {{moves: Json[], result?: Json}} Told */

const { parse, stringify } = JSON;
const { counts, now } = game;

/** @type {{position: Shape, result: Shape, game: Shape} | undefined} */
let shapes;
let asksAlways = false;

/** @type {(text: string) => void} */
export function guideAsksAlways(text) {
  asksAlways = parse(text);
}

/** Nothing watches what is written, since the moves that count are judged again.
 * @type {(model?: Model) => void} */
function begin(model) {
  meter.clear();
  counts.fill(0);
  tallies.fill(0);
  watch.position = watch.log = now.rule = drawing.made = undefined;
  watch.changed = true;
  drawing.wanted = model?.draws;
  drawing.odds = 1;
}

/** @type {(position: Json, depth: number, told?: Told) => Node} */
function nodeAt(position, depth, told) {
  return {
    position,
    result: game.ending(position)?.result ?? told?.result ?? null,
    isBroken: false,
    moves: [],
    sort: 0,
    isSifted: false,
    depth,
    draws: drawing.made,
    move: undefined,
    before: undefined,
  };
}

/** @type {(node: Node, told?: Told) => void} */
function askAlways(node, told) {
  node.isBroken = asksAlways && game.brokenAlways(node.position, told?.result) !== undefined;
}

/** Lists the offered moves. One that is offered twice stays twice, which is cheaper than finding it.
 * @type {(node: Node, told?: Told) => Node} */
function glance(node, told) {
  askAlways(node, told);
  if (node.result !== null) return node;
  const { offer } = game.rules;
  const { position } = node;
  const seat = seatOf(position);
  let moves = offer.length > 0 ? [] : (told?.moves ?? []);
  for (let place = 0; place < offer.length; place++) {
    const offered = game.offerOf(offer[place], position, seat);
    if (offered.length === 0) continue;
    counts[offer[place].block]++;
    node.sort ^= 1 << place;
    moves = moves.concat(offered);
  }
  if (ranges.areOffered) game.noteNumbers(position);
  node.moves = ranges.areOffered ? moves.flatMap(samplesOf) : moves;
  return node;
}

/** `old` is the position before the move. @type {(node: Node, old?: Json) => void} */
function measureNode({ position, result, moves, isSifted, depth }, old) {
  shapes ??= { position: newShape(), result: newShape(), game: newShape() };
  measure(position, shapes.position);
  if (old) measureMove(old, position, shapes.position);
  if (result !== null) measure(result, shapes.result);
  if (isSifted) meter.note(shapes.game.gauge, moves.length);
  meter.note(shapes.game.gauge + (result === null ? 1 : 2), depth);
}

/** What a glance leaves out. @type {(node: Node, old?: Json, told?: Told) => Node} */
function look(node, old, told) {
  legalMoves(node);
  if (told && node.result === null) node.moves = told.moves;
  measureNode(node, old);
  return node;
}

/** @type {(node: Node) => Node} */
function conclude(node) {
  const { length } = node.moves;
  const isStuck = length === 0 && node.result === null && game.rules.result.length > 0;
  meter.conclude(counts, tallies, length, node.sort, drawing.odds, node.isBroken || isStuck);
  return node;
}

/** @type {(position: Json, depth: number, old?: Json, told?: Told) => Node} */
const arrive = (position, depth, old, told) =>
  conclude(look(glance(nodeAt(position, depth, told), told), old, told));

/** Changes the position. @type {(position: Json, move: Json) => Json} */
function applied(position, move) {
  const { effect } = game.rules;
  const seat = copy(seatOf(position));
  const isBare = typeof move !== 'object' && typeof seat !== 'object';
  for (let place = 0; place < effect.length; place++) {
    const rule = effect[place];
    if (isBare && rule.run.length < 4) rule.run(position, move, draw);
    else game.affect(rule, position, move, draw, seat);
  }
  return position;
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
    now.rule = rule;
    if (broken) {
      const cause = `breaks the \`rule.always\` at line ${broken.line}: ${stringify(position)}`;
      throw new Misuse(`this \`rule.positions\` gives a position that ${cause}`);
    }
  }
  return { ...arrive(copy(position), 0), isVouched };
}

/** @type {(from: Node, model?: Model) => Node | undefined} */
function played(from, model) {
  if (!model) return;
  begin(model);
  const node = nodeAt(applied(copy(from.position), model.move), from.depth + 1);
  node.move = model.move;
  node.before = from;
  return glance(node);
}

/** The text says how to choose the move, unless that is given.
 * @type {(text: string, from: Node, given?: Model) => Node | undefined} */
export function guideMove(text, from, given) {
  const node = played(from, given ?? choose(text, from));
  return node && conclude(look(node, from.position));
}

/** @type {typeof guideMove} */
export function guideGlance(text, from, given) {
  const node = played(from, given ?? choose(text, from));
  return node && conclude(node);
}

/** Completes the readings of the last glance. @type {(text: string, node: Node) => void} */
export function guideLook(_, node) {
  conclude(look(node, node.before?.position));
}

/** A position that came from elsewhere, with the move that led to it from `from`.
 * @type {(text: string, given: Node, from?: Node) => Node} */
export function guideFollow(text, given, from) {
  const [move, told] = parse(text);
  if (told && text.includes('"$min"')) told.moves = told.moves.flatMap(samplesOf);
  begin();
  if (from) applied(copy(from.position), move);
  drawing.made = undefined;
  const position = withoutForeign(given.position, POSITION);
  return {
    ...arrive(position, from ? from.depth + 1 : 0, from?.position, told),
    move,
    before: from,
  };
}

/** Skips to the last move of the plan, taking along how the game differs from the old one.
 * @type {(text: string, old: Node, changed: Node) => string} */
export function guideLeap(_, old, changed) {
  const ending = leap(old, changed.position, plan.goal ?? old, (before, model) => {
    begin(model);
    const node = nodeAt(applied(copy(before), model.move), model.depth);
    if (model !== plan.goal && node.result === null) return node.position;
    askAlways(node);
    measureNode(node, before);
    conclude(node);
  });
  return stringify(ending);
}

/** @type {(text: string, from: Node) => Node | undefined} */
export function guideSwap(_, from) {
  const position = copy(from.position);
  const swaps = swapCards(position);
  if (swaps.length === 0) return;
  begin();
  return { ...arrive(position, from.depth), swaps };
}

/** @type {(text: string, after: Node) => Node} */
export function guideStretch(text, { before, depth }) {
  begin();
  const { position, field } = stretched(before?.position, Number(text), before?.edited);
  return { ...arrive(position, depth - 1), edited: field };
}

/** @type {(text: string, model: Node, swapped?: Node) => Node | undefined} */
export function guideRedraw(_, model, swapped) {
  const { draws: old } = model;
  const draws = old && (swapped?.swaps ? withSwaps(old, swapped.swaps) : redrawn(old));
  return draws && { ...model, draws };
}

/** @type {(text: string, node: Node) => string} */
export function guideTell(text, node) {
  const { move, draws } = node;
  if (text === 'move') return stringify(move ?? null);
  if (text === 'any') return stringify([choose(text, node) ?? []].flat().map((one) => one.move));
  return stringify(draws?.map((one) => ('keys' in one ? one.keys.slice(0, one.count) : one)) ?? []);
}

/** @type {(text: string, node: Node, given: Node) => string} */
export const guideIsAt = (_, { position }, given) =>
  stringify(same(position, withoutForeign(given.position, POSITION)));
