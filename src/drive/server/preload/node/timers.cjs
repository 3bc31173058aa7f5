// Puts Node's own `Timeout` objects on the virtual clock.
//
// `setTimeout`, `timers/promises`, `AbortSignal.timeout` and a socket's timeout all make one, so
// taking over the class reaches them all, and `ref`, `unref` and `clearTimeout` stay Node's own.
// Node writes `_idleStart` twice: null in the constructor, and a time as it queues the timer.
// Between the two the delay is swapped for one that never comes.

'use strict';

const { AsyncResource } = require('node:async_hooks');
const callbackTimers = require('node:timers');
const promiseTimers = require('node:timers/promises');

const time = require('./time.cjs');

const NEVER_MS = 2 ** 31 - 1;
/** After so many in one instant, `setTimeout(f, 0)` takes 1 ms, or a polling loop would not end. */
const MAX_ZERO_DELAYS = 1000;

/**
 * @typedef {NodeJS.Timeout & {
 *   _idleTimeout: number, _repeat: number | null, _destroyed: boolean,
 *   _onTimeout: Function | null, _timerArgs?: unknown[],
 * }} Timeout
 */

const { setTimeout, clearTimeout } = callbackTimers;

/** @type {WeakMap<Timeout, { delay: number, started: number, context: AsyncResource }>} */
const adopted = new WeakMap();
/** When each running timer is due, in the order in which they were set.
 * @type {Map<Timeout, { due: number }>} */
const pending = new Map();

let isMakingRealTimer = false;
let isZeroDelay = false;
let zeroDelays = { at: 0, count: 0 };

/** @param {() => void} callback @param {number} ms */
function setRealTimeout(callback, ms) {
  isMakingRealTimer = true;
  const timer = setTimeout(callback, ms);
  isMakingRealTimer = false;
  return timer;
}

/** @param {number} ms @returns {Promise<void>} */
const sleepReally = (ms) => new Promise((resolve) => setRealTimeout(resolve, ms));

function mayTakeNoTime() {
  if (zeroDelays.at !== time.now()) zeroDelays = { at: time.now(), count: 0 };
  return isZeroDelay && ++zeroDelays.count <= MAX_ZERO_DELAYS;
}

/** @param {Timeout} timer @param {number} delay */
function schedule(timer, delay) {
  const entry = { due: time.now() + (mayTakeNoTime() ? 0 : Math.trunc(delay)) };
  pending.delete(timer);
  pending.set(timer, entry);
  if (time.isStopped()) return;
  // A server may wait for a timer before it listens, so until then a timer also runs out by itself.
  setRealTimeout(() => {
    if (time.isStopped() || pending.get(timer) !== entry) return;
    if (timer._destroyed) return void pending.delete(timer);
    time.moveTo(entry.due);
    fire(timer);
  }, delay).unref();
}

/** @param {Timeout} timer */
function fire(timer) {
  pending.delete(timer);
  const callback = timer._onTimeout;
  try {
    adopted.get(timer)?.context.runInAsyncScope(() => callback?.apply(timer, timer._timerArgs));
  } finally {
    if (timer._repeat && !timer._destroyed) {
      timer.refresh();
    } else if (!pending.has(timer)) {
      // A timer that has fired can be refreshed, unlike one that was cleared.
      const { _onTimeout, _idleTimeout } = timer;
      clearTimeout(timer);
      Object.assign(timer, { _onTimeout, _idleTimeout });
    }
  }
}

function earliest() {
  /** @type {{ due: number, timer?: Timeout }} */
  let first = { due: Infinity };
  for (const [timer, { due }] of pending) {
    if (timer._destroyed) pending.delete(timer);
    else if (due < first.due) first = { due, timer };
  }
  return first;
}

const nextDue = () => earliest().due;

function fireNext() {
  const { due, timer } = earliest();
  if (timer && due <= time.now()) fire(timer);
}

/** @param {Timeout} timer */
function hideDelay(timer) {
  const context = adopted.get(timer)?.context ?? new AsyncResource('Timeout');
  adopted.set(timer, { delay: timer._idleTimeout, started: time.uptime(), context });
  timer._idleTimeout = NEVER_MS;
}

/** @param {Timeout} prototype */
function adoptTimeouts(prototype) {
  Object.defineProperty(prototype, '_idleStart', {
    get() {
      return adopted.get(this)?.started;
    },
    set(value) {
      if (isMakingRealTimer) {
        Object.defineProperty(this, '_idleStart', { value, writable: true });
      } else if (value === null) {
        hideDelay(this);
      } else {
        this._idleTimeout = adopted.get(this)?.delay;
        schedule(this, this._idleTimeout);
      }
    },
  });
  const { refresh } = prototype;
  prototype.refresh = function () {
    if (this._idleTimeout >= 0) hideDelay(this);
    refresh.call(this);
    return this;
  };
}

/**
 * Node turns a delay of 0 into 1 ms. A server means "next" by it, so here it takes no time.
 * @param {any} owner @param {number} delayIndex
 */
function noticeZeroDelays(owner, delayIndex) {
  owner.setTimeout = new Proxy(owner.setTimeout, {
    apply(original, self, args) {
      isZeroDelay = !(args[delayIndex] >= 1);
      try {
        return Reflect.apply(original, self, args);
      } finally {
        isZeroDelay = false;
      }
    },
  });
}

/** Says whether a timer made afterwards is indeed on the virtual clock. */
function install() {
  const sample = setTimeout(() => {}, NEVER_MS);
  clearTimeout(sample);
  adoptTimeouts(Object.getPrototypeOf(sample));
  noticeZeroDelays(globalThis, 1);
  noticeZeroDelays(callbackTimers, 1);
  noticeZeroDelays(promiseTimers, 0);

  const trial = setTimeout(() => {}, 7);
  const isAdopted = nextDue() === 7;
  clearTimeout(trial);
  return isAdopted && nextDue() === Infinity;
}

module.exports = { fireNext, install, nextDue, sleepReally };
