"""Tells whether the server keeps data that outlives it.

A room's code or a player's id that came again with its seed would there meet its twin from an
earlier run.
"""

from __future__ import annotations

import os
import sys
from typing import Any

from . import limits

# These may first reach their database when something has been drawn for it.
REMOTE = ("asyncpg", "pg8000", "pymysql", "pymongo", "redis", "firebase_admin", "supabase")

# For each SQLite database that was opened, whether it ends with the run.
is_passing: set[bool] = set()


def audit(event: str, args: tuple[Any, ...]) -> None:
    if event == "sqlite3.connect":
        name = os.fsdecode(args[0]).removeprefix("file:")
        data = os.path.join(os.path.realpath(os.environ["RENUNCIO_DATA"]), "")
        is_in_memory = not name or name.startswith(":memory:") or "mode=memory" in name
        is_passing.add(is_in_memory or os.path.realpath(name).startswith(data))


def has_lasting_store() -> bool:
    """To be asked once the server listens."""
    if os.environ.get("RENUNCIO_FRESH_STORE"):
        return False
    has_lasting_file = "_sqlite3" in sys.modules and is_passing != {True}
    return has_lasting_file or bool(limits.outside) or any(name in sys.modules for name in REMOTE)


def install() -> None:
    sys.addaudithook(audit)
