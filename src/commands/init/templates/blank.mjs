// Connects your engine to Renuncio. Fill it in, and then switch on `engine` in renuncio.toml.
// `Game` in renuncio.mjs describes these functions, and the optional ones for views and bots.

import { serve } from 'renuncio';

/** @returns {never} */
function unwritten() {
  throw new Error('replace each `unwritten` in adapter.mjs with a call to your engine');
}

const game = {
  seats: 2,
  new: unwritten, // (seed) => new Table(seed)
  legal: unwritten, // (table) => the moves of the seat on turn, and none at the end
  apply: unwritten, // (table, move) => table.play(move)
  position: unwritten, // (table) => ({ seat: table.turn, and the fields that your rules read })
  result: unwritten, // (table) => ({ scores: table.scores })
};

// The operations that your examples ask. Each takes the request, and returns the reply.
const ops = {};

serve({ name: 'my engine', game, ops });
