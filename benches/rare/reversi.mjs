// An engine for reversi.md. The board is one row of cells, with a wall round the squares.

/** @import { Engine, Faults, Has } from './engines.mjs' */
/** @typedef {{cells: Int8Array, turn: number}} State */

/** @type {Faults} */
export const faults = {
  'draw-with-gaps': { stated: true, does: 'in a draw the empty squares go to nobody' },
  'full-sweep': { stated: true, does: 'all 64 discs earn no bonus' },
  'eighteen-flips': {
    stated: false,
    does: 'a move can change 18 squares, so it cannot turn 18 discs',
  },
  'early-block': { stated: false, does: 'a blocked game is seen only in the last eight squares' },
};

const [EMPTY, WALL] = [2, 3];
const LETTERS = 'bw.';
const STEPS = [1, 11, 10, 9, -1, -11, -10, -9];
const ROWS = [1, 2, 3, 4, 5, 6, 7, 8].map((row) =>
  [1, 2, 3, 4, 5, 6, 7, 8].map((n) => 10 * row + n),
);
const CELLS = ROWS.flat();

/** How many discs a move at `cell` takes in one direction. @type {(cells: Int8Array, side: number, cell: number, step: number) => number} */
function reach(cells, side, cell, step) {
  let length = 0;
  while (cells[(cell += step)] === (side ^ 1)) length++;
  return cells[cell] === side ? length : 0;
}

/** @type {(cells: Int8Array, side: number) => number[]} */
const openTo = (cells, side) =>
  CELLS.filter(
    (cell) => cells[cell] === EMPTY && STEPS.some((step) => reach(cells, side, cell, step)),
  );

/** Black discs, white discs and empty squares. @type {(cells: Int8Array) => number[]} */
function tally(cells) {
  const counts = [0, 0, 0];
  for (const cell of CELLS) counts[cells[cell]]++;
  return counts;
}

/** @type {(turn: number, held: (cell: number, index: number) => number) => State} */
function setUp(turn, held) {
  const cells = new Int8Array(100).fill(WALL);
  CELLS.forEach((cell, index) => (cells[cell] = held(cell, index)));
  return { cells, turn };
}

/** @type {(has: Has) => Engine<State, string>} */
export const engine = (has) => ({
  seats: 2,
  start: () => setUp(0, (cell) => ({ 44: 1, 45: 0, 54: 0, 55: 1 })[cell] ?? EMPTY),
  load: (p) => setUp(p.seat, (_, index) => LETTERS.indexOf(p.board[index >> 3][index & 7])),
  position: (s) => ({
    seat: s.turn,
    board: ROWS.map((row) => row.map((cell) => LETTERS[s.cells[cell]])),
  }),
  legal: (s) =>
    openTo(s.cells, s.turn).map((cell) => ' abcdefgh'[cell % 10] + Math.floor(cell / 10)),
  apply(s, square) {
    const cell = 10 * Number(square[1]) + square.charCodeAt(0) - 96;
    let changed = 1;
    for (const step of STEPS) {
      const length = reach(s.cells, s.turn, cell, step);
      for (let n = 1; n <= length; n++) {
        if (!(++changed > 18 && has('eighteen-flips'))) s.cells[cell + n * step] = s.turn;
      }
    }
    s.cells[cell] = s.turn;
    if (openTo(s.cells, s.turn ^ 1).length > 0) s.turn ^= 1;
    else if (openTo(s.cells, s.turn).length === 0) {
      const [black, white, empty] = tally(s.cells);
      if (black * white > 0 && empty > 8 && has('early-block')) s.turn ^= 1;
    }
  },
  result(s) {
    const [black, white, empty] = tally(s.cells);
    const scores = [black, white].map((discs) =>
      discs === 64 && !has('full-sweep') ? 100 : discs,
    );
    if (black === white) return { scores: empty > 0 && has('draw-with-gaps') ? scores : [32, 32] };
    scores[black > white ? 0 : 1] += empty;
    return { scores };
  },
});
