// An engine for spades.md. A card is a number from 0 to 51, and the spades are the last thirteen.

/** @import { Chance, Engine, Faults, Has } from './engines.mjs' */
/** @typedef {{cards: number[], bid: number | null, tricks: number}} Player */
/** @typedef {{points: number, bags: number}} Side */
/**
 * @typedef {{chance: Chance, turn: number, dealer: number, players: Player[], table: number[],
 *   broken: boolean, sides: Side[]}} State
 */

/** @type {Faults} */
export const faults = {
  'lone-thirteen': { stated: true, does: 'thirteen bid and taken by one player score only 200' },
  'exact-target': { stated: true, does: 'exactly 200 does not end the game' },
  'level-at-target': { stated: true, does: 'the game ends with the sides level at 200 or more' },
  'twenty-bags': { stated: false, does: 'twenty bags are charged as ten' },
  'double-nil': { stated: false, does: 'partners who both make nil are paid for one' },
  'both-over': { stated: false, does: 'when both sides pass the target, the first side wins' },
  'bags-too-late': { stated: false, does: 'a side that bags pull back under the target has won' },
};

const NAMES = Array.from({ length: 52 }, (_, n) => '23456789TJQKA'[n % 13] + 'CDHS'[suitOf(n)]);
const NUMBERS = new Map(NAMES.map((name, card) => [name, card]));
const SPADES = 3;
const TARGET = 200;

/** @param {number} card */
function suitOf(card) {
  return Math.floor(card / 13);
}

/** @type {(name: string) => number} */
function numberOf(name) {
  const card = NUMBERS.get(name);
  if (card === undefined) throw new Error(`no such card: ${name}`);
  return card;
}

/** @type {(cards: number[]) => string[]} */
const namesOf = (cards) => cards.map((card) => NAMES[card]);

/** @type {(player: Player) => boolean} */
const wentAlone = ({ bid, tricks }) => bid === 13 && tricks === 13;

/** @type {(s: State) => State} */
function deal(s) {
  const pack = s.chance.shuffle(NAMES).map(numberOf);
  s.players = [0, 13, 26, 39].map((at) => ({
    cards: pack.slice(at, at + 13),
    bid: null,
    tricks: 0,
  }));
  s.dealer = (s.dealer + 1) & 3;
  s.turn = (s.dealer + 1) & 3;
  s.broken = false;
  return s;
}

/** @type {(has: Has) => Engine<State, number | string>} */
export function engine(has) {
  /** Returns the side's points before any charge for bags. @type {(side: Side, pair: Player[]) => number} */
  function score(side, pair) {
    let [bid, tricks, nils] = [0, 0, 0];
    for (const player of pair) {
      bid += player.bid ?? 0;
      tricks += player.tricks;
      if (player.bid === 0) nils += player.tricks > 0 ? -1 : 1;
    }
    side.points += 100 * (nils === 2 && has('double-nil') ? 1 : nils);
    if (tricks < bid) side.points -= bid * 10;
    else if (bid === 13) side.points += pair.some(wentAlone) && !has('lone-thirteen') ? 300 : 200;
    else side.points += bid * 9 + tricks;
    side.bags += Math.max(0, tricks - bid);
    const before = side.points;
    while (side.bags > 9) {
      side.bags -= 10;
      side.points -= 100;
      if (side.bags > 9 && has('twenty-bags')) break;
    }
    return before;
  }

  /** @type {(s: State) => void} */
  function endHand(s) {
    const before = s.sides.map((side, n) => score(side, [s.players[n], s.players[n + 2]]));
    const [a, b] = s.sides.map(({ points }) => points);
    const out = [a, b].some(
      (points, n) =>
        points <= -TARGET ||
        points > TARGET ||
        (points === TARGET && !has('exact-target')) ||
        (points < TARGET && before[n] >= TARGET && has('bags-too-late')),
    );
    const level = a === b && !(a >= TARGET && has('level-at-target'));
    if (!out || level) deal(s);
  }

  return {
    seats: 4,
    start(chance) {
      const sides = [0, 1].map(() => ({ points: 0, bags: 0 }));
      return deal({ chance, turn: 0, dealer: 2, players: [], table: [], broken: false, sides });
    },
    load: (p, chance) => ({
      chance,
      turn: p.seat,
      dealer: p.dealer,
      players: [0, 1, 2, 3].map((seat) => ({
        cards: p.hands[seat].map(numberOf),
        bid: p.bids[seat],
        tricks: p.won[seat],
      })),
      table: p.trick.map(numberOf),
      broken: p.broken,
      sides: [0, 1].map((n) => ({ points: p.scores[n], bags: p.bags[n] })),
    }),
    position: (s) => ({
      seat: s.turn,
      dealer: s.dealer,
      hands: s.players.map(({ cards }) => namesOf(cards)),
      bids: s.players.map(({ bid }) => bid),
      trick: namesOf(s.table),
      won: s.players.map(({ tricks }) => tricks),
      broken: s.broken,
      scores: s.sides.map(({ points }) => points),
      bags: s.sides.map(({ bags }) => bags),
    }),
    legal(s) {
      const { cards, bid } = s.players[s.turn];
      if (bid === null) return [...Array(14 - (s.players[s.turn ^ 2].bid ?? 0)).keys()];
      const leads = s.table.length === 0;
      const due = cards.filter((card) =>
        leads ? s.broken || suitOf(card) !== SPADES : suitOf(card) === suitOf(s.table[0]),
      );
      return namesOf(due.length > 0 ? due : cards);
    },
    apply(s, move) {
      const player = s.players[s.turn];
      s.turn = (s.turn + 1) & 3;
      if (typeof move === 'number') {
        player.bid = move;
        return;
      }
      const card = numberOf(move);
      s.table.push(...player.cards.splice(player.cards.indexOf(card), 1));
      s.broken ||= suitOf(card) === SPADES;
      if (s.table.length < 4) return;
      const led = suitOf(s.table[0]);
      const best = Math.max(...s.table.filter((one) => [led, SPADES].includes(suitOf(one))));
      s.turn = (s.turn + s.table.splice(0).indexOf(best)) & 3;
      s.players[s.turn].tricks++;
      if (player.cards.length === 0) endHand(s);
    },
    result(s) {
      const [a, b] = s.sides.map(({ points }) => points);
      return { scores: [a, b, a, b], winner: a > b || (a >= TARGET && has('both-over')) ? 0 : 1 };
    },
  };
}
