"""Compiled kernels on disk, shared by all of a user's environments.

This stands in for Numba's own cache, which watches only the file that a kernel is written in,
and fails when its folder is read-only or a file is damaged. Here a kernel's file is named by a
hash of everything that its machine code depends on, and a file that cannot be read or written
costs only a compilation.

Numba is imported inside the methods, since `holds` is asked before anything else needs it.
"""

import functools
import hashlib
import logging
import os
import pickle
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import platformdirs

from puzzlemill import waits
from puzzlemill.solvers.kernels import Step

SUFFIX = ".kernel"
DAY = 86_400
DAYS_KEPT_UNUSED = 30
CHECKSUM_BYTES = 32
HASH_DIGITS = 20
KEEP = "keep"  # a folder with a file of this name is never pruned


def folder() -> Path:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(chosen) / "puzzlemill"
    return platformdirs.user_cache_path("puzzlemill", appauthor=False) / "kernels"


class KernelCache:
    """The files of one kernel, one for each signature. Numba's dispatcher calls the methods."""

    cache_path = None  # Numba reads it for its statistics

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        from numba.core import compiler

        context.refresh()
        path = self._path(signature, context.codegen())
        with suppress(OSError):
            stored = path.read_bytes()
            checksum, kernel = stored[:CHECKSUM_BYTES], stored[CHECKSUM_BYTES:]
            if checksum == _checksum(path, kernel):
                _mark_as_used(path)
                return compiler.CompileResult._rebuild(context, *pickle.loads(kernel))
        solver = self._function.__module__.removeprefix("puzzlemill.solvers.").rpartition(".")[0]
        waits.announce(f"compiling the solver {solver}, once for this machine")
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        from numba.core import serialize

        if compiled.library.has_dynamic_globals:  # addresses that hold in this process only
            return
        path = self._path(signature, compiled.codegen)
        kernel = serialize.dumps(compiled._reduce())
        partial = path.with_name(f"{uuid.uuid4().hex}.partial{SUFFIX}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(_checksum(path, kernel) + kernel)
            partial.replace(path)
        except OSError as error:
            _warn_once(path.parent, error.strerror)
            with suppress(OSError):
                partial.unlink()
        _prune(path.parent)

    def flush(self) -> None:
        """Nothing goes stale: changed source has another file name."""

    def _path(self, signature: Any, codegen: Any) -> Path:
        import llvmlite
        import numba

        config = numba.config
        key = (
            [str(argument) for argument in getattr(signature, "args", signature)],
            codegen.magic_tuple(),  # the processor and its features
            (sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__),
            (int(config.OPT), config.BOUNDSCHECK, config.DEBUGINFO_DEFAULT),
        )
        digest = hashlib.sha256(repr(key).encode()).hexdigest()[:HASH_DIGITS]
        return folder() / f"{_stem(self._function)}-{digest}{SUFFIX}"


@functools.cache
def holds(function: Callable[..., Any]) -> bool:
    """Whether the kernel is likely to be on disk. To be sure would take Numba."""
    with suppress(OSError):
        return any(folder().glob(f"{_stem(function)}-*{SUFFIX}"))
    return False


@functools.cache
def _stem(function: Callable[..., Any]) -> str:
    """The part of a file's name that stands for the kernel's source."""
    # jit.py holds the options that every kernel is compiled with.
    digest = hashlib.sha256(Path(__file__).with_name("jit.py").read_bytes())
    for piece in _contents(function, set()):
        digest.update(piece if isinstance(piece, bytes) else piece.encode())
    return f"{function.__name__}-{digest.hexdigest()[:HASH_DIGITS]}"


def _contents(value: Any, seen: set[Any]) -> Iterator[str | bytes]:
    """All that Numba compiles in for a value: a function's code, its callees and its constants."""
    if definition := getattr(value, "_defn", None):
        # An intrinsic also leans on the types and operators that its module registers.
        if definition.__module__ not in seen:
            seen.add(definition.__module__)
            yield Path(str(sys.modules[definition.__module__].__file__)).read_bytes()
        yield from _contents(definition, seen)
    elif isinstance(value, Step):
        yield from _contents((type(value), value.inline, value.body), seen)
    elif isinstance(value, FunctionType):
        yield f"{value.__module__}.{value.__qualname__}"
        if value not in seen and not _is_from_library(value.__module__):
            seen.add(value)
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            used = (value.__code__, value.__defaults__, *cells, *_globals_of(value))
            yield from _contents(used, seen)
    elif isinstance(value, CodeType):
        yield value.co_code
        yield from _contents((value.co_names, value.co_consts), seen)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype}{value.shape}"
        yield value.tobytes()
    elif isinstance(value, tuple | list | frozenset):
        yield f"({len(value)}"
        for item in sorted(value, key=repr) if isinstance(value, frozenset) else value:
            yield from _contents(item, seen)
    elif isinstance(value, type):
        members = getattr(value, "_fields", None) or getattr(value, "__members__", None)
        yield f"{value.__module__}.{value.__qualname__}{members!r}"
    elif isinstance(value, int | float | str | bytes | np.generic | np.dtype | None):
        yield repr(value)
    else:
        yield type(value).__qualname__


def _globals_of(function: FunctionType) -> Iterator[Any]:
    """The globals that it names, and what it may take from those that are modules."""
    names = list(dict.fromkeys(_names_in(function.__code__)))
    for value in (function.__globals__[name] for name in names if name in function.__globals__):
        if not isinstance(value, ModuleType):
            yield value
        elif not _is_from_library(value.__name__):
            yield from (vars(value)[name] for name in names if name in vars(value))


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _is_from_library(module: str) -> bool:
    """Such code is covered by the versions in the key."""
    return module.partition(".")[0] in {"numba", "numpy", "llvmlite", *sys.stdlib_module_names}


def _checksum(path: Path, kernel: bytes) -> bytes:
    """The name is part of it, so that one kernel's file cannot pass for another's."""
    return hashlib.sha256(path.name.encode() + kernel).digest()


def _mark_as_used(path: Path) -> None:
    with suppress(OSError):
        if path.stat().st_mtime < time.time() - DAY:
            path.touch()


@functools.cache
def _prune(home: Path) -> None:
    """Remove the kernels that no environment has loaded for a month. Once in a process."""
    with suppress(OSError):
        for path in () if (home / KEEP).exists() else home.glob("*" + SUFFIX):
            with suppress(OSError):
                if path.stat().st_mtime < time.time() - DAYS_KEPT_UNUSED * DAY:
                    path.unlink()


@functools.cache
def _warn_once(home: Path, cause: str | None) -> None:
    logging.getLogger(__name__).warning(
        "Compiled solvers cannot be kept in %s (%s), so every run compiles them again. "
        "Set NUMBA_CACHE_DIR to a folder that can be written.",
        home,
        cause,
    )
