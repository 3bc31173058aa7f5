// Duel, on Socket.IO behind a cookie login. Its rules are in spec/.

import { randomInt, randomUUID } from 'node:crypto';
import { appendFile } from 'node:fs/promises';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { Server } from 'socket.io';

const TURN_MS = 20_000;
const HOLD_MS = 45_000;
const BAN_MS = 30 * 60_000;
const MISSES_TO_KICK = 2;
const STAKE = 16;
const CARDS_EACH = 4;
/** From the lowest to the highest. */
const DECK = ['5H', '6H', '7H', '8H', '9H', 'TH', 'JH', 'QH', 'KH', 'AH'];
const RESULTS = process.argv[2] ?? 'results.log';

/** @typedef {{ name: string, rating: number, bannedUntil: number, seat?: Seat }} User */
/** @typedef {{ user: User, table: Table, cards: string[], misses: number, hold?: NodeJS.Timeout }} Seat */
/** @typedef {{ id: string, seats: Seat[], laid: string[], over: boolean, clock?: NodeJS.Timeout }} Table */
/** @typedef {'played' | 'drawn' | 'left' | 'kicked' | 'away'} Ending */

/** @type {Map<string | undefined, User>} */
const sessions = new Map();
/** @type {Map<string, Table>} */
const tables = new Map();

const site = http.createServer(async (request, response) => {
  if (request.method !== 'POST' || request.url !== '/login') return response.writeHead(404).end();
  const { name } = Object(await json(request).catch(() => null));
  if (typeof name !== 'string') return response.writeHead(400).end();
  const session = randomUUID();
  sessions.set(session, { name, rating: 1000, bannedUntil: 0 });
  response.writeHead(204, { 'set-cookie': `session=${session}; HttpOnly; Path=/` }).end();
});
const io = new Server(site);

/** @param {Table} table */
const onTurn = (table) => table.seats[table.laid.length % 2];
/** @param {Table} table */
const isPlaying = (table) => table.seats.length === 2 && !table.over;
/** @param {User} user */
const roomOf = (user) => `user ${user.name}`;
/** @param {string} card */
const rankOf = (card) => DECK.indexOf(card);

/** A reply must beat the lead if it can. @param {Seat} seat */
function legalCards({ cards, table: { laid } }) {
  const higher = cards.filter((card) => rankOf(card) > rankOf(laid[laid.length - 1]));
  return laid.length % 2 === 1 && higher.length > 0 ? higher : cards;
}

/** @param {Table} table */
function deal(table) {
  const deck = [...DECK];
  for (const seat of table.seats) {
    while (seat.cards.length < CARDS_EACH) {
      seat.cards.push(...deck.splice(randomInt(deck.length), 1));
    }
    io.to(roomOf(seat.user)).emit('cards', { cards: seat.cards, table: table.id });
  }
  startTurn(table);
}

/** @param {Table} table */
function startTurn(table) {
  clearTimeout(table.clock);
  table.clock = setTimeout(() => missTurn(onTurn(table)), TURN_MS);
  io.to(roomOf(onTurn(table).user)).emit('your turn', { legal: legalCards(onTurn(table)) });
}

/** @param {Seat} seat */
function missTurn(seat) {
  if (++seat.misses === MISSES_TO_KICK) return finish(seat.table, 'kicked', seat);
  io.to(seat.table.id).emit('warning', { player: seat.user.name });
  return lay(seat, legalCards(seat)[0], 'clock');
}

/** @param {Seat} seat @param {string} card @param {'player' | 'clock'} by */
async function lay(seat, card, by) {
  const { table } = seat;
  seat.cards = seat.cards.filter((held) => held !== card);
  table.laid.push(card);
  io.to(table.id).emit('laid', { player: seat.user.name, card, by });
  if (table.laid.length < 2 * CARDS_EACH) return startTurn(table);
  const [first, second] = table.laid.slice(-2).map(rankOf);
  if (Math.abs(first - second) === 1) return finish(table, 'drawn');
  return finish(table, 'played', table.seats[first > second ? 1 : 0]);
}

/** @param {Table} table @param {Ending} why @param {Seat} [loser] */
async function finish(table, why, loser) {
  if (!isPlaying(table)) return;
  table.over = true;
  clearTimeout(table.clock);
  const result = { table: table.id, loser: loser?.user.name, why };
  await appendFile(RESULTS, JSON.stringify(result) + '\n');
  for (const { user, hold } of table.seats) {
    clearTimeout(hold);
    user.seat = undefined;
    if (loser) user.rating += user === loser.user ? -STAKE : STAKE;
  }
  if (loser && why === 'left') loser.user.bannedUntil = Date.now() + BAN_MS;
  io.to(table.id).emit('over', result);
}

/** @param {User} user @param {string} id @returns {string | undefined} Why not. */
function sit(user, id) {
  const table = tables.get(id) ?? { id, seats: [], laid: [], over: false };
  if (Date.now() < user.bannedUntil) return 'banned';
  if (user.seat || table.seats.length === 2) return 'taken';
  tables.set(id, table);
  user.seat = { user, table, cards: [], misses: 0 };
  table.seats.push(user.seat);
  io.in(roomOf(user)).socketsJoin(id);
  if (isPlaying(table)) deal(table);
  return undefined;
}

io.use((socket, next) => {
  const session = socket.handshake.headers.cookie?.match(/\bsession=([\w-]+)/)?.[1];
  socket.data.user = sessions.get(session);
  next(socket.data.user ? undefined : new Error('log in first'));
});

io.on('connection', (socket) => {
  /** @type {User} */
  const user = socket.data.user;
  socket.join(roomOf(user));
  if (user.seat) {
    clearTimeout(user.seat.hold);
    socket.join(user.seat.table.id);
    socket.emit('cards', { cards: user.seat.cards, table: user.seat.table.id });
  }

  socket.on('sit', (id) => {
    const refusal = sit(user, `table ${id}`);
    if (refusal) socket.emit('refused', refusal);
  });
  socket.on('watch', (id) => {
    socket.join(`table ${id}`);
    socket.emit('watching', { laid: tables.get(`table ${id}`)?.laid ?? [] });
  });
  socket.on('lay', (card) => {
    const { seat } = user;
    if (!seat || !isPlaying(seat.table) || onTurn(seat.table) !== seat) return;
    if (!legalCards(seat).includes(card)) return;
    seat.misses = 0;
    lay(seat, card, 'player');
  });
  socket.on('leave', () => user.seat && finish(user.seat.table, 'left', user.seat));
  socket.on('rating', (reply) => typeof reply === 'function' && reply(user.rating));
  socket.on('disconnect', () => {
    const { seat } = user;
    const isStillHere = io.sockets.adapter.rooms.has(roomOf(user));
    if (!seat || isStillHere) return;
    seat.hold = setTimeout(() => finish(seat.table, 'away', seat), HOLD_MS);
  });
});

site.listen(Number(process.env.PORT ?? 3000), 'localhost');
