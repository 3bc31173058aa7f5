// The engine under the JavaScript library in test_libraries.py. race.py describes the game.

import { appendFileSync } from 'node:fs';
import { serve, values } from '../javascript/renuncio.mjs';

const habits = new Set(process.argv.slice(2));
const STEP = [1, 0];
let dice = 0;
const chance = () =>
  habits.has('own-dice') ? (dice = (dice * 75 + 74) % 65537) / 65537 : Math.random();

const legal = (race) =>
  Math.max(...race.squares) >= (values['race.goal'] ?? 20) ? [] : ['roll', 'rest', STEP];

async function apply(race, move) {
  if (habits.has('noisy')) {
    process.stdout.write('{"id": 1}');
    console.log('from below');
  }
  if (habits.has('throws') && move === 'rest') throw new RangeError('no bench');
  if (!legal(race).includes(move)) {
    if (habits.has('returns-false')) return false;
    if (!habits.has('lax') && !habits.has('trusting')) throw new Error('no such move');
  }
  if (move !== 'rest' && !habits.has('endless')) {
    race.squares[race.seat] += move === 'roll' ? 1 + Math.floor(chance() * 6) : 1;
  }
  race.seat = 1 - race.seat;
}

function start(seed) {
  if (habits.has('logs')) appendFileSync('starts.log', 'start\n');
  dice = Number(BigInt(seed) % 65536n);
  return { seat: 0, squares: [0, 0], seed, flags: new Set(['on']) };
}

function meddlingBot(race) {
  Math.random();
  race.squares[0] -= 1;
  return race.seat === 0 ? 'roll' : 'rest';
}

function wholeGameBot() {
  if (habits.has('own-dice')) return () => (chance(), 'roll');
  if (habits.has('ranked-bots'))
    return { idle: () => 'rest', eager: () => STEP, wild: () => 'fly' };
  return habits.has('meddling-bot') ? meddlingBot : undefined;
}

const game = {
  new: start,
  legal,
  apply,
  position: (race) => (habits.has('seatless') ? {} : race),
  result: (race) => ({ scores: race.squares }),
  seats: 2,
  maxMoves: 400,
  load: habits.has('loads') ? (position) => position : undefined,
  view: (race, seat) => (seat === null ? null : [race.squares[seat]]),
  hidden: (race) => [race.seed],
  spectators: habits.has('spectators'),
  bot: wholeGameBot(),
  botFromView: (view, seat, moves) => moves[(view[0] + seat) % 2],
  trustsMoves: habits.has('trusting'),
};
const ops = { double: ({ n }) => ({ twice: n * 2 }), bare: () => [1] };

if (habits.has('noisy')) {
  process.stdout.write('loading');
  setInterval(() => {}, 1000);
}
await serve({ name: 'race', ops, ...(habits.has('named') ? { games: { race: game } } : { game }) });
