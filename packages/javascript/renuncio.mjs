// Connects a game engine to Renuncio: describe it as a `Game`, and hand that to `serve`.
// This file needs nothing else, so it may be copied beside an adapter.

import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { fileURLToPath } from 'node:url';

/**
 * @template T
 * @typedef {T | Promise<T>} Awaitable
 */

/**
 * @template State, Move
 * @typedef {(state: State, seat: number) => Awaitable<Move>} Bot
 */

/**
 * A move in which `{$min: 2, $max: 9}` may stand for each whole number from 2 to 9.
 * @template Move
 * @typedef {Move | (Move extends number ? {$min: number, $max: number}
 *   : Move extends object ? {[Key in keyof Move]: Listed<Move[Key]>} : never)} Listed
 */

/**
 * How to play an engine whose state is an ordinary mutable object. Any function may be async.
 *
 * @template State
 * @template [Move=any]
 * @typedef {object} Game
 * @property {(seed: string) => Awaitable<State>} new Starts a game from a seed, which is a whole
 *   number of up to 64 bits, or any text from a log. It also decides `Math.random` and `node:crypto`.
 * @property {(state: State, seat: number) => Awaitable<Iterable<Listed<Move>>>} [legal] The moves of
 *   the seat on turn. There are none once play is over. Without this function the rules document
 *   chooses the moves.
 * @property {(state: State, move: Move, seat: number) => unknown} apply Makes a move in place. It
 *   refuses one by throwing, or by returning false.
 * @property {(state: State) => Awaitable<Record<string, any>>} position The whole game in the
 *   words of the rules document, with the `seat` on turn.
 * @property {(state: State) => unknown} result How the game ended. It is asked when no move is left.
 *   Without `legal` it is asked in every position, and gives null until play is over.
 * @property {number | ((state: State) => Awaitable<number>)} seats
 * @property {number} [maxMoves] A game that takes more moves than this has failed to end.
 * @property {boolean} [anySeat] Whether `legal`, `apply` and `bot` get the mover's seat. The
 *   position's `seat` may then be a list, and `apply` must refuse a move out of turn.
 * @property {(position: any, seed: string) => Awaitable<State>} [load] Starts from a position, with
 *   a seed for later chance. It throws if it cannot.
 * @property {(text: string) => Awaitable<Iterable<object>>} [read] Turns the text of the game's own
 *   log into records.
 * @property {(state: State, seat: any) => unknown} [view] What the engine shows to a seat.
 * @property {(state: State, seat: any) => Awaitable<Iterable<unknown>>} [hidden] What a seat must
 *   not be shown.
 * @property {boolean} [spectators] Whether `view` and `hidden` also take null for the seat.
 * @property {Bot<State, Move> | Record<string, Bot<State, Move>>} [bot] The move of a bot that is
 *   handed the whole game, or several by name, from the weakest.
 * @property {(view: any, seat: number, moves: any[]) => unknown} [botFromView] The move of a bot
 *   that is handed only a view, its seat and the legal moves.
 * @property {boolean} [trustsMoves] Set this if `apply` does not check its move. It is then never
 *   given an illegal one.
 */

/**
 * @template State
 * @template [Move=any]
 * @typedef {object} Adapter
 * @property {string} name The engine's name in reports.
 * @property {Game<State, Move>} [game]
 * @property {Record<string, Game<any>>} [games] Several games by name, in place of `game`.
 * @property {Record<string, (request: any) => Awaitable<object>>} [ops] Operations of your own.
 *   Each takes the request and returns the reply.
 */

/**
 * An object whose values are JSON text already. A live game changes, so it is written out at once.
 * @typedef {Record<string, string>} Encoded
 */

/**
 * The position's `seat`, and the legal moves as the engine gave them. While several seats are on
 * turn, each move is wrapped as `{$seat, $move}`.
 * @typedef {{seat: any, moves: any[], hasRanges?: boolean}} Turn
 */

/**
 * The value in force of each decision, by id. It is up to date whenever your functions run.
 * @type {Record<string, any>}
 */
export const values = {};

const DEFAULT_MAX_MOVES = 2000;
const FLUSH_MS = 5;
const RANGE = '"$min"';
const ACCEPTED = { accepted: 'true' };

/**
 * Answers Renuncio until it closes stdin, and then ends the process.
 *
 * @template State, Move
 * @param {Adapter<State, Move>} adapter
 * @returns {Promise<never>}
 */
export async function serve(adapter) {
  for (const game of gamesOf(adapter)) requireFunctions(game);
  const write = takeStdout();
  takeChance();
  // Ends any line that was printed in part before now.
  let replies = '\n';
  for await (const batch of batches(process.stdin.setEncoding('utf8'))) {
    let flushed = performance.now();
    for (const [index, line] of batch.entries()) {
      replies += `${await answer(adapter, JSON.parse(line))}\n`;
      if (index === batch.length - 1 || performance.now() - flushed > FLUSH_MS) {
        await write(replies);
        replies = '';
        flushed = performance.now();
      }
    }
  }
  // A timer of the engine's must not keep the process alive.
  process.exit();
}

