// Two boardgame.io games that differ only in when they deal. Their rules are in rules.md.

const { randomInt } = require('node:crypto');
const { INVALID_MOVE, PlayerView } = require('boardgame.io/core');
const { Server } = require('boardgame.io/server');

const RANKS = 'TJQKA';
const DECK = [...'HS'].flatMap((suit) => [...RANKS].map((rank) => rank + suit));
const TRICKS = 3;

/** @typedef {{ players: Record<string, string[]>, laid: string[], won: number[] }} State */
/** @typedef {import('boardgame.io').Game<State>} Game */

/** @param {string[]} deck */
const handsFrom = (deck) => ({ 0: deck.slice(0, TRICKS), 1: deck.slice(TRICKS, 2 * TRICKS) });

/** @type {import('boardgame.io').Move<State>} */
const lay = {
  client: false,
  move({ G, playerID, events }, card) {
    const hand = G.players[playerID] ?? [];
    const lead = G.laid.length % 2 === 1 ? G.laid[G.laid.length - 1] : '';
    const follows = (/** @type {string} */ held) => held[1] === lead[1];
    if (!hand.includes(card)) return INVALID_MOVE;
    if (!follows(card) && hand.some(follows)) return INVALID_MOVE;
    G.players[playerID] = hand.filter((held) => held !== card);
    G.laid.push(card);
    if (!lead) return events.endTurn();
    const beats = follows(card) && RANKS.indexOf(card[0]) > RANKS.indexOf(lead[0]);
    const winner = beats ? Number(playerID) : 1 - Number(playerID);
    G.won[winner] += 1;
    return events.endTurn({ next: String(winner) });
  },
};

/** The usual way: deal in `setup`, and let `playerView` hide the other hand. @type {Game} */
const dealsInSetup = {
  setup: ({ random }) => ({ players: handsFrom(random.Shuffle(DECK)), laid: [], won: [0, 0] }),
  moves: { lay, deal: () => {} },
};

/** Keeps the cards out of the first state, and does not use the seed, which is in it. @type {Game} */
const dealsInMove = {
  setup: () => ({ players: {}, laid: [], won: [0, 0] }),
  moves: {
    lay,
    deal: {
      client: false,
      move({ G }) {
        if (G.players[0]) return INVALID_MOVE;
        const rest = [...DECK];
        G.players = handsFrom(DECK.flatMap(() => rest.splice(randomInt(rest.length), 1)));
        return undefined;
      },
    },
  },
};

const game = process.argv[2] === 'deal-in-setup' ? dealsInSetup : dealsInMove;
/** @type {Game['endIf']} */
const endIf = ({ G }) => (G.laid.length === 2 * TRICKS ? { scores: [...G.won] } : undefined);
Server({
  games: [{ ...game, name: 'duel', endIf, playerView: PlayerView.STRIP_SECRETS }],
  origins: [],
}).run(Number(process.env.PORT ?? 8000));
