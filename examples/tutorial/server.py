"""Last Trick over WebSocket, for players who come in pairs. The tutorial finds its fault."""

import asyncio
import json
import os

from engine import deal
from websockets.asyncio.server import ServerConnection, broadcast, serve

TURN_SECONDS = 20


class Room:
    def __init__(self) -> None:
        self.table = deal()
        self.players: list[ServerConnection] = []
        self.timer: asyncio.TimerHandle | None = None

    async def join(self, player: ServerConnection) -> None:
        self.players.append(player)
        if len(self.players) == 2:
            self.start_turn()
        async for message in player:
            if self.timer:
                try:
                    self.play(json.loads(message)["card"])
                except (ValueError, KeyError, TypeError):
                    send([player], type="refused")

    def play(self, card: str) -> None:
        self.table.play(card)
        self.start_turn()

    def start_turn(self) -> None:
        if self.timer:
            self.timer.cancel()
        t = self.table
        for player, hand in zip(self.players, t.hands, strict=True):
            send([player], type="state", turn=t.turn, hand=hand, trick=t.trick, points=t.points)
        if cards := t.playable():
            self.timer = asyncio.get_running_loop().call_later(TURN_SECONDS, self.play, cards[0])
        else:
            send(self.players, type="over", points=t.points)


class Lobby:
    room: Room | None = None

    async def join(self, player: ServerConnection) -> None:
        if self.room is None or len(self.room.players) == 2:
            self.room = Room()
        await self.room.join(player)


def send(players: list[ServerConnection], **message: object) -> None:
    broadcast(players, json.dumps(message))


async def main() -> None:
    async with serve(Lobby().join, "localhost", int(os.environ.get("PORT", 8765))) as server:
        await server.serve_forever()


asyncio.run(main())
