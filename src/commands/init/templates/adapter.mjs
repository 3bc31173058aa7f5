// Connects an engine to Renuncio. Replace `Table` with your own, and adjust `game` to fit it.

import { serve } from 'renuncio';

class Table {
  seat = 0;
  /** @type {string[]} */
  trick = [];
  won = [0, 0];

  constructor() {
    const deck = [...'abc'].flatMap((suit) => [...'12345'].map((rank) => rank + suit));
    // The library seeds Math.random for each game.
    const draw = () => deck.splice(Math.floor(Math.random() * deck.length), 1)[0];
    this.hands = [0, 1].map(() => Array.from({ length: 5 }, draw));
  }

  playable() {
    const hand = this.hands[this.seat];
    const following = hand.filter((card) => card[1] === this.trick[0]?.[1]);
    return following.length > 0 ? following : hand;
  }

  /** @param {string} card */
  play(card) {
    if (!this.playable().includes(card)) throw new Error(`${card} is not legal`);
    this.hands[this.seat] = this.hands[this.seat].filter((held) => held !== card);
    this.trick.push(card);
    this.seat = 1 - this.seat;
    if (this.trick.length < 2) return;
    const [led, reply] = this.trick.splice(0);
    if (reply[1] === led[1] && reply[0] > led[0]) this.seat = 1 - this.seat;
    this.won[this.seat] += 1;
  }
}

/** @type {import('renuncio').Game<Table, string>} */
const game = {
  seats: 2,
  new: () => new Table(),
  legal: (table) => table.playable(),
  apply: (table, card) => table.play(card),
  position: ({ seat, hands, trick, won }) => ({ seat, hands, trick, won }),
  result: ({ won }) => ({ scores: won.map((tricks) => 10 * tricks) }),
  // The rest is optional.
  load: (position) => Object.assign(new Table(), position),
  view: ({ hands, trick, won }, seat) => ({ hand: hands[seat], trick, won }),
  hidden: ({ hands }, seat) => hands[1 - seat],
  botFromView: (view, seat, moves) => moves.toSorted().at(-1),
};

serve({ name: 'five-tricks', game });
