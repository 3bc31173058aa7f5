// Node loads this before the server, through NODE_OPTIONS. It answers the requests of ../mod.rs.
//
// Every Node process of the command loads it, `npm` too. Only the one that listens is driven.

'use strict';

const { writeFileSync } = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const net = require('node:net');
const path = require('node:path');
const { createInterface } = require('node:readline');
const { isMainThread } = require('node:worker_threads');

const activity = require('./activity.cjs');
const chance = require('./chance.cjs');
const contexts = require('./contexts.cjs');
const limits = require('./limits.cjs');
const time = require('./time.cjs');
const timers = require('./timers.cjs');

/** A long advance reports back this often, so that it is not taken for a hang. */
const LONGEST_ADVANCE_MS = 1000;

/** @typedef {{ op: 'settle' } | { op: 'advance' | 'linger', ms: number } | Seeding} Request */
/** @typedef {{ op: 'seed', numbers: string, ids: string }} Seeding */

/** Fires the timers that are due now, and all that follows from them. */
async function fireDue() {
  while (timers.nextDue() <= time.now()) await activity.finish(timers.fireNext);
}

/** Moves the clock from timer to timer, and stops where a client was told something.
 * @param {number} ms */
async function advance(ms) {
  const end = time.now() + ms;
  const writes = activity.writes();
  const began = time.real();
  while (time.now() < end && activity.writes() === writes) {
    time.moveTo(Math.min(timers.nextDue(), end));
    await fireDue();
    if (time.real() - began > LONGEST_ADVANCE_MS) return;
  }
}

/** @param {Request} request */
async function answer(request) {
  time.stop();
  await limits.awaitStartupChildren();
  if (!limits.lost()) {
    await activity.idle();
    await fireDue();
    if (request.op === 'seed') chance.seed(request);
    if (request.op === 'advance') await advance(request.ms);
    if (request.op === 'linger') {
      const writes = activity.writes();
      await timers.sleepReally(request.ms);
      if (activity.writes() !== writes) limits.lose('it wrote to a client while the clock stood');
    }
  }
  const now = time.now();
  // With no timer, JSON has the infinity as null.
  return {
    now,
    next: Math.max(0, timers.nextDue() - now),
    lost: limits.lost(),
    outside: limits.outside(),
    is_seeded: chance.review(),
  };
}

/** @param {string} stem */
function takeRequests(stem) {
  const server = net.createServer((socket) => {
    activity.ignore(socket.unref());
    createInterface({ input: socket })
      .on('line', async (line) =>
        socket.write(JSON.stringify(await answer(JSON.parse(line))) + '\n'),
      )
      .on('error', () => socket.destroy());
  });
  // The name is taken if another process listens on the port too.
  server.on('error', () => writeFileSync(`${stem}.shared`, ''));
  server.listen({ path: `${stem}.sock`, exclusive: true }).unref();
}

const folder = process.env.RENUNCIO_CLOCK_FOLDER;
if (folder && isMainThread) {
  time.install(Number(process.env.RENUNCIO_CLOCK_START));
  if (!timers.install()) limits.lose(`the timers of Node ${process.version} are unknown to it`);
  activity.install(limits.noteOutside);
  limits.install();
  chance.install(process.env.RENUNCIO_CHANCE ?? '');
  contexts.install();
  syncBuiltinESMExports();

  const ports = new Set();
  const { emit } = net.Server.prototype;
  /** @this {net.Server} @param {string} event @param {unknown[]} args */
  function emitAndNotice(event, ...args) {
    const address = event === 'listening' ? this.address() : null;
    if (address && typeof address === 'object' && !ports.has(address.port)) {
      ports.add(address.port);
      if (address.port === Number(process.env.PORT)) time.stop();
      takeRequests(path.join(folder ?? '', String(address.port)));
    }
    return Reflect.apply(emit, this, [event, ...args]);
  }
  Object.assign(net.Server.prototype, { emit: emitAndNotice });
}
