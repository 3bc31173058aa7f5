// Notices where the server has a clock that the preload cannot reach.

'use strict';

const childProcess = require('node:child_process');
const cluster = require('node:cluster');
const path = require('node:path');
const workerThreads = require('node:worker_threads');

const { before } = require('./hook.cjs');
const time = require('./time.cjs');
const timers = require('./timers.cjs');

/** How long a process that was started before the server listened is given to end. */
const CHILD_PATIENCE_MS = 3000;
/** These compile code or write logs, and run none of the game. */
const TOOLS = /node_modules[\\/](@?esbuild|thread-stream|sonic-boom)[\\/]/;
const ENGINE = 'its database engine';

/** @type {string | undefined} */
let firstLoss;
/** @type {Set<string>} */
const outsiders = new Set();
/** @type {Map<childProcess.ChildProcess, string>} */
const startupChildren = new Map();

/** Why the virtual clock is not in force, if it is not. */
const lost = () => firstLoss;

/** What the server uses that keeps the wall clock, though no rule need depend on that. */
function outside() {
  const builtIns = Reflect.get(process, 'moduleLoadList');
  if (builtIns.includes('NativeModule sqlite')) noteOutside(ENGINE);
  return [...outsiders];
}

/** @param {string} reason */
function lose(reason) {
  firstLoss ??= reason;
}

/** @param {string} what */
function noteOutside(what) {
  outsiders.add(what);
}

/** @param {string} command */
function loseToChild(command) {
  lose(`it runs another process, \`${command}\`, which has a clock of its own`);
}

async function awaitStartupChildren() {
  const began = time.real();
  for (const [child, command] of startupChildren) {
    const runs = () => child.pid !== undefined && (child.exitCode ?? child.signalCode) === null;
    while (runs() && time.real() - began < CHILD_PATIENCE_MS) await timers.sleepReally(10);
    if (runs()) loseToChild(command);
  }
  startupChildren.clear();
}

function watchProcesses() {
  before(childProcess.ChildProcess.prototype, 'spawn', (child, [{ file, args = [file] }]) => {
    if (TOOLS.test(file)) return;
    if (time.isStopped()) loseToChild(args.join(' '));
    else startupChildren.set(child, args.join(' '));
  });
  for (const method of ['spawnSync', 'execSync', 'execFileSync']) {
    before(childProcess, method, (_, [command]) => {
      if (time.isStopped() && !TOOLS.test(command)) loseToChild(command);
    });
  }
  if (Reflect.get(cluster, 'isWorker')) {
    lose('it is a cluster, whose processes each have a clock of their own');
  }
}

function watchThreads() {
  const Worker = new Proxy(workerThreads.Worker, {
    construct(RealWorker, args, subclass) {
      if (!TOOLS.test(String(args[0]))) {
        lose('it starts a worker thread, which has a clock of its own');
      }
      return Reflect.construct(RealWorker, args, subclass);
    },
  });
  Object.assign(workerThreads, { Worker });
  for (const method of ['wait', 'waitAsync']) {
    before(Atomics, method, (_, [, , , timeout]) => {
      const isTimer = timeout > 0 && timeout < Infinity && time.isStopped();
      if (isTimer && !TOOLS.test(new Error().stack ?? ''))
        lose(`it keeps time with Atomics.${method}`);
    });
  }
}

/** @param {typeof globalThis} global */
function watchTemporal(global) {
  const temporalNow = Reflect.get(global, 'Temporal')?.Now;
  for (const method of Object.getOwnPropertyNames(temporalNow ?? {})) {
    if (method === 'timeZoneId') continue;
    before(temporalNow, method, () => lose('it reads the time from Temporal.Now'));
  }
}

function watchAddons() {
  before(process, 'dlopen', (_, [, file]) => {
    if (/sql|query_engine/i.test(path.basename(file))) noteOutside(ENGINE);
  });
}

function install() {
  watchProcesses();
  watchThreads();
  watchTemporal(globalThis);
  watchAddons();
}

module.exports = {
  ENGINE,
  awaitStartupChildren,
  install,
  lose,
  lost,
  noteOutside,
  outside,
  watchTemporal,
};
