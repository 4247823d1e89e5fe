"""Vectors of integers for kernels, so that one instruction serves many nodes.

The usual operators work on them, and with a plain integer, which stands in every lane. `>>` shifts
in zeros. A comparison gives a vector of truths, for `where`. LLVM compiles all of this for any
processor, with the widest instructions that it has.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, codegen, types
from numba.extending import lower_builtin, models, register_model, type_callable

from puzzlemill.solvers.jit import intrinsic

# Numba may compile for fewer features than the processor has: NUMBA_ENABLE_AVX=0 does that.
_features = numba.config.CPU_FEATURES
if _features is None:
    _features = codegen.get_host_cpu_features()
LANES = 16 if "+avx512f" in _features else 8
_AVX2 = LANES == 8 and "+avx2" in _features

Lanes = Any  # in annotations
_INT32 = ir.IntType(32)
_POINTERS = ir.VectorType(ir.PointerType(), LANES)


class _LanesType(types.Type):
    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__(f"lanes{bits}")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, _vector(kind.bits))


_TRUTHS, _WORDS, _ADDRESSES = _LanesType(1), _LanesType(32), _LanesType(64)


def _vector(bits: int) -> Any:
    return ir.VectorType(ir.IntType(bits), LANES)


def _spread(builder: Any, value: Any, bits: int) -> Any:
    """A vector or an integer, as a vector with lanes of so many bits."""
    if isinstance(value.type, ir.VectorType):
        return builder.zext(value, _vector(bits))
    blank = _vector(bits)(ir.Undefined)
    first = builder.insert_element(blank, builder.trunc(value, ir.IntType(bits)), _INT32(0))
    return builder.shuffle_vector(first, blank, _vector(32)(None))


def _widest(*kinds: Any) -> Any:
    vectors = [kind for kind in kinds if isinstance(kind, _LanesType)]
    return max(vectors, key=lambda kind: kind.bits, default=None)


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    shape = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), values)


def _define(function: Callable[..., Any], instruction: str) -> None:
    compares = not instruction.isidentifier()

    def result(left: Any, right: Any) -> Any:
        return _widest(left, right) and (_TRUTHS if compares else _widest(left, right))

    def emit(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sides = [_spread(builder, value, _widest(*signature.args).bits) for value in values]
        if compares:
            return builder.icmp_signed(instruction, *sides)
        return getattr(builder, instruction)(*sides)

    type_callable(function)(lambda _: result)
    for sides in (_LanesType, _LanesType), (_LanesType, types.Integer), (types.Integer, _LanesType):
        lower_builtin(function, *sides)(emit)


for _name, _instruction in {
    "add": "add", "iadd": "add", "sub": "sub", "mul": "mul", "and_": "and_", "or_": "or_",
    "xor": "xor", "lshift": "shl", "rshift": "lshr", "eq": "==", "ne": "!=", "ge": ">=",
}.items():  # fmt: skip
    _define(getattr(operator, _name), _instruction)


@intrinsic
def every_lane(_: Any, value: Any) -> Any:
    return _WORDS(numba.int64), lambda _c, builder, _s, values: _spread(builder, values[0], 32)


@intrinsic
def every_address(_: Any, value: Any) -> Any:
    """Like `every_lane`, with lanes of 64 bits."""
    return _ADDRESSES(numba.int64), lambda _c, builder, _s, values: _spread(builder, values[0], 64)


@intrinsic
def lane_numbers(_: Any) -> Any:
    return _WORDS(), lambda *_: _vector(32)(list(range(LANES)))


@intrinsic
def load(_: Any, start: Any, at: Any) -> Any:
    """The items from start[at] on. Bytes are widened to 32 bits."""
    bits = start.dtype.bitwidth

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        place = builder.bitcast(builder.gep(values[0], [values[1]]), _vector(bits).as_pointer())
        return _spread(builder, builder.load(place, align=1, typ=_vector(bits)), max(bits, 32))

    return _LanesType(max(bits, 32))(start, numba.int64), emit


@intrinsic
def store(_: Any, start: Any, at: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        place = builder.bitcast(builder.gep(values[0], [values[1]]), values[2].type.as_pointer())
        builder.store(values[2], place, align=1)
        return context.get_dummy_value()

    return numba.void(start, numba.int64, lanes), emit


@intrinsic
def gather(_: Any, address: Any, steps: Any, step_bytes: Any) -> Any:
    """In each lane, the 32 bits at address + steps * step_bytes."""
    if not isinstance(step_bytes, types.IntegerLiteral):
        return None

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        start, scale = builder.inttoptr(values[0], ir.PointerType()), step_bytes.literal_value
        if _AVX2:  # LLVM would choose eight slower loads on AMD
            words, every = _vector(32), _vector(32)([-1] * LANES)
            operands = words(None), start, values[1], every, ir.IntType(8)(scale)
            return _call(builder, "llvm.x86.avx2.gather.d.d.256", words, *operands)
        item = ir.IntType(8 * scale)
        places = builder.gep(start, [values[1]], source_etype=item)
        places.type = _POINTERS  # llvmlite does not see that a vector of steps gives a vector
        return _gather(builder, places)

    return _WORDS(numba.int64, _WORDS, step_bytes), emit


@intrinsic
def gather_from(_: Any, addresses: Any) -> Any:
    """In each lane, the 32 bits at its own address."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return _gather(builder, builder.inttoptr(values[0], _POINTERS))

    return _WORDS(_ADDRESSES), emit


