"""Changes functions of the standard library, and of the packages that the server imports."""

from __future__ import annotations

import sys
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


class Importer:
    """Finds a module as Python would, and changes it as soon as it has run."""

    def __init__(self) -> None:
        self.changes: dict[str, list[Callable[[Any], object]]] = {}

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        if name not in self.changes:
            return None
        others = (it for it in sys.meta_path if it is not self and hasattr(it, "find_spec"))
        spec = next(filter(None, (it.find_spec(name, path, target) for it in others)), None)
        if spec and spec.loader:
            loader: Any = Loader(spec.loader, self.changes[name])
            spec.loader = loader
        return spec


class Loader:
    def __init__(self, real: Any, changes: list[Callable[[Any], object]]) -> None:
        self._real, self._changes = real, changes

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._real
        self._real.exec_module(module)
        for change in self._changes:
            change(module)


importer = Importer()


def on_import(name: str, change: Callable[[Any], object]) -> None:
    """Changes each copy of a module. eventlet imports a second one of several of Python's own."""
    if importer not in sys.meta_path:
        sys.meta_path.insert(0, importer)
    importer.changes.setdefault(name, []).append(change)
    if name in sys.modules:
        change(sys.modules[name])


def on_socket_type(change: Callable[[type], object]) -> None:
    """Changes each class that is made straight from the built-in socket, which is immutable."""
    on_import("socket", lambda module: change(module.socket))
    on_import("gevent._socket3", lambda module: change(module.socket._gevent_sock_class))
