// Keeps time in each way that Node has. /start/WAY begins to wait 20 s, and /done tells if it is over.

import { AsyncLocalStorage } from 'node:async_hooks';
import { execSync, spawn } from 'node:child_process';
import { pbkdf2 } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs/promises';
import http from 'node:http';
import net from 'node:net';
import { performance } from 'node:perf_hooks';
import { hrtime } from 'node:process';
import * as timers from 'node:timers';
import { scheduler, setInterval as ticks, setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import vm from 'node:vm';
import { Worker } from 'node:worker_threads';
import { gzip } from 'node:zlib';

const MS = 20_000 + Number(process.argv[2] ?? 0);

const waits = {
  timeout: () => new Promise((done) => setTimeout(done, MS)),
  imported: () => new Promise((done) => timers.setTimeout(done, MS)),
  promise: () => sleep(MS),
  promisified: () => promisify(setTimeout)(MS),
  scheduler: () => scheduler.wait(MS),
  abort: () => once((waits.signal = AbortSignal.timeout(MS)), 'abort'),
  socket: () => once(new net.Socket().setTimeout(MS), 'timeout'),
  async interval() {
    let count = 0;
    for await (const step of ticks(50, 1)) if ((count += step) === 200) break;
    await sleep(MS - 10_000);
  },
  async refreshed() {
    let fired = 0;
    await new Promise((done) => {
      const timer = setTimeout(() => (fired++ ? done() : null), 6000);
      setTimeout(() => timer.refresh(), 7000);
      setTimeout(() => timer.refresh(), MS - 6000 - 2000);
      setTimeout(() => timer.refresh(), MS - 6000);
    });
  },
  cleared: () =>
    new Promise((done) => {
      clearTimeout(setTimeout(done, 5));
      clearTimeout(Number(setTimeout(done, 5)));
      const interval = setInterval(() => (interval.spent ? done() : clearInterval(interval)), 5);
      setTimeout(() => (interval.spent = true), 6);
      setTimeout(done, MS);
    }),
  async zero() {
    for (let turn = 0; turn < 10; turn++) await sleep(0);
    await new Promise((done) => setTimeout(done));
    await sleep(MS);
  },
  async work() {
    await sleep(1000);
    await promisify(pbkdf2)('password', 'salt', 100_000, 32, 'sha256');
    await sleep(1000);
    await promisify(gzip)(await fs.readFile(process.argv[1]));
    await sleep(MS - 2000);
  },
  async context() {
    const storage = new AsyncLocalStorage();
    await sleep(
      await new Promise((done) => storage.run(MS, setTimeout, () => done(storage.getStore()))),
    );
  },
  async service() {
    await sleep(1000);
    await (await fetch(process.env.SLOW_SERVICE)).text();
    await sleep(MS - 1000);
  },

  worker: () => once(new Worker(`setTimeout(() => {}, ${MS})`, { eval: true }), 'exit'),
  child: () => once(spawn('sleep', ['20']), 'exit'),
  command: async () => execSync('date'),
  atomics: async () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10),
};

const seconds = { minute: 'numeric', second: 'numeric', fractionalSecondDigits: 3 };
const readings = {
  now: () => Date.now(),
  date: () => new Date().getTime(),
  subclass: () => new (class extends Date {})().getTime(),
  performance: () => performance.timeOrigin + performance.now(),
  hrtime: () => hrtime()[0] * 1000 + hrtime()[1] / 1e6,
  bigint: () => Number(hrtime.bigint()) / 1e6,
  uptime: () => Math.round(process.uptime() * 1000),
  vm: () => vm.runInNewContext('+new Date()', Object.freeze({})),
  sandbox() {
    const sandbox = vm.createContext({});
    const ms = vm.compileFunction('return +new Date()', [], { parsingContext: sandbox })();
    return Object.keys(sandbox).length === 0 ? ms : NaN;
  },
  intl() {
    const format = new Intl.DateTimeFormat('en', seconds);
    return format.format() === format.format(Date.now()) ? Date.now() : NaN;
  },
};

let isDone = () => false;

function start(way) {
  if (way in readings) {
    const began = readings[way]();
    isDone = () => readings[way]() - began >= MS;
  } else {
    waits[way]().then(() => (isDone = () => true));
  }
}

// A deadline that outlives the process.
const kept = `${process.env.RENUNCIO_DATA}/deadline`;
const resume = (deadline) => setTimeout(() => (isDone = () => true), deadline - Date.now());
waits.stored = async () => {
  await fs.writeFile(kept, String(Date.now() + MS));
  await sleep(MS);
};

await sleep(30);
await fs.readFile(kept, 'utf8').then(resume, () => {});
http
  .createServer((request, response) => {
    const [, action, way] = request.url.split('/');
    if (action === 'start') start(way);
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ done: isDone() }));
  })
  .listen(Number(process.env.PORT), process.env.HOST ?? '127.0.0.1');
