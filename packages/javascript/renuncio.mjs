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
 * @typedef {(state: State) => Awaitable<Move>} Bot
 */

/**
 * How to play an engine whose state is an ordinary mutable object. Any function may be async.
 *
 * @template State
 * @template [Move=any]
 * @typedef {object} Game
 * @property {(seed: string) => Awaitable<State>} new Starts a game from a seed, which is a whole
 *   number of up to 64 bits. It also decides `Math.random` and `node:crypto`.
 * @property {(state: State) => Awaitable<Iterable<Move>>} legal The moves of the seat on turn.
 *   There are none once play is over.
 * @property {(state: State, move: Move) => unknown} apply Makes a move in place. It refuses one by
 *   throwing, or by returning false.
 * @property {(state: State) => Awaitable<Record<string, any>>} position The whole game in the
 *   words of the rules document, with the `seat` on turn.
 * @property {(state: State) => unknown} result How the game ended. It is asked when no move is left.
 * @property {number | ((state: State) => Awaitable<number>)} seats
 * @property {number} [maxMoves] A game that takes more moves than this has failed to end.
 * @property {(position: any, seed: string) => Awaitable<State>} [load] Starts from a position, with
 *   a seed for later chance. It throws if it cannot.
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
 * The value in force of each decision, by id. It is filled before any of your functions runs.
 * @type {Record<string, any>}
 */
export const values = {};

const DEFAULT_MAX_MOVES = 2000;
const FLUSH_MS = 5;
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
  for (const name of /** @type {const} */ (['new', 'legal', 'apply', 'position', 'result'])) {
    if (typeof game[name] !== 'function')
      throw new TypeError(`a game needs a function \`${name}\``);
  }
  if (!game.seats) throw new TypeError('a game needs its number of `seats`');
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

/**
 * One text for equal values, whatever the order of their keys.
 * @type {(value: unknown) => string}
 */
function canonical(value) {
  return JSON.stringify(JSON.parse(encode(value)), (_, part) =>
    part?.constructor === Object
      ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
      : part,
  );
}

/** @type {(fields: Encoded) => string} */
function join(fields) {
  const parts = Object.entries(fields).map(([key, text]) => `${JSON.stringify(key)}:${text}`);
  return `{${parts.join()}}`;
}

/** The same for a step, of which there are many. @type {(step: Encoded) => string} */
const joinStep = ({ seat, moves, position, views, move, bots }) =>
  `{"seat":${seat},"moves":${moves},"position":${position}${views ? `,"views":${views}` : ''}` +
  `${move ? `,"move":${move}` : ''}${bots ? `,"bots":${bots}` : ''}}`;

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
 * By name, from the weakest. Each is handed the whole game.
 * @type {(game: Game<any>) => Map<string, Bot<any, unknown>>}
 */
function botsOf(game) {
  const { bot } = game;
  const own = Object.entries(typeof bot === 'function' ? { bot } : (bot ?? {}));
  if (!game.botFromView) return new Map(own);
  /** @type {Bot<any, unknown>} */
  async function fromView(state) {
    if (!game.view) throw new RefusedError('`botFromView` needs a `view` to move from');
    const { seat } = await game.position(state);
    const seen = [await game.view(state, seat), [...(await game.legal(state))]];
    const [view, moves] = JSON.parse(encode(seen));
    return game.botFromView?.(view, seat, moves);
  }
  return new Map([[own.length > 0 ? 'from-view' : 'bot', fromView], ...own]);
}

