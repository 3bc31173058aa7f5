// What table.rs calls to follow a game on a live server, from what each seat is told.

import { begin, unlessFails } from './call.mjs';
import { cheatOf, hasUntried, isLegal, legalIn, positionOf, wireOf } from './cheats.mjs';
import { shown } from './follow.mjs';
import { inferred, itemOf, judged, neighbours, redealt, taken, untoldIn } from './inferring.mjs';
import { isObject, same, without } from './json.mjs';
import { moverOf, onTurn, seatOf, unwrap, wrap } from './moves.mjs';
import * as game from './rules.mjs';
import { Misuse, host } from './sandbox.mjs';
import { LEGAL, RESULT, asTold, endOf, fits, listedBy, overlay, tidy, wrongIn } from './told.mjs';
import { reseed } from './trials.mjs';

/** @import { Json } from './json.mjs' */
/** @import { Sending } from './cheats.mjs' */
/** @import { Refusal } from './follow.mjs' */
/** @import { Effort, Step, Trial } from './inferring.mjs' */
/** @import { Box } from './main.mjs' */
/** @import { Told } from './told.mjs' */
/** @typedef {{seat?: number, move?: Json}} Moved */
/** @typedef {Told & {moved: Moved[]}} Heard */
/**
 * @typedef {object} Table
 * @property {number} seed
 * @property {Json[]} players
 * @property {Json[][]} frames By seat.
 * @property {Heard[]} heard By seat, since the line last grew.
 * @property {Record<number, Heard>} [last] The same up to its result, for a seat that has one.
 * @property {Step[]} line
 * @property {Trial} [failed] What the last call of `follow` could not explain.
 * @property {Sending} [sent] The last legal move.
 * @property {Set<number>} tried The blocks whose forbids a cheat has tried.
 * @property {Set<number>} finished The seats that have been told the result.
 */
/** @typedef {{kind: string} & Record<string, Json>} Verdict */

const { parse, stringify } = JSON;
const TOLD_KEYS = ['position', 'legal', 'moved', 'result'];
/** So many other deals are tried, to see whether the frames leave the legal moves open. */
const OTHER_DEALS = 4;
/** If no move fits what is told, so many are looked into with all effort. */
const NEAREST_MOVES = 3;
const MOST_FORCED = 8;

/** @type {(seat: number) => Heard} */
const silence = (seat) => ({ seat, moved: [] });

/** Chance depends on the seed and the move alone, whatever was asked before. @type {(table: Table, salt: number) => void} */
const rewind = (table, salt) =>
  reseed((table.seed + 7919 * table.line.length + 104729 * salt) % 2 ** 29);

/** @type {(text: string) => Table} */
export function sit(text) {
  const [seed, players] = parse(text);
  const [frames, heard] = [players.map(() => []), [...players.keys()].map(silence)];
  return { seed, players, frames, heard, line: [], tried: new Set(), finished: new Set() };
}

/** @type {(told: Told, more: Json) => void} */
function fold(told, { position, legal, result }) {
  if (position) told.position = overlay(told.position, position, true);
  told.legal = legal ?? told.legal;
  told.result = result ?? told.result;
}

/** @type {(told: Json) => Json} */
function checked(told) {
  const wrong = !isObject(told)
    ? `nothing, or an object with any of ${TOLD_KEYS.join(', ')}`
    : (Object.keys(told).some((key) => !TOLD_KEYS.includes(key)) &&
        `no field but ${TOLD_KEYS.join(', ')}`) ||
      (!isObject(told.position ?? {}) && '`position` as an object') ||
      (!Array.isArray(told.legal ?? []) && '`legal` as a list') ||
      ((!isObject(told.moved ?? {}) ||
        Object.keys(told.moved ?? {}).some((key) => key !== 'seat' && key !== 'move')) &&
        '`moved` as `{seat, move}`') ||
      (told.result === false && '`result` as null until play is over');
  if (wrong) throw new Misuse(`\`rule.sees\` must give ${wrong}, not ${stringify(told)}`);
  return told;
}

