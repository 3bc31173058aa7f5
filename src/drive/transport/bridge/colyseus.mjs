// Renuncio's bridge to Colyseus: one client of one room, behind JSON lines.
// It uses the project's own client library, so that it speaks the server's version.
import { ClientRequest } from 'node:http';
import { createInterface } from 'node:readline';

/**
 * @typedef {{ room?: string, id?: string, reconnect?: string, method?: string, join?: object }} Options
 * @typedef {{ url: string, headers: object, auth?: { token?: string }, options?: Options }} Connect
 * @typedef {{ type?: string | number, message?: unknown, request?: boolean, leave?: boolean }} Frame
 * @typedef {{ frame?: Frame, text?: string, hex?: string }} Send
 * @typedef {import('ws').WebSocket} Socket
 */

const OPTIONS = ['room', 'id', 'reconnect', 'method', 'join'];
const METHODS = ['joinOrCreate', 'join', 'create'];
/** The client of Colyseus 0.17 and later, and that of earlier releases. */
const [SDK, OLD_SDK] = ['@colyseus/sdk', 'colyseus.js'];
/** The most that `setTimeout` takes. A step has a timeout of its own. */
const NEVER_MS = 2 ** 31 - 1;

// Stdout is the protocol's.
console.log = console.info = console.error;
// The library then falls back on `ws`, which can ping and can hang up with no goodbye.
Reflect.deleteProperty(globalThis, 'WebSocket');

/** @param {object} line */
function say(line) {
  process.stdout.write(`${JSON.stringify(line)}\n`);
}

/** @param {string} cause @returns {never} */
function fail(cause) {
  console.error(cause);
  process.exit(1);
}

/** Bytes become `{hex}`, and mark the frame as one that a watch cannot read. @param {object} frame */
function sayFrame(frame) {
  let opaque = false;
  /** @this {Record<string, unknown>} @param {string} key @param {unknown} value */
  function plain(key, value) {
    const raw = this[key];
    if (raw instanceof Uint8Array) {
      opaque = true;
      return { hex: Buffer.from(raw).toString('hex') };
    }
    if (raw instanceof Map) return Object.fromEntries(raw);
    if (raw instanceof Set) return [...raw];
    return typeof value === 'bigint' ? String(value) : value;
  }
  say({ op: 'frame', frame: JSON.parse(JSON.stringify(frame, plain)), opaque });
}

/** The library keeps the headers of its requests and of its upgrade to itself. */
function tellHeaders() {
  ClientRequest.prototype.emit = new Proxy(ClientRequest.prototype.emit, {
    apply(emit, request, args) {
      if (['response', 'upgrade'].includes(args[0])) {
        const fields = Object.entries(args[1].headers);
        const headers = fields.map(([name, value]) => [name, [value].flat().join(', ')]);
        say({ op: 'aside', headers: Object.fromEntries(headers) });
      }
      return Reflect.apply(emit, request, args);
    },
  });
  const { fetch } = globalThis;
  globalThis.fetch = async (url, options) => {
    const response = await fetch(url, { ...options, redirect: 'manual' });
    const cookies = { 'set-cookie': response.headers.getSetCookie().join(', ') };
    say({ op: 'aside', headers: { ...Object.fromEntries(response.headers), ...cookies } });
    return response;
  };
}

async function loadLibrary() {
  for (const library of [SDK, OLD_SDK]) {
    try {
      return { library, Client: (await import(library)).Client };
    } catch (error) {
      const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
      const isAbsent = code === 'ERR_MODULE_NOT_FOUND' && message.includes(`'${library}'`);
      if (!isAbsent) fail(`cannot load ${library}: ${message}`);
    }
  }
  return fail(`install ${SDK} in this folder, or ${OLD_SDK} for Colyseus 0.16`);
}

