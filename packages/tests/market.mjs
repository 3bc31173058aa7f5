// A game of boardgame.io under its adapter, in test_boardgame.py. Each argument switches on a habit.
//
// All bid in secret, and then take turns to roll a die until somebody stops the game.
// With `host`, this plays the actions on stdin on the framework's server, and prints what that stored.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { boardgame } from '../javascript/boardgame.mjs';
import { serve } from '../javascript/renuncio.mjs';

const require = createRequire(import.meta.url);
const { INVALID_MOVE } = require('boardgame.io/core');
const { PluginPlayer } = require('boardgame.io/plugins');
const habits = new Set(process.argv.slice(2));

function bid({ G, playerID }, amount) {
  G.bids[playerID] = amount;
  if (![1, 2].includes(amount)) return INVALID_MOVE;
}

function roll({ G, random, player }) {
  G.rolls.push(habits.has('own-dice') ? Math.random() : random.Die(1000));
  player.set({ purse: player.get().purse + 1 });
}

const market = {
  seed: 'fixed by the maker',
  plugins: [
    PluginPlayer({
      setup: () => ({ purse: 0 }),
      playerView: (players, id) => ({ [id]: players[id] }),
    }),
  ],
  setup: ({ ctx, random }, data) => ({
    bids: Array(ctx.numPlayers).fill(null),
    rolls: [random.Die(1000), ...(data?.rolls ?? [])],
    ...(habits.has('has-seat') && { seat: 'north' }),
  }),
  phases: {
    bidding: {
      start: true,
      turn: {
        activePlayers: { all: 'secret', maxMoves: 1 },
        stages: { secret: { moves: { bid: { move: bid, redact: !habits.has('open-log') } } } },
      },
      endIf: ({ G }) => !G.bids.includes(null),
      next: 'rolling',
    },
    rolling: {
      turn: { minMoves: 1, maxMoves: 3 },
      moves: { roll, stop: ({ G, events }) => events.endGame({ rolls: G.rolls.length }) },
    },
  },
  playerView: ({ G, playerID }) => ({ bid: G.bids[playerID] ?? null }),
  ai: habits.has('no-list') ? undefined : { enumerate },
};

function enumerate(G, { phase, numMoves }) {
  if (phase === 'bidding') return [1, 2].map((amount) => ({ move: 'bid', args: [amount] }));
  const stop = { type: 'MAKE_MOVE', payload: { type: 'stop' } };
  return [{ move: 'roll' }, stop, ...(numMoves > 0 ? [{ event: 'endTurn' }] : [])];
}

async function host() {
  const { Master } = require('boardgame.io/master');
  const db = require('boardgame.io/server').Server({ games: [], origins: [] }).db;
  const setup = (context) => market.setup(context, habits.has('data') ? { rolls: [0] } : undefined);
  const master = new Master({ ...market, setup }, db, { send() {}, sendAll() {} });
  await master.onSync('match', '0', undefined, 2);
  for (const [playerID, kind, type, ...args] of JSON.parse(readFileSync(0, 'utf8'))) {
    const { _stateID } = db.fetch('match', { state: true }).state;
    await master.onUpdate(
      { type: kind, payload: { type, args, playerID } },
      _stateID,
      'match',
      playerID,
    );
  }
  console.log(JSON.stringify(db.fetch('match', { state: true, log: true, initialState: true })));
}

const options = { seats: 'players', fillsCtx: habits.has('loads') };
if (habits.has('host')) await host();
else await serve({ name: 'market', game: boardgame(market, options) });
