"""The vector instructions of the network and its beam. LLVM fits them to any processor."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils

from puzzlemill.solvers.jit import intrinsic
from puzzlemill.solvers.sliding.anytime.weights import CHANNELS

BLOCK = 32  # bytes of a board that are compared or copied at once

_INT32 = ir.IntType(32)
_BYTES = ir.VectorType(ir.IntType(8), BLOCK)
_PAIRS = 8  # in one multiply-and-add instruction


def _load(builder: Any, start: Any, vector: Any) -> Any:
    return builder.load(builder.bitcast(start, vector.as_pointer()), align=1, typ=vector)


def _store(builder: Any, start: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(start, value.type.as_pointer()), align=1)


@intrinsic
def differences(_: Any, block: Any, other: Any) -> Any:
    """A bit for each byte in which two blocks differ."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        differ = builder.icmp_signed("!=", *(_load(builder, start, _BYTES) for start in values))
        return builder.zext(builder.bitcast(differ, ir.IntType(BLOCK)), ir.IntType(64))

    return numba.int64(block, other), emit


@intrinsic
def copy_block(_: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        _store(builder, values[0], _load(builder, values[1], _BYTES))
        return context.get_dummy_value()

    return numba.void(target, source), emit


@intrinsic
def add_channels(_: Any, sums: Any, plus: Any) -> Any:
    """sums += plus, for CHANNELS floats."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        vector = ir.VectorType(ir.FloatType(), CHANNELS)
        _store(builder, values[0], builder.fadd(*(_load(builder, at, vector) for at in values)))
        return context.get_dummy_value()

    return numba.void(sums, plus), emit


@intrinsic
def replace_channels(_: Any, sums: Any, plus: Any, minus: Any) -> Any:
    """sums += plus - minus, for CHANNELS integers of 16 bits."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        vector = ir.VectorType(ir.IntType(16), CHANNELS)
        old, added, taken = (_load(builder, start, vector) for start in values)
        _store(builder, values[0], builder.sub(builder.add(old, added), taken))
        return context.get_dummy_value()

    return numba.void(sums, plus, minus), emit


@intrinsic
def rectified_dot(_: Any, sums: Any, weights: Any, windows: Any) -> Any:
    """The total of max(sum, 0) * weight, over 2 * CHANNELS integers of 16 bits for each window."""
    narrow, wide = ir.VectorType(ir.IntType(16), 2 * _PAIRS), ir.VectorType(_INT32, 2 * _PAIRS)
    halved = ir.VectorType(_INT32, _PAIRS)

    def paired_products(builder: Any, factors: Any, weights: Any) -> Any:
        """In the form that LLVM knows as one instruction."""
        positive = builder.icmp_signed(">", factors, narrow(None))
        factors = builder.select(positive, factors, narrow(None))
        products = builder.mul(builder.sext(factors, wide), builder.sext(weights, wide))
        halves = (halved(list(range(first, 2 * _PAIRS, 2))) for first in (0, 1))
        return builder.add(*(builder.shuffle_vector(products, products, half) for half in halves))

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        totals, number = cgutils.alloca_once(builder, halved), values[2].type
        builder.store(halved(None), totals)
        with cgutils.for_range(builder, values[2]) as loop:
            first, total = builder.mul(loop.index, number(2 * CHANNELS)), builder.load(totals)
            for channel in range(0, 2 * CHANNELS, 2 * _PAIRS):
                at = builder.add(first, number(channel))
                sides = (_load(builder, builder.gep(start, [at]), narrow) for start in values[:2])
                total = builder.add(total, paired_products(builder, *sides))
            builder.store(total, totals)
        shape, name = ir.FunctionType(_INT32, [halved]), f"llvm.vector.reduce.add.v{_PAIRS}i32"
        reduce = cgutils.get_or_insert_function(builder.module, shape, name)
        return builder.call(reduce, [builder.load(totals)])

    return numba.int32(sums, weights, numba.int64), emit