/** @param {Game<any>} game */
function requireFunctions(game) {
  for (const name of /** @type {const} */ (['new', 'apply', 'position', 'result'])) {
    if (typeof game[name] !== 'function')
      throw new TypeError(`a game needs a function \`${name}\``);
  }
  if (!game.seats) throw new TypeError('a game needs its number of `seats`');
  if (game.trustsMoves && !game.legal) {
    throw new TypeError('a game with `trustsMoves` needs `legal`, or nothing checks a move');
  }
}

/**
 * From here on the engine prints to stderr.
 * @returns {(text: string) => Promise<void>}
 */
function takeStdout() {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  process.stdout.on('error', () => process.exit());
  return (text) => new Promise((resolve) => write(text, () => resolve()));
}

/**
 * The lines that have come so far, each time that more come.
 * @param {AsyncIterable<string>} input
 */
async function* batches(input) {
  let rest = '';
  for await (const chunk of input) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    yield lines.filter((line) => line.trim());
  }
  if (rest.trim()) yield [rest];
}

/** @type {(value: unknown) => string} */
function encode(value) {
  const text = JSON.stringify(value) ?? 'null';
  if (text.includes('null')) refuseNaN(value, '');
  // A Set or a Map comes out as `{}`. The replacer is slow, so it runs only when one might be there.
  return text.includes('{}') ? JSON.stringify(value, plain) : text;
}

/**
 * JSON would write it as null, which hides the slip behind it.
 * @type {(value: any, key: string) => void}
 */
