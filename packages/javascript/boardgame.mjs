// Makes a `Game` for `serve` from a game of boardgame.io. Each move goes through the framework's own
// reducer, as on its server, so phases, stages, hooks and plugins are the real ones.

import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { movesIn, parseMatch } from './boardgame-log.mjs';
import { values } from './renuncio.mjs';

/**
 * boardgame.io's state of one match.
 * @typedef {{G: any, ctx: any, plugins: Record<string, any>, deltalog?: any[]}} Match
 */

/**
 * A move's name and its arguments, as `['bid', 3]`. An event is `['events.endTurn']`.
 * @typedef {[string, ...any[]]} Move
 */

/**
 * What `ctx` leaves out is as when a turn of its `phase` begins. `plugins` has the data of each by name.
 * @typedef {{G: any, ctx?: any, plugins?: object}} Parts
 */

/** @typedef {import('./renuncio.mjs').Game<Match, Move>} Game */

/**
 * @typedef {object} Options
 * @property {number | string} [seats] The number of players, or the id of the decision that holds
 *   it. The default is the game's `minPlayers`, or 2.
 * @property {() => unknown} [setupData] What `setup` gets as its second argument.
 * @property {(match: Match) => Record<string, any>} [position] The fields of the position, in place
 *   of those of `G` with `ctx`. `seat` is added unless it is among them.
 * @property {(position: any) => Parts} [load] The way back from your `position`.
 * @property {boolean} [fillsCtx] Whether a position that has no more of `ctx` than its `phase`, as
 *   a document's does, may be loaded.
 */

const EVENT = 'events.';
const OURS = ['seat', 'ctx', 'plugins'];

/**
 * Any other field of `options` replaces that of the `Game`, as `result` or `bot` may.
 *
 * @param {any} definition What you give to boardgame.io's `Client` or `Server`.
 * @param {Options & Partial<Omit<Game, keyof Options>>} [options]
 * @returns {Game}
 */
export function boardgame(definition, options = {}) {
  const {
    seats = definition?.minPlayers ?? 2,
    setupData,
    position,
    load,
    fillsCtx,
    ...own
  } = options;
  const engine = new Engine(definition, setupData);
  const unpack = load ?? (position ? undefined : (/** @type {any} */ at) => partsOf(at, fillsCtx));
  const fields = position ?? ((/** @type {Match} */ match) => engine.fieldsOf(match));
  /** @type {Game} */
  const game = {
    anySeat: true,
    spectators: true,
    seats: ({ ctx }) => ctx.numPlayers,
    new: (seed) => engine.start(seed, countOf(seats)),
    legal: definition.ai?.enumerate && ((match, seat) => engine.enumerate(match, seat)),
    apply: (match, move, seat) => engine.apply(match, move, seat),
    position: (match) => ({ seat: seatOf(match.ctx), ...fields(match) }),
    result: ({ ctx }) => ctx.gameover,
    view: (match, seat) => engine.view(match, seat),
    load: unpack && ((at, seed) => engine.load(unpack(at), at.seat, seed, countOf(seats))),
    read: async (text) => [await recordOf(text, game, engine, seats)],
    ...own,
  };
  return game;
}

/** @type {(seats: number | string) => number} */
function countOf(seats) {
  const count = typeof seats === 'string' ? values[seats] : seats;
  if (Number.isInteger(count) && count > 0) return count;
  throw `\`seats\` is ${JSON.stringify(seats)}, which is no number of players, nor a decision with one`;
}

/** @type {(ctx: any) => number | number[] | null} */
function seatOf({ gameover, activePlayers, currentPlayer }) {
  if (gameover !== undefined) return null;
  return activePlayers ? Object.keys(activePlayers).map(Number) : Number(currentPlayer);
}

/** @type {(seat: any) => number[]} */
const listOf = (seat) => [seat ?? []].flat().sort((a, b) => a - b);

/** No document would state this private field. @type {(ctx: any) => boolean} */
const isWhole = (ctx) => ctx?._prevActivePlayers !== undefined;

/** @type {(position: any, fillsCtx?: boolean) => Parts} */
function partsOf({ ctx, plugins, ...G }, fillsCtx) {
  // A guess at the turn's number, or at the moves made in it, may play a game that is not the maker's.
  if (!isWhole(ctx) && !fillsCtx) {
    throw 'the position lacks the whole `ctx`, so `boardgame` needs `fillsCtx` or a `load`';
  }
  delete G.seat;
  return { G, ctx, plugins };
}

