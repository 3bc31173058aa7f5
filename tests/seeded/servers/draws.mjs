// Draws in every way at each request, and writes the results to a file named after the path.

import crypto, { randomBytes, randomFillSync, randomInt, randomUUID } from 'node:crypto';
import { openSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import vm from 'node:vm';

const kept = Math.random;
const early = Math.random();
const system = { key: randomBytes(32).toString('hex'), pin: randomInt(2 ** 40) };
const [database] = process.argv.slice(2);
if (database) createRequire(`${process.cwd()}/`)(database === 'remote' ? 'pg' : 'sqlite3');
if (database) openSync(database, 'a');

const draw = async () => ({
  numbers: {
    early,
    kept: kept(),
    random: Math.random(),
    context: vm.runInNewContext('Math.random()'),
    int: randomInt(2 ** 40),
    later: await promisify(randomInt)(5, 2 ** 40),
    bytes: randomBytes(6).toString('hex'),
    words: [...globalThis.crypto.getRandomValues(new Uint32Array(4))],
    alias: [...crypto.getRandomValues(new Uint32Array(2))],
    part: randomFillSync(Buffer.from('abcdefghij'), 2, 6).toString('hex'),
  },
  ids: {
    uuid: randomUUID(),
    web: globalThis.crypto.randomUUID(),
    token: (await promisify(randomBytes)(16)).toString('hex'),
    filled: (await promisify(crypto.randomFill)(Buffer.alloc(21))).toString('hex'),
  },
  system,
  dice: Array.from({ length: 600 }, () => [randomInt(1, 7), 1 + Math.floor(Math.random() * 6)]),
});

http
  .createServer(async (request, response) => {
    if (request.url === '/id') return response.end(randomBytes(15).toString('hex') + randomUUID());
    const drawn = JSON.stringify(await draw());
    writeFileSync(`.${request.url}.json`, drawn);
    return response.setHeader('content-type', 'application/json').end(drawn);
  })
  .listen(Number(process.env.PORT), '127.0.0.1');
