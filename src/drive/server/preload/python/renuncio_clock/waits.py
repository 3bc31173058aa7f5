"""Every way in which a thread can wait for a while: asleep, on a lock, or on sockets.

asyncio needs nothing of its own. It reads `time.monotonic` and waits in a selector.
Functions that gevent and eventlet replace are imported by name, before they can.
"""

from __future__ import annotations

import contextlib
import queue
import select
import selectors
import socket
import threading
import time
from _thread import allocate_lock
from collections.abc import Callable
from os import close, pipe, write
from queue import SimpleQueue as RealQueue
from typing import Any

from . import activity, clock
from .hook import Unbound, after, around, on_import, on_socket_type

real_poll = select.poll


class Lock:
    """A lock whose timeout is virtual. Conditions, events, queues and timers are built on it."""

    def __init__(self) -> None:
        self._lock = allocate_lock()
        self._wakers: list[Callable[[], None]] = []

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if not blocking or timeout <= 0:
            return self._lock.acquire(blocking, timeout)
        signals: RealQueue[None] = RealQueue()

        def wake() -> None:
            signals.put(None)

        self._wakers.append(wake)
        try:
            with clock.Alarm(timeout, wake) as alarm:
                while not self._lock.acquire(False):
                    if alarm.has_rung():
                        return False
                    with contextlib.suppress(queue.Empty):
                        signals.get(timeout=alarm.real_timeout())
                return True
        finally:
            self._wakers.remove(wake)

    def release(self) -> None:
        self._lock.release()
        for wake in list(self._wakers):
            wake()

    def locked(self) -> bool:
        return self._lock.locked()

    def _at_fork_reinit(self) -> None:
        self._lock = allocate_lock()

    __enter__ = acquire

    def __exit__(self, *_: object) -> None:
        self.release()


def sleep(real: Callable[[float], None], seconds: float) -> None:
    if seconds <= 0:
        return real(seconds)
    held = Lock()
    held.acquire()
    held.acquire(timeout=seconds)


def join(real: Callable[..., None], thread: threading.Thread, timeout: float | None = None) -> None:
    if timeout is None or timeout <= 0 or not thread.is_alive():
        real(thread, timeout)
    elif has_ended(thread).wait(timeout):
        real(thread)


def has_ended(thread: threading.Thread) -> threading.Event:
    event: threading.Event = vars(thread).setdefault("_renuncio_ended", threading.Event())
    return event


def await_events(events: dict[Any, int], seconds: float) -> bool:
    """Waits until a file has one of its `poll` events. False if the virtual time ran out first."""
    poll = real_poll()
    for file, mask in events.items():
        poll.register(file, mask)
    if poll.poll(0):
        return True
    woken, waker = pipe()
    poll.register(woken, select.POLLIN)
    try:
        with clock.Alarm(seconds, lambda: write(waker, b"!")) as alarm:
            while not alarm.has_rung():
                timeout = alarm.real_timeout()
                ready = poll.poll(None if timeout is None else timeout * 1000)
                if any(file != woken for file, _ in ready):
                    return True
            return False
    finally:
        close(woken)
        close(waker)


def poll_mask(reads: object, writes: object) -> int:
    return (select.POLLIN if reads else 0) | (select.POLLOUT if writes else 0)


def select_in_selector(real: Callable[..., Any], selector: Any, timeout: Any = None) -> Any:
    if timeout is None or timeout <= 0:
        return real(selector, timeout)
    if hasattr(selector, "fileno"):
        events = {selector.fileno(): select.POLLIN}
    elif not isinstance(select.select, Unbound):
        # gevent or eventlet has replaced it, and must be left to run its other tasks meanwhile.
        return real(selector, timeout)
    else:
        events = {
            key.fd: poll_mask(key.events & selectors.EVENT_READ, key.events & selectors.EVENT_WRITE)
            for key in selector.get_map().values()
        }
    await_events(events, timeout)
    return real(selector, 0)