function refuseNaN(value, key) {
  if (typeof value === 'number' && !Number.isFinite(value)) {
    throw new RefusedError(
      `${key ? `\`${key}\` has` : 'there is'} ${value}, which JSON cannot hold`,
    );
  }
  if (typeof value !== 'object' || value === null || value.toJSON) return;
  if (Array.isArray(value)) for (const item of value) refuseNaN(item, key);
  else for (const name of Object.keys(value)) refuseNaN(value[name], name);
}

/** @type {(key: string, value: unknown) => unknown} */
function plain(key, value) {
  if (typeof value === 'number') refuseNaN(value, key);
  if (value instanceof Set) return [...value];
  return value instanceof Map ? Object.fromEntries(value) : value;
}

/** @type {(fields: Encoded) => string} */
function join(fields) {
  const parts = Object.entries(fields).map(([key, text]) => `${JSON.stringify(key)}:${text}`);
  return `{${parts.join()}}`;
}

/** The same for a step, of which there are many. @type {(step: Encoded) => string} */
const joinStep = ({ seat, moves, result, position, views, move, bots }) =>
  `{"seat":${seat},${moves ? `"moves":${moves}` : `"result":${result}`},"position":${position}` +
  `${views ? `,"views":${views}` : ''}${move ? `,"move":${move}` : ''}` +
  `${bots ? `,"bots":${bots}` : ''}}`;

/** For the engine, which may keep what it is given and change it. @type {(json: any) => any} */
const copy = (json) => (typeof json === 'object' ? JSON.parse(JSON.stringify(json)) : json);

/** @type {(fields: object) => Encoded} */
function encodeFields(fields) {
  const present = Object.entries(fields).filter(([, value]) => value !== undefined);
  return Object.fromEntries(present.map(([key, value]) => [key, encode(value)]));
}

/** A request that cannot be met, for a reason that needs no trace. */
class RefusedError extends Error {}

/**
 * The cause on the first line, and then the trace through the caller's own code.
 * @type {(error: unknown) => string}
 */
function describe(error) {
  if (error instanceof RefusedError) return error.message;
  if (!(error instanceof Error)) return typeof error === 'string' ? error : encode(error);
  const ours = [import.meta.url, fileURLToPath(import.meta.url), 'node:internal'];
  const lines = (error.stack ?? String(error)).split('\n');
  return lines.filter((line) => !ours.some((place) => line.includes(place))).join('\n');
}

/**
 * Numbers from 0 up to 1, fixed by a text: the sfc32 generator, with the text stirred in.
 * @type {(text: string) => () => number}
 */
function generator(text) {
  let [a, b, c, count] = [0x9e3779b9, 0x243f6a88, 0x6a09e667, 1];
  const next = () => {
    const sum = (a + b + count++) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + sum) | 0;
    return (sum >>> 0) / 2 ** 32;
  };
  for (let index = 0; index < text.length + 16; index++) {
    c ^= Math.imul(text.charCodeAt(index), 0x85ebca6b);
    next();
  }
  return next;
}

/** What `Math.random` and `node:crypto` draw on. They are apart, so an id does not change a deal. */
class Chance {
  /** @type {(() => number) | undefined} */
  #entropy;

  /** @param {string} seed */
  constructor(seed) {
    this.seed = seed;
    this.random = generator(seed);
  }

  /** From 0 up to `bound`, which is at most 2 to the 48th. @param {number} bound */
  below(bound) {
    const next = (this.#entropy ??= generator(`entropy ${this.seed}`));
    return Math.floor((next() + Math.floor(next() * 2 ** 21) / 2 ** 53) * bound);
  }

  /** @type {<T>(target: T, offset?: number, count?: number) => T} */
  fill(target, offset = 0, count = Infinity) {
    const { buffer = target, byteOffset, byteLength, BYTES_PER_ELEMENT: size = 1 } = Object(target);
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    const part = bytes.subarray(offset * size, (offset + count) * size);
    for (let index = 0; index < part.length; index++) part[index] = this.below(256);
    return target;
  }
}

let chance = new Chance('');

/**
 * Lets a function take a callback as its last argument.
 * @type {(draw: (own: Function, ...given: any[]) => unknown) => typeof draw}
 */
function mayCallBack(draw) {
  return (own, ...given) => {
    if (typeof given.at(-1) !== 'function') return draw(own, ...given);
    process.nextTick(given.pop(), null, draw(own, ...given));
  };
}

/**
 * Each is also handed Node's own function, which checks the arguments.
 * @type {Record<string, (own: Function, ...given: any[]) => unknown>}
 */
const SEEDED = {
  random: () => chance.random(),
  randomInt: mayCallBack((own, first, second) => {
    const [min, max] = second === undefined ? [0, first] : [first, second];
    own(min, max);
    return min + chance.below(max - min);
  }),
  randomBytes: mayCallBack((own, size) => chance.fill(own(size))),
  randomFill: mayCallBack((_, target, ...part) => crypto.randomFillSync(target, ...part)),
  randomFillSync: (own, target, ...part) => chance.fill(own(target, ...part), ...part),
  getRandomValues: (own, target) => chance.fill(own(target)),
  randomUUID: () =>
    'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (place) =>
      (place === 'x' ? chance.below(16) : 8 + chance.below(4)).toString(16),
    ),
};

/**
 * A package such as lodash keeps the `Math.random` that it finds on import. So Renuncio has Node
 * replace each source of chance first of all, with a function that looks for a seeded one in a table.
 * This does the same for an adapter that was started in another way.
 * @type {() => Record<string, Function>}
 */
function forwardChance() {
  /** @type {Record<string, Function>} */
  const seeded = {};
  for (const owner of /** @type {any[]} */ ([Math, crypto, crypto.webcrypto])) {
    for (const name of Object.keys(SEEDED).filter((name) => owner[name])) {
      const own = owner[name].bind(owner);
      Reflect.set(owner, name, (/** @type {unknown[]} */ ...given) =>
        seeded[name] ? seeded[name](own, ...given) : own(...given),
      );
    }
  }
  return seeded;
}

const forwarded = (Object(globalThis)[Symbol.for('renuncio.chance')] ??= forwardChance());
syncBuiltinESMExports();

function takeChance() {
  Object.assign(forwarded, SEEDED);
  // In place of any generator that the engine has put there.
  Math.random = () => chance.random();
}

/** @type {(adapter: Adapter<any>) => Game<any>[]} */
const gamesOf = ({ game, games = {} }) => (game ? [game] : Object.values(games));

/**
 * By name, from the weakest. Each is handed the whole game, and null is `botFromView`.
 * @type {(game: Game<any>) => Map<string, Function | null>}
 */
function botsOf({ bot, botFromView }) {
  /** @type {[string, Function | null][]} */
  const own = Object.entries(typeof bot === 'function' ? { bot } : (bot ?? {}));
  return new Map(botFromView ? [[own.length > 0 ? 'from-view' : 'bot', null], ...own] : own);
}

/** @type {(adapter: Adapter<any>) => string[]} */
function offered(adapter) {
  const games = gamesOf(adapter);
  const play = games.length > 0 ? ['game.play'] : [];
  const move = games.some((game) => game.botFromView) ? ['game.move'] : [];
  const read = games.some((game) => game.read) ? ['game.read'] : [];
  return [...new Set([...play, ...move, ...read, ...Object.keys(adapter.ops ?? {})])];
}

/** @type {(adapter: Adapter<any>, request: any) => Promise<string>} */
async function answer(adapter, request) {
  const fields = await reply(adapter, request).catch((error) => ({
    error: encode(describe(error)),
  }));
  return join({ ...fields, id: encode(request.id) });
}

/**
 * The game of the last request, if that was for one. Any other may have disturbed it.
 * @type {Play | undefined}
 */
let lastPlay;

/** Those of `hello`, over which a game's own are laid. */
let runValues = {};

/** @type {(adapter: Adapter<any>, request: any) => Promise<Encoded>} */
async function reply(adapter, request) {
  const last = lastPlay;
  lastPlay = undefined;
  const { ops = {}, games = {} } = adapter;
  const { op } = request;
  if (op === 'hello') runValues = request.values ?? {};
  for (const id of Object.keys(values)) if (!Object.hasOwn(runValues, id)) delete values[id];
  // In an operation of the maker's own, `values` may mean anything.
  Object.assign(values, runValues, Object.hasOwn(ops, op) ? {} : request.values);
  if (op === 'hello') {
    const bots = new Set(gamesOf(adapter).flatMap((game) => [...botsOf(game).keys()]));
    const players = gamesOf(adapter).length > 0 && { bots: [...bots], seats_players: true };
    return encodeFields({ name: adapter.name, ops: offered(adapter), ...players });
  }
  if (Object.hasOwn(ops, op)) {
    const fields = await ops[op](request);
    if (typeof fields === 'object' && fields && !Array.isArray(fields)) return encodeFields(fields);
    throw new RefusedError(`\`${op}\` must return an object, and returned ${encode(fields)}`);
  }
  if (!offered(adapter).includes(op)) throw new RefusedError(`there is no operation \`${op}\``);
  const names = Object.keys(games);
  // `own` is Renuncio's name for the game when nothing names one.
  const name = (request.game ?? 'own') === 'own' ? names[0] : request.game;
  if (!adapter.game && !names.includes(name)) {
    throw new RefusedError(`there is no game \`${name}\`, only ${names.join(', ')}`);
  }
  const game = adapter.game ?? games[name];
  if (op === 'game.play') return (lastPlay = new Play(game, request)).reply(last);
  if (op === 'game.read') return { records: encode(await readLog(game, request.text)) };
  if (!game.botFromView) throw new RefusedError('this game has no `botFromView`');
  chance = new Chance(String(request.seed));
  return { move: encode(await game.botFromView(request.view, request.seat, request.moves ?? [])) };
}

