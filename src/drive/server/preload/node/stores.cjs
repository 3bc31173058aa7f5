// Tells whether the server keeps data that outlives it. A room's code or a player's id that came
// again with its seed would there meet its twin from an earlier run.

'use strict';

const { readdirSync, readlinkSync, realpathSync } = require('node:fs');
const path = require('node:path');

const limits = require('./limits.cjs');

/** These may first reach their database when something has been drawn for it. */
const REMOTE =
  /node_modules[\\/](pg|postgres|mysql2?|mongodb|firebase(-admin)?|@prisma|@libsql|@supabase)[\\/]/;
const SQLITE = /node_modules[\\/](better-)?sqlite3[\\/]/;

/** @type {boolean | undefined} */
let hasLastingDatabase;

/** @param {RegExp} pattern */
const isLoaded = (pattern) => Object.keys(require.cache).some((file) => pattern.test(file));

/** @param {string} descriptor */
function isInData(descriptor) {
  try {
    const data = realpathSync(process.env.RENUNCIO_DATA ?? '');
    return readlinkSync(descriptor).startsWith(data + path.sep);
  } catch {
    return false;
  }
}

function hasOpenedData() {
  if (process.platform !== 'linux') return false;
  return readdirSync('/proc/self/fd').some((number) => isInData(`/proc/self/fd/${number}`));
}

/** To be asked once the server listens. */
function hasLastingStore() {
  if (process.env.RENUNCIO_FRESH_STORE) return false;
  const outside = limits.outside();
  const hasEngine = () => outside.includes(limits.ENGINE) || isLoaded(SQLITE);
  hasLastingDatabase ??= isLoaded(REMOTE) || (hasEngine() && !hasOpenedData());
  return hasLastingDatabase || outside.some((what) => what !== limits.ENGINE);
}

module.exports = { hasLastingStore };