def select_files(
    real: Callable[..., Any], reads: Any, writes: Any, errors: Any, timeout: Any = None
) -> Any:
    if timeout is None or timeout <= 0:
        return real(reads, writes, errors, timeout)
    reads, writes = list(reads), list(writes)
    await_events({f: poll_mask(f in reads, f in writes) for f in reads + writes}, timeout)
    return real(reads, writes, errors, 0)


class Poll:
    """Stands in for the object that `select.poll` makes."""

    def __init__(self) -> None:
        self._events: dict[int, int] = {}

    def register(self, file: Any, mask: int = select.POLLIN | select.POLLOUT) -> None:
        self._events[file if isinstance(file, int) else file.fileno()] = mask

    modify = register

    def unregister(self, file: Any) -> None:
        del self._events[file if isinstance(file, int) else file.fileno()]

    def poll(self, ms: float | None = None) -> list[tuple[int, int]]:
        if ms is not None and ms > 0:
            await_events(self._events, ms / 1000)
            ms = 0
        poll = real_poll()
        for file, mask in self._events.items():
            poll.register(file, mask)
        return poll.poll(ms)


class KernelQueue:
    """Stands in for an `epoll` or a `kqueue`, each a file that can be read once it has events."""

    def __init__(self, real: Callable[..., Any], *args: Any, **keywords: Any) -> None:
        self._real = real(*args, **keywords)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def __enter__(self) -> KernelQueue:
        return self

    def __exit__(self, *_: object) -> None:
        self._real.close()

    def _wait(self, timeout: float | None) -> float | None:
        if timeout is None or timeout <= 0:
            return timeout
        await_events({self._real: select.POLLIN}, timeout)
        return 0

    def poll(self, timeout: float | None = None, maxevents: int = -1) -> Any:
        return self._real.poll(self._wait(timeout), maxevents)

    def control(self, changes: Any, maxevents: int, timeout: float | None = None) -> Any:
        self._real.control(changes, 0)
        return self._real.control(None, maxevents, self._wait(timeout)) if maxevents else []


def receive(real: Callable[..., Any], sock: socket.socket, *args: Any, **keywords: Any) -> Any:
    """Only a client's socket has a virtual timeout. Another service keeps the wall clock."""
    timeout = sock.gettimeout()
    is_timed = timeout and sock not in activity.outgoing and sock.fileno() >= 0
    if timeout and is_timed and not await_events({sock: select.POLLIN}, timeout):
        raise socket.timeout("timed out")  # noqa: UP041 (not yet TimeoutError in Python 3.9)
    return real(sock, *args, **keywords)


def replace_locks(module: Any) -> None:
    # eventlet also makes a copy of the module on its own locks, which wait in its loop.
    if isinstance(module._allocate_lock, type(allocate_lock)):
        # It took its copy of `time.monotonic` when it was imported.
        vars(module).update(Lock=Lock, _allocate_lock=Lock, _CRLock=None, _time=time.monotonic)
        # Trio will not start unless its lock seems to be the built-in one.
        module._PyRLock.__module__ = "_thread"


def replace_select(module: Any) -> None:
    around(module, "select", select_files)
    around(module, "epoll", KernelQueue)
    around(module, "kqueue", KernelQueue)
    module.poll = Poll


def replace_socket_timeouts(sockets: type) -> None:
    for name in ("accept", "recv", "recv_into", "recvfrom"):
        around(sockets, name, receive)


def install() -> None:
    on_import("time", lambda module: around(module, "sleep", sleep))
    on_import("threading", replace_locks)
    vars(queue).update(SimpleQueue=vars(queue)["_PySimpleQueue"], time=time.monotonic)
    around(threading.Thread, "join", join)
    after(threading.Thread, "_bootstrap_inner", lambda thread: has_ended(thread).set())

    for name in ("SelectSelector", "PollSelector", "EpollSelector", "KqueueSelector"):
        around(getattr(selectors, name, None), "select", select_in_selector)
    on_import("select", replace_select)
    on_socket_type(replace_socket_timeouts)
