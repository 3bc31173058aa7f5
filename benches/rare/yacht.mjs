// An engine for yacht.md. It counts the dice by face, and keeps each sheet as a row of boxes.

/** @import { Chance, Engine, Faults, Has } from './engines.mjs' */
/** @typedef {{boxes: (number | null)[], extra: number}} Player */
/** @typedef {{chance: Chance, turn: number, faces: number[], rolls: number, players: Player[]}} State */
/** @typedef {{keep: number[]} | {box: string}} Move */

/** @type {Faults} */
export const faults = {
  'exact-bonus': { stated: true, does: 'exactly 63 in the upper boxes earns no bonus' },
  'wrong-bonus': { stated: true, does: 'the bonus is 50, as in Yatzy' },
  'extra-as-joker': { stated: false, does: 'a further yacht in a lower box earns no 100' },
  'second-extra': { stated: false, does: 'the 100 is earned only once' },
  'served-yacht': { stated: true, does: 'a yacht on the very first roll scores only 50' },
  'byte-total': { stated: false, does: 'a total is kept in a byte, and wraps past 255' },
};

const NAMES = (
  'ones twos threes fours fives sixes ' +
  'three-alike four-alike full-house short-run long-run yacht chance'
).split(' ');
const FIRST_LOWER = 6;
const YACHT = 11;

/** @type {(faces: number[]) => number[]} */
function diceOf(faces) {
  const dice = [];
  for (let face = 0; face < 6; face++) for (let n = faces[face]; n > 0; n--) dice.push(face + 1);
  return dice;
}

/** @type {(dice: number[]) => number[]} */
function facesOf(dice) {
  const faces = [0, 0, 0, 0, 0, 0];
  for (const die of dice) faces[die - 1]++;
  return faces;
}

/** @type {(kept: number[], chance: Chance) => number[]} */
function rolled(kept, chance) {
  const faces = facesOf(kept);
  for (let n = kept.length; n < 5; n++) faces[chance.die() - 1]++;
  return faces;
}

/** @type {(box: number, faces: number[], joker: boolean) => number} */
function worth(box, faces, joker) {
  if (box < FIRST_LOWER) return faces[box] * (box + 1);
  let [pips, most, run, longest] = [0, 0, 0, 0];
  faces.forEach((count, face) => {
    pips += count * (face + 1);
    most = Math.max(most, count);
    run = count > 0 ? run + 1 : 0;
    longest = Math.max(longest, run);
  });
  const house = most === 3 && faces.includes(2);
  const fits = [most > 2, most > 3, house, longest > 3, longest > 4, most > 4, true];
  return joker || fits[box - FIRST_LOWER]
    ? [pips, pips, 25, 30, 40, 50, pips][box - FIRST_LOWER]
    : 0;
}

/** @type {(has: Has) => Engine<State, Move>} */
export function engine(has) {
  /** @type {(s: State) => boolean} */
  const over = (s) => s.players.every(({ boxes }) => !boxes.includes(null));

  /** @type {(s: State) => number[]} */
  function boxesAllowed(s) {
    const { boxes } = s.players[s.turn];
    const open = [...boxes.keys()].filter((box) => boxes[box] === null);
    const face = s.faces.indexOf(5);
    if (face < 0 || boxes[YACHT] === null) return open;
    if (boxes[face] === null) return [face];
    const lower = open.filter((box) => box >= FIRST_LOWER);
    return lower.length > 0 ? lower : open;
  }

  /** @type {(player: Player) => number} */
  function total({ boxes, extra }) {
    let points = 0;
    boxes.forEach((entry, box) => {
      if (box === FIRST_LOWER && (points > 63 || (points === 63 && !has('exact-bonus'))))
        points += has('wrong-bonus') ? 50 : 35;
      points += entry ?? 0;
    });
    points += extra;
    return points > 255 && has('byte-total') ? points & 255 : points;
  }

  return {
    seats: 3,
    start: (chance) => ({
      chance,
      turn: 0,
      faces: rolled([], chance),
      rolls: 1,
      players: [0, 1, 2].map(() => ({ boxes: NAMES.map(() => null), extra: 0 })),
    }),
    load: (p, chance) => ({
      chance,
      turn: p.seat,
      faces: facesOf(p.dice),
      rolls: p.rolls,
      players: [0, 1, 2].map((seat) => ({
        boxes: NAMES.map((name) => p.sheets[seat][name] ?? null),
        extra: p.extras[seat],
      })),
    }),
    position: (s) => ({
      seat: s.turn,
      dice: diceOf(s.faces),
      rolls: s.rolls,
      sheets: s.players.map(({ boxes }) => {
        /** @type {Record<string, number>} */
        const sheet = {};
        for (const [box, entry] of boxes.entries()) if (entry !== null) sheet[NAMES[box]] = entry;
        return sheet;
      }),
      extras: s.players.map(({ extra }) => extra),
    }),
    legal(s) {
      if (over(s)) return [];
      /** @type {Move[]} */
      const moves = boxesAllowed(s).map((box) => ({ box: NAMES[box] }));
      if (s.rolls > 2) return moves;
      // Counts up as an odometer does, and stops short of keeping every die.
      const kept = [0, 0, 0, 0, 0, 0];
      for (let face; (face = kept.findIndex((count, at) => count < s.faces[at])) >= 0; ) {
        moves.push({ keep: diceOf(kept) });
        kept.fill(0, 0, face)[face]++;
      }
      return moves;
    },
    apply(s, move) {
      if ('keep' in move) {
        s.faces = rolled(move.keep, s.chance);
        s.rolls++;
        return;
      }
      const player = s.players[s.turn];
      const box = NAMES.indexOf(move.box);
      const joker = s.faces.includes(5) && player.boxes[YACHT] !== null;
      if (joker && player.boxes[YACHT] !== 0 && !(box >= FIRST_LOWER && has('extra-as-joker'))) {
        player.extra = has('second-extra') ? 100 : player.extra + 100;
      }
      const served = s.rolls === 1 && player.boxes.every((entry) => entry === null);
      const points = worth(box, s.faces, joker);
      player.boxes[box] = served && points === 50 && !has('served-yacht') ? 100 : points;
      if (over(s)) return;
      s.turn = s.turn === 2 ? 0 : s.turn + 1;
      s.faces = rolled([], s.chance);
      s.rolls = 1;
    },
    result(s) {
      const scores = s.players.map(total);
      const best = Math.max(...scores);
      return { scores, winners: scores.flatMap((points, seat) => (points < best ? [] : seat)) };
    },
  };
}
