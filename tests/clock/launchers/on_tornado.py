"""Python opens the port, and uvloop keeps the time."""

import asyncio
import json
import os

import tornado.ioloop
import tornado.web
import tornado.websocket
import uvloop


class Timer(tornado.websocket.WebSocketHandler):
    def on_message(self, message):
        seconds = json.loads(message)["ms"] / 1000
        tornado.ioloop.IOLoop.current().call_later(seconds, self.write_message, {"done": True})


app = tornado.web.Application([("/", Timer)])


async def main():
    app.listen(int(os.environ["PORT"]), "127.0.0.1")
    await asyncio.Event().wait()


if __name__ == "__main__":
    uvloop.run(main())