/** @param {Connect} request */
async function join({ url, headers, auth, options = {} }) {
  const { room, id, reconnect, method = METHODS[0], join = {} } = options;
  const odd = Object.keys(options).find((key) => !OPTIONS.includes(key));
  if (odd) fail(`unknown option \`${odd}\`: the options are ${OPTIONS.join(', ')}`);
  if (!METHODS.includes(method)) fail(`\`method\` is one of ${METHODS.join(', ')}`);
  if (!room && !id && !reconnect)
    fail('`connects` needs `options` with `room`, `id` or `reconnect`');
  const { library, Client } = await loadLibrary();
  // A room's `publicAddress` must not lead away from the server under test.
  const { hostname, port } = new URL(url);
  const urlBuilder = (/** @type {URL} */ to) => Object.assign(to, { hostname, port }).href;
  const client = new Client(url, { headers, urlBuilder });
  client.http.authToken = auth?.token;
  client.consumeSeatReservation = new Proxy(client.consumeSeatReservation, {
    apply(consume, self, args) {
      const [seat] = args;
      const needed = seat?.room ? OLD_SDK : SDK;
      if (seat?.sessionId && needed !== library)
        fail(`this server's client is ${needed}: install it in place of ${library}`);
      const metadata = (seat?.room ?? seat)?.metadata;
      if (metadata) say({ op: 'aside', frame: { metadata } });
      return Reflect.apply(consume, self, args);
    },
  });
  try {
    if (reconnect) return await client.reconnect(reconnect);
    return await (id ? client.joinById(id, join) : client[method](room, join));
  } catch (error) {
    const { code, message } = /** @type {{ code?: number | string, message: string }} */ (error);
    // With no number, no server has answered.
    say(
      typeof code === 'number'
        ? { op: 'refused', code, message }
        : { op: 'closed', error: message },
    );
    return process.exit(0);
  }
}

tellHeaders();
const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const room = await join(JSON.parse((await lines.next()).value));
/** @type {Socket} */
const socket = room.connection.transport.ws;
const { roomId, sessionId, reconnectionToken } = room;
// Only a step reconnects.
if (room.reconnection) room.reconnection.enabled = false;

say({ op: 'connected' });
sayFrame({ joined: { roomId, sessionId, reconnectionToken } });
room.onMessage('*', (/** @type {string} */ type, /** @type {unknown} */ message) =>
  sayFrame({ type, message }),
);
room.onStateChange((/** @type {object} */ state) => sayFrame({ state }));
room.onError((/** @type {number} */ code, /** @type {string} */ message) =>
  sayFrame({ error: { code, message } }),
);
socket.on('close', (code, reason) => say({ op: 'closed', code, reason: String(reason) }));
socket.on('ping', (payload) => {
  say({ op: 'heartbeat' });
  say({ op: 'aside', ping: payload.toString('hex') });
});
// Our own pings are empty.
socket.on('pong', (payload) =>
  say(payload.length ? { op: 'aside', ping: payload.toString('hex') } : { op: 'pong' }),
);

/** @param {Frame} frame */
function ask({ type, message }) {
  if (!room.request) fail('`request` needs the client of Colyseus 0.18');
  room.request(type, message, { timeout: NEVER_MS }).then(
    (/** @type {unknown} */ message) => sayFrame({ response: type, message }),
    (/** @type {Error} */ error) => {
      if (socket.readyState === socket.OPEN)
        sayFrame({ response: type, error: { ...error, message: error.message } });
    },
  );
}

/** @param {Send} request */
function send({ frame, text, hex }) {
  if (!frame) socket.send(text ?? Buffer.from(hex ?? '', 'hex'));
  else if (frame.leave) room.leave();
  else if (frame.type === undefined)
    fail('under Colyseus a client sends {type, message} or {leave: true}');
  else if (frame.request) ask(frame);
  else room.send(frame.type, frame.message);
}

for await (const line of lines) {
  const request = JSON.parse(line);
  if (socket.readyState !== socket.OPEN) continue;
  if (request.op === 'ping') socket.ping();
  else send(request);
}
// Half-closed, so that `closed` tells when the server has seen the drop.
Reflect.get(socket, '_socket').end();
