"""Lets a kind name its functions without importing them, and NumPy and Numba with them."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, Generic, TypeVar, cast

_Function = TypeVar("_Function")


def modules(namespace: dict[str, Any], names: str) -> None:
    """Like `from . import NAMES`, but each is imported only when one of its members is needed."""
    for name in names.split():
        namespace[name] = _Module(f"{namespace['__spec__'].parent}.{name}")


class _Module:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self._name), name)


class Method(Generic[_Function]):
    """A method without `self`, or a whole module of them. It is looked up at each use."""

    def __init__(self, find: Callable[[], _Function]) -> None:
        self._find = find

    def __get__(self, kind: object, owner: type) -> _Function:
        # ABCMeta looks at each method on the class itself, and that must import nothing.
        return cast(_Function, self) if kind is None else self._find()
