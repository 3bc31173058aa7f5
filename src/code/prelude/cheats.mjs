// The moves that a seat at a live table makes, or tries though it may not.

import { unlessFails } from './call.mjs';
import { isContainer, keyOf, same } from './json.mjs';
import { isSoleForbidder } from './lists.mjs';
import { isAmong, moverOf, neighboursOf, onTurn, seatOf, unwrap, wrap } from './moves.mjs';
import { allowed, enter, examine, offered, offers, plain, rules } from './rules.mjs';
import { shuffle } from './trials.mjs';

/** @import { Json } from './json.mjs' */
/** @import { Refusal } from './follow.mjs' */
/** @import { Table } from './table.mjs' */
/** `move` is as lists have it, and `wire` is the value of `$move`. @typedef {{seat: number, move: Json, wire: Json}} Sending */

/** No more candidates than this are looked at for one cheat. */
const MOST_TRIED = 12;
const FAR_TOO_MUCH = 99;
/** None of these is a number or a text to a language that converts freely. */
const JUNK = [null, {}, [[], {}], 'no-such-move', 1e9];

/** @type {(table: Table) => Json} */
export const positionOf = ({ line }) => line[line.length - 1].position;

/** Null for a move that cannot be sent. @type {(table: Table, move: Json, seat: number) => Json} */
export function wireOf(table, move, seat) {
  if (rules.sends.length === 0) return unwrap(move);
  const position = positionOf(table);
  examine(position);
  for (const rule of rules.sends) {
    enter(rule);
    const wire = rule.run(unwrap(move), seat, position, table.frames[seat]);
    if (wire !== undefined) return plain(wire, 'what `rule.sends` gives');
  }
  return null;
}

/** With some amounts in place of each range. @type {(position: Json, refused?: Refusal[]) => Json[]} */
export const legalIn = (position, refused) => (
  examine(position),
  allowed(position, offered(position), refused)
);

/** @type {(position: Json, move: Json) => boolean} */
export function isLegal(position, move) {
  examine(position);
  return isAmong(offered(position, [move]))(move) && allowed(position, [move]).length > 0;
}

/** What a seat could play if it alone were on turn. @type {(position: Json, seat: number) => Json[]} */
const ifOnTurn = (position, seat) =>
  unlessFails(() => legalIn({ ...position, seat: Array.isArray(position.seat) ? [seat] : seat })) ??
  [];

/** @type {(move: Json, change: (amount: number) => number) => Json} */
function withAmounts(move, change) {
  if (typeof move === 'number') return change(move);
  if (typeof move === 'string')
    return move.replace(/(?<=^\p{L}{3,}[ :_-])\d+$/u, (digits) => `${change(+digits)}`);
  if (!isContainer(move)) return move;
  if (Array.isArray(move)) return move.map((item) => withAmounts(item, change));
  return Object.fromEntries(
    Object.entries(move).map(([name, inner]) => [name, withAmounts(inner, change)]),
  );
}

/** Each kind of cheat gives moves with their seats, the most telling first.
 * @type {Record<string, (table: Table, position: Json, movers: number[]) => [number, Json][]>} */
