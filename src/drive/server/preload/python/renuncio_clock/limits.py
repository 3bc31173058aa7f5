"""Notices where the server has a clock that the preload cannot reach."""

from __future__ import annotations

import os
import signal
import sys
from typing import Any

from . import clock
from .hook import before

# How long a process that was started before the server listened is given to end.
CHILD_PATIENCE_SECONDS = 3
# Drivers that reach their database from native code.
NATIVE_DRIVERS = ("psycopg2", "psycopg", "MySQLdb", "apsw", "duckdb")
PROCESS_EVENTS = frozenset(("os.fork", "os.posix_spawn", "os.system", "subprocess.Popen"))
TIME_FUNCTIONS = frozenset(
    ("time", "clock_gettime", "gettimeofday", "sleep", "usleep", "nanosleep")
)
OTHER_PROCESS = "it runs another process, which has a clock of its own"

# Why the virtual clock is not in force, if it is not.
lost: str | None = None
# What the server uses that keeps the wall clock, though no rule need depend on that.
outside: set[str] = set()
# Sentences on how the server ran otherwise than it asked.
changes: set[str] = set()


def lose(reason: str) -> None:
    global lost
    lost = lost or reason


def has_children() -> bool:
    try:
        return os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None
    except (ChildProcessError, AttributeError):
        return False


def check_children() -> None:
    began = clock.real_time()
    while not lost and has_children():
        if clock.real_time() - began > CHILD_PATIENCE_SECONDS:
            lose(OTHER_PROCESS)
        clock.real_sleep(0.01)


def check_modules() -> None:
    if any(name in sys.modules for name in NATIVE_DRIVERS):
        outside.add("its database engine")


def notice_process() -> None:
    if clock.is_stopped:
        lose(OTHER_PROCESS)


def audit(event: str, args: tuple[Any, ...]) -> None:
    if event in PROCESS_EVENTS:
        notice_process()
    elif event == "ctypes.dlsym" and args[1] in TIME_FUNCTIONS:
        lose(f"it calls `{args[1]}` in the C library")


def notice_signal_timer(seconds: float) -> None:
    if seconds:
        lose("it keeps time with a signal")


def install() -> None:
    sys.addaudithook(audit)
    before(signal, "alarm", notice_signal_timer)
    before(signal, "setitimer", lambda _, seconds, *__: notice_signal_timer(seconds))
    before(os, "timerfd_create", lambda *_: lose("it keeps time with a timer file"))
