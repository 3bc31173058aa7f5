"""Servers in which one process opens the port, and another serves it.

The clock belongs to the process that listens. So the first only binds, and the second listens.
"""

from __future__ import annotations

import os
import signal
from _thread import get_ident
from collections.abc import Callable
from os import write
from typing import Any

from . import clock, limits
from .hook import around, before, on_import, on_socket_type

# The threads that are opening a port for another process.
binding: set[int] = set()
# The sockets on which gunicorn's worker is yet to listen, each with its backlog.
unopened: list[tuple[Any, int]] = []
# When gunicorn's master would give up on its worker.
deadline: clock.Alarm | None = None


def may_listen() -> bool:
    return get_ident() not in binding


def without_listening(real: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
    binding.add(get_ident())
    try:
        return real(*args, **keywords)
    finally:
        binding.discard(get_ident())


def require_one_worker(server: str, workers: int) -> None:
    if workers > 1:
        limits.lose(f"{server} runs {workers} workers, each with a clock of its own: ask for one")


def listen_in_worker(*_: object) -> None:
    """A worker's application has started when it first accepts, or reports to its master."""
    while unopened:
        sock, backlog = unopened.pop()
        sock.listen(backlog)


def abort_worker() -> None:
    write(2, b"WORKER TIMEOUT: the worker was blocked for all of gunicorn's `timeout`\n")
    os.kill(os.getpid(), signal.SIGKILL)


def notice_report(worker: Any) -> None:
    global deadline
    listen_in_worker()
    if deadline:
        deadline.cancel()
    if worker.cfg.timeout:
        deadline = clock.Alarm(worker.cfg.timeout, abort_worker).set()


def run_worker(real: Callable[[], None], worker: Any) -> None:
    unopened.extend((sock, worker.cfg.backlog) for sock in worker.sockets)
    real()
    if clock.is_stopped:
        # If this process ended, that would pass for the death of the server.
        limits.lose("gunicorn replaces its worker, as `max_requests` has it do")
        clock.real_sleep(3600)


def prepare_worker(worker: Any) -> None:
    require_one_worker("gunicorn", worker.cfg.workers + getattr(worker.cfg, "dirty_workers", 0))
    around(worker, "run", lambda real: run_worker(real, worker))


def adapt_gunicorn_worker(base: Any) -> None:
    before(base.Worker, "init_process", prepare_worker)
    before(base.Worker, "notify", notice_report)
    on_socket_type(lambda sockets: before(sockets, "_accept", listen_in_worker))


def adapt_gunicorn_master(arbiter: Any) -> None:
    around(arbiter.sock, "create_sockets", without_listening)
    # The master keeps the wall clock, so the worker is held to its `deadline` on ours.
    around(arbiter.Arbiter, "murder_workers", lambda *_: None)


def adapt_werkzeug(serving: Any) -> None:
    """Under Flask's reloader, which `debug=True` switches on, a child serves the port."""

    def listen(server: Any, *_: object) -> None:
        binding.clear()
        server.server_activate()

    around(serving, "run_simple", without_listening)
    before(serving.BaseWSGIServer, "serve_forever", listen)


def adapt_uvicorn(module: Any) -> None:
    def notice(server: Any, *_: object) -> None:
        require_one_worker("uvicorn", server.config.workers)

    before(module.Server, "serve", notice)


def install() -> None:
    on_import("gunicorn.arbiter", adapt_gunicorn_master)
    on_import("gunicorn.workers.base", adapt_gunicorn_worker)
    on_import("werkzeug.serving", adapt_werkzeug)
    on_import("uvicorn.server", adapt_uvicorn)
