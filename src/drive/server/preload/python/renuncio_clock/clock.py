"""The virtual time, and the threads that wait for it."""

from __future__ import annotations

import time
from collections.abc import Callable

real_time = time.monotonic
real_sleep = time.sleep

# Seconds are floats, so a deadline this far past a millisecond still counts as on it.
ROUNDING_US = 20

now_us = 0
is_stopped = False


class Alarm:
    """One thread's wait for a moment of the virtual clock."""

    def __init__(self, seconds: float, wake: Callable[[], object]) -> None:
        self.due_us = now_us + max(1, round(min(seconds, 1e12) * 1e6))
        self.wake = wake
        self.real_due = real_time() + seconds

    def set(self) -> Alarm:
        alarms[self] = None
        return self

    def cancel(self, *_: object) -> None:
        alarms.pop(self, None)

    __enter__, __exit__ = set, cancel

    def real_timeout(self) -> float | None:
        """A server may sleep before it listens, so until then a wait also runs out by itself."""
        return None if is_stopped else min(max(0.0, self.real_due - real_time()), 3600)

    def run_out(self) -> None:
        global now_us
        now_us = max(now_us, self.due_us)

    def has_rung(self) -> bool:
        if not is_stopped and real_time() >= self.real_due:
            self.run_out()
        return self not in alarms or (not is_stopped and now_us >= self.due_us)


# In the order in which they were set.
alarms: dict[Alarm, None] = {}


def stop() -> None:
    """From now on the clock moves only on request."""
    global is_stopped
    is_stopped = True


def to_ms(us: int) -> int:
    return -((ROUNDING_US - us) // 1000)


def now_ms() -> int:
    return to_ms(now_us)


def earliest() -> Alarm | None:
    return min(list(alarms), key=lambda alarm: alarm.due_us, default=None)


def until_next_ms() -> int | None:
    alarm = earliest()
    return max(0, to_ms(alarm.due_us) - now_ms()) if alarm else None


def move_toward(end_ms: int) -> None:
    """Goes to the millisecond of the next alarm, or to `end_ms` if that is sooner."""
    global now_us
    alarm = earliest()
    now_us = max(now_us, min(to_ms(alarm.due_us), end_ms) * 1000 if alarm else end_ms * 1000)


def wake_next() -> bool:
    """Rings the next alarm of this millisecond, if there is one."""
    global now_us
    alarm = earliest()
    if not alarm or to_ms(alarm.due_us) > now_ms():
        return False
    now_us = max(now_us, alarm.due_us)
    alarm.cancel()
    alarm.wake()
    return True
