"""Puts a Python server on a virtual clock and a seed, and answers the requests of ../../mod.rs.

Every Python process of the command loads it. Only the one that listens is driven.
"""

from __future__ import annotations

import _socket
import json
import os
import socket
from _thread import start_new_thread
from collections.abc import Callable
from io import BufferedReader, FileIO
from typing import Any

from . import activity, chance, clock, limits, loops, readings, sqlite, stores, supervisors, waits
from .hook import around, on_socket_type

# A long advance reports back this often, so that it is not taken for a hang.
LONGEST_ADVANCE_SECONDS = 1


def wake_due() -> None:
    """Ends the waits that are due in this millisecond, one by one."""
    while clock.wake_next():
        activity.await_idle()


def advance(ms: int) -> None:
    """Moves the clock from timer to timer, and stops where a client was told something."""
    end_ms = clock.now_ms() + ms
    writes = activity.writes
    began = clock.real_time()
    while clock.now_ms() < end_ms and clock.real_time() - began < LONGEST_ADVANCE_SECONDS:
        clock.move_toward(end_ms)
        wake_due()
        if activity.writes != writes or activity.has_unseen_writes:
            return


def answer(request: dict[str, Any]) -> dict[str, Any]:
    clock.stop()
    limits.check_children()
    if not limits.lost:
        activity.await_idle()
        wake_due()
        if request["op"] == "seed":
            chance.seed(request["numbers"], request["ids"])
        if request["op"] == "advance":
            advance(request["ms"])
        if request["op"] == "linger":
            writes = activity.writes
            clock.real_sleep(request["ms"] / 1000)
            if activity.writes != writes:
                limits.lose("it wrote to a client while the clock stood")
    limits.check_modules()
    return {
        "now": clock.now_ms(),
        "next": clock.until_next_ms(),
        "lost": limits.lost,
        "outside": sorted(limits.outside),
        "is_seeded": chance.review(),
        "changes": sorted(limits.changes),
    }


def take_requests(listener: Any) -> None:
    descriptor, _ = listener._accept()
    with FileIO(descriptor, "r+") as file:
        for line in BufferedReader(file):
            file.write(json.dumps(answer(json.loads(line))).encode() + b"\n")


def notice_listening(port: int) -> None:
    activity.ports.add(port)
    if str(port) == os.environ.get("PORT"):
        clock.stop()
    path = os.path.join(os.environ["RENUNCIO_CLOCK_FOLDER"], str(port))
    # The plain socket type and a bare thread, which the server and our own hooks do not see.
    listener = _socket.socket(socket.AF_UNIX)
    listener.settimeout(None)
    try:
        listener.bind(f"{path}.sock")
    except OSError:
        # Another process listens on the port too.
        FileIO(f"{path}.shared", "w").close()
        return listener.close()
    listener.listen()
    start_new_thread(take_requests, (listener,))


def listen(real: Callable[..., None], server: socket.socket, *args: int) -> None:
    if server.family not in (socket.AF_INET, socket.AF_INET6):
        real(server, *args)
    elif supervisors.may_listen():
        real(server, *args)
        if (port := server.getsockname()[1]) not in activity.ports:
            notice_listening(port)


def install() -> None:
    if "RENUNCIO_CLOCK_FOLDER" not in os.environ:
        return
    readings.install(int(os.environ["RENUNCIO_CLOCK_START"]))
    chance.install(os.environ["RENUNCIO_CHANCE"])
    for part in (sqlite, stores, waits, activity, limits, loops, supervisors):
        part.install()
    # Last, so that a preload that failed half way is not driven.
    on_socket_type(lambda sockets: around(sockets, "listen", listen))
