// What machine.rs calls. Each function takes JSON text and up to two positions. A position is kept
// in a box, since it may be any JSON; everything else is returned as JSON text.

import { begin, call } from './call.mjs';
import { choosing, drawFrom } from './draw.mjs';
import { fields } from './fields.mjs';
import { followed } from './follow.mjs';
import { gauges, meter, tallies } from './gauges.mjs';
import { copy, isObject, keyOf, scan, unordered } from './json.mjs';
import { forgetMemos } from './memo.mjs';
import { asListed, isAmong, onTurn, ranges, seatOf } from './moves.mjs';
import * as game from './rules.mjs';
import { Misuse, host } from './sandbox.mjs';

export * from './chance.mjs';
export * from './guide.mjs';
export * from './judging.mjs';
export * from './leading.mjs';
export * from './logged.mjs';
export * from './table.mjs';

/** @import { Json } from './json.mjs' */
/** @import { Rule } from './rules.mjs' */
/** @import { Passed } from './judging.mjs' */
/** @typedef {{position: Json, rules?: object, end?: {rule: Rule, result: Json}, passed?: Passed}} Box */

const { parse, stringify } = JSON;
const { counts, now } = game;

const draw = drawFrom(
  choosing(
    (bound) => host.choose(bound),
    (items, wanted) => host.skip(items, wanted),
  ),
);

/** @type {(box: Box) => Box['end']} */
function endOf(box) {
  if (box.rules !== game.rules) {
    box.end = game.ending(box.position);
    box.rules = game.rules;
  }
  return box.end;
}

/** @type {(kind: string, op: string) => Rule[]} */
const rulesFor = (kind, op) => game.rules[kind].filter((rule) => rule.op === op);

/** @type {(text: string, lent: object, scans: object, metering: object) => void} */
export function connect(text, lent, scans, metering) {
  const script = parse(text);
  Object.assign(host, lent);
  Object.assign(scan, scans);
  Object.assign(meter, metering);
  gauges.taken = script.gauges;
  while (tallies.length < script.tallies) tallies.push(0);
  for (const name of script.unordered) unordered.add(name);
  fields.required = new Set(script.required);
  fields.mentioned = new Set(script.mentioned);
  ranges.areOffered = fields.mentioned.has('$min');
  fields.ofPositions = new Set(script.of_positions);
  fields.indexed = new Set(script.indexed);
  while (counts.length < script.counters) counts.push(0);
}

/** Returns the rules, and the counts of the run itself. @type {(text: string, documents: Function[]) => string} */
export function load(text, documents) {
  begin(undefined);
  const before = [...counts];
  game.load(documents, parse(text));
  const loading = counts.map((count, index) => count - before[index]);
  before.forEach((count, index) => (counts[index] = count));
  return stringify([Object.values(game.rules).flat(), loading]);
}

/** @type {(text: string) => void} */
export function setStrict(text) {
  now.strict = parse(text);
  call.told = undefined;
  fields.lacking = [];
}

/** @type {(text: string) => void} */
export function setScale(text) {
  game.scale.by = Number(text);
  forgetMemos();
}

/** @type {(text: string) => Box} */
export const box = (text) => ({ position: parse(text) });

/** @type {(text: string, box: Box) => string} */
export const unbox = (_, { position }) => stringify(game.plain(begin(position), 'a position'));

/** @type {() => Box} */
export function start() {
  begin(undefined);
  const position = game.combined(game.rules.start, 'a position', draw);
  if (!isObject(position)) throw new Misuse('`rule.start` must return a position, as an object');
  return { position: copy(position) };
}

/** The lowest seat on turn. @type {(position: Json, isNeeded: boolean) => number | null} */
function firstSeat(position, isNeeded) {
  const seat = seatOf(position);
  if (Number.isInteger(seat) && seat >= 0) return seat;
  const seats = onTurn(seat);
  if (seats.every((one) => Number.isInteger(one) && one >= 0) && (seats.length > 0 || !isNeeded)) {
    return seats[0] ?? null;
  }
  begin(position);
  const shown = stringify(seat);
  throw new Misuse(
    `a position's \`seat\` must be a number from 0, or a list of them, not ${shown}`,
  );
}

/** @type {(text: string, box: Box) => string} */
export const seat = (_, { position }) => String(firstSeat(position, false));

/** @type {(text: string, box: Box) => string} */
export function legal(_, box) {
  const position = begin(box.position);
  return endOf(box) ? '[]' : stringify(game.legal(position));
}

/** @type {(text: string, box: Box) => string} */
export function outlook(_, { position }) {
  const broken = game.brokenAlways(begin(position));
  if (broken) return stringify([0, [], null, broken]);
  const end = game.ending(position);
  if (end) return stringify([0, [], end.result, null]);
  const moves = game.legal(position);
  const seat = firstSeat(position, moves.length > 0);
  return `[${moves.length > 0 ? seat : 0},${stringify(moves)},null,null]`;
}

