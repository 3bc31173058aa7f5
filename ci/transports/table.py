"""The server of table.md on Flask-SocketIO: python table.py [polling | websocket]."""

import logging
import os
import sys

from flask import Flask, request
from flask_socketio import ConnectionRefusedError, SocketIO, disconnect, emit, join_room

HANDS = [["AH", "KH"], ["QS", "JS"]]

logging.getLogger("werkzeug").setLevel(logging.ERROR)
app = Flask(__name__)
io = SocketIO(app, transports=sys.argv[1:] or None)
tables = {}
table_of = {}


def run_out(table, namespace):
    io.sleep(100)
    io.emit("timeout", to=table, namespace=namespace)
    io.emit("next turn", to=table, namespace=namespace)


def sit(table):
    seats = tables.setdefault(table, [])
    seats.append(request.sid)
    table_of[request.sid] = table
    join_room(table)
    emit("seated", len(seats) - 1)
    if len(seats) == 2:
        for seat in seats:
            emit("deal", {it: HANDS[n] if it == seat else 2 for n, it in enumerate(seats)}, to=seat)
        io.start_background_task(run_out, table, request.namespace)


def leave(_reason):
    if request.sid in table_of:
        emit("left", request.sid, to=table_of[request.sid])


def oddities():
    emit("name", {"cut": "Ana\ud83c", "seat": 1})
    emit("photo", (b"12", b"\xff\x00"))
    emit("date", "2001-09-09T01:46:40.000Z")


def shut():
    raise ConnectionRefusedError("shut")


HANDLERS = {
    "connect": lambda: emit("hello", request.sid),
    "disconnect": leave,
    "sit": sit,
    "say": lambda text: emit("said", text, to=table_of[request.sid]),
    "echo": lambda value: value,
    "carrier": lambda: io.server.transport(request.sid, request.namespace),
    "oddities": oddities,
    "quit": lambda: (emit("bye"), disconnect()),
}
for namespace in ["/", "/side"]:
    for event, handler in HANDLERS.items():
        io.on_event(event, handler, namespace)
io.on_event("connect", shut, "/shut")
io.run(app, "127.0.0.1", int(os.environ["PORT"]), allow_unsafe_werkzeug=True)