/** @type {(table: Table, seat: number, frame: Json) => void} */
function read(table, seat, frame) {
  const heard = table.heard[seat];
  for (const rule of game.rules.sees) {
    const before = table.line.length > 0 ? positionOf(table) : {};
    const position =
      rule.run.length > 2 || rule.run.length === 0
        ? overlay(before, heard.position ?? {})
        : undefined;
    game.examine(position);
    game.enter(rule);
    const given = rule.run(frame, seat, position, table.players);
    if (!given) continue;
    const told = checked(tidy(given));
    if (told.moved) {
      heard.moved.push(told.moved);
      heard.late = { seat };
    }
    for (const part of heard.late ? [heard, heard.late] : [heard]) fold(part, told);
  }
}

/** Returns whether the frame was read, as none is after the seat's result.
 * @type {(text: string, table: Table, frame: Box) => string} */
export function hear(text, table, { position: frame }) {
  const seat = Number(text);
  begin(undefined);
  if (table.finished.has(seat)) {
    // Only a move after the end looks at this, and by then the frames may be of anything.
    unlessFails(() => read(table, seat, frame));
    return 'false';
  }
  table.frames[seat].push(frame);
  read(table, seat, frame);
  if (table.heard[seat].result === undefined) return 'true';
  table.finished.add(seat);
  table.last = { ...table.last, [seat]: table.heard[seat] };
  table.heard[seat] = silence(seat);
  return 'false';
}

/** What each seat has been told, up to its result. @type {(table: Table) => Heard[]} */
const heardBy = (table) =>
  table.heard.flatMap((heard, seat) =>
    table.finished.has(seat) ? (table.last?.[seat] ?? []) : heard,
  );

/** @type {(table: Table) => Told[]} */
const toldsOf = (table) =>
  heardBy(table)
    .filter(({ position, legal, result }) => position || legal || result !== undefined)
    .map((heard) => ({ ...heard, late: heard.late && { ...heard.late } }));

/** @type {(table: Table, trial: Trial, verdict: Verdict) => Verdict} */
function commit(table, { line }, verdict) {
  [table.line, table.last] = [line, undefined];
  table.heard = table.heard.map((heard, seat) =>
    table.finished.has(seat) ? heard : silence(seat),
  );
  return verdict;
}

/** @type {(moved: Moved, move: Json, position: Json) => boolean} */
const tellsOf = (moved, move, position) =>
  fits(moved, { seat: moverOf(move, seatOf(position)), move: unwrap(move) });

/** The moves that a `moved` may stand for: the legal ones, or else the one that it spells out.
 * @type {(moved: Moved, position: Json) => Json[]} */
function meanings(moved, position) {
  const legal = endOf(position) ? [] : legalIn(position);
  const meant = legal.filter((move) => tellsOf(moved, move, position));
  if (meant.length > 0) return meant;
  const turn = seatOf(position);
  return moved.move === undefined ? [] : [wrap(moved.move, moved.seat ?? onTurn(turn)[0], turn)];
}

/** The most moves that any seat was told of, without repeats and with them. @type {(table: Table) => Moved[][]} */
function announced(table) {
  const all = heardBy(table).map(({ moved }) => moved);
  const once = all.map((list) =>
    list.filter((one, at) => at === 0 || !(fits(one, list[at - 1]) || fits(list[at - 1], one))),
  );
  const [short, long] = [once, all].map((lists) =>
    lists.reduce((a, b) => (b.length > a.length ? b : a), []),
  );
  return long.length > short.length ? [short, long] : [short];
}

/** The present position once more, held to what has been told since. @type {(table: Table) => Trial} */
function unmoved(table) {
  const last = table.line[table.line.length - 1];
  return judged(table.line.with(-1, { ...last, tolds: last.tolds.concat(toldsOf(table)) }));
}

/** The line after a move and those that the server made unasked.
 * @type {(table: Table, first: Json, further: Moved[]) => Trial} */
