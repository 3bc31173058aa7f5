// The server of room.md, on Colyseus 0.18. With `leak`, a header of its lobby shows a card.

import { Room, Server, ServerError } from '@colyseus/core';
import { schema, t } from '@colyseus/schema';
import { WebSocketTransport } from '@colyseus/ws-transport';

const State = schema({ away: t.string(), lost: t.string() });

class Table extends Room {
  state = new State();

  onCreate() {
    this.onMessage('double', (_, number) => 2 * number);
  }

  onAuth(_, { barred }) {
    if (barred) throw new ServerError(403, 'barred');
    return true;
  }

  onJoin(client) {
    client.send('cards', ['AH']);
  }

  onDrop(client) {
    this.state.away = client.sessionId;
    this.allowReconnection(client, 10);
  }

  onLeave(client) {
    this.state.lost = client.sessionId;
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false });
server.define('table', Table);
await server.listen(Number(process.env.PORT), '127.0.0.1');
if (process.argv[2] === 'leak')
  transport.server.prependListener('request', (_, response) => response.setHeader('x-top', 'QS'));