/** @type {(text: string, box: Box) => string} */
export function ruledOut(text, box) {
  const position = begin(box.position);
  const end = endOf(box);
  /** @type {Json[]} */
  const given = parse(text);
  if (end) return stringify(given.map((move) => ({ move, reason: 'ended', rule: end.rule })));
  const others = given.map((move) => asListed(move, position));
  const offers = game.rules.offer.length > 0 ? game.offered(position, others) : others;
  /** @type {{move: Json, rule: Rule}[]} */
  const refused = [];
  game.allowed(position, offers, refused);
  const isOffered = isAmong(offers);
  const places = new Map(offers.map((move, place) => [move, place]));
  refused.sort((a, b) => Number(places.get(a.move)) - Number(places.get(b.move)));
  const unoffered = others.filter((move) => !isOffered(move));
  // The caller knows a move as it wrote it.
  const written = new Map(others.map((move, place) => [keyOf(move), given[place]]));
  const all = [
    ...refused.map((one) => ({ ...one, reason: 'forbidden' })),
    ...unoffered.map((move) => ({ move, reason: 'not-offered', rule: game.rules.offer[0] })),
  ];
  return stringify(all.map((one) => ({ ...one, move: written.get(keyOf(one.move)) ?? one.move })));
}

/** @type {(text: string, box: Box) => Box} */
export const apply = (text, { position }) => ({
  position: game.applied(begin(position), parse(text), draw, game.countDecision),
});

/** @type {(text: string, box: Box) => string} */
export function result(_, box) {
  if (box.rules !== game.rules) begin(box.position);
  return stringify(endOf(box)?.result ?? null);
}

/** @type {(text: string, box: Box) => string} */
export const view = (text, { position }) =>
  stringify(game.combined(game.rules.view, 'a view', begin(position), parse(text)) ?? null);

/** @type {(text: string, box: Box) => string} */
export function viewParts(text, { position }) {
  const part = (/** @type {Rule} */ rule) =>
    game.combined([rule], 'a view', begin(position), parse(text)) ?? null;
  return stringify(game.rules.view.map((rule) => [rule, part(rule)]));
}

/** @type {(text: string, box: Box) => string} */
export const brokenAlways = (_, { position }) =>
  stringify(game.brokenAlways(begin(position)) ?? null);

/** @type {(text: string) => string} */
export function brokenFrames(text) {
  begin(undefined);
  return stringify(game.rules.frames.filter((rule) => !game.holds(rule, ...framesOf(text))));
}

/** Each rule gets its own copy. @type {(text: string) => [Json, Json]} */
const framesOf = parse;

/** @type {(text: string) => string} */
export function answer(text) {
  const [op, request] = parse(text);
  // The request is the code's own to change.
  const own = begin(copy(request));
  call.subject = request;
  game.examine(undefined);
  const reply = game.combined(rulesFor('answer', op), 'a reply', own);
  if (isObject(reply)) return stringify(reply);
  throw new Misuse(`\`rule.answer\` must return an object, not ${stringify(reply)}`);
}

/** @type {(text: string) => string} */
export function inputs(text) {
  begin(undefined);
  const op = parse(text);
  const request = game.combined([draw.one(rulesFor('inputs', op))], 'a request', draw);
  if (isObject(request)) return stringify({ op, ...request });
  throw new Misuse(`\`rule.inputs\` must return an object, not ${stringify(request)}`);
}

/** Returns what was counted since the last time. @type {() => string} */
export function takeCoverage() {
  const text = stringify({
    counts,
    rules: Object.values(game.rules).flat(),
    unconfirmed: followed.unconfirmed,
    ignored: [...fields.ignored],
    lacking: Object.fromEntries(fields.everLacking),
    present: [...fields.everPresent],
  });
  counts.fill(0);
  // What is counted next must not depend on what this job played before.
  forgetMemos();
  for (const rule of game.rules.effect) rule.drew = false;
  followed.unconfirmed = [];
  for (const names of [fields.ignored, fields.everLacking, fields.everPresent]) names.clear();
  return text;
}

/** Where the call that just failed had got to. @type {(text: string, error: any) => string} */
export function describe(_, error) {
  now.loading = false;
  const named = error instanceof Error && !(error instanceof Misuse) && error.name !== 'Error';
  return stringify({
    message: error instanceof Error ? error.message : `the code threw ${stringify(error)}`,
    name: named ? error.name : null,
    stack: String(error?.stack ?? ''),
    rule: now.rule ?? null,
    lacking: fields.lacking.at(-1) ?? null,
    subject: call.subject ?? null,
    move: now.move ?? null,
  });
}
