"""Event loops that keep time in native code.

eventlet needs nothing of its own. It reads `time.monotonic` and waits in `select`.
"""

from __future__ import annotations

import functools
import time
from collections.abc import Callable
from typing import Any

from . import clock, limits
from .hook import before, on_import


def replace_loop(class_name: str, module: Any) -> None:
    import asyncio

    class Loop(asyncio.SelectorEventLoop):
        def __init__(self) -> None:
            super().__init__()
            limits.changes.add(
                "the server ran on asyncio's standard loop, since the virtual clock does not "
                f"reach {module.__package__}"
            )

    # uvloop's policy has no watcher of children, so this would raise before a process is seen.
    before(Loop, "_make_subprocess_transport", lambda *_: limits.notice_process())
    setattr(module, class_name, Loop)


def refuse_other_loops(events: Any) -> None:
    """Each loop for asyncio must announce itself in this way."""

    def notice(loop: object) -> None:
        import asyncio

        if loop is not None and not isinstance(loop, asyncio.BaseEventLoop):
            limits.lose(f"its event loop, from {type(loop).__module__}, has timers of its own")

    before(events, "_set_running_loop", notice)


class GeventTimer:
    """Stands in for a timer of gevent's loop, on which all its sleeps and timeouts are built."""

    pending = False

    def __init__(self, seconds: float, repeat: float, real: Any, bell: Any) -> None:
        self._seconds, self._repeat = seconds, repeat
        # The first runs out by itself, and the clock's thread rings the second.
        self._real, self._bell = real, bell
        self._alarm: clock.Alarm | None = None
        self.callback: Callable[..., object] | None = None
        self.args: tuple[Any, ...] = ()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._bell, name)

    def start(self, callback: Callable[..., object], *args: Any, update: object = None) -> None:
        self.callback, self.args = callback, args
        if not self._alarm:
            self._set(self._seconds)

    def again(self, callback: Callable[..., object], *args: Any, update: object = None) -> None:
        self.stop()
        if self._repeat:
            self.callback, self.args = callback, args
            self._set(self._repeat)

    def _set(self, seconds: float) -> None:
        self._bell.start(self._fire)
        self._alarm = clock.Alarm(seconds, self._bell.send).set()
        if not clock.is_stopped:
            self._real.start(self._run_out, update=True)

    def _run_out(self) -> None:
        if self._alarm and not clock.is_stopped:
            self._alarm.run_out()
            self._fire()

    def _fire(self) -> None:
        callback, args = self.callback, self.args
        if callback:
            self.again(callback, *args)
            callback(*args)

    def stop(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm, self.callback, self.args = None, None, ()
        self._real.stop()
        self._bell.stop()

    def close(self) -> None:
        self.stop()
        self._real.close()
        self._bell.close()

    def __enter__(self) -> GeventTimer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def replace_gevent_timers(hub: Any) -> None:
    configured = hub.Hub.loop_class.fget

    @functools.cache
    def with_virtual_timers(native: Any) -> type:
        class Loop(native):
            def now(self) -> float:
                return time.time()

            def timer(self, after: float, repeat: float = 0, *args: Any, **keywords: Any) -> Any:
                real = super().timer(after, repeat, *args, **keywords)
                if after <= 0 and not repeat:
                    return real
                return GeventTimer(after, repeat, real, self.async_(*args, **keywords))

        return Loop

    hub.Hub.loop_class = property(lambda self: with_virtual_timers(configured(self)))


def install() -> None:
    # uvicorn picks either by itself, if it is installed.
    on_import("uvloop.loop", functools.partial(replace_loop, "Loop"))
    on_import("zuvloop._loop", functools.partial(replace_loop, "EventLoop"))
    on_import("asyncio.events", refuse_other_loops)
    on_import("gevent.hub", replace_gevent_timers)
