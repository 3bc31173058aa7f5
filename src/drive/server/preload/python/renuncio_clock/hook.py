"""Changes functions of the standard library."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any


def around(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """Has `wrapper` called in place of a function, with the original as its first argument."""
    original = getattr(owner, name, None)
    if original is None:
        return

    def wrapped(*args: Any, **keywords: Any) -> Any:
        return wrapper(original, *args, **keywords)

    setattr(owner, name, wrapped if isinstance(owner, type) else Unbound(wrapped))


def before(owner: Any, name: str, notice: Callable[..., object]) -> None:
    def wrapper(original: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
        notice(*args)
        return original(*args, **keywords)

    around(owner, name, wrapper)


def after(owner: Any, name: str, notice: Callable[..., object]) -> None:
    def wrapper(original: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
        result = original(*args, **keywords)
        notice(*args)
        return result

    around(owner, name, wrapper)


class Unbound:
    """Like a built-in function, it takes no `self` when a class holds it, as `logging` does."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.__name__ = function.__name__

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self.function(*args, **keywords)
