"""Gives each SQLite connection date functions that pass the virtual time to SQLite's own."""

from __future__ import annotations

import contextlib
import datetime
from collections.abc import Callable
from typing import Any

from . import limits
from .hook import around, on_import

# Each function, and which of its arguments is the time, if it may be left out.
TIME_INDEXES = {"date": 0, "time": 0, "datetime": 0, "julianday": 0, "unixepoch": 0, "strftime": 1}
KEYWORDS = {"current_date": "date", "current_time": "time", "current_timestamp": "datetime"}
TRUST = "SQLite's `trusted_schema` was kept on, since the virtual clock's date functions need it"


def means_now(time_and_modifiers: list[Any]) -> bool:
    """The time may be left out if nothing follows it, or if the modifier for fractions does."""
    return not time_and_modifiers or str(time_and_modifiers[0]).lower() in ("subsec", "subsecond")


def forward(plain: Any, function: str) -> Callable[..., Any]:
    index = TIME_INDEXES.get(function)

    def call(*given: Any) -> Any:
        now = datetime.datetime.utcnow().isoformat(" ", "milliseconds")
        args = [now if str(arg).lower() == "now" else arg for arg in given]
        if index is not None and len(args) >= index and means_now(args[index:]):
            args.insert(index, now)
        with contextlib.closing(plain(":memory:")) as other:
            query = f"SELECT {function}({', '.join('?' * len(args))})"
            return other.execute(query, args).fetchone()[0]

    return call


def replace_connection(sqlite: Any) -> None:
    plain = sqlite.Connection

    # An untrusted schema may call only functions that are marked harmless, as Python's cannot be.
    class Connection(plain):  # type: ignore[valid-type, misc]
        def __init__(self, *args: Any, **keywords: Any) -> None:
            super().__init__(*args, **keywords)
            for name in (*TIME_INDEXES, *KEYWORDS, "timediff"):
                function = forward(plain, KEYWORDS.get(name, name))
                plain.create_function(self, name, -1, function, deterministic=True)
            plain.execute(self, "PRAGMA trusted_schema=on")
            Connection.set_authorizer(self, None)

        def set_authorizer(self, authorizer_callback: Callable[..., int] | None) -> None:
            def authorize(action: int, name: Any, value: Any, *rest: Any) -> Any:
                is_trust = action == sqlite.SQLITE_PRAGMA and name.lower() == "trusted_schema"
                if is_trust and value is not None:
                    limits.changes.add(TRUST)
                    return sqlite.SQLITE_IGNORE
                if authorizer_callback is None:
                    return sqlite.SQLITE_OK
                return authorizer_callback(action, name, value, *rest)

            super().set_authorizer(authorize)

    def setconfig(real: Callable[..., None], connection: Any, option: int, *args: Any) -> None:
        if option != sqlite.SQLITE_DBCONFIG_TRUSTED_SCHEMA:
            return real(connection, option, *args)
        limits.changes.add(TRUST)

    def connect(real: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
        factory_index = 5
        if len(args) <= factory_index:
            keywords.setdefault("factory", Connection)
        return real(*args, **keywords)

    around(Connection, "setconfig", setconfig)
    around(sqlite, "connect", connect)
    sqlite.Connection = Connection


def install() -> None:
    on_import("_sqlite3", replace_connection)
