// Which move the search makes next: one of an earlier game's, or one to its taste.

import { meter } from './gauges.mjs';
import { keyOf, same } from './json.mjs';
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
export function pick(legal) {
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

/** @type {(legal: Json[], move: Json) => boolean} */
const allows = (legal, move) =>
  legal.includes(move) || (typeof move === 'object' && legal.some((one) => same(one, move)));

/** @type {(legal: Json[], model: Model) => Model | undefined} */
function ifLegal(legal, model) {
  if (allows(legal, model.move)) return model;
  const swap = plan.swaps.find((cards) => cards.includes(model.move));
  const move = swap?.[1 - swap.indexOf(model.move)];
  return swap && legal.includes(move) ? { move, draws: model.draws } : undefined;
}

/** By the names that guide.rs has for them. @type {Record<string, (legal: Json[]) => Model | undefined>} */
export const manners = {
  any: (legal) => ({ move: pick(legal) }),
  exact: (legal) => ifLegal(legal, plan.left.pop() ?? {}),
  planned(legal) {
    const { left } = plan;
    for (let place = left.length - 1; place >= 0 && place >= left.length - LOOKAHEAD; place--) {
      const model = ifLegal(legal, left[place]);
      if (!model) continue;
      left.splice(place, plan.drops ? left.length : 1);
      return model;
    }
    return { move: pick(legal), draws: left.pop()?.draws };
  },
  other(legal) {
    const { left } = plan;
    const old = left.pop() ?? {};
    const move = oneOf(legal.filter((one) => !same(one, old.move)));
    if (move === undefined) return;
    // A card or a square is played once, so the two moves change places.
    const later = left.findLastIndex((model) => same(model.move, move));
    if (later >= 0 && meter.below(2)) left[later] = { move: old.move, draws: left[later].draws };
    return { move, draws: old.draws };
  },
};
