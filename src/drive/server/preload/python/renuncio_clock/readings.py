"""Every way in which a program can read the time."""

from __future__ import annotations

import datetime
import gc
from collections.abc import Callable
from typing import Any

from . import clock, limits
from .hook import Unbound, around, on_import

# What the monotonic clocks read at first. Zero would pass for "not set".
FIRST_UPTIME_US = 1_000_000

start_us = 0


def date_ns() -> int:
    return (start_us + clock.now_us) * 1000


def uptime_ns() -> int:
    return (FIRST_UPTIME_US + clock.now_us) * 1000


def date() -> float:
    return date_ns() / 10**9


def uptime() -> float:
    return uptime_ns() / 10**9


def replace_time(time: Any) -> None:
    readers = {"time": date, "time_ns": date_ns}
    for name in ("monotonic", "perf_counter"):
        readers.update({name: uptime, f"{name}_ns": uptime_ns})
    for name, reader in readers.items():
        setattr(time, name, Unbound(reader))

    by_id = {
        getattr(time, name): date_ns if name in ("CLOCK_REALTIME", "CLOCK_TAI") else uptime_ns
        for name in dir(time)
        if name.startswith("CLOCK_") and "CPUTIME" not in name
    }
    around(time, "clock_gettime_ns", lambda real, id: by_id[id]() if id in by_id else real(id))
    around(time, "clock_gettime", lambda _, id: time.clock_gettime_ns(id) / 10**9)

    for name in ("gmtime", "localtime", "ctime"):
        around(time, name, lambda real, when=None: real(date() if when is None else when))
    around(time, "asctime", lambda real, when=None: real(when or time.localtime()))
    around(time, "strftime", lambda real, form, when=None: real(form, when or time.localtime()))


def replace_datetime() -> None:
    """Changes the built-in types in place. A subclass would fail checks of the exact type."""

    def set_method(owner: type, name: str, method: Callable[..., Any]) -> None:
        gc.get_referents(owner.__dict__)[0][name] = classmethod(method)

    set_method(datetime.date, "today", lambda cls: cls.fromtimestamp(date()))
    set_method(datetime.datetime, "now", lambda cls, tz=None: cls.fromtimestamp(date(), tz))
    utc = datetime.timezone.utc
    set_method(datetime.datetime, "utcnow", lambda cls: cls.now(utc).replace(tzinfo=None))
    if datetime.datetime.now(utc) != datetime.datetime.fromtimestamp(date(), utc):
        limits.lose("this Python does not let `datetime.now` be replaced")


def install(start_ms: int) -> None:
    global start_us
    start_us = start_ms * 1000
    on_import("time", replace_time)
    replace_datetime()
