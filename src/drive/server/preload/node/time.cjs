// The virtual time, and every way in which a program can read it.

'use strict';

const os = require('node:os');

/** What the monotonic clocks read at first. Zero would pass for "not set". */
const FIRST_UPTIME_MS = 1000;

/** The wall clock, in milliseconds. */
const real = performance.now.bind(performance);

let startMs = 0;
let nowMs = 0;
let stopped = false;

const now = () => nowMs;
const date = () => startMs + nowMs;
const uptime = () => FIRST_UPTIME_MS + nowMs;
const isStopped = () => stopped;

/** From now on the clock moves only on request. */
function stop() {
  stopped = true;
}

/** @param {number} ms */
function moveTo(ms) {
  nowMs = Math.max(nowMs, ms);
}

/** @param {typeof globalThis} global The main one, or that of a `vm` context. */
function replaceDates(global) {
  const { Date, Intl } = global;
  Date.now = date;
  const value = (Date.prototype.constructor = new Proxy(Date, {
    apply: (RealDate) => new RealDate(date()).toString(),
    construct: (RealDate, args, subclass) =>
      Reflect.construct(RealDate, args.length > 0 ? args : [date()], subclass),
  }));
  // Not assigned, since a context would then show it among its user's own values.
  Reflect.defineProperty(global, 'Date', { value, writable: true, configurable: true });

  if (!Intl?.DateTimeFormat) return;
  const { prototype } = Intl.DateTimeFormat;
  const { formatToParts } = prototype;
  const boundFormat = Object.getOwnPropertyDescriptor(prototype, 'format')?.get;
  prototype.formatToParts = function (when = date()) {
    return formatToParts.call(this, when);
  };
  Object.defineProperty(prototype, 'format', {
    get() {
      const format = boundFormat?.call(this);
      return (when = date()) => format(when);
    },
  });
}

function replaceUptimes() {
  /** @param {[number, number]} since @returns {[number, number]} */
  function hrtime([seconds, nanos] = [0, 0]) {
    const ms = uptime() - seconds * 1000 - nanos / 1e6;
    return [Math.floor(ms / 1000), Math.round((ms % 1000) * 1e6)];
  }
  process.hrtime = Object.assign(hrtime, { bigint: () => BigInt(uptime()) * 1_000_000n });
  process.uptime = os.uptime = () => uptime() / 1000;
  performance.now = uptime;
}

/** @param {number} ms The date at which the clock starts, counted from 1970. */
function install(ms) {
  startMs = ms;
  replaceDates(globalThis);
  replaceUptimes();
  Object.defineProperty(performance, 'timeOrigin', { value: startMs - FIRST_UPTIME_MS });
}

module.exports = { install, isStopped, moveTo, now, real, replaceDates, stop, uptime };
