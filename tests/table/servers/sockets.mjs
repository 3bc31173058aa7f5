// As much of a WebSocket server as the test servers need, so that they need no package.

import { createHash } from 'node:crypto';
import { createServer } from 'node:http';

/** @typedef {{send: (frame: object) => void, close: () => void}} Client */

const [TEXT, CLOSE, PING, PONG] = [1, 8, 9, 10];
const HANDSHAKE = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';

/** @type {(kind: number, body: Buffer) => Buffer} */
function packet(kind, body) {
  const length = body.length < 126 ? [body.length] : [126, body.length >> 8, body.length & 255];
  return Buffer.concat([Buffer.from([128 | kind, ...length]), body]);
}

/** `greet` gives what a new client's messages go to. @type {(greet: (client: Client) => (text: string) => void) => void} */
export function listen(greet) {
  const server = createServer().on('upgrade', (request, socket) => {
    const key = `${request.headers['sec-websocket-key']}${HANDSHAKE}`;
    const accept = createHash('sha1').update(key).digest('base64');
    socket.write(
      `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
    const hear = greet({
      send: (frame) =>
        socket.writable && socket.write(packet(TEXT, Buffer.from(JSON.stringify(frame)))),
      close: () => socket.end(),
    });
    let unread = Buffer.alloc(0);
    socket.on('error', () => socket.destroy()).on('end', () => socket.end());
    socket.on('data', (bytes) => {
      unread = Buffer.concat([unread, bytes]);
      // No client of ours sends over 125 bytes at once.
      while (unread.length >= 6 && unread.length >= 6 + (unread[1] & 127)) {
        const [kind, mask, end] = [unread[0] & 15, unread.subarray(2, 6), 6 + (unread[1] & 127)];
        const body = Buffer.from(unread.subarray(6, end).map((byte, at) => byte ^ mask[at % 4]));
        unread = unread.subarray(end);
        if (kind === TEXT) hear(String(body));
        if (kind === PING && socket.writable) socket.write(packet(PONG, body));
        if (kind === CLOSE) socket.end();
      }
    });
  });
  server.listen(Number(process.env.PORT), '127.0.0.1');
}

/** @type {(text: string) => any} */
export function read(text) {
  try {
    return JSON.parse(text);
  } catch {
    return {};
  }
}

/** @type {(size: number) => number} */
export const below = (size) => Math.floor(Math.random() * size);
