"""Tells when the server has nothing left to do, and whether it has written to a client."""

from __future__ import annotations

import _thread
import os
import re
import socket
import time
import weakref
from typing import Any

from . import clock, limits
from .hook import after, before, on_socket_type

# How long another service, such as a database, is given to reply.
REPLY_PATIENCE_SECONDS = 5
THREADS = "/proc/self/task"
SLEEPING = re.compile(rb"State:\s+S.*(\nvoluntary_ctxt_switches.*)", re.DOTALL)

# Those on which this process listens.
ports: set[int] = set()
writes = 0
# TLS takes a socket over, and writes to it where no hook sees.
has_unseen_writes = False
outgoing: weakref.WeakSet[socket.socket] = weakref.WeakSet()
# Outgoing sockets that are owed a reply, and since when.
awaited: dict[socket.socket, float] = {}


def sleeping_threads() -> dict[str, bytes] | None:
    """How often each other thread has run so far, or None unless they are all asleep."""
    runs = {}
    for thread in os.listdir(THREADS):
        if int(thread) == _thread.get_native_id():
            continue
        try:
            with open(f"{THREADS}/{thread}/status", "rb", buffering=0) as status:
                asleep = SLEEPING.search(status.read(1 << 16))
        except OSError:
            return None
        if not asleep:
            return None
        runs[thread] = asleep[1]
    return runs


def is_idle() -> bool:
    if os.path.isdir(THREADS):
        # Twice, since one thread may wake another and fall asleep between two readings.
        first = sleeping_threads()
        return first is not None and first == sleeping_threads()
    # With no /proc, the other threads must use next to no processor time for a while.
    used = time.process_time() - time.thread_time()
    clock.real_sleep(0.005)
    return time.process_time() - time.thread_time() - used < 20e-6


def awaits_reply() -> bool:
    for sock, since in list(awaited.items()):
        if sock.fileno() < 0 or clock.real_time() - since > REPLY_PATIENCE_SECONDS:
            awaited.pop(sock, None)
    return bool(awaited)


def await_idle() -> None:
    # Replies are asked about on both sides, since one may come or be asked for in between.
    while awaits_reply() or not is_idle() or awaits_reply():
        clock.real_sleep(0.0001)


def notice_connect(sock: socket.socket, address: Any) -> None:
    if sock.type == socket.SOCK_STREAM:
        outgoing.add(sock)
        if not isinstance(address, tuple):
            limits.outside.add(f"the service at {address!r}")
        # eventlet's thread pool wakes its loop through a port of its own.
        elif not (address[0] == "127.0.0.1" and address[1] in ports):
            limits.outside.add(f"the service at {address[0]}:{address[1]}")


def notice_write(sock: socket.socket, *_: object) -> None:
    global writes
    if sock in outgoing:
        awaited[sock] = clock.real_time()
    elif sock.family != socket.AF_UNIX and sock.type == socket.SOCK_STREAM:
        writes += 1


def is_connected(sock: socket.socket) -> bool:
    try:
        sock.getpeername()
    except OSError:
        return False
    return True


def notice_detach(sock: socket.socket) -> None:
    global has_unseen_writes
    has_unseen_writes |= sock not in outgoing and is_connected(sock)


def watch(sockets: type) -> None:
    for name in ("connect", "connect_ex"):
        before(sockets, name, notice_connect)
    for name in ("send", "sendall", "sendmsg", "sendfile", "shutdown", "close"):
        before(sockets, name, notice_write)
    for name in ("recv", "recv_into"):
        after(sockets, name, lambda sock, *_: awaited.pop(sock, None))
    before(sockets, "detach", notice_detach)


def install() -> None:
    on_socket_type(watch)
