"""Bare pointers for kernels: indexing one costs no sign test and no reference count."""

import math
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.misc import CPointer

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.jit import intrinsic

LINE_BYTES = 64


def aligned(shape: tuple[int, ...]) -> Array:
    """An array of 32-bit words that starts on a cache line, and is not cleared."""
    words = np.empty(math.prod(shape) + LINE_BYTES // 4, np.int32)
    return words[-words.ctypes.data % LINE_BYTES // 4 :][: math.prod(shape)].reshape(shape)


@intrinsic
def pointer(_: Any, array: Any) -> Any:
    """To the first item of a contiguous array, which the kernel's caller keeps alive."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.make_array(signature.args[0])(context, builder, values[0]).data

    return CPointer(array.dtype)(array), emit


@intrinsic
def on_stack(_: Any, words: Any) -> Any:
    """Room for a constant number of 64-bit words, until the calling function returns."""
    if not isinstance(words, types.IntegerLiteral):
        return None

    def emit(_context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
        return cgutils.alloca_once(builder, ir.IntType(64), size=words.literal_value)

    return CPointer(numba.int64)(words), emit


@intrinsic
def beyond(_: Any, start: Any, items: Any) -> Any:
    """The pointer that many items further on."""
    return start(start, numba.int64), lambda _c, builder, _s, at: builder.gep(at[0], [at[1]])


@intrinsic
def items_at(_: Any, address: Any, item: Any) -> Any:
    """A pointer or an integer address, as a pointer to items of a NumPy type."""
    result = CPointer(item.instance_type)

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        cast = builder.inttoptr if isinstance(address, types.Integer) else builder.bitcast
        return cast(values[0], context.get_value_type(result))

    return result(address, item), emit


@intrinsic
def prefetch(_: Any, address: Any) -> Any:
    """Start to bring in the cache line at an integer address."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        int32 = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, int32, int32, int32])
        function = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], shape)
        for_reading, keep_near, as_data = int32(0), int32(3), int32(1)
        line = builder.inttoptr(values[0], cgutils.voidptr_t)
        builder.call(function, [line, for_reading, keep_near, as_data])
        return context.get_dummy_value()

    return numba.void(numba.int64), emit
