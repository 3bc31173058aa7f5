// Reads the log that boardgame.io keeps of a match.

/**
 * @typedef {object} Stored
 * @property {any[]} log
 * @property {any} [initialState]
 * @property {any} [state] The last one.
 * @property {number} [numPlayers]
 * @property {string} [seed]
 */

/**
 * The JSON that a server's `db.fetch` gives, or `{log, seed, numPlayers}`, or the bare log.
 * @type {(text: string) => Stored}
 */
export function parseMatch(text) {
  let match;
  try {
    match = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw `a match of boardgame.io is JSON: ${Object(error).message}`;
  }
  if (Array.isArray(match)) match = { log: match };
  const { log, initialState, state } = match ?? {};
  if (!Array.isArray(log) || !log.every((entry) => entry?.action?.payload)) {
    throw 'a match of boardgame.io has a `log`, with an `action` in each entry';
  }
  if (initialState && !(initialState.ctx && initialState.plugins)) {
    throw "the match's `initialState` lacks its `ctx` or its `plugins`";
  }
  const known = initialState ?? state;
  const seed = match.seed ?? known?.plugins?.random?.data?.seed;
  const numPlayers = match.numPlayers ?? known?.ctx?.numPlayers;
  return { log, initialState, state, numPlayers, seed: seed?.toString() };
}

/**
 * What the players did, less what they undid. One action writes several entries under its
 * `_stateID`: its own, and one for each turn, stage or phase that it ended.
 * @type {(log: any[], eventPrefix: string) => {seat?: number, move: [string, ...any[]]}[]}
 */
export function movesIn(log, eventPrefix) {
  const [made, undone] = /** @type {any[][]} */ ([[], []]);
  let next = 0;
  for (const { action, _stateID: id, automatic } of log) {
    if (automatic || id < next) continue;
    if (id !== next++) throw `the log does not say what was done at \`_stateID\` ${next - 1}`;
    const { type, args, playerID } = action.payload;
    if (action.type === 'UNDO') undone.push(...made.splice(-1));
    else if (action.type === 'REDO') made.push(...undone.splice(-1));
    else if (action.type === 'GAME_EVENT') made.push({ move: eventOf(type, args, eventPrefix) });
    else if (args === null)
      throw `the arguments at \`_stateID\` ${id} are redacted: use the server's log`;
    else made.push({ seat: seatOf(playerID), move: [type].concat(args ?? []) });
  }
  return made;
}

/** A client that plays alone has no id. @type {(playerID: any) => number | undefined} */
const seatOf = (playerID) => ((playerID ?? null) === null ? undefined : Number(playerID));

/**
 * The log names what an event ended, and not the event that was sent.
 * @type {(ended: string, arg: any, prefix: string) => [string, ...any[]]}
 */
function eventOf(ended, arg, prefix) {
  if (ended === 'endPhase' && arg?.next) return [`${prefix}setPhase`, arg.next];
  if (ended === 'endStage' && arg) return [`${prefix}setStage`, arg];
  return arg ? [prefix + ended, arg] : [prefix + ended];
}