/** @type {(game: Game<any>, text: string) => Promise<object[]>} */
async function readLog(game, text) {
  if (!game.read) throw new RefusedError('this game has no `read`');
  const records = await game.read(text);
  if (typeof records === 'object' && records?.[Symbol.iterator]) return [...records];
  throw new RefusedError('`read` must return a list of records');
}

/** @type {(seat: any) => number[]} */
function onTurn(seat) {
  if (seat === undefined || seat === null) return [];
  return typeof seat === 'object' ? [...new Set(seat)].sort((a, b) => a - b) : [seat];
}

/** @type {(seat: any) => boolean} */
const areSeveral = (seat) => typeof seat === 'object' && onTurn(seat).length > 1;

/** @type {(move: unknown, mover: number, seat: any) => unknown} */
const wrap = (move, mover, seat) => (areSeveral(seat) ? { $seat: mover, $move: move } : move);

/** @type {(move: any) => {$move: unknown, $seat?: number}} */
const unwrap = (move) => (move?.$seat === undefined ? { $move: move } : move);

/** One seat's moves, without their wrapping. @type {(mover: number, turn: Turn) => unknown[]} */
function movesOf(mover, { seat, moves }) {
  if (!areSeveral(seat)) return onTurn(seat).includes(mover) ? moves : [];
  return moves.filter(({ $seat }) => $seat === mover).map(({ $move }) => $move);
}

/** One request for a whole game. */
class Play {
  /** @type {Encoded[]} */
  steps = [];

  /** @type {Set<string>} */
  #unsteady = new Set();

  /**
   * The engine's game and its turn, if a later request may go on with them.
   * @type {{state: unknown, turn: Turn} | undefined}
   */
  #end;

  /**
   * @param {Game<any>} game
   * @param {any} request
   */
  constructor(game, request) {
    this.game = game;
    this.request = request;
    this.seed = String(request.seed);
    this.bots = botsOf(game);
    /** @type {unknown[]} */
    this.given = request.moves ?? [];
    // The bots are asked in a game of their own, which needs every step.
    const skips = !request.bots && request.skip_steps <= this.given.length;
    this.skipped = skips ? Number(request.skip_steps) : 0;
  }

  /** @type {(last?: Play) => Promise<Encoded>} */
  async reply(last) {
    const { game, given, skipped } = this;
    /** @type {Encoded} */
    let fields = {};
    try {
      if (this.request.attempts) return { attempts: `[${await this.#attemptAll()}]`, steps: '[]' };
      const resumed = this.#resume(last);
      const state = resumed ? resumed.state : await this.#start();
      const seats = typeof game.seats === 'function' ? await game.seats(state) : game.seats;
      fields = encodeFields({
        seats,
        max_moves: game.maxMoves,
        spectators: game.spectators || undefined,
        trusts_moves: game.trustsMoves || undefined,
        any_seat: game.anySeat || undefined,
        lists_moves: game.legal ? undefined : false,
        from_position: this.request.position ? true : undefined,
        skipped_steps: skipped || undefined,
        takes_attempts: true,
        loads: Boolean(game.load),
        bots: [...this.bots.keys()],
      });
      try {
        await this.#replay(state, given.slice(resumed?.made, skipped), resumed?.turn);
        fields.result = encode(await this.#play(state, seats));
      } finally {
        if (this.request.bots) await this.#addBotMoves();
      }
    } catch (error) {
      fields.error = encode(describe(error));
    }
    return { ...fields, steps: `[${this.steps.map(joinStep).join()}]` };
  }

  /** All the moves that have been made, as they come in a request. */
  #moves() {
    const made = this.steps.flatMap(({ move }) => (move ? [JSON.parse(move)] : []));
    return [...this.given.slice(0, this.skipped), ...made];
  }