def _gather(builder: Any, places: Any) -> Any:
    name, every = f"llvm.masked.gather.v{LANES}i32.v{LANES}p0", _vector(1)([1] * LANES)
    return _call(builder, name, _vector(32), places, _INT32(1), every, _vector(32)(None))


@intrinsic
def where(_: Any, truths: Any, yes: Any, no: Any) -> Any:
    result = _widest(yes, no)

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.select(values[0], *(_spread(builder, v, result.bits) for v in values[1:]))

    return result(truths, yes, no), emit


@intrinsic
def opaque(_: Any, lanes: Any) -> Any:
    """The same lanes. It keeps a `where` from becoming a masked store, which is slow on AMD."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        shape = ir.FunctionType(_vector(32), [_vector(32)])
        return builder.asm(shape, "", "=x,0", values, False) if _AVX2 else values[0]

    return _WORDS(_WORDS), emit


@intrinsic
def pick(_: Any, lanes: Any, numbers: Any) -> Any:
    """In each lane, lanes[number % LANES]."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        if LANES == 16:
            return _call(builder, "llvm.x86.avx512.permvar.si.512", _vector(32), *values)
        if _AVX2:
            return _call(builder, "llvm.x86.avx2.permd", _vector(32), *values)
        picked = values[0]
        for lane in map(_INT32, range(LANES)):
            number = builder.and_(builder.extract_element(values[1], lane), _INT32(LANES - 1))
            item = builder.extract_element(values[0], number)
            picked = builder.insert_element(picked, item, lane)
        return picked

    return _WORDS(_WORDS, _WORDS), emit


@intrinsic
def ones_in(_: Any, lanes: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return _call(builder, f"llvm.ctpop.v{LANES}i32", _vector(32), values[0])

    return _WORDS(_WORDS), emit


@intrinsic
def bits_of(_: Any, lanes: Any) -> Any:
    """An integer with a bit for each truth, or for each byte of each lane that is not zero."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        truths = values[0]
        if lanes != _TRUTHS:
            as_bytes = builder.bitcast(truths, ir.VectorType(ir.IntType(8), 4 * LANES))
            truths = builder.icmp_signed("!=", as_bytes, as_bytes.type(None))
        return builder.zext(builder.bitcast(truths, ir.IntType(truths.type.count)), ir.IntType(64))

    return numba.int64(lanes), emit
