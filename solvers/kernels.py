"""The decorators for compiled code, and the machine instructions that it shares.

A *kernel* is a function that Python calls and Numba compiles. A *step* is a part of a kernel.
Neither may allocate an array, and a step may not return one: the caller passes in all the memory.
That lets them do without Numba's reference counts, which are atomic and slow. They also hold no
nested function, comprehension or `with` block.

Nothing here imports Numba until a kernel is called. So a small job can run a kernel's own body as
plain Python (`interpreter.py`), and never wait for the compiler (`jit.py`).
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from puzzlemill.solvers.columns import Array

Function = TypeVar("Function", bound=Callable[..., Any])


class Step:
    def __init__(self, body: Callable[..., Any], inline: bool = True) -> None:
        self.body, self.inline = body, inline

    def __call__(self, *arguments: Any) -> Any:
        return self.body(*arguments)

    @property
    def _numba_type_(self) -> Any:
        """Numba reads this when it meets the step in code that it is compiling."""
        from puzzlemill.solvers import jit

        return jit.step_type(self.body, self.inline)


class Kernel(Step):
    def __call__(self, *arguments: Any) -> Any:
        return self.compiled(*arguments)

    @functools.cached_property
    def compiled(self) -> Any:
        from puzzlemill.solvers import jit

        return jit.dispatcher(self.body)

    @property
    def is_loaded(self) -> bool:
        return "compiled" in vars(self)


class Instruction(Step):
    """Its body serves the interpreter. Compiled code uses the intrinsic of the same name."""

    @property
    def _numba_type_(self) -> Any:
        from puzzlemill.solvers import jit

        return jit.intrinsic_type(self.body.__name__)


def kernel(function: Function) -> Function:
    """Compile on first call, keep the result on disk, and run without the GIL."""
    return cast(Function, Kernel(function, inline=False))


def step(function: Function) -> Function:
    """Compile a copy into each caller."""
    return cast(Function, Step(function))


def routine(function: Function) -> Function:
    """A step that is too long to copy into each of its callers."""
    return cast(Function, Step(function, inline=False))


def read_only(array: Array) -> Array:
    """A view. Numba compiles a kernel once for writable arrays and again for read-only ones."""
    view = array.view()
    view.flags.writeable = False
    return view


@Instruction
def is_raised(flag: Any) -> bool:
    """Read a stop flag, which another thread may set."""
    return bool(flag[0])


@Instruction
def count_ones(bits: int) -> int:
    return (bits % 2**64).bit_count()


@Instruction
def lowest_one(bits: int) -> int:
    """The place of the lowest set bit, or 64 if there is none."""
    return int(bits & -bits).bit_length() - 1 if bits else 64
