#!/usr/bin/env node
// Runs the binary for this platform, and ends as it ends.

import { spawn } from 'node:child_process';
import { binary } from './binary.mjs';

const SIGNALS = /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP']);

/** @param {string} cause */
function fail(cause) {
  console.error(`error: ${cause}`);
  process.exit(2);
}

// The `renuncio` on the PATH may well be this script.
if (binary() === 'renuncio') {
  fail(
    'the binary for this platform is not installed. It is on no registry: install the file ' +
      `renuncio-${process.platform}-${process.arch}-VERSION.tgz, which on Linux needs glibc, ` +
      'or set RENUNCIO to the path of a binary',
  );
}

const child = spawn(binary(), process.argv.slice(2), { stdio: 'inherit' });
child.on('error', (error) => fail(`cannot run ${binary()}: ${error.message}`));
for (const signal of SIGNALS) {
  // Ctrl-C at a terminal reaches the binary too, and a second one would cost it its report.
  process.on(signal, () => (signal === 'SIGINT' && process.stdin.isTTY) || child.kill(signal));
}
child.on('exit', (code, signal) => {
  if (!signal) process.exit(code);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