const CANDIDATES = {
  forbidden(table, position) {
    /** @type {Refusal[]} */
    const refused = [];
    legalIn(position, refused);
    const sole = shuffle(refused).filter((one) => isSoleForbidder(one, position));
    const isNew = (/** @type {Refusal} */ { rule }) => !table.tried.has(rule.block);
    const all = [...sole.filter(isNew), ...sole, ...refused];
    if (all.length > 0) table.tried.add(all[0].rule.block);
    return all.map(({ move }) => [moverOf(move, position.seat), unwrap(move)]);
  },
  'not-offered'(table, position, movers) {
    const [seat] = shuffle(movers);
    const own = (examine(position), offers(position)).map(unwrap);
    const amounts = [(/** @type {number} */ n) => n + 1, () => FAR_TOO_MUCH, () => -1];
    const sorts = [
      own.flatMap(neighboursOf),
      table.frames.flatMap((_, other) => (other === seat ? [] : ifOnTurn(position, other))),
      table.line.slice(1).map(({ move }) => unwrap(move)),
      legalIn(position).flatMap((move) =>
        amounts.map((change) => withAmounts(unwrap(move), change)),
      ),
    ];
    const isOffered = isAmong(own);
    const moves = shuffle(sorts).flatMap((sort) =>
      shuffle(sort.filter((move) => !isOffered(move))),
    );
    return moves.map((move) => [seat, move]);
  },
  'out-of-turn'(table, position, movers) {
    const [seat] = shuffle([...table.frames.keys()].filter((other) => !movers.includes(other)));
    if (seat === undefined) return [];
    const sorts = [ifOnTurn(position, seat), legalIn(position).map(unwrap)].map(shuffle);
    return (table.line.length % 4 === 3 ? sorts.reverse() : sorts)
      .flat()
      .map((move) => [seat, move]);
  },
};

/** A move by which play would have gone on, as after four in a row, or else the last move again.
 * @type {(table: Table, position: Json) => Sending | undefined} */
function afterEnd(table, position) {
  const further = table.seed % 4 === 3 ? [] : (unlessFails(() => legalIn(position)) ?? []);
  for (const move of shuffle(further).slice(0, MOST_TRIED)) {
    const seat = moverOf(move, seatOf(position));
    const wire = table.frames[seat] && unlessFails(() => wireOf(table, move, seat));
    if ((wire ?? null) !== null) return { seat, move, wire };
  }
  return table.sent;
}

/** @type {(table: Table, kind: string) => Sending | undefined} */
export function cheatOf(table, kind) {
  const position = positionOf(table);
  if (kind === 'after-end') return afterEnd(table, position);
  const turn = seatOf(position);
  const movers = onTurn(turn);
  /** @type {Map<number, Set<Json>>} */
  const known = new Map();
  /** Two moves may be one on the wire. @type {(sending: Sending) => boolean} */
  function passesForLegal({ seat, wire }) {
    if (!movers.includes(seat)) return false;
    if (!known.has(seat)) {
      const own = legalIn(position).filter((move) => moverOf(move, turn) === seat);
      known.set(seat, new Set(own.map((move) => keyOf(wireOf(table, move, seat)))));
    }
    return wire !== null && Boolean(known.get(seat)?.has(keyOf(wire)));
  }
  /** @type {(seat: number, move: Json) => Sending} */
  const sending = (seat, move) => ({
    seat,
    move: wrap(move, seat, turn),
    wire: unlessFails(() => wireOf(table, move, seat)) ?? null,
  });
  if (kind === 'malformed') {
    const junk = shuffle([...JUNK]).map((wire) => ({ seat: movers[0], move: wire, wire }));
    return junk.find(
      (one) =>
        !passesForLegal(one) &&
        !unlessFails(() => isLegal(position, wrap(one.move, one.seat, turn))),
    );
  }
  if (kind === 'repeated') {
    if (!table.sent) return;
    const again = sending(table.sent.seat, unwrap(table.sent.move));
    if (!movers.includes(again.seat)) return { ...again, wire: table.sent.wire };
    // A place in the hand may be another card by now.
    const isSame = same(again.wire, table.sent.wire) && !passesForLegal(again);
    return isSame && !isLegal(position, again.move) ? again : undefined;
  }
  for (const [seat, move] of CANDIDATES[kind](table, position, movers).slice(0, MOST_TRIED)) {
    const one = sending(seat, move);
    if (one.wire !== null && !passesForLegal(one)) return one;
  }
}

/** Whether a rule that no cheat of this game has tried forbids a move here. @type {(table: Table, refused: Refusal[]) => boolean} */
export const hasUntried = (table, refused) =>
  refused.some(
    (one) => !table.tried.has(one.rule.block) && isSoleForbidder(one, positionOf(table)),
  );
