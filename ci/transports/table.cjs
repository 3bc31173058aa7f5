// The server of table.md: node table.cjs PACKAGE WORD...
//
// `polling` and `websocket` allow only that transport, `no-upgrade` offers a WebSocket and then cuts
// it, `msgpack` is that parser, and `hasty` asks for many heartbeats. `late` and `leak` are faults.

const http = require('node:http');

const [library, ...words] = process.argv.slice(2);
const has = (word) => words.includes(word);
const TURN_MS = has('late') ? 100_001 : 100_000;
const HANDS = [
  ['AH', 'KH'],
  ['QS', 'JS'],
];

const site = http.createServer((request, response) => response.writeHead(404).end());
const only = words.filter((word) => ['polling', 'websocket'].includes(word));
const io = require(library)(site, {
  serveClient: false,
  cookie: library === 'socket.io' ? true : 'io',
  allowRequest: (request, answer) => answer('barred', !request.headers.origin),
  ...(only.length && { transports: only }),
  ...(has('msgpack') && { parser: require(`${library}-msgpack-parser`) }),
  ...(has('hasty') && { pingInterval: 100, pingTimeout: 2000 }),
});
if (has('no-upgrade'))
  site.removeAllListeners('upgrade').on('upgrade', (_, line) => line.destroy());

const tables = new Map();

function serve(socket) {
  const everyone = (table) => socket.nsp.to(table);
  socket.emit('hello', socket.id);
  socket.on('sit', (table) => {
    const seats = [...(tables.get(table) ?? []), socket];
    tables.set(table, seats);
    socket.join(table);
    socket.on('say', (text) => everyone(table).emit('said', text));
    socket.on('disconnect', () => everyone(table).emit('left', socket.id));
    socket.emit('seated', seats.length - 1);
    if (seats.length < 2) return;
    for (const seat of seats) {
      const shown = (other, n) => (other === seat || has('leak') ? HANDS[n] : 2);
      seat.emit('deal', Object.fromEntries(seats.map((it, n) => [it.id, shown(it, n)])));
    }
    setTimeout(() => {
      everyone(table).emit('timeout');
      setTimeout(() => everyone(table).emit('next turn'), 0);
    }, TURN_MS);
  });
  socket.on('echo', (value, reply) => reply(value));
  socket.on('carrier', (reply) => reply(socket.conn.transport.name));
  socket.on('oddities', () => {
    socket.emit('name', { cut: 'Ana🂡'.slice(0, 4), seat: 1 });
    socket.emit('photo', Buffer.from('12'), Buffer.from([255, 0]));
    socket.emit('date', new Date(1e12));
  });
  socket.on('quit', () => socket.emit('bye') && socket.disconnect(true));
}

io.on('connection', serve);
io.of('/side').on('connection', serve);
io.of('/shut').use((_, next) => next(new Error('shut')));
site.listen(process.env.PORT, '127.0.0.1');