  /**
   * Where the last request ended, if the skipped moves lead through there.
   * @param {Play} [last]
   */
  #resume(last) {
    if (!this.skipped || !last || !last.#end || last.game !== this.game) return undefined;
    const made = last.#moves();
    /** @type {(play: Play, moves: unknown[]) => string} */
    const name = ({ seed, request }, moves) =>
      JSON.stringify([seed, request.position, request.values, moves]);
    const isSame = name(this, this.given.slice(0, made.length)) === name(last, made);
    return isSame && made.length <= this.skipped ? { ...last.#end, made: made.length } : undefined;
  }

  #start() {
    const { game, seed, request } = this;
    chance = new Chance(seed);
    if (!request.position) return game.new(seed);
    if (game.load) return game.load(copy(request.position), seed);
    throw new RefusedError('the adapter has no `load`, so it cannot start from a position');
  }

  /**
   * The seat, as a last argument for an engine that takes it.
   * @type {(mover: number) => [number]}
   */
  #told(mover) {
    return /** @type {[number]} */ (this.game.anySeat ? [mover] : []);
  }

  /**
   * It is not async, which would cost a plain game a promise for each move.
   * @type {(state: unknown, seat: any) => Awaitable<Iterable<unknown>>}
   */
  #movesAt(state, seat) {
    const game = /** @type {any} */ (this.game);
    if (!game.legal) return [];
    return game.anySeat ? this.#movesOfEach(state, seat) : game.legal(state);
  }

  /** @type {(state: unknown, seat: any) => Promise<unknown[]>} */
  async #movesOfEach(state, seat) {
    const moves = [];
    for (const mover of onTurn(seat)) {
      const own = await Object(this.game).legal(state, mover);
      for (const move of own) moves.push(wrap(move, mover, seat));
    }
    return moves;
  }

  /**
   * The seat is asked for only if the engine needs to be told it.
   * @type {(state: unknown) => Promise<Turn>}
   */
  async #turn(state) {
    const seat = this.game.anySeat ? (await this.game.position(state)).seat : undefined;
    return { seat, moves: [...(await this.#movesAt(state, seat))] };
  }

  /** @type {(state: unknown, move: unknown, mover: number) => Promise<void>} */
  async #apply(state, move, mover) {
    if ((await this.game.apply(state, move, ...this.#told(mover))) === false) {
      throw new RefusedError(`\`apply\` returned false for ${encode(move)}`);
    }
  }

  /**
   * A move that came as JSON, as the engine has it, or why it cannot be handed to the engine.
   * @type {(given: unknown, turn: Turn) => {move: unknown, mover: number, isListed: boolean} | string}
   */
  #resolve(given, turn) {
    const { anySeat } = this.game;
    const { $move, $seat } = unwrap(given);
    if ($seat === undefined && areSeveral(turn.seat)) {
      return `several seats are on turn, and ${encode($move)} names none`;
    }
    if ($seat !== undefined && !anySeat) {
      return 'a move names its seat, so the game needs `anySeat: true`';
    }
    const mover = $seat ?? onTurn(turn.seat)[0] ?? 0;
    const found = find($move, anySeat ? movesOf(mover, turn) : turn.moves);
    return { move: found.length > 0 ? found[0] : copy($move), mover, isListed: found.length > 0 };
  }

  /** @type {(state: unknown, given: unknown, turn: Turn) => Promise<void>} */
  async #applyGiven(state, given, turn) {
    const resolved = this.#resolve(given, turn);
    if (typeof resolved === 'string') throw new RefusedError(resolved);
    const { move, mover, isListed } = resolved;
    if (this.game.trustsMoves && !isListed) throw new RefusedError(`${encode(given)} is not legal`);
    await this.#apply(state, move, mover);
  }

  /** @type {(state: unknown) => Promise<{step: Encoded, turn: Turn}>} */
  async #look(state) {
    const { game } = this;
    const position = await game.position(state);
    const seat = position?.seat;
    if (!game.anySeat && typeof seat === 'object' && onTurn(seat).length > 0) {
      throw new RefusedError('`seat` is a list, so the game needs `anySeat: true`');
    }
    let moves = [...(await this.#movesAt(state, seat))];
    /** @type {Encoded} */
    const step = game.legal
      ? { seat: encode(seat), moves: encode(moves), position: encode(position) }
      : {
          seat: encode(seat),
          position: encode(position),
          result: encode(await game.result(state)),
        };
    if (seat === undefined && (moves.length > 0 || step.result === 'null')) {
      throw new RefusedError('`position` must return an object with the `seat` on turn');
    }
    const hasRanges = step.moves?.includes(RANGE);
    if (hasRanges) {
      moves = moves.filter((move) => rangesIn(move).every(([least, most]) => least <= most));
    }
    // A copy of the seats, since the engine's own list changes with the next move.
    return {
      step,
      turn: { seat: typeof seat === 'object' ? onTurn(seat) : seat, moves, hasRanges },
    };
  }

  /**
   * The seats that have a move, from the lowest.
   * @type {(step: Encoded, turn: Turn) => number[]}
   */
  #movers(step, { seat, moves }) {
    if (!this.game.legal) return step.result === 'null' ? onTurn(seat) : [];
    if (areSeveral(seat)) return [...new Set(moves.map(({ $seat }) => $seat))];
    return moves.length > 0 ? onTurn(seat) : [];
  }

  /** @type {(seat: number) => string} */
  #playerAt(seat) {
    const { players } = this.request;
    return players?.[seat % players.length] ?? 'random';
  }

  /**
   * The seat for which the library moves, if any. With no list, it moves only for bots.
   * @type {(step: Encoded, turn: Turn, at: number) => number | undefined}
   */
  #nextMover(step, turn, at) {
    if (turn.moves.length > 0 && !this.game.anySeat) return turn.seat;
    const movers = this.#movers(step, turn).filter((seat) => {
      const name = this.#playerAt(seat);
      return this.game.legal || (name !== 'random' && this.#canAsk(name));
    });
    if (movers.length < 2) return movers[0];
    return movers[Math.floor(generator(`seat ${this.seed} ${at}`)() * movers.length)];
  }

  /** @type {(state: unknown, seats: number) => Promise<unknown>} */
  async #play(state, seats) {
    const { game, request, given } = this;
    const maxMoves = game.maxMoves ?? DEFAULT_MAX_MOVES;
    const limit = Math.min(request.limit ?? maxMoves, Math.max(maxMoves, given.length));
    // The bias stops, or a liking for `pass` could keep a sound game from ending.
    const biasedMoves = request.players?.length ? 0 : Math.min(200, Math.floor(maxMoves / 4));
    const chooser = new Chooser(this.seed, biasedMoves);
    for (let at = this.skipped; ; at++) {
      const { step, turn } = await this.#look(state);
      this.steps.push(step);
      if (request.views && game.view) step.views = await this.#views(state, seats);
      if (at < limit && at < given.length) {
        step.move = encode(given[at]);
        await this.#applyGiven(state, given[at], turn);
        continue;
      }
      const mover = at < limit ? this.#nextMover(step, turn, at) : undefined;
      if (mover === undefined) {
        if (game.legal && turn.moves.length === 0) return game.result(state);
        if (!request.bots) this.#end = { state, turn };
        return game.legal ? null : JSON.parse(step.result);
      }
      if (this.#playerAt(mover) !== 'random') {
        state = await this.#letBotMove(state, at, mover, turn);
        continue;
      }
      const moves = game.anySeat ? movesOf(mover, turn) : turn.moves;
      let move = moves[chooser.index(moves, game.anySeat ? String(mover) : step.seat, at)];
      if (turn.hasRanges) move = chooser.withAmounts(move, at);
      step.move = encode(wrap(move, mover, turn.seat));
      await this.#apply(state, move, mover);
    }
  }

  /**
   * Returns the game after the move. It starts over if the bot has disturbed it.
   * @type {(state: unknown, at: number, mover: number, turn: Turn) => Promise<unknown>}
   */
  async #letBotMove(state, at, mover, turn) {
    const step = this.steps[at - this.skipped];
    step.move = await this.#askBot(state, this.#playerAt(mover), at, mover, turn);
    const here = await this.#turnAt(step, state, []);
    if (!here) state = await this.#start();
    await this.#replay(state, here ? [JSON.parse(step.move)] : this.#moves(), here);
    return state;
  }

  /** @type {(state: unknown, seats: number) => Promise<string>} */
  async #views(state, seats) {
    const { game } = this;
    const views = [];
    for (const seat of [...Array(seats).keys(), ...(game.spectators ? [null] : [])]) {
      const view = (await game.view?.(state, seat)) ?? null;
      const hidden = game.hidden && [...(await game.hidden(state, seat))];
      views.push(encode({ seat, view, hidden }));
    }
    return `[${views.join()}]`;
  }

  /** Offers each illegal move in one game, which starts over whenever it is disturbed. */
  async #attemptAll() {
    const outcomes = [];
    let [state, made] = [/** @type {unknown} */ (undefined), -1];
    for (const { after: at, move } of this.request.attempts) {
      if (made < 0) [state, made] = [await this.#start(), 0];
      await this.#replay(state, this.given.slice(made, at));
      made = at;
      const tried = this.#resolve(move, await this.#turn(state));
      let outcome = '{}';
      // An engine that does not repeat itself may be somewhere else, where the move is legal
      // or other seats are on turn.
      if (typeof tried !== 'string' && !tried.isListed) {
        const before = await this.#snapshot(state);
        const after = await this.#apply(state, tried.move, tried.mover).then(
          () => undefined,
          () => this.#snapshot(state),
        );
        if (after !== before) [outcome, made] = [join(after ? { before, after } : ACCEPTED), -1];
      }
      outcomes.push(outcome);
    }
    return outcomes;
  }

  /** @type {(state: unknown) => Promise<string>} */
  async #snapshot(state) {
    try {
      const { position, moves, result } = (await this.#look(state)).step;
      return join(moves ? { position, moves } : { position, result });
    } catch (error) {
      return encode({ error: describe(error) });
    }
  }

  /**
   * `turn` is that at the start, if it is known.
   * @type {(state: unknown, moves: unknown[], turn?: Turn) => Promise<void>}
   */
  async #replay(state, moves, turn) {
    for (const move of moves) {
      await this.#applyGiven(state, move, turn ?? (await this.#turn(state)));
      turn = undefined;
    }
  }

  /** Asks each bot in a second game, which starts over whenever a bot disturbs it. */
  async #addBotMoves() {
    const { steps, request } = this;
    const names = [...this.bots.keys()].filter(
      (name) => !request.skip_bots?.includes(name) && this.#canAsk(name),
    );
    if (names.length === 0) return;
    const moves = this.#moves();
    let [state, made] = [await this.#start(), 0];
    for (const [at, step] of steps.entries()) {
      /** @type {Encoded} */
      const answers = {};
      for (const name of names) {
        let turn = await this.#turnAt(step, state, moves.slice(made, at));
        if (!turn) state = await this.#start();
        turn ??= await this.#turnAt(step, state, moves.slice(0, at), true);
        // Renuncio has a check of its own for an engine that does not repeat itself.
        if (!turn) return;
        made = at;
        const movers = this.#movers(step, turn);
        if (movers.length === 0) break;
        const mover = movers.find((seat) => seat === unwrap(moves[at]).$seat) ?? movers[0];
        answers[name] = await this.#askBot(state, name, at, mover, turn)
          .then((move) => join({ move }))
          .catch((error) => encode({ error: describe(error) }));
      }
      step.bots = join(answers);
    }
  }

  /**
   * The turn after `moves`, if they lead to the position of `step`. Fields that differ
   * though no bot has seen the game, such as an id, are passed over.
   * @type {(step: Encoded, state: unknown, moves: unknown[], isFresh?: boolean) =>
   *   Promise<Turn | undefined>}
   */
  async #turnAt(step, state, moves, isFresh = false) {
    try {
      await this.#replay(state, moves);
      const { step: here, turn } = await this.#look(state);
      if (here.position === step.position) return turn;
      const [ours, theirs] = [JSON.parse(here.position), JSON.parse(step.position)];
      const names = Object.keys({ ...ours, ...theirs });
      const differing = names.filter((name) => encode(ours[name]) !== encode(theirs[name]));
      if (isFresh && here.moves === step.moves) {
        for (const name of differing) this.#unsteady.add(name);
      }
      return differing.every((name) => this.#unsteady.has(name)) ? turn : undefined;
    } catch {
      return undefined;
    }
  }

  /**
   * `botFromView` needs the legal moves. With no list, Renuncio asks it by `game.move`.
   * @type {(name: string) => boolean}
   */
  #canAsk(name) {
    return Boolean(this.game.legal) || this.bots.get(name) !== null;
  }

  /**
   * The bot's move, as JSON.
   * @type {(state: unknown, name: string, at: number, mover: number, turn: Turn) => Promise<string>}
   */
  async #askBot(state, name, at, mover, turn) {
    const bot = this.bots.get(name);
    if (bot === undefined) throw new RefusedError(`this game has no bot \`${name}\``);
    const engineChance = chance;
    chance = new Chance(`bot ${this.seed} ${at}`);
    try {
      const move = bot
        ? await bot(state, ...this.#told(mover))
        : await this.#moveFromView(state, mover, movesOf(mover, turn));
      return encode(wrap(move ?? null, mover, turn.seat));
    } finally {
      chance = engineChance;
    }
  }

  /**
   * The bot gets only copies, so it cannot disturb the game.
   * @type {(state: unknown, seat: number, legal: unknown[]) => Promise<unknown>}
   */
  async #moveFromView(state, seat, legal) {
    const { game } = this;
    if (!game.view) throw new RefusedError('`botFromView` needs a `view` to move from');
    const [view, moves] = JSON.parse(encode([await game.view(state, seat), legal]));
    return game.botFromView?.(view, seat, moves);
  }
}

