// Which move the search makes next: one of an earlier game's, or one to its taste.

import { meter } from './gauges.mjs';
import { keyOf, same } from './json.mjs';
import { allowed } from './rules.mjs';
import { oneOf } from './swaps.mjs';

/** @import { Json } from './json.mjs' */
/** @import { Node } from './guide.mjs' */
/** @import { Drawn } from './redraws.mjs' */
/** @import { Swap } from './swaps.mjs' */
/** @typedef {{move?: Json, draws?: Drawn[]}} Model */

/** The most liked of so many moves is made. */
const SHORTLIST = 4;
/** A change may put the seats in another order, so one of the next few moves will do. */
const LOOKAHEAD = 4;
/** So many offered moves are put to the forbids one by one, before all are. */
const GUESSES = 3;

/** What a move is liked for. @type {((move: Json) => Json) | undefined} */
let nameOf;
/** @type {Map<Json, number>} */
const likings = new Map();

export const plan = {
  /** The end of the game that is being followed. @type {Node | undefined} */
  goal: undefined,
  /** Its moves that have yet to be made, the last first. @type {Model[]} */
  left: [],
  /** A card that was swapped may be played in the other's place. @type {Swap[]} */
  swaps: [],
  /** A move that is passed over is given up. */
  drops: false,
};

/** @type {(move: Json) => Json} */
const kindOf = (move) => JSON.stringify(move).replace(/\d+/g, '');

export function guideTaste() {
  nameOf = [keyOf, kindOf][meter.below(4)];
  likings.clear();
}

/** The text says how many of the last moves. @type {(text: string, goal: Node, swapped?: Node) => void} */
export function guidePlan(text, goal, swapped) {
  Object.assign(plan, { goal, left: [], swaps: swapped?.swaps ?? [], drops: meter.below(2) === 0 });
  /** @type {Node | undefined} */
  let node = goal;
  for (let count = Number(text); count > 0 && node; count--, node = node.before) {
    plan.left.push(node);
  }
}

/** @type {(legal: Json[]) => Json} */
function pick(legal) {
  if (!nameOf || legal.length === 1) return oneOf(legal);
  let best = legal[0];
  for (let left = SHORTLIST, most = -1; left > 0; left--) {
    const move = oneOf(legal);
    const name = nameOf(move);
    let liking = likings.get(name);
    if (liking === undefined) likings.set(name, (liking = meter.below(1000)));
    if (liking > most) [best, most] = [move, liking];
  }
  return best;
}

/** @type {(from: Node) => Json[]} */
export function legalMoves(from) {
  if (!from.isSifted) from.moves = allowed(from.position, from.moves);
  from.isSifted = true;
  return from.moves;
}

/** @type {(from: Node, move: Json) => boolean} */
const allows = ({ position, moves, isSifted }, move) =>
  (moves.includes(move) || (typeof move === 'object' && moves.some((one) => same(one, move)))) &&
  (isSifted || allowed(position, [move]).length > 0);

/** @type {(from: Node, model: Model) => Model | undefined} */
function ifLegal(from, model) {
  if (allows(from, model.move)) return model;
  const swap = plan.swaps.find((cards) => cards.includes(model.move));
  const move = swap?.[1 - swap.indexOf(model.move)];
  return swap && allows(from, move) ? { move, draws: model.draws } : undefined;
}

/** @type {(from: Node, draws?: Drawn[]) => Model | undefined} */
function any(from, draws) {
  for (let left = from.isSifted ? 0 : GUESSES; left > 0; left--) {
    const move = pick(from.moves);
    if (allows(from, move)) return { move, draws };
  }
  const legal = legalMoves(from);
  return legal.length > 0 ? { move: pick(legal), draws } : undefined;
}

/** By the names that guide.rs has for them. @type {Record<string, (from: Node) => Model | undefined>} */
const manners = {
  any,
  exact: (from) => ifLegal(from, plan.left.pop() ?? {}),
  planned(from) {
    const { left } = plan;
    for (let place = left.length - 1; place >= 0 && place >= left.length - LOOKAHEAD; place--) {
      const model = ifLegal(from, left[place]);
      if (!model) continue;
      left.splice(place, plan.drops ? left.length : 1);
      return model;
    }
    return any(from, left.pop()?.draws);
  },
  other(from) {
    const { left } = plan;
    const old = left.pop() ?? {};
    const move = oneOf(legalMoves(from).filter((one) => !same(one, old.move)));
    if (move === undefined) return;
    // A card or a square is played once, so the two moves change places.
    const later = left.findLastIndex((model) => same(model.move, move));
    if (later >= 0 && meter.below(2)) left[later] = { move: old.move, draws: left[later].draws };
    return { move, draws: old.draws };
  },
};

/** `manner` is a name, or the number of a legal move. @type {(manner: string, from: Node) => Model | undefined} */
export function choose(manner, from) {
  if (manner in manners) return manners[manner](from);
  const move = legalMoves(from)[Number(manner)];
  return move === undefined ? undefined : { move };
}