/** @type {(adapter: Adapter<any>) => string[]} */
function offered(adapter) {
  const games = gamesOf(adapter);
  const play = games.length > 0 ? ['game.play'] : [];
  const move = games.some((game) => game.botFromView) ? ['game.move'] : [];
  return [...new Set([...play, ...move, ...Object.keys(adapter.ops ?? {})])];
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

/** @type {(adapter: Adapter<any>, request: any) => Promise<Encoded>} */
async function reply(adapter, request) {
  const last = lastPlay;
  lastPlay = undefined;
  const { ops = {}, games = {} } = adapter;
  const { op } = request;
  if (op === 'hello') {
    for (const id of Object.keys(values)) delete values[id];
    Object.assign(values, request.values);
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
  if (!game.botFromView) throw new RefusedError('this game has no `botFromView`');
  chance = new Chance(String(request.seed));
  return { move: encode(await game.botFromView(request.view, request.seat, request.moves ?? [])) };
}

/** One request for a whole game. */
class Play {
  /** @type {Encoded[]} */
  steps = [];

  /** @type {Set<string>} */
  #unsteady = new Set();

  /**
   * The engine's game and its legal moves, if a later request may go on with them.
   * @type {{state: unknown, moves: unknown[]} | undefined}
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
        from_position: this.request.position ? true : undefined,
        skipped_steps: skipped || undefined,
        takes_attempts: true,
        loads: Boolean(game.load),
        bots: [...this.bots.keys()],
      });
      try {
        await this.#replay(state, given.slice(resumed?.made, skipped), resumed?.moves);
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
    const ours = [this.seed, this.request.position, this.given.slice(0, made.length)];
    const isSame = encode(ours) === encode([last.seed, last.request.position, made]);
    return isSame && made.length <= this.skipped ? { ...last.#end, made: made.length } : undefined;
  }

  #start() {
    const { game, seed, request } = this;
    chance = new Chance(seed);
    if (!request.position) return game.new(seed);
    // A copy, since the engine may keep it and change it.
    if (game.load) return game.load(JSON.parse(JSON.stringify(request.position)), seed);
    throw new RefusedError('the adapter has no `load`, so it cannot start from a position');
  }

  /** @type {(state: unknown, move: unknown) => Promise<void>} */
  async #apply(state, move) {
    if ((await this.game.apply(state, move)) === false) {
      throw new RefusedError(`\`apply\` returned false for ${encode(move)}`);
    }
  }

  /** @type {(state: unknown, given: unknown, moves: unknown[]) => Promise<void>} */
  #applyGiven(state, given, moves) {
    const index = find(given, moves);
    if (index < 0 && this.game.trustsMoves) throw new RefusedError(`${encode(given)} is not legal`);
    return this.#apply(state, index < 0 ? given : moves[index]);
  }

  /** @type {(state: unknown, seats: number) => Promise<unknown>} */
  async #play(state, seats) {
    const { game, request, given } = this;
    const maxMoves = game.maxMoves ?? DEFAULT_MAX_MOVES;
    const limit = Math.min(request.limit ?? maxMoves, Math.max(maxMoves, given.length));
    const players = request.players?.length ? request.players : undefined;
    // The bias stops, or a liking for `pass` could keep a sound game from ending.
    const chooser = new Chooser(this.seed, players ? 0 : Math.min(200, Math.floor(maxMoves / 4)));
    for (let at = this.skipped; ; at++) {
      const position = await game.position(state);
      const moves = [...(await game.legal(state))];
      if (moves.length > 0 && position?.seat === undefined) {
        throw new RefusedError('`position` must return an object with the `seat` on turn');
      }
      const seat = encode(position.seat);
      /** @type {Encoded} */
      const step = { seat, moves: encode(moves), position: encode(position) };
      this.steps.push(step);
      if (request.views && game.view) step.views = await this.#views(state, seats);
      if (at >= limit || (moves.length === 0 && at >= given.length)) {
        if (moves.length === 0) return game.result(state);
        if (!request.bots) this.#end = { state, moves };
        return null;
      }
      const player = players?.[JSON.parse(seat) % players.length] ?? 'random';
      if (at >= given.length && player !== 'random') {
        state = await this.#letBotMove(state, player, at);
        continue;
      }
      const move = at < given.length ? given[at] : moves[chooser.index(moves, seat, at)];
      step.move = encode(move);
      await (at < given.length ? this.#applyGiven(state, move, moves) : this.#apply(state, move));
    }
  }

  /**
   * Returns the game after the move. It starts over if the bot has disturbed it.
   * @type {(state: unknown, name: string, at: number) => Promise<unknown>}
   */
  async #letBotMove(state, name, at) {
    const step = this.steps[at - this.skipped];
    step.move = encode(await this.#askBot(state, name, at));
    const isSound = await this.#leadsTo(step, state, []);
    const moves = isSound ? [JSON.parse(step.move)] : this.#moves();
    if (!isSound) state = await this.#start();
    await this.#replay(state, moves);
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
    const { game, request } = this;
    const outcomes = [];
    let [state, made] = [undefined, -1];
    for (const { after: at, move } of request.attempts) {
      if (made < 0) [state, made] = [await this.#start(), 0];
      await this.#replay(state, this.given.slice(made, at));
      made = at;
      const moves = [...(await game.legal(state))];
      const before = encode({ position: await game.position(state), moves });
      let outcome = '{}';
      // An engine that does not repeat itself may be somewhere else, where the move is legal.
      if (find(move, moves) < 0) {
        const after = await this.#apply(state, move).then(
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
      const moves = [...(await this.game.legal(state))];
      return encode({ position: await this.game.position(state), moves });
    } catch (error) {
      return encode({ error: describe(error) });
    }
  }

  /**
   * `listed` are the legal moves at the start, if they are known.
   * @type {(state: unknown, moves: unknown[], listed?: unknown[]) => Promise<void>}
   */
  async #replay(state, moves, listed) {
    for (const move of moves) {
      await this.#applyGiven(state, move, listed ?? [...(await this.game.legal(state))]);
      listed = undefined;
    }
  }

  /** Asks each bot in a second game, which starts over whenever a bot disturbs it. */
  async #addBotMoves() {
    const { steps, request } = this;
    const names = [...this.bots.keys()].filter((name) => !request.skip_bots?.includes(name));
    if (names.length === 0) return;
    const moves = this.#moves();
    let [state, made] = [await this.#start(), 0];
    for (const [at, step] of steps.entries()) {
      /** @type {Encoded} */
      const answers = {};
      for (const name of step.moves === '[]' ? [] : names) {
        if (!(await this.#leadsTo(step, state, moves.slice(made, at)))) {
          state = await this.#start();
          // Renuncio has a check of its own for an engine that does not repeat itself.
          if (!(await this.#leadsTo(step, state, moves.slice(0, at), true))) return;
        }
        made = at;
        answers[name] = await this.#askBot(state, name, at)
          .then((move) => join({ move: encode(move) }))
          .catch((error) => encode({ error: describe(error) }));
      }
      step.bots = join(answers);
    }
  }

  /**
   * Fields that differ though no bot has seen the game, such as an id, are passed over.
   * @type {(step: Encoded, state: unknown, moves: unknown[], isFresh?: boolean) => Promise<boolean>}
   */
  async #leadsTo(step, state, moves, isFresh = false) {
    try {
      await this.#replay(state, moves);
      const position = encode(await this.game.position(state));
      if (position === step.position) return true;
      const [ours, theirs] = [JSON.parse(position), JSON.parse(step.position)];
      const names = Object.keys({ ...ours, ...theirs });
      const differing = names.filter((name) => encode(ours[name]) !== encode(theirs[name]));
      if (isFresh && encode([...(await this.game.legal(state))]) === step.moves) {
        for (const name of differing) this.#unsteady.add(name);
      }
      return differing.every((name) => this.#unsteady.has(name));
    } catch {
      return false;
    }
  }

  /** @type {(state: unknown, name: string, at: number) => Promise<unknown>} */
  async #askBot(state, name, at) {
    const bot = this.bots.get(name);
    if (!bot) throw new RefusedError(`this game has no bot \`${name}\``);
    const engineChance = chance;
    chance = new Chance(`bot ${this.seed} ${at}`);
    try {
      return await bot(state);
    } finally {
      chance = engineChance;
    }
  }
}

/**
 * Where a move that came as JSON stands among the engine's own objects, or -1.
 * @type {(given: unknown, moves: unknown[]) => number}
 */
function find(given, moves) {
  if (moves.includes(given)) return moves.indexOf(given);
  /** @type {(write: (move: unknown) => string) => number} */
  const findBy = (write) => {
    const text = write(given);
    return moves.findIndex((move) => typeof move === 'object' && write(move) === text);
  };
  // A move nearly always comes back with its keys in the order in which it went.
  const index = findBy(encode);
  return index < 0 ? findBy(canonical) : index;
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
