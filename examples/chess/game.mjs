// chess.js, in the words of spec/rules.md. Every rule is the library's own.

import { Chess, DEFAULT_POSITION } from 'chess.js';

/** @typedef {{chess: Chess, since: string[]}} Table */

/** @type {(fen?: string) => Table} */
const start = (fen = DEFAULT_POSITION) => ({ chess: new Chess(fen), since: [] });

/** @type {(index: number) => string} */
const squareAt = (index) => 'abcdefgh'[index & 7] + (8 - (index >> 4));

/** @type {(table: Table) => string[]} */
function legal({ chess }) {
  if (chess.isDraw()) return [];
  // `moves` takes this list, and is many times slower for spelling each move out.
  /** @type {{from: number, to: number, promotion?: string}[]} */
  const moves = Object(chess)._moves();
  return moves.map(({ from, to, promotion = '' }) => squareAt(from) + squareAt(to) + promotion);
}

/** @type {(table: Table, move: string) => boolean} */
function apply(table, move) {
  const { chess } = table;
  if (chess.isDraw()) return false;
  const made = chess.move({ from: move.slice(0, 2), to: move.slice(2, 4), promotion: move[4] });
  // chess.js passes over a promotion that the move does not need.
  if (made.lan !== move) return !chess.undo();
  const [before, after] = [made.before.split(' '), made.after.split(' ')];
  const canRecur = after[4] !== '0' && after[2] === before[2] && before[3] === '-';
  table.since = canRecur ? [...table.since, move] : [];
  return true;
}

/** @param {Table} table */
function position({ chess, since }) {
  const [, side, castling, passed, quiet] = chess.fen().split(' ');
  const pieces = chess.board().flatMap((rank) => rank.filter((piece) => piece !== null));
  return {
    seat: 'wb'.indexOf(side),
    board: Object.fromEntries(
      pieces.map(({ square, type, color }) => [square, color === 'w' ? type.toUpperCase() : type]),
    ),
    castling: [...castling.replace('-', '')],
    passed: passed === '-' ? null : passed,
    quiet: Number(quiet),
    since,
  };
}

/**
 * FEN has no history, so this takes back the moves that could be repeated, and makes them again.
 * @param {ReturnType<typeof position>} position
 */
function load({ seat, board, castling, passed, quiet, since }) {
  for (const move of since.toReversed()) {
    board[move.slice(0, 2)] = board[move.slice(2)];
    delete board[move.slice(2)];
  }
  const ranks = [...'87654321'].map((rank) =>
    [...'abcdefgh'].map((file) => board[file + rank] ?? 1).join(''),
  );
  const placed = ranks.join('/').replace(/1+/g, (run) => String(run.length));
  const side = 'wb'[(seat + since.length) % 2];
  const rights = [...'KQkq'].filter((right) => castling.includes(right)).join('') || '-';
  const table = start(`${placed} ${side} ${rights} ${passed ?? '-'} ${quiet - since.length} 1`);
  if (!since.every((move) => apply(table, move))) throw new Error('the game was already over');
  return table;
}

/** @type {Record<string, number[]>} */
const SCORES = { '1-0': [1, 0], '0-1': [0, 1], '1/2-1/2': [0.5, 0.5] };

/** @param {Table} table */
function result({ chess }) {
  return { scores: SCORES[chess.isCheckmate() ? { w: '0-1', b: '1-0' }[chess.turn()] : '1/2-1/2'] };
}

/** A record for each game of a PGN file. @param {string} text */
function read(text) {
  return text
    .trim()
    .split(/\s*\n(?=\[Event )/)
    .map((pgn) => {
      const chess = new Chess();
      chess.loadPgn(pgn);
      const { FEN, Result } = chess.getHeaders();
      return {
        position: position(start(FEN)),
        moves: chess.history({ verbose: true }).map(({ lan }) => lan),
        // A player who resigns leaves a game that the rules have not ended.
        result: chess.isGameOver() && Result in SCORES ? { scores: SCORES[Result] } : undefined,
      };
    });
}

/** @type {import('renuncio').Game<Table, string>} */
export const game = { seats: 2, new: () => start(), legal, apply, position, result, load, read };
