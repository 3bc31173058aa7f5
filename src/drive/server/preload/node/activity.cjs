// Tells when the server has nothing left to do, and whether it has written to a client.

'use strict';

const { createHook } = require('node:async_hooks');
const { access } = require('node:fs');
const net = require('node:net');
const { setImmediate } = require('node:timers');
const { Worker } = require('node:worker_threads');

const { before } = require('./hook.cjs');
const time = require('./time.cjs');
const timers = require('./timers.cjs');

/** How long another service, such as a database, is given to reply. */
const REPLY_PATIENCE_MS = 5000;
/** Work of these kinds is over once the microtasks have run, or else waits for the clock. */
const INSTANT_WORK = new Set(['PROMISE', 'TickObject', 'Microtask', 'Timeout']);
/** Where tsx tells its parent process which files it loads. */
const TSX_SOCKET = /\/tsx-[^/]+\/\d+\.pipe$/;

let callbacksRun = 0;
let workStarted = 0;
let writeCount = 0;
/** A zlib stream goes back to the thread pool with no hook to say so. */
let hasCompressed = false;
/** WebAssembly is compiled outside the thread pool. The first `fetch` waits for some. */
let compiling = 0;
/** A loader, such as tsx's, finds and compiles modules in a thread of Node's own. */
let isImporting = false;

/** @type {WeakSet<net.Socket>} */
const outgoing = new WeakSet();
/** @type {WeakSet<net.Socket>} */
const ignored = new WeakSet();
/** Outgoing sockets that are owed a reply, and since when. @type {Map<net.Socket, number>} */
const awaited = new Map();

const writes = () => writeCount;

/** @param {net.Socket} socket */
function ignore(socket) {
  ignored.add(socket);
}

function awaitsReply() {
  for (const [socket, since] of awaited) {
    const isOverdue = time.real() - since > REPLY_PATIENCE_MS;
    if (isOverdue || socket.destroyed) awaited.delete(socket);
    // One that has never replied, such as a log collector, is not waited for again.
    if (isOverdue && socket.bytesRead === 0) ignore(socket);
  }
  return awaited.size > 0;
}

/**
 * Goes once through the thread pool and the event loop, and says whether anything else ran.
 * The pool has one thread, so what was queued before is done by then.
 * @returns {Promise<boolean>}
 */
function turnLoop() {
  const ownCallbacks = 2;
  const expected = callbacksRun + ownCallbacks;
  return new Promise((resolve) => {
    access('/', () => setImmediate(() => resolve(callbacksRun !== expected)));
  });
}

async function idle() {
  for (;;) {
    if (await turnLoop()) continue;
    if (compiling === 0 && !isImporting && !awaitsReply()) return;
    await timers.sleepReally(1);
  }
}

/** Runs `callback` as the event loop would, and waits for the work that it starts.
 * @param {() => void} callback */
async function finish(callback) {
  setImmediate(callback);
  const ran = new Promise((resolve) => setImmediate(resolve));
  const started = workStarted;
  await ran;
  if (workStarted !== started || hasCompressed) await idle();
}

/** @param {net.Socket & { server?: net.Server }} socket */
function noticeWrite(socket) {
  if (ignored.has(socket)) return;
  workStarted++;
  if (outgoing.has(socket)) awaited.set(socket, time.real());
  else if (socket.server) writeCount++;
}

function watchCompiling() {
  /** @type {any} */
  const assembly = Reflect.get(globalThis, 'WebAssembly');
  for (const method of assembly ? ['compile', 'instantiate'] : []) {
    const original = assembly[method];
    assembly[method] = (/** @type {unknown[]} */ ...args) => {
      workStarted++;
      compiling++;
      return original(...args).finally(() => compiling--);
    };
  }
}

/** Node holds on to the loaders' thread for just as long as it waits for an answer. */
function watchImports() {
  for (const method of ['ref', 'unref']) {
    before(Worker.prototype, method, (worker) => {
      if (worker.constructor.name !== 'InternalWorker') return;
      workStarted++;
      isImporting = method === 'ref';
    });
  }
}

/** @param {(service: string) => void} noteService */
function install(noteService) {
  process.env.UV_THREADPOOL_SIZE = '1';
  createHook({
    init(_id, type) {
      hasCompressed ||= type === 'ZLIB';
      if (!INSTANT_WORK.has(type)) workStarted++;
    },
    before() {
      callbacksRun++;
    },
  }).enable();
  watchCompiling();
  watchImports();

  const sockets = net.Socket.prototype;
  for (const method of ['_write', '_writev', '_final', '_destroy']) {
    before(sockets, method, noticeWrite);
  }
  before(sockets, 'connect', (/** @type {net.Socket} */ socket, args) => {
    const [target] = args.flat();
    const file = target?.path ?? target;
    if (typeof file === 'string' && TSX_SOCKET.test(file)) return ignore(socket);
    outgoing.add(socket);
    awaited.set(socket, time.real());
    before(socket, 'push', () => awaited.delete(socket));
    socket.prependOnceListener('connect', () => {
      if (socket.writableLength === 0) awaited.delete(socket);
      const { remoteAddress, remotePort } = socket;
      noteService(`the service at ${remotePort ? `${remoteAddress}:${remotePort}` : `'${file}'`}`);
    });
  });
}

module.exports = { finish, idle, ignore, install, writes };