function extended(table, first, further) {
  const line = [...table.line];
  /** @type {(move: Json) => void} */
  const add = (move) =>
    void line.push(
      taken(line.at(-1), { move, draws: [], calls: [], position: null, tolds: [], span: 1 }),
    );
  add(first);
  for (const moved of further) {
    const { position } = line[line.length - 1];
    const [move] = endOf(position) ? [] : meanings(moved, position);
    if (move === undefined || unlessFails(() => (add(move), true)) === undefined) break;
  }
  const span = line.length - table.line.length;
  return judged(line.with(-1, { ...line[line.length - 1], tolds: toldsOf(table), span }));
}

/** A `moved` that is none of the new moves, or a new move that should not have been made.
 * @type {(table: Table, trial: Trial, isFree: boolean) => Verdict | undefined} */
function strayMove(table, { line }, isFree) {
  const first = table.line.length;
  /** @type {(kind: string, at: number, move: Json) => Verdict} */
  const stray = (kind, at, move) => {
    table.failed = { line: line.slice(0, at), at: at - 1, wrong: [] };
    return { kind, move };
  };
  for (let at = first; at < line.length; at++) {
    const [{ position }, { move }] = [line[at - 1], line[at]];
    if (!isLegal(position, move)) return stray('illegal', at, move);
    if (at > first && !isFree && legalIn(position).length > 1) return stray('unasked', at, move);
  }
  const isMade = (/** @type {Moved} */ moved) =>
    line.some((step, at) => at >= first && tellsOf(moved, step.move, line[at - 1].position));
  const odd = heardBy(table)
    .flatMap(({ moved }) => moved)
    .find((moved) => !isMade(moved));
  return odd && stray('other', first, odd);
}

/** @type {(table: Table, trial: Trial & {isInDoubt?: boolean}) => Verdict} */
function failure(table, trial) {
  table.failed = trial;
  const differences = trial.wrong.filter(
    ({ path }, at, all) => all.findIndex((one) => same(one.path, path)) === at,
  );
  const { position } = trial.line[trial.at];
  const isKnown = (/** @type {string} */ name) =>
    trial.line.some((step) => name in step.position) ||
    game.rules.effect.some(({ run }) => String(run).includes(name));
  const strange = differences.find(
    ({ path: [name] }) => name !== LEGAL && name !== RESULT && !isKnown(String(name)),
  );
  if (strange) {
    game.enter(game.rules.sees[0]);
    throw new Misuse(
      `\`rule.sees\` tells \`${strange.path[0]}\`, which the position lacks (it has ${Object.keys(position).join(', ')})`,
    );
  }
  const named = differences.map((one) => ({
    ...one,
    path: one.path.with(0, String(one.path[0]).replace('\0', '')),
  }));
  return { kind: trial.isInDoubt ? 'unclear' : 'differs', differences: shown(named) };
}

/** @type {(table: Table, trial: Trial, isFree?: boolean) => Verdict} */
function concluded(table, trial, isFree = false) {
  const stray = table.line.length > 0 ? strayMove(table, trial, isFree) : undefined;
  if (stray) return stray;
  if (trial.wrong.length > 0) return failure(table, trial);
  const { position, tolds } = trial.line[trial.at];
  if (endOf(position) && !tolds.some(({ result }) => result !== undefined)) {
    table.failed = {
      ...trial,
      wrong: [{ path: [RESULT], expected: null, actual: null, pairs: [], bag: 1, places: 1 }],
    };
    return { kind: 'untold' };
  }
  return commit(table, trial, { kind: 'fits' });
}

/** @type {(table: Table, first: Json, effort: Effort) => Trial} */
function after(table, first, effort) {
  const trials = announced(table).map((all) => {
    const isFirstTold = all.length > 0 && tellsOf(all[0], first, positionOf(table));
    return inferred(
      extended(table, first, all.slice(Number(isFirstTold || all.length === 1))),
      effort,
    );
  });
  const right = trials.find(({ wrong }) => wrong.length === 0);
  return right ?? withForced(table, first, trials[0], effort) ?? trials[0];
}

/** The line with the forced moves after one, which a server may make without a word.
 * @type {(table: Table, first: Json, trial: Trial, effort: Effort) => Trial | undefined} */
