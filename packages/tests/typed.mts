// What the packaged declarations must accept and refuse. ci/packaged.sh compiles this.

/// <reference types="renuncio/rule.d.ts" />

import { test } from 'node:test';
import { serve, type Game } from 'renuncio';
import { boardgame } from 'renuncio/boardgame.io';
import { decisionTests } from 'renuncio/testing';

const nim: Game<{ seat: number; heap: number }, number> = {
  new: () => ({ seat: 0, heap: 12 }),
  legal: ({ heap }) => [1, 2, 3].filter((take) => take <= heap),
  apply: (game, take) => (game.heap -= take),
  position: ({ seat, heap }) => ({ seat, heap }),
  result: ({ seat }) => ({ loser: seat }),
  seats: 2,
};

serve({ name: 'nim', game: nim });
decisionTests(test, { args: ['check', '--only', 'nim.*'] });

// @ts-expect-error: the state has no such field.
serve({ name: 'nim', game: { ...nim, result: (game) => game.pile } });
// @ts-expect-error: a game needs more than a start.
serve({ name: 'nim', game: { new: () => 0 } });

rule.effect((p, move: number, draw) => void (p.seat = draw.int(0, move)));
// @ts-expect-error: a draw needs both ends.
rule.start((draw) => ({ seat: draw.int(1) }));

serve({ name: 'nim', game: { ...nim, legal: ({ heap }) => [{ $min: 1, $max: heap }] } });
serve({
  name: 'nim',
  game: { ...nim, anySeat: true, apply: (game, _, seat) => game.seat === seat },
});
serve({ name: 'nim', game: { ...nim, legal: undefined, read: (text) => [{ seed: text }] } });
// @ts-expect-error: a range needs both ends.
serve({ name: 'nim', game: { ...nim, legal: () => [{ $min: 1 }] } });

rule.offer<{ bid: number }>((p, seat) => [{ bid: { $min: 1, $max: p.chips[seat] } }]);
// @ts-expect-error: only a number may be a range.
rule.offer<{ card: string }>(() => [{ card: { $min: 1, $max: 2 } }]);
rule.forbid((p, move, seat) => !p.seat.includes(seat) || rule.legal(p, seat).includes(move));
rule.sees((frame, seat) => (frame.card ? { moved: { seat, move: frame.card } } : undefined));
// @ts-expect-error: the legal moves are a list.
rule.sees(() => ({ legal: 3 }));
rule.sends((move, seat, p, frames) => ({ move, seat, turn: p.turn, after: frames.length }));

serve({ name: 'mine', game: boardgame({ moves: {} }, { seats: 3, result: ({ G }) => G.scores }) });
// @ts-expect-error: the seats are a number or a decision.
boardgame({ moves: {} }, { seats: [2, 3] });
