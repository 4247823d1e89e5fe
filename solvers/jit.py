"""How Numba compiles kernels and their steps.

Left to itself, Numba makes optimised machine code of every step, again for each constant that the
step is called with, and once more inside each caller. Only the copy inside the kernel ever runs.
Here a step is translated once for its argument types, and only whole kernels are optimised and
turned into machine code. This uses Numba's private names, so its version has an upper bound.
"""

import functools
import os
from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import binding, ir
from numba.core import cgutils, codegen, compiler, registry, types, typing
from numba.extending import intrinsic as numba_intrinsic

from puzzlemill.solvers.kernel_cache import KernelCache

OPTIONS = {"nopython": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

UNUSED_PASSES = {
    "with_lifting", "inline_closure_likes", "rewrite_semantic_constants", "dead_branch_prune",
    "Rewrite dynamic raises", "make_function_op_code_to_jit_function", "inline_inlinables",
    "find_literally", "literal_unroll", "LiteralPropagation", "inline_overloads",
    "nopython_rewrites", "dump_parfor_diagnostics",
}  # fmt: skip

PORTABLE_VARIABLE = "PUZZLEMILL_PORTABLE_KERNELS"
# The level of x86-64 that came with AVX2, and what it adds to the first level.
PORTABLE_CPU = "x86-64-v3"
PORTABLE_FEATURES = (
    "avx", "avx2", "bmi", "bmi2", "cx16", "f16c", "fma", "lzcnt", "movbe", "popcnt", "sahf",
    "sse3", "sse4.1", "sse4.2", "ssse3", "xsave",
)  # fmt: skip


def _choose_processor() -> None:
    """On request, compile for what all processors with AVX2 share, if this is one of them."""
    if os.environ.get(PORTABLE_VARIABLE) != "1" or numba.config.CPU_NAME is not None:
        return
    if binding.get_process_triple().startswith("x86_64"):
        offered = codegen.get_host_cpu_features().split(",")
        wanted = [f"+{feature}" for feature in PORTABLE_FEATURES]
        if set(wanted) <= set(offered):
            os.environ.update(NUMBA_CPU_NAME=PORTABLE_CPU, NUMBA_CPU_FEATURES=",".join(wanted))
            numba.config.reload_config()


_choose_processor()


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    """Numba's own pipeline, without the passes for features that no kernel uses."""

    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [one for one in pipeline.passes if one[0].name() not in UNUSED_PASSES]
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, body: Callable[..., Any]) -> Any:
        # Numba picks the type of a call, even `int64 + int64`, from hundreds of candidates each
        # time that it meets one. It compiles under a global lock, so nothing else sees this swap.
        outer = types.BaseFunction.get_call_type
        types.BaseFunction.get_call_type = _remembered_call_type
        try:
            return super().compile_extra(body)
        finally:
            types.BaseFunction.get_call_type = outer


_call_type = types.BaseFunction.get_call_type
_call_types: dict[object, Any] = {}


def _remembered_call_type(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
    if keywords:
        return _call_type(function, context, arguments, keywords)
    key = id(function), tuple(arguments)
    if key not in _call_types:
        _call_types[key] = function, _call_type(function, context, arguments, keywords)
    return _call_types[key][1]


def dispatcher(body: Callable[..., Any]) -> Any:
    compiled = numba.jit(nogil=True, pipeline_class=_Compiler, **OPTIONS)(body)
    compiled._cache = KernelCache(body)
    return compiled


class _StepLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A step's LLVM code, which is only ever linked into its callers."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@functools.cache
def step_type(body: Callable[..., Any], inline: bool) -> Any:
    target = registry.cpu_target
    context = target.target_context

    @functools.cache
    def translated(arguments: tuple[Any, ...]) -> Any:
        flags = compiler.Flags()
        options = {**OPTIONS, "no_cpython_wrapper": True, "forceinline": inline}
        target.options.parse_as_flags(flags, options)
        flags.no_compile = True
        library = _StepLibrary(context.codegen(), body.__name__)
        step = compiler.compile_extra(
            target.typing_context, context, body, arguments, None, flags, {}, library, _Compiler
        )
        context.insert_user_function(step.fndesc, step.fndesc, [library])
        return step

    class Template(typing.templates.AbstractTemplate):  # type: ignore[misc]
        key = staticmethod(body)

        def generic(self, arguments: Any, _keywords: Any) -> Any:
            return translated(tuple(arguments)).signature

        def get_impl_key(self, signature: Any) -> Any:
            return translated(signature.args).fndesc

    return types.Function(Template)


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """Numba's decorator of that name, with a type."""
    return cast(Callable[..., Any], numba_intrinsic(definition))


def intrinsic_type(name: str) -> Any:
    return registry.cpu_target.typing_context.resolve_value_type(globals()[name])


@intrinsic
def is_raised(_: Any, flag: Any) -> Any:
    """The load is atomic, since LLVM would move a plain one out of the loop that polls it."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        byte = builder.load_atomic(data, "monotonic", 1, typ=ir.IntType(8))
        return cgutils.is_true(builder, byte)

    return numba.boolean(flag), emit


@intrinsic
def count_ones(_: Any, bits: Any) -> Any:
    return bits(bits), lambda _context, builder, _signature, values: builder.ctpop(values[0])


@intrinsic
def lowest_one(_: Any, bits: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.false_bit)

    return bits(bits), emit
