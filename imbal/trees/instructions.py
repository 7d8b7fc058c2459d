"""Two processor instructions that numba has no name for.

They are compiled into their callers, whose cached code outlives an edit here: delete `__pycache__` after one.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

INT32 = ir.IntType(32)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Of an array's item, counted through all its dimensions. They are the first two arguments."""
    return builder.gep(context.make_array(signature.args[0])(context, builder, arguments[0]).data, [arguments[1]])


@intrinsic
def add_pair(context: Any, sums: Any, at: Any, first: Any, second: Any) -> tuple:
    """sums[at] += first and sums[at + 1] += second, as one vector addition."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pair = ir.Constant(ir.VectorType(arguments[2].type, 2), None)
        for lane, value in enumerate(arguments[2:]):
            pair = builder.insert_element(pair, value, INT32(lane))
        place = builder.bitcast(_address(context, builder, signature, arguments), pair.type.as_pointer())
        builder.store(builder.add(builder.load(place, align=8), pair), place, align=8)

    return types.void(sums, types.uint64, types.int64, types.int64), generate


@intrinsic
def prefetch(context: Any, array: Any, at: Any) -> tuple:
    """Start to bring array.flat[at] into the cache. An item out of range does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        place = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [place.type, INT32, INT32, INT32])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [place, INT32(0), INT32(3), INT32(1)])  # to read, to keep, as data

    return types.void(array, types.uint64), generate