/**
 * The engine's own object for a move that came as JSON, in a list, or an empty list.
 * @type {(given: unknown, moves: unknown[]) => unknown[]}
 */
function find(given, moves) {
  if (moves.includes(given)) return [given];
  const objects = moves.filter((move) => typeof move === 'object');
  const text = encode(given);
  // A move nearly always comes back with its keys in the order in which it went.
  const index = text.includes(RANGE) ? -1 : objects.findIndex((move) => encode(move) === text);
  if (index >= 0) return [objects[index]];
  for (const move of objects) {
    /** @type {number[]} */
    const amounts = [];
    if (covers(JSON.parse(encode(move)), given, amounts)) return [fill(move, amounts)];
  }
  return [];
}

/** @type {(part: any) => boolean} */
const isRange = (part) =>
  part?.$min !== undefined && part.$max !== undefined && Object.keys(part).length === 2;

/**
 * The ends of each range, in the order in which they are written.
 * @type {(move: unknown) => number[][]}
 */
function rangesIn(move) {
  /** @type {(part: any) => number[][]} */
  const within = (part) => {
    if (isRange(part)) return [[Math.ceil(part.$min), Math.floor(part.$max)]];
    return typeof part === 'object' && part ? Object.values(part).flatMap(within) : [];
  };
  const text = encode(move);
  return text.includes(RANGE) ? within(JSON.parse(text)) : [];
}