function withForced(table, first, trial, effort) {
  if (announced(table)[0].length > 0) return;
  for (let count = 1; count <= MOST_FORCED; count++) {
    const { position } = trial.line[trial.line.length - 1];
    if (unlessFails(() => !endOf(position) && legalIn(position).length === 1) !== true) return;
    trial = inferred(extended(table, first, Array(count).fill({})), effort);
    if (trial.wrong.length === 0) return trial;
  }
}

/** Takes in what was told as more about the present position, if it can be. @type {(table: Table, effort: Effort) => Verdict | undefined} */
function stillness(table, effort) {
  if (announced(table)[0].length > 0) return;
  const trial = inferred(unmoved(table), effort);
  return trial.wrong.length === 0 ? commit(table, trial, { kind: 'still' }) : undefined;
}

/** For a move that the server made by itself, or that somebody else sent.
 * @type {(table: Table, isFree: boolean) => Verdict} */
function guessed(table, isFree) {
  const [position, [[moved]]] = [positionOf(table), announced(table)];
  /** @type {Refusal[]} */
  const refused = [];
  const legal = legalIn(position, refused);
  const candidates = moved ? meanings(moved, position) : legal;
  const isRight = (/** @type {Trial} */ { wrong }) => wrong.length === 0;
  const size = (/** @type {Trial} */ { wrong }) => wrong.reduce((sum, { bag }) => sum + bag, 0);
  /** The nearest first. @type {(moves: Json[], effort: Effort) => Trial[]} */
  const tried = (moves, effort) =>
    moves
      .flatMap((move) => unlessFails(() => after(table, move, effort)) ?? [])
      .sort((a, b) => size(a) - size(b));
  const movesOf = (/** @type {Trial[]} */ some) =>
    some.map(({ line }) => line[table.line.length].move);
  let trials = candidates.length > 1 ? tried(candidates, 'none') : [];
  // What a move draws is not known yet, so it may seem further off than it is.
  const isNear = (/** @type {Trial} */ one) =>
    size(one) === size(trials[0]) || one.line[one.at].draws.length > 0;
  if (!trials.some(isRight) || trials.some(({ line, at }) => line[at].draws.length > 0)) {
    trials = tried(movesOf(trials.filter(isNear)), 'some');
  }
  if (!trials.some(isRight)) trials = tried(candidates, 'some');
  if (!trials.some(isRight)) {
    const forbidden =
      moved?.move === undefined &&
      tried(
        refused.map(({ move }) => move),
        'some',
      ).find(isRight);
    if (forbidden) return concluded(table, forbidden, isFree);
    trials = tried(movesOf(trials.slice(0, NEAREST_MOVES)), isFree ? 'some' : 'all');
  }
  const right = trials.filter(isRight);
  const [one] = right.length > 0 ? right : trials;
  if (!one) return moved ? { kind: 'other', move: moved } : failure(table, unmoved(table));
  if (right.some(({ line, at }) => !same(line[at].position, one.line[one.at].position)))
    return { kind: 'ambiguous' };
  return { ...concluded(table, one, isFree), is_guess: candidates.length > 1 };
}

/** @type {(table: Table, effort: Effort) => Trial} */
function dealt(table, effort) {
  const step = { draws: [], calls: [], position: null, tolds: toldsOf(table), span: 1 };
  const deal = taken(undefined, step);
  if (!isObject(deal.position))
    throw new Misuse('`rule.start` must return a position, as an object');
  return inferred(judged([deal]), effort);
}

/** The quick test for a change. @type {(told: Json, position: Json) => boolean} */
const hasOtherTurn = (told, { seat }) =>
  typeof told?.seat === 'number' && typeof seat === 'number' && told.seat !== seat;

/** Whether anything told differs from the present position. @type {(table: Table) => boolean} */
function hasChanged(table) {
  const position = positionOf(table);
  /** @type {(heard: Heard) => boolean} */
  const isNews = (heard) =>
    heard.moved.length > 0 ||
    hasOtherTurn(heard.position, position) ||
    wrongIn(heard, position).length > 0;
  return heardBy(table).some(isNews);
}

