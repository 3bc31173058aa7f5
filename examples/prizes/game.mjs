// The game of spec/rules.md, for boardgame.io. Nothing here knows of Renuncio.

import { createRequire } from 'node:module';

// Node cannot `import` a folder of this package without a bundler.
/** @type {typeof import('boardgame.io/core', {with: {'resolution-mode': 'require'}})} */
const { INVALID_MOVE } = createRequire(import.meta.url)('boardgame.io/core');

/**
 * @typedef {object} State
 * @property {string[][]} hands
 * @property {(string | null)[]} chosen
 * @property {string[]} shown
 * @property {number[]} prizes
 * @property {number} pot
 * @property {number[]} scores
 * @property {number | null} giver
 */
/** @typedef {import('boardgame.io').FnContext<State>} Context */

const PACK = [...'CDHS'].flatMap((suit) => [...'23456789'].map((rank) => rank + suit));

/** Both kinds of choice are secret, so they stay out of the log. @type {import('boardgame.io').LongFormMove<State>} */
const choose = {
  client: false,
  redact: true,
  move({ G, playerID }, card) {
    const hand = G.hands[Number(playerID)];
    if (!hand.includes(card)) return INVALID_MOVE;
    hand.splice(hand.indexOf(card), 1);
    G.chosen[Number(playerID)] = card;
    return undefined;
  },
};

/** @type {import('boardgame.io').MoveFn<State>} */
function give({ G, playerID }, seat) {
  if (!Number.isInteger(seat) || !(seat in G.scores) || seat === Number(playerID)) {
    return INVALID_MOVE;
  }
  G.scores[seat] += G.pot;
  Object.assign(G, { pot: 0, giver: null });
  return undefined;
}

/** @param {Context} context */
function passLeft({ G }) {
  G.hands.forEach((hand, seat) => hand.push(String(G.chosen.at(seat - 1))));
  G.chosen.fill(null);
}

/** @param {Context} context */
function turnPrize({ G, random }) {
  if (G.prizes.length > 0) G.pot += G.prizes.splice(random.Die(G.prizes.length) - 1, 1)[0];
}

/** @param {Context} context */
function settle({ G }) {
  if (G.chosen.includes(null)) return;
  G.shown = G.chosen.map(String);
  G.chosen.fill(null);
  const ranks = G.shown.map((card) => parseInt(card));
  const single = ranks.filter((rank) => ranks.indexOf(rank) === ranks.lastIndexOf(rank));
  const winner = ranks.indexOf(Math.max(...single));
  if (winner < 0) return;
  if (G.pot < 0) G.giver = winner;
  else [G.scores[winner], G.pot] = [G.scores[winner] + G.pot, 0];
}

/** @param {Context} context */
const haveAllChosen = ({ G }) => !G.chosen.includes(null);

/** @type {import('boardgame.io').Game<State>} */
export const Prizes = {
  name: 'prizes',
  minPlayers: 2,
  maxPlayers: 5,

  setup({ ctx, random }) {
    const pack = random.Shuffle(PACK);
    return {
      hands: ctx.playOrder.map(() => pack.splice(0, 5)),
      chosen: ctx.playOrder.map(() => null),
      shown: [],
      prizes: [-3, -1, 2, 4, 5],
      pot: 0,
      scores: ctx.playOrder.map(() => 0),
      giver: null,
    };
  },

  phases: {
    passing: {
      start: true,
      turn: {
        activePlayers: { all: 'choosing', maxMoves: 1 },
        stages: { choosing: { moves: { pass: choose } } },
      },
      endIf: haveAllChosen,
      onEnd: passLeft,
      next: 'bidding',
    },
    bidding: {
      onBegin: turnPrize,
      turn: {
        activePlayers: { all: 'choosing', maxMoves: 1 },
        stages: { choosing: { moves: { bid: choose } } },
      },
      endIf: haveAllChosen,
      onEnd: settle,
      next: ({ G }) => (G.giver === null ? 'bidding' : 'giving'),
    },
    giving: {
      turn: { order: { first: ({ G }) => Number(G.giver), next: () => undefined } },
      moves: { give },
      endIf: ({ G }) => G.giver === null,
      next: 'bidding',
    },
  },

  endIf: ({ G }) =>
    G.giver === null && [...G.hands.flat(), ...G.chosen].every((card) => card === null)
      ? { scores: G.scores }
      : undefined,

  playerView: ({ G, playerID }) => ({
    ...G,
    hands: G.hands.map((hand, seat) => (String(seat) === playerID ? hand : hand.length)),
    chosen: G.chosen.map((card, seat) => (String(seat) === playerID ? card : card !== null)),
  }),

  ai: {
    enumerate: (G, { phase }, playerID) =>
      phase === 'giving'
        ? G.scores.flatMap((_, seat) => (seat === G.giver ? [] : { move: 'give', args: [seat] }))
        : G.hands[Number(playerID)].map((card) => ({
            move: phase === 'passing' ? 'pass' : 'bid',
            args: [card],
          })),
  },
};
