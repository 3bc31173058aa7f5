// The server of bids.md. Each argument is a fault.

import { below, listen, read } from './sockets.mjs';

/** @typedef {Record<string, any>} Table */

const has = (/** @type {string} */ word) => process.argv.includes(word);
const SEATS = [0, 1, 2];
const FACES = has('seven') ? 7 : has('ones') ? 1 : 6;

/** @type {Map<string, Table>} */
const tables = new Map();

/** @type {(t: Table) => void} */
function show(t) {
  const waiting = SEATS.filter((seat) => t.bids[seat] === null);
  for (const seat of SEATS) {
    const leak = has('leak') && { peek: t.dice[(seat + 1) % 3] };
    t.clients[seat].send({
      dice: t.dice[seat],
      coins: t.coins,
      points: t.points,
      waiting,
      ...leak,
    });
  }
}

/** @type {(t: Table, faces: number) => void} */
function roll(t, faces) {
  t.dice = SEATS.map(() => [0, 1, 2, 3].map(() => 1 + below(faces)));
  t.bids = SEATS.map(() => null);
}

/** @type {(t: Table) => void} */
function settle(t) {
  const winner = t.bids.indexOf(Math.max(...t.bids));
  t.coins[winner] -= t.bids[winner];
  for (const die of t.dice[winner]) t.points[winner] += die;
  if (++t.round < 4) return roll(t, FACES);
  t.bids = SEATS.map(() => 0);
}

listen((client) => {
  /** @type {Table} */
  let t;
  let seat = 0;
  return (text) => {
    const { sit, bid } = read(text);
    if (sit) {
      t = tables.get(sit) ?? { clients: [], coins: [40, 40, 40], points: [0, 0, 0], round: 0 };
      tables.set(sit, t);
      seat = t.clients.push(client) - 1;
      if (seat < 2) return;
      roll(t, 6);
      return show(t);
    }
    const isOnTurn = t.bids[seat] === null || (has('twice') && t.round < 4);
    if (
      !isOnTurn ||
      !Number.isInteger(bid) ||
      bid < 0 ||
      bid > t.coins[seat] + Number(has('credit'))
    )
      return;
    t.bids[seat] = bid;
    client.send({ bid });
    if (!t.bids.includes(null)) settle(t);
    show(t);
    if (t.round === 4) for (const other of t.clients) other.send({ scores: t.points });
  };
});
