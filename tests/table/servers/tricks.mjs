// The server of tricks.md. Each argument is a fault, or a manner that a sound server may have.

import { below, listen, read } from './sockets.mjs';

/** @import { Client } from './sockets.mjs' */
/** @typedef {Record<string, any>} Table */

const has = (/** @type {string} */ word) => process.argv.includes(word);
const [PAUSE, TURN] = has('quick') ? [0, 600_000] : [1000, 20_000];
const RANKS = has('double') ? 'KKAA' : 'JQKA';
const PACK = [...'CDHS'].flatMap((suit) => [...RANKS].map((rank) => rank + suit));
const SUITS = { C: 'clubs', D: 'diamonds', H: 'hearts', S: 'spades' };
const WORDS = { J: 'jack', Q: 'queen', K: 'king', A: 'ace', ...SUITS };

/** @type {Map<string, Table>} */
const tables = new Map();
let tricksPlayed = 0;

/** @type {(t: Table, frame: object) => void} */
const tell = (t, frame) => t.clients.forEach((/** @type {Client} */ client) => client.send(frame));

/** @type {(t: Table, seat: number) => string[]} */
function legal(t, seat) {
  const following = t.hands[seat].filter(
    (/** @type {string} */ card) => card[1] === t.trick[0]?.[1],
  );
  return following.length > 0 ? following : t.hands[seat];
}

/** @type {(t: Table, seat: number, hand?: string[]) => void} */
function show(t, seat, hand = t.hands[seat]) {
  const listed = has('lists-all') ? hand : legal(t, seat);
  t.clients[seat].send({
    type: 'state',
    ...{ hand: hand.toSorted(), trick: t.trick, turn: t.turn, left: t.stock.length, won: t.won },
    ...(has('trump-only') ? { trump: t.turned[1] } : { turned: t.turned }),
    ...(has('events') && t.turn === seat && { legal: listed }),
    ...(has('leak') && t.stock.length === 4 && { next: t.stock[0] }),
    ...(has('lists-pack') && { pack: PACK }),
    ...(has('leaks-pack') && { pack: t.shuffled }),
  });
}

/** @type {(t: Table) => void} */
function deal(t) {
  const pack = [...PACK];
  t.stock = PACK.map(() => pack.splice(has('stacked') ? 0 : below(pack.length), 1)[0]);
  t.shuffled = [...t.stock];
  t.hands = [t.stock.splice(0, 3), t.stock.splice(0, 3)];
  if (has('dealt-twice')) t.hands[1][0] = t.hands[0][0];
  Object.assign(t, { turned: t.stock.at(-1), trick: [], won: [0, 0], kept: [], isOver: false });
  beginTurn(t, below(2));
}

/** @type {(t: Table, seat: number) => void} */
function beginTurn(t, seat) {
  t.turn = seat;
  const cards = has('timer-revokes') ? t.hands[seat] : legal(t, seat);
  if (!has('no-timer')) t.timer = setTimeout(() => play(t, seat, cards[below(cards.length)]), TURN);
  [0, 1].forEach((viewer) => show(t, viewer));
  if (legal(t, seat).includes(t.kept[seat])) play(t, seat, t.kept[seat]);
  else if (
    t.trick.length > 0 &&
    cards.length <= (has('plays-for-you') ? 2 : Number(has('forces')))
  ) {
    play(t, seat, cards[0]);
  }
}

/** @type {(t: Table, seat: number, card: string) => void} */
function play(t, seat, card) {
  clearTimeout(t.timer);
  t.hands[seat].splice(t.hands[seat].indexOf(card), 1);
  t.trick.push(card);
  t.last = { seat, card };
  if (has('events')) tell(t, { type: 'played', seat, card });
  if (t.trick.length === 1) return beginTurn(t, 1 - seat);
  t.turn = null;
  [0, 1].forEach((viewer) => show(t, viewer));
  setTimeout(() => endTrick(t, seat), PAUSE);
}

/** @type {(t: Table, second: number) => void} */
function endTrick(t, second) {
  const [led, reply] = t.trick.splice(0);
  const order = has('ace-low') ? 'AJQK' : 'JQKA';
  const beats =
    reply[1] === led[1]
      ? order.indexOf(reply[0]) > order.indexOf(led[0])
      : reply[1] === t.turned[1];
  const winner = beats ? second : 1 - second;
  t.won[winner] += 1;
  const first = has('loser-draws') ? 1 - winner : winner;
  for (const seat of t.stock.length > 0 ? [first, 1 - first] : []) {
    const [rank, suit] = [...t.stock[0]].map((sign) => Reflect.get(WORDS, sign));
    if (has('chatty')) tell(t, { type: 'log', text: `Seat ${seat} draws the ${rank} of ${suit}.` });
    t.hands[seat].push(t.stock.shift());
  }
  tricksPlayed += 1;
  if (has('one-count') ? tricksPlayed % 8 > 0 : t.hands[0].length > 0) return beginTurn(t, winner);
  [0, 1].forEach((viewer) => show(t, viewer));
  t.isOver = true;
  const bonus = has('bonus-2') ? 2 : 3;
  const scores = t.won.map(
    (/** @type {number} */ won, /** @type {number} */ seat) => won + (seat === winner ? bonus : 0),
  );
  if (!has('no-result')) tell(t, { type: 'over', scores });
  if (has('deals-again')) deal(t);
}

/** @type {(t: Table, seat: number, card: any) => boolean} */
function accepts(t, seat, card) {
  if (has('crashes') && card.length > 2) throw new Error('no such card');
  if (t.turn === null) return false;
  if (t.turn !== seat) {
    if (has('keeps')) t.kept[seat] = card;
    return has('out-of-turn')
      ? t.hands[seat].includes(card)
      : has('repeats') && card === t.last?.card && seat === t.last.seat;
  }
  if (has('junk') && typeof card !== 'string') return true;
  if (has('not-held') && PACK.includes(card) && !t.hands[seat].includes(card)) return true;
  if (has('no-trump-lead') && t.trick.length === 0 && card?.[1] === t.turned[1]) return false;
  return (has('revoke') ? t.hands[seat] : legal(t, seat)).includes(card);
}

listen((client) => {
  /** @type {Table} */
  let t;
  let seat = 0;
  return (text) => {
    const { sit, back, card } = has('chokes') ? JSON.parse(text) : read(text);
    if (sit) {
      const name = has('one-table') ? '' : sit;
      t = tables.get(name) ?? { clients: [], turn: null };
      tables.set(name, t);
      seat = back ?? t.clients.length;
      if (seat > 1) return client.send({ type: 'full' });
      t.clients[seat] = client;
      client.send({ type: 'seated', seat });
      if (back !== undefined) show(t, seat, has('forgets') ? t.hands[seat].slice(1) : undefined);
      else if (seat === 1) deal(t);
    } else if (t.isOver && has('scores-again') && card) {
      tell(t, { type: 'over', scores: t.won });
    } else if (card !== undefined && accepts(t, seat, card)) {
      play(t, seat, typeof card === 'string' ? card : t.hands[seat][0]);
    } else if (has('kicks')) {
      client.close();
    } else {
      client.send({ type: 'refused', card });
    }
  };
});
