"""For uvicorn. It sleeps while it starts, as one that waits for its database does."""

import asyncio
import json


async def app(scope, receive, send):
    await receive()
    if scope["type"] == "lifespan":
        await asyncio.sleep(0.01)
        await send({"type": "lifespan.startup.complete"})
    else:
        await send({"type": "websocket.accept"})
        await asyncio.sleep(json.loads((await receive())["text"])["ms"] / 1000)
        await send({"type": "websocket.send", "text": '{"done": true}'})
    await receive()