/**
 * Adds to `amounts` the number that `given` has in place of each range.
 * @type {(pattern: any, given: any, amounts: number[]) => boolean}
 */
function covers(pattern, given, amounts) {
  if (isRange(pattern)) {
    amounts.push(given);
    return Number.isInteger(given) && given >= pattern.$min && given <= pattern.$max;
  }
  if (typeof pattern !== 'object' || typeof given !== 'object' || !pattern || !given) {
    return pattern === given;
  }
  const keys = Object.keys(pattern);
  return (
    Array.isArray(pattern) === Array.isArray(given) &&
    keys.length === Object.keys(given).length &&
    keys.every((key) => Object.hasOwn(given, key) && covers(pattern[key], given[key], amounts))
  );
}

/**
 * A copy with the next of `amounts` in place of each range. The rest stays the engine's own.
 * @type {(move: any, amounts: number[]) => unknown}
 */
function fill(move, amounts) {
  if (isRange(move)) return amounts.shift();
  if (typeof move !== 'object' || !encode(move).includes(RANGE)) return move;
  if (Array.isArray(move)) return move.map((part) => fill(part, amounts));
  if (move.toJSON || move[Symbol.iterator]) return fill(JSON.parse(encode(move)), amounts);
  const fields = Object.entries(move).map(([key, part]) => [key, fill(part, amounts)]);
  return Object.setPrototypeOf(Object.fromEntries(fields), Object.getPrototypeOf(move));
}

