// The engine under the JavaScript library in test_shapes.py. bids.py describes the game.

import { serve, values } from '../javascript/renuncio.mjs';

const habits = new Set(process.argv.slice(2));

function start(seed) {
  const chips = Array(values.players ?? 3).fill(values.chips ?? 1e6);
  return { seat: [...chips.keys()], round: 0, chips, seed };
}

const legal = (game, seat) => ['pass', { bid: { $min: 1, $max: game.chips[seat] } }];

function apply(game, move, seat) {
  const bid = move === 'pass' ? 0 : move.bid;
  if (move !== 'pass' && !(Number.isInteger(bid) && bid >= 1 && bid <= game.chips[seat])) {
    return false;
  }
  if (game.seat.includes(seat)) game.seat.splice(game.seat.indexOf(seat), 1);
  else if (!habits.has('lax')) return false;
  game.chips[seat] -= bid;
  if (game.seat.length === 0 && ++game.round < 3) game.seat.push(...game.chips.keys());
}

function* read(text) {
  for (const line of text.split('\n')) {
    const [, seed, seat, bid] = line.match(/^(\S+) (\d) (\d+)$/);
    yield { seed, moves: [{ seat: Number(seat), move: { bid: Number(bid) } }] };
  }
}

await serve({
  name: 'bids',
  game: {
    seats: (game) => game.chips.length,
    anySeat: !habits.has('one-seat'),
    new: start,
    legal: habits.has('no-list') ? undefined : legal,
    apply,
    position: (game) => game,
    result: (game) => (game.seat.length > 0 ? null : { scores: game.chips }),
    read,
    view: (game, seat) => game.chips[seat],
    bot: (game, seat) => ({ bid: seat + 1 }),
    botFromView: (view, seat, moves) => moves[0],
    trustsMoves: habits.has('trusting'),
  },
});
