"""The decorators of `compiling`, under the name that the search of large boards imports."""

from puzzlemill.solvers.compiling import kernel, routine, step

__all__ = ["kernel", "routine", "step"]