/** What the frames mean after each thing that the seats can do. @type {Record<string, (table: Table, move: Json) => Verdict>} */
const FOLLOWERS = {
  deal(table) {
    if (toldsOf(table).length === 0) return { kind: 'still' };
    return concluded(table, dealt(table, 'all'));
  },
  move(table, move) {
    if (!hasChanged(table)) return { kind: 'still' };
    const quick = after(table, move, 'some');
    if (quick.wrong.length === 0) return concluded(table, quick);
    return stillness(table, 'some') ?? concluded(table, after(table, move, 'all'));
  },
  wait: (table) =>
    (table.heard.some(({ position }) => hasOtherTurn(position, positionOf(table)))
      ? undefined
      : stillness(table, 'some')) ?? { kind: 'changed' },
  cheat(table) {
    const [[moved]] = announced(table);
    if (moved) return { kind: 'other', move: moved };
    return stillness(table, 'all') ?? failure(table, inferred(unmoved(table), 'some'));
  },
  timer: (table) => guessed(table, false),
  return(table, seat) {
    // The server may tell the moves so far once more.
    for (const heard of table.heard) heard.moved = [];
    if (!table.heard[seat].position && !table.heard[seat].legal) return { kind: 'untold' };
    return FOLLOWERS.cheat(table, null);
  },
  /** The server may have dealt again, so only what can be of this game counts. */
  'after-end'(table, move) {
    const [position, heard] = [positionOf(table), table.heard];
    table.heard = heard.map((_, seat) => silence(seat));
    const isOdd = (/** @type {Told} */ told) =>
      judged([{ ...table.line[0], position, tolds: [told] }]).wrong.length > 0;
    if (move === null) return { kind: heard.some(isOdd) ? 'changed' : 'still' };
    const isTaken = heard.some(
      ({ seat, moved, result }) => moved.length > 0 || isOdd({ seat, result }),
    );
    return { kind: isTaken ? 'changed' : 'still' };
  },
  /** In a scenario, whose other steps may have done anything. */
  anything(table, move) {
    if (toldsOf(table).length === 0 && announced(table)[0].length === 0) return { kind: 'still' };
    if (table.line.length === 0) return concluded(table, dealt(table, 'some'));
    const still = stillness(table, 'some');
    if (still || endOf(positionOf(table))) return still ?? { kind: 'still' };
    const own = move !== null && after(table, move, 'some');
    return own && own.wrong.length === 0 ? concluded(table, own, true) : guessed(table, true);
  },
};

/** Unless the verdict is `fits` or `still`, nothing is taken in, and more frames may change it.
 * @type {(text: string, table: Table) => string} */
export function follow(text, table) {
  const [what, move] = parse(text);
  begin(undefined);
  rewind(table, 0);
  table.failed = undefined;
  return stringify(FOLLOWERS[what](table, move));
}

/** @type {(text: string, table: Table) => string} */
export function turnAt(_, table) {
  if (table.line.length === 0) return 'null';
  const position = begin(positionOf(table));
  /** @type {Refusal[]} */
  const refused = [];
  const legal = endOf(position) ? [] : legalIn(position, refused);
  const seats = legal.length > 0 ? onTurn(seatOf(position)) : [];
  if (legal.length > 0 && (seats.length === 0 || seats.some((seat) => !table.players[seat]))) {
    const known = `the table has ${table.players.length} players, counted from 0`;
    throw new Misuse(`the position's \`seat\` is ${stringify(seatOf(position))}, and ${known}`);
  }
  return stringify({
    made: table.line.length - 1,
    seats,
    legal,
    has_untried: hasUntried(table, refused),
  });
}

/** Null if the move is not legal, or cannot be sent. @type {(text: string, table: Table) => string} */
export function sendingOf(text, table) {
  const [position, move] = [begin(positionOf(table)), parse(text)];
  const seat = moverOf(move, seatOf(position));
  const wire = isLegal(position, move) ? wireOf(table, move, seat) : null;
  return stringify(wire === null ? null : (table.sent = { seat, move, wire }));
}

/** @type {(text: string, table: Table) => string} */
export function cheatAt(text, table) {
  const [kind, salt] = parse(text);
  begin(positionOf(table));
  rewind(table, 1 + salt);
  return stringify(cheatOf(table, kind) ?? null);
}

