// poker-ts, in the words of spec/rules.md. Every rule is the library's own.

import crypto from 'node:crypto';
import { Table } from 'poker-ts';
import hands from 'poker-ts/dist/lib/hand.js';
import { values } from 'renuncio';

/** @typedef {InstanceType<typeof Table>} Table */
/** @typedef {string | {raise: number}} Move */
/** @typedef {{table: Table, brought: number[], said: Move[][], holes: string[][], board: string[]}} Hand */

// poker-ts takes no seed and shuffles with this function, so it is pointed at one that has a seed.
const randomInt = (/** @type {number} */ bound) => Math.floor(Math.random() * bound);
Object.assign(crypto, { randomInt });

/** @type {(cards: ReturnType<Table['communityCards']> | null) => string[]} */
const names = (cards) => (cards ?? []).map(({ rank, suit }) => rank + suit[0].toUpperCase());

/** @returns {Hand} */
function deal() {
  const table = new Table({ smallBlind: 1, bigBlind: 2 }, 3);
  const stacks = [10, 30, 60].map((share) => (share * values['chips.total']) / 100);
  const brought = [3, 2, 1].map((left) => stacks.splice(randomInt(left), 1)[0]);
  brought.forEach((chips, seat) => table.sitDown(seat, chips));
  table.startHand();
  const holes = table.holeCards().slice(0, 3).map(names);
  return { table, brought, said: [[], [], []], holes, board: [] };
}

/** @type {(hand: Hand) => import('renuncio').Listed<Move>[]} */
function legal({ table }) {
  if (!table.isHandInProgress()) return [];
  if (!table.isBettingRoundInProgress()) return ['settle'];
  const { actions, chipRange: { min, max } = { min: 1, max: 0 } } = table.legalActions();
  return actions.map((action) =>
    action === 'raise' ? { raise: { $min: min, $max: max } } : action,
  );
}

/** @type {(hand: Hand, move: Move) => void} */
function apply(hand, move) {
  const { table } = hand;
  if (move === 'settle') return table.showdown();
  const seat = table.playerToAct();
  if (typeof move === 'string') table.actionTaken(/** @type {any} */ (move));
  else table.actionTaken('raise', move.raise);
  hand.said[seat].push(move);
  if (table.isBettingRoundInProgress()) return;
  // The document has one round of betting, so everybody checks through the other three.
  while (!table.areBettingRoundsCompleted()) {
    if (table.isBettingRoundInProgress()) table.actionTaken('check');
    else table.endBettingRound();
  }
  hand.board = names(table.communityCards());
}

/** @param {Hand} hand */
function position({ table, brought, said, holes, board }) {
  const stacks = table.seats().map((player) => player?.stack ?? 0);
  const known = { stacks, said, holes, board };
  if (!table.isHandInProgress()) return { phase: 'over', seat: null, bets: [0, 0, 0], ...known };
  const bets = brought.map((chips, seat) => chips - stacks[seat]);
  if (!table.isBettingRoundInProgress()) return { phase: 'showdown', seat: 0, bets, ...known };
  return { phase: 'betting', seat: table.playerToAct(), bets, ...known };
}

/** @satisfies {import('renuncio').Game<Hand, Move>} */
export const game = {
  seats: 3,
  new: deal,
  legal,
  apply,
  position,
  result: (hand) => ({ scores: position(hand).stacks }),
};

export const ops = {
  /** @param {{holes: string[][], board: string[]}} request */
  'holdem.compare'({ holes, board }) {
    /** @type {(name: string) => any} */
    const card = ([rank, suit]) => ({
      rank: '23456789TJQKA'.indexOf(rank),
      suit: 'CDHS'.indexOf(suit),
    });
    const [first, second] = holes.map((hole) => hands.default.of([...hole, ...board].map(card)));
    const order = hands.default.compare(first, second);
    return { winners: order === 0 ? [0, 1] : [order < 0 ? 0 : 1] };
  },
};
