"""Instructions that numba does not emit by itself. LLVM maps them to what the processor has."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

BLOCK = 64  # items that are compared at once, so that the answers fill one machine word
INT32 = ir.IntType(32)
BITS = ir.VectorType(ir.IntType(1), BLOCK)
BYTES = ir.VectorType(ir.IntType(8), BLOCK)


def address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Point to an array's item, counted through all its dimensions. They are the first two arguments."""
    return builder.gep(context.make_array(signature.args[0])(context, builder, arguments[0]).data, [arguments[1]])


@intrinsic
def prefetch(context: Any, array: Any, at: Any) -> tuple:
    """Start to bring array.flat[at] into the cache. An item out of range does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        place = builder.bitcast(address(context, builder, signature, arguments), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [place.type, INT32, INT32, INT32])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [place, INT32(0), INT32(3), INT32(1)])  # to read, to keep, as data

    return types.void(array, types.uint64), generate


@intrinsic
def count_ones(context: Any, word: Any) -> tuple:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.uint64(types.uint64), generate


def _block(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Load array[at : at + BLOCK], for which the array must have room."""
    vector = ir.VectorType(context.get_value_type(signature.args[0].dtype), BLOCK)
    return builder.load(builder.bitcast(address(context, builder, signature, arguments), vector.as_pointer()), align=1)


def _repeated(builder: Any, item: Any) -> Any:
    first = builder.insert_element(ir.VectorType(item.type, BLOCK)(None), item, INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INT32, BLOCK)(None))


def _comparison(operator: str) -> Callable:
    """Make a function of (array, at, item), for bytes or floats. Its bit i compares array[at + i] with the item."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block = _block(context, builder, signature, arguments)
        instruction = builder.icmp_unsigned if block.type == BYTES else builder.fcmp_ordered
        return builder.bitcast(instruction(operator, block, _repeated(builder, arguments[2])), ir.IntType(BLOCK))

    @intrinsic
    def compare(context: Any, array: Any, at: Any, item: Any) -> tuple:
        return types.uint64(array, types.uint64, array.dtype), generate

    return compare


def _reduction(name: str) -> Callable:
    """Make a function of (array, at, chosen), for bytes or finite floats.

    It reduces those items of the block at `at` whose bits are set in `chosen`, as that of the first must be.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block = _block(context, builder, signature, arguments)
        first = _repeated(builder, builder.extract_element(block, INT32(0)))
        chosen = builder.select(builder.bitcast(arguments[2], BITS), block, first)
        variant, flags = (f"u{name}.v{BLOCK}i8", ()) if block.type == BYTES else (f"f{name}.v{BLOCK}f64", ("nnan",))
        kind = ir.FunctionType(block.type.element, [block.type])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.{variant}")
        return builder.call(function, [chosen], fastmath=flags)

    @intrinsic
    def reduce(context: Any, array: Any, at: Any, chosen: Any) -> tuple:
        return array.dtype(array, types.uint64, types.uint64), generate

    return reduce


@intrinsic
def set_where(context: Any, array: Any, at: Any, chosen: Any, byte: Any) -> tuple:
    """Set array[at + i] to the byte, for each bit i of `chosen`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        block = _block(context, builder, signature, arguments)
        changed = builder.select(builder.bitcast(arguments[2], BITS), _repeated(builder, arguments[3]), block)
        builder.store(changed, block.operands[0], align=1)

    return types.void(array, types.uint64, types.uint64, types.uint8), generate


are_above = _comparison(">")
are_equal = _comparison("==")
are_at_most = _comparison("<=")
block_min = _reduction("min")
block_max = _reduction("max")