/** Two lists of legal moves, if the frames agree with deals that give both. @type {(text: string, table: Table) => string} */
export function openMoves(_, table) {
  const { line } = table;
  const movesIn = (/** @type {Step[]} */ steps) => {
    const { position } = steps[steps.length - 1];
    return endOf(position)
      ? []
      : legalIn(position).map((move) => [moverOf(move, position.seat), unwrap(move)]);
  };
  begin(positionOf(table));
  rewind(table, 0);
  const [ours, now] = [movesIn(line), { line, at: line.length - 1, wrong: [] }];
  const others = Array.from({ length: OTHER_DEALS }, () => redealt(now) ?? [])
    .flat()
    .concat(neighbours(line));
  for (const other of others.filter(({ wrong }) => wrong.length === 0)) {
    const theirs = unlessFails(() => movesIn(other.line)) ?? ours;
    if (theirs.length !== ours.length || without(theirs, ours).length > 0)
      return stringify([ours, theirs]);
  }
  return 'null';
}

/** Each position of the game, the last as the server has it. @type {(text: string, table: Table) => string} */
export function course(text, table) {
  begin(undefined);
  const failed = parse(text) ? table.failed : undefined;
  const { line, wrong } = failed ?? { line: table.line, wrong: [] };
  const stations = line.map(({ position, tolds, move, draws }, at) => {
    host.renew();
    const listed = tolds.map((told) => listedBy(told.late ?? told, position)).find(Boolean);
    const result = endOf(position)?.result;
    const legal = result === undefined ? (unlessFails(() => game.legal(position)) ?? []) : [];
    const station = {
      move,
      position,
      legal,
      listed,
      result,
      seats: onTurn(seatOf(position)),
      drew: draws.length > 0,
    };
    if (at < line.length - 1 || wrong.length === 0) return station;
    return {
      ...station,
      ...asTold(position, wrong),
      is_wrong: wrong.some(({ path: [name] }) => name !== LEGAL && name !== RESULT),
    };
  });
  const drawn = line.flatMap(({ draws }) => draws.filter(Array.isArray).flat());
  const untold = line.flatMap((_, step) => untoldIn(line, step));
  const [pack, unknown] = [drawn, untold].map((keys) => [...new Set(keys)].map(itemOf));
  return stringify({ stations, pack, untold: unknown });
}

/** Whether the server's game rules out the code as it now is, under any draws that can be found.
 * @type {(table: Table) => boolean} */
function isRefuted({ line: steps }) {
  /** @type {Step[]} */
  let line = [];
  for (const step of steps) {
    host.renew();
    const before = line.at(-1);
    if (before && (endOf(before.position) || !isLegal(before.position, step.move))) return true;
    const trial = inferred(judged([...line, taken(before, step)]), 'all');
    if (trial.wrong.length > 0) return !trial.isInDoubt;
    ({ line } = trial);
  }
  return false;
}

/** @type {(text: string, table: Table) => string} */
export function refutes(_, table) {
  begin(undefined);
  rewind(table, 0);
  return String(unlessFails(() => isRefuted(table)) === true);
}

/** Of the effects at some places, those that wrote in this game, each with whether a server without
 * it would have been found out. @type {(text: string, table: Table) => string} */
export function weighEffects(text, table) {
  const all = game.rules.effect;
  const wanted = new Set(parse(text).map((/** @type {number} */ place) => all[place]));
  begin(undefined);
  const writers = new Set();
  for (const [at, step] of table.line.entries()) {
    if (at > 0) taken(table.line[at - 1], step, (rule) => wanted.has(rule) && writers.add(rule));
  }
  const weighed = [...writers].map((rule) => {
    game.rules.effect = all.filter((other) => other !== rule);
    rewind(table, 0);
    // If a later effect fails without this one, all that it wrote has gone through this one.
    const isHeld = unlessFails(() => isRefuted(table)) ?? true;
    game.rules.effect = all;
    return [all.indexOf(rule), isHeld];
  });
  return stringify(weighed);
}