/** The copy that the game itself uses, which is beside the adapter even if this package is not. */
function requireFramework() {
  for (const place of [resolve(process.argv[1] ?? ''), resolve('adapter'), import.meta.url]) {
    const require = createRequire(place);
    try {
      require.resolve('boardgame.io/internal');
    } catch {
      continue;
    }
    return require('boardgame.io/internal');
  }
  throw new Error('boardgame.io is not installed beside the adapter, or in the current folder');
}

/** One game's rules, run by the framework. */
class Engine {
  /**
   * @param {any} definition
   * @param {Options['setupData']} setupData
   */
  constructor(definition, setupData) {
    if (!definition?.moves && !definition?.phases && !definition?.turn) {
      throw new TypeError('`boardgame` needs the object that has your `moves`, `phases` or `turn`');
    }
    this.framework = requireFramework();
    this.game = this.framework.ProcessGameConfig({ ...definition, disableUndo: true });
    this.reduce = this.framework.CreateGameReducer({ game: this.game });
    this.filter = this.framework.getFilterPlayerView(this.game);
    this.setupData = setupData;
  }

  /** @type {(seed: string, numPlayers: number) => Match} */
  start(seed, numPlayers) {
    const setupData = this.setupData?.();
    const complaint = this.game.validateSetupData?.(setupData, numPlayers);
    if (complaint !== undefined) throw `\`validateSetupData\` says: ${complaint}`;
    return this.framework.InitializeGame({ game: { ...this.game, seed }, numPlayers, setupData });
  }

  /** @type {(parts: Parts, seat: any, seed: string, numPlayers: number) => Match} */
  load({ G, ctx: given = {}, plugins = {} }, seat, seed, numPlayers) {
    const match = this.start(seed, given.numPlayers ?? numPlayers);
    const ctx = isWhole(given)
      ? given
      : { ...this.#turnOf(G, { ...match.ctx, ...given }, listOf(seat)), ...given };
    if (!isDeepStrictEqual(listOf(seatOf(ctx)), listOf(seat))) {
      throw `\`ctx\` does not put ${JSON.stringify(seat)} on turn`;
    }
    // A log's start comes with the whole state of its generator.
    const random = seed.startsWith('{"seed":') ? JSON.parse(seed) : { seed };
    for (const [name, data] of Object.entries({ ...plugins, random })) {
      match.plugins[name] = { data };
    }
    return { ...match, G, ctx, deltalog: [] };
  }

  /**
   * The `ctx` of a turn that begins in this phase, with only these seats still to move.
   * @type {(G: any, ctx: any, seats: number[]) => object}
   */
  #turnOf(G, { phase, numPlayers }, seats) {
    // A game without the hooks, which would change `G`.
    const { order, activePlayers: stages } =
      this.game.phases?.[phase]?.turn ?? this.game.turn ?? {};
    const turn = { order, activePlayers: stages };
    const game = { setup: () => G, turn, phases: phase ? { [phase]: { start: true, turn } } : {} };
    const { ctx } = this.framework.InitializeGame({ game, numPlayers });
    if (ctx.activePlayers) {
      const staying = Object.entries(ctx.activePlayers).filter(([id]) =>
        seats.includes(Number(id)),
      );
      return { ...ctx, activePlayers: Object.fromEntries(staying) };
    }
    const currentPlayer = String(seats[0]);
    return {
      ...ctx,
      currentPlayer,
      playOrderPos: ctx.playOrder.map(String).indexOf(currentPlayer),
    };
  }

  /** @type {(match: Match, seat: number) => Move[]} */
  enumerate({ G, ctx }, seat) {
    if (ctx.gameover !== undefined) return [];
    return [...this.game.ai.enumerate(G, ctx, String(seat))].map((one) => {
      const { type, args = [] } = one.payload ?? { type: one.move ?? one.event, args: one.args };
      const isEvent = one.type === 'GAME_EVENT' || 'event' in one;
      return [isEvent ? EVENT + type : type, ...(Array.isArray(args) ? args : [args])];
    });
  }

  /** @type {(match: Match, move: Move, seat: number) => void} */
  apply(match, move, seat) {
    if (!Array.isArray(move) || typeof move[0] !== 'string') {
      throw 'a move is a list of a name and its arguments, as ["bid", 3]';
    }
    const [name, ...args] = move;
    const isEvent = name.startsWith(EVENT);
    const type = isEvent ? name.slice(EVENT.length) : name;
    const payload = { type, args, playerID: String(seat) };
    const action = { type: isEvent ? 'GAME_EVENT' : 'MAKE_MOVE', payload };
    // The framework counts moves inside `ctx`, even those that it then refuses.
    const before = { ...match, ctx: JSON.parse(JSON.stringify(match.ctx)) };
    const [after, complaint] = quietly(() => this.reduce(before, action));
    if (after.transients) throw `boardgame.io refused it: ${complaint}`;
    // It passes over an event that it does not allow, such as `endTurn` before `minMoves`.
    if (isEvent && after.G === match.G && JSON.stringify(after.ctx) === JSON.stringify(match.ctx)) {
      throw `boardgame.io ignored the event \`${type}\``;
    }
    Object.assign(match, after);
  }

