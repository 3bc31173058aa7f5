"""Puts the server's own chance under the keys that Renuncio gives."""

from __future__ import annotations

import os
import random
import sys
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from .hook import after, around, on_import
from .stores import has_lasting_store

# This many bytes at once are an id or a key, and fewer are a number.
ID_BYTES = 8
# These draw the payload of a heartbeat from the generator that deals.
PINGING = ("asyncio.connection", "sync.connection", "trio.connection", "legacy.protocol")

own_seed = random.Random.seed
own_urandom = os.urandom

numbers_key = ""
# None until the server listens.
ids_key: str | None = None
is_seeded = True
# One for each function and size, so that a socket's id takes nothing from the deal.
streams: dict[str, random.Random] = {}
# The generators that were made with no seed before the server listened, each with its name.
lasting: WeakKeyDictionary[Any, str] = WeakKeyDictionary()
# NumPy's global generator is seeded through its module, unless the server has seeded it.
seed_numpy: Callable[[int], None] | None = None


def stream(name: str, key: str) -> random.Random:
    if name not in streams:
        streams.setdefault(name, random.Random(f"{key} {name}"))
    return streams[name]


def seed(numbers: str, ids: str | None) -> None:
    global numbers_key, ids_key
    numbers_key, ids_key = (numbers if is_seeded else own_urandom(32).hex()), ids
    streams.clear()
    for generator, name in list(lasting.items()):
        own_seed(generator, f"{numbers_key} {name}")
    if seed_numpy:
        seed_numpy(stream("numpy", numbers_key).getrandbits(32))


def review() -> bool:
    """Gives the server its own chance back if its data outlives it. Says whether it is seeded."""
    global is_seeded
    if is_seeded and has_lasting_store():
        is_seeded = False
        seed(numbers_key, ids_key)
    return is_seeded


def number_bytes(count: int) -> bytes:
    if ids_key is None or not is_seeded:
        return own_urandom(count)
    return stream(f"{count} bytes of a number", numbers_key).randbytes(count)


def urandom(real: Callable[[int], bytes], count: int) -> bytes:
    drawn = real(count)
    if count < ID_BYTES:
        return number_bytes(count)
    if ids_key is None or not is_seeded:
        return drawn
    return stream(f"{count} bytes of an id", ids_key).randbytes(count)


def calling_module() -> str:
    frame = sys._getframe(2)
    while frame.f_back and frame.f_globals.get("__name__") == "random":
        frame = frame.f_back
    return str(frame.f_globals.get("__name__"))


def seed_generator(generator: random.Random, a: Any = None, version: int = 2) -> None:
    """A seed of the server's own choosing stands."""
    if a is not None:
        lasting.pop(generator, None)
    else:
        a = stream(f"generators of {calling_module()}", numbers_key).getrandbits(128)
        if ids_key is None:
            lasting.setdefault(generator, f"generator {len(lasting)}")
    own_seed(generator, a, version)


def adapt_numpy(module: Any) -> None:
    global seed_numpy

    def notice(*_: object) -> None:
        global seed_numpy
        seed_numpy = None

    seed_numpy = module.seed
    after(module, "seed", notice)


def install(numbers: str) -> None:
    seed(numbers, None)
    generators: Any = random.Random
    generators.seed = seed_generator
    vars(random).update(_urandom=number_bytes, seed=vars(random)["_inst"].seed)
    random.seed()
    os.register_at_fork(after_in_child=lambda: seed(numbers_key, ids_key))
    around(os, "urandom", urandom)
    around(random.SystemRandom, "randbytes", lambda _, __, n: os.urandom(n))
    on_import("numpy.random", adapt_numpy)
    # Each worker seeds `random` from the system, which would pass for a seed of the server's own.
    on_import("gunicorn.util", lambda util: around(util, "seed", lambda _: None))
    for name in PINGING:
        on_import(f"websockets.{name}", lambda it: vars(it).update(random=random.SystemRandom()))