/**
 * Chooses moves with a bias that changes from seed to seed.
 *
 * Even chances seldom make a long game or a rare move. So a seed favours some moves, or some kinds
 * of move (`raise 50` and `raise 75` are one kind), or one end of the list for each seat.
 */
class Chooser {
  /** @type {Map<string, number>} */
  #likings = new Map();
  #rolled = 0;

  /**
   * @param {string} seed
   * @param {number} biasedMoves
   */
  constructor(seed, biasedMoves) {
    this.seed = seed;
    this.roll = generator(`moves ${seed}`);
    this.weigh = [null, this.#byMove, this.#byKind, this.#byPlace][Math.floor(this.roll() * 4)];
    this.biasedMoves = biasedMoves;
  }

  /** @type {(moves: unknown[], seat: string, at: number) => number} */
  index(moves, seat, at) {
    let roll = 0;
    // Rolled for every move, so that a game goes on alike from any of its own starts.
    for (; this.#rolled <= at; this.#rolled++) roll = this.roll();
    if (!this.weigh || moves.length === 1 || at >= this.biasedMoves) {
      return Math.floor(roll * moves.length);
    }
    const weights = this.weigh(moves, seat);
    let rest = roll * weights.reduce((sum, weight) => sum + weight);
    const index = weights.findIndex((weight) => (rest -= weight) < 0);
    return index < 0 ? moves.length - 1 : index;
  }

  /**
   * Faults gather at the ends of a range, and small amounts keep a game going.
   * @type {(move: unknown, at: number) => unknown}
   */
  withAmounts(move, at) {
    const roll = generator(`amounts ${this.seed} ${at}`);
    const amounts = rangesIn(move).map(([least, most]) => {
      const small = least + Math.floor((most - least + 2) ** roll()) - 1;
      const any = least + Math.floor(roll() * (most - least + 1));
      const choices = [least, least, least + 1, most - 1, most, small, small, small, any];
      return Math.max(least, Math.min(choices[Math.floor(roll() * choices.length)], most));
    });
    return fill(move, amounts);
  }

  /**
   * From 1 to 64, and fixed by the seed.
   * @param {string} name
   */
  #liking(name) {
    const liking = this.#likings.get(name) ?? 64 ** generator(`${this.seed} ${name}`)();
    this.#likings.set(name, liking);
    return liking;
  }

  /** @type {(moves: unknown[], seat: string) => number[]} */
  #byMove(moves) {
    return moves.map((move) => this.#liking(encode(move)));
  }

  /** @type {(moves: unknown[], seat: string) => number[]} */
  #byKind(moves) {
    const kinds = moves.map((move) => encode(move).replace(/\d+/g, ''));
    const counts = new Map();
    for (const kind of kinds) counts.set(kind, (counts.get(kind) ?? 0) + 1);
    return kinds.map((kind) => this.#liking(kind) / counts.get(kind));
  }

  /** @type {(moves: unknown[], seat: string) => number[]} */
  #byPlace(moves, seat) {
    const slope = (this.#liking(seat) / 8) ** (3 / moves.length);
    return moves.map((_, place) => slope ** place);
  }
}
