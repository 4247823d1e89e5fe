"""Running a kernel's own body as plain Python, for a job too small to repay the compiler.

Each kernel may be interpreted for a short time in a process: about as long as it would take to
get its machine code. A job that is likely to need longer takes the compiled kernel from its start.

The body is given memory views in place of arrays, since those yield Python's own integers. NumPy's
are slower, and keep their width in arithmetic, where Numba widens them to 64 bits.
"""

import functools
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any, cast

import numpy as np

from puzzlemill.solvers import kernel_cache
from puzzlemill.solvers.kernels import Function, Kernel

SECONDS_TO_LOAD = 0.3  # to import Numba, for a kernel that is on disk
SECONDS_TO_COMPILE = 1.0  # the quickest kernel

enabled = True  # False sends every job to compiled code, as compiling ahead and benchmarks need
_spent: defaultdict[object, float] = defaultdict(float)


def is_worth_avoiding(function: Callable[..., Any]) -> bool:
    """Whether a call of the kernel would wait for the compiler."""
    kernel = cast(Kernel, function)
    return enabled and not kernel.is_loaded and not kernel_cache.holds(kernel.body)


def seconds_left(function: Callable[..., Any]) -> float:
    """How much longer the kernel is worth interpreting."""
    kernel = cast(Kernel, function)
    if not enabled or kernel.is_loaded:
        return 0.0
    if is_worth_avoiding(kernel):
        return SECONDS_TO_COMPILE - _spent[kernel]
    return 0.0 if "numba" in sys.modules else SECONDS_TO_LOAD - _spent[kernel]


def quickest(kernel: Function, seconds: float) -> Function:
    """The kernel, or its body, for a job that is likely to take so long when interpreted."""
    return interpreted(kernel) if seconds < seconds_left(kernel) else kernel


def interpreted(kernel: Function) -> Function:
    return cast(Function, functools.partial(_run, cast(Kernel, kernel)))


def _run(kernel: Kernel, *arguments: Any) -> Any:
    start = time.thread_time()
    try:
        with np.errstate(over="ignore"):  # hashes and random numbers wrap around on purpose
            return kernel.body(*map(_plain, arguments))
    finally:
        _spent[kernel] += time.thread_time() - start


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.data
    if hasattr(value, "_fields"):
        return type(value)(*map(_plain, value))
    return value
