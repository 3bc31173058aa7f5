"""Keeps time in each way that Python has, with the same requests as ways.mjs."""

import _thread
import asyncio
import contextlib
import ctypes
import hashlib
import http.server
import json
import logging
import os
import pathlib
import queue
import sched
import select
import signal
import socket
import sqlite3
import subprocess
import sys
import threading
import time
import urllib.request
from concurrent.futures import Future, wait
from datetime import datetime, timezone

SECONDS = 20 + int(sys.argv[1] if len(sys.argv) > 1 else 0) / 1000
KEPT = pathlib.Path(os.environ["RENUNCIO_DATA"], "deadline")


def timer():
    thread = threading.Timer(SECONDS, lambda: None)
    thread.start()
    thread.join()


def join():
    thread = threading.Thread(target=time.sleep, args=(3600,))
    thread.start()
    thread.join(SECONDS)


def lock():
    held = threading.Lock()
    held.acquire()
    threading.Timer(5, held.release).start()
    held.acquire(timeout=3600)
    held.acquire(timeout=SECONDS - 5)


def take(kind):
    with contextlib.suppress(queue.Empty):
        kind().get(timeout=SECONDS)


def receive():
    ours, _theirs = socket.socketpair()
    ours.settimeout(SECONDS)
    with contextlib.suppress(socket.timeout):
        ours.recv(1)


def scheduler():
    events = sched.scheduler()
    events.enter(SECONDS, 0, lambda: None)
    events.run()


def deadline():
    end = time.time() + 0.1 + 0.2 + (SECONDS - 0.3)
    while time.time() < end:
        time.sleep(end - time.time())


async def ticks():
    for _ in range(100):
        await asyncio.sleep(0.1)
    await asyncio.sleep(SECONDS - 10)


async def wait_for():
    with contextlib.suppress(asyncio.TimeoutError):
        await asyncio.wait_for(asyncio.Event().wait(), SECONDS)


async def work():
    await asyncio.sleep(1)
    await asyncio.to_thread(hashlib.pbkdf2_hmac, "sha256", b"password", b"salt", 100_000)
    await asyncio.sleep(SECONDS - 1)


def service():
    time.sleep(1)
    urllib.request.urlopen(os.environ["SLOW_SERVICE"], timeout=5).read()
    time.sleep(SECONDS - 1)


def stored():
    KEPT.write_text(str(time.time() + SECONDS))
    time.sleep(SECONDS)


def unseen():
    """Writes to a client on a timer that the preload does not know of."""
    listener = socket.create_server(("127.0.0.1", 0))
    _client = socket.create_connection(listener.getsockname())
    accepted, _ = listener.accept()
    held = _thread.allocate_lock()
    held.acquire()
    while not held.acquire(timeout=0.05):
        accepted.send(b"tick")


def foreign():
    """Announces itself as a loop in native code does."""
    asyncio._set_running_loop(asyncio.AbstractEventLoop())


def untrusted_schema():
    database = sqlite3.Connection(":memory:")
    database.set_authorizer(
        lambda action, *_: sqlite3.SQLITE_DENY * (action == sqlite3.SQLITE_DELETE)
    )
    database.executescript("""
        PRAGMA trusted_schema=off;
        CREATE TABLE moves (at DEFAULT (strftime('%J')) CHECK (date(at + 0) IS NOT NULL));
        CREATE VIEW present AS SELECT strftime('%s') + substr(strftime('%f'), 3);
        INSERT INTO moves DEFAULT VALUES;
    """)
    try:
        database.execute("DELETE FROM moves")
    except sqlite3.DatabaseError:
        return database.execute("SELECT * FROM present").fetchone()[0]


WAITS = {
    "sleep": lambda: time.sleep(SECONDS),
    "timer": timer,
    "event": lambda: threading.Event().wait(SECONDS),
    "join": join,
    "lock": lock,
    "queue": lambda: take(queue.Queue),
    "simple-queue": lambda: take(queue.SimpleQueue),
    "future": lambda: wait([Future()], SECONDS),
    "select": lambda: select.select([], [], [], SECONDS),
    "poll": lambda: select.poll().poll(SECONDS * 1000),
    "epoll": lambda: select.epoll().poll(SECONDS),
    "socket": receive,
    "sched": scheduler,
    "deadline": deadline,
    "asyncio": lambda: asyncio.run(ticks()),
    "wait-for": lambda: asyncio.run(wait_for()),
    "work": lambda: asyncio.run(work()),
    "service": service,
    "stored": stored,
    "child": lambda: subprocess.run(["sleep", "20"]),
    "ctypes": lambda: ctypes.CDLL(None).sleep(20),
    "signal": lambda: signal.alarm(3600),
    "unseen": unseen,
    "foreign": foreign,
}
READINGS = {
    "time": time.time,
    "time-ns": lambda: time.time_ns() / 1e9,
    "monotonic": time.monotonic,
    "perf-counter": time.perf_counter,
    "gettime": lambda: time.clock_gettime(time.CLOCK_MONOTONIC),
    "datetime": lambda: datetime.now().timestamp(),
    "aware": lambda: datetime.now(timezone.utc).timestamp(),  # noqa: UP017, RUF100
    "today": lambda: datetime.today().timestamp(),
    "logging": lambda: logging.makeLogRecord({}).created,
    "untrusted": untrusted_schema,
    "sqlite": lambda: (
        sqlite3.connect(":memory:")
        .execute("SELECT strftime('%s', CURRENT_TIMESTAMP) + substr(strftime('%f', 'now'), 3)")
        .fetchone()[0]
    ),
}

done = threading.Event()
is_done = done.is_set


def wait_in_thread(way):
    threading.Thread(target=lambda: (way(), done.set())).start()


def start(way):
    global is_done
    if way in WAITS:
        return wait_in_thread(WAITS[way])
    began = READINGS[way]()

    def is_done():
        return round(READINGS[way]() - began, 4) >= round(SECONDS, 4)


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/start/"):
            start(self.path.split("/")[2])
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"done": is_done()}).encode())


time.sleep(0.03)
if KEPT.exists():
    wait_in_thread(lambda: time.sleep(float(KEPT.read_text()) - time.time()))
http.server.ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