  /** @type {(match: Match) => Record<string, any>} */
  fieldsOf({ G, ctx, plugins }) {
    const taken = OURS.find((name) => Object.hasOwn(G, name));
    if (taken || typeof G !== 'object' || Array.isArray(G)) {
      throw `\`G\` ${taken ? `has a field \`${taken}\`` : 'is no object'}, so \`boardgame\` needs a \`position\``;
    }
    return { ...G, ctx, plugins: this.#dataOf(plugins) };
  }

  /**
   * That of the game's own plugins, by name.
   * @type {(plugins: Match['plugins']) => object | undefined}
   */
  #dataOf(plugins) {
    /** @type {string[]} */
    const names = this.game.pluginNames;
    if (names.length === 0) return undefined;
    return Object.fromEntries(names.map((name) => [name, plugins[name]?.data]));
  }

  /**
   * What the server's update holds for one client. The arguments of the last move are part of it,
   * unless the move has `redact`.
   * @type {(match: Match, seat: number | null) => object}
   */
  view(match, seat) {
    const playerID = seat === null ? null : String(seat);
    const [, seen, log = []] = this.filter(playerID, { type: 'update', args: ['', match] }).args;
    const { action, metadata } = log[0] ?? {};
    const last = action?.type === 'MAKE_MOVE' ? { args: action.payload.args, metadata } : undefined;
    const G = typeof seen.G === 'object' && !Array.isArray(seen.G) ? seen.G : { G: seen.G };
    return { ...G, plugins: this.#dataOf(seen.plugins), $log: last };
  }
}

/**
 * The framework prints a line for each move that it refuses, and thousands are tried.
 * @type {(run: () => any) => [any, string]}
 */
function quietly(run) {
  const { error } = console;
  let complaint = '';
  console.error = (...words) => (words[0] === 'ERROR:' ? (complaint = words[1]) : error(...words));
  try {
    return [run(), complaint];
  } finally {
    console.error = error;
  }
}

/** @type {(text: string, game: Game, engine: Engine, seats: number | string) => Promise<object>} */
async function recordOf(text, game, engine, seats) {
  const { log, initialState, state, numPlayers = countOf(seats), seed } = parseMatch(text);
  if (typeof seats !== 'string' && numPlayers !== seats) {
    throw `the match has ${numPlayers} players, and \`seats\` is ${seats}`;
  }
  const moves = movesIn(log, EVENT);
  const fresh = engine.start(seed ?? '0', numPlayers);
  /** @type {Record<string, unknown>} */
  const record = { seed: seed ?? '0', moves };
  if (typeof seats === 'string') record.values = { [seats]: numPlayers };
  if (state?.ctx?.gameover !== undefined) record.result = await game.result(state);
  if (initialState && !isDeepStrictEqual(JSON.parse(JSON.stringify(fresh.G)), initialState.G)) {
    if (!game.load) throw 'the seed does not give the start of the match, and there is no `load`';
    record.position = await game.position(initialState);
    record.seed = JSON.stringify({ seed, ...initialState.plugins.random?.data });
  }
  const isSeeded = seed !== undefined;
  requireRepeatable(engine, initialState ?? fresh, moves, isSeeded);
  if (!initialState && !isSeeded && fresh.plugins.random.data.prngstate) throw NEEDS_SEED;
  return record;
}

const NEEDS_SEED = 'the game draws by chance, so its log needs the `initialState` or the `seed`';

/**
 * With other dice a replay would blame moves that were legal.
 * @type {(engine: Engine, start: Match, moves: {seat?: number, move: Move}[], isSeeded: boolean) => void}
 */
function requireRepeatable(engine, start, moves, isSeeded) {
  const [match, { random }] = [{ ...start }, Math];
  let isUnseeded = false;
  Math.random = () => ((isUnseeded = true), random());
  try {
    for (const { seat, move } of moves) engine.apply(match, move, seat ?? match.ctx.currentPlayer);
  } catch {
    // The replay itself reports a move that is refused.
  } finally {
    Math.random = random;
  }
  if (isUnseeded)
    throw 'a move draws on `Math.random` and not on `random`, which no log can repeat';
  if (!isSeeded && match.plugins.random?.data?.prngstate) throw NEEDS_SEED;
}
