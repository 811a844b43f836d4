"""The inner loops of integers.py, written as LLVM vectors, as in vectors.py. Arrays have room for whole vectors."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from rl.nets.kernels.vectors import LANES, spread

MOST_COLUMNS = 9 * LANES
"""Of a panel. Their sums have to fit in the registers."""

TERMS_AT_ONCE = 64
"""A word has a bit for each of so many activations."""

LARGEST = 2**15 - 1

_INT16, _INT32, _INT64 = (ir.IntType(bits) for bits in (16, 32, 64))
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_WORDS = ir.VectorType(_INT32, LANES)
_HALVES = ir.VectorType(_INT16, LANES)


def _place(builder: Any, data: Any, index: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(data, [index]), kind.as_pointer())


def _load(builder: Any, data: Any, index: Any, kind: Any) -> Any:
    return builder.load(_place(builder, data, index, kind), align=2)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _high_products(builder: Any, a: Any, b: Any) -> Any:
    """`a * b >> 16`. LLVM knows this for x86's one instruction."""
    words = ir.VectorType(_INT32, a.type.count)
    products = builder.mul(builder.sext(a, words), builder.sext(b, words))
    return builder.trunc(builder.lshr(products, words([16] * words.count)), a.type)


def _emit_sums(builder: Any, rounded: Any, panel: Any, terms: Any, width: int) -> dict[int, Any]:
    """The loop over the activations that are not 0. Gives the vectors of sums, by their first columns."""
    kinds = {left: ir.VectorType(_INT16, min(2 * LANES, width - left)) for left in range(0, width, 2 * LANES)}
    sums = {left: cgutils.alloca_once_value(builder, kind(None)) for left, kind in kinds.items()}
    used = cgutils.alloca_once_value(builder, _INT64(0))
    many = ir.VectorType(_INT16, TERMS_AT_ONCE)
    with cgutils.for_range_slice(builder, _INT64(0), terms, _INT64(TERMS_AT_ONCE)) as (first, _):
        bits = builder.bitcast(builder.icmp_signed("!=", _load(builder, rounded, first, many), many(None)), _INT64)
        builder.store(builder.add(builder.load(used), builder.ctpop(bits)), used)
        waiting = cgutils.alloca_once_value(builder, bits)
        with cgutils.for_range(builder, builder.ctpop(bits)):
            bits = builder.load(waiting)
            builder.store(builder.and_(bits, builder.sub(bits, _INT64(1))), waiting)  # without its lowest bit
            term = builder.add(first, builder.cttz(bits, cgutils.true_bit))
            row = builder.gep(panel, [builder.mul(term, _INT64(width))])
            for left, total in sums.items():
                activation = spread(builder, _load(builder, rounded, term, _INT16), kinds[left])
                weights = _load(builder, row, _INT64(left), kinds[left])
                builder.store(builder.add(builder.load(total), _high_products(builder, activation, weights)), total)
    lost = builder.lshr(builder.load(used), _INT64(1))  # each shift drops a half, on average
    return {left: builder.add(builder.load(sums[left]), spread(builder, lost, kinds[left])) for left in sums}


def _panel(_typing: Any, rounded: Any, panel: Any, units: Any, base: Any, y: Any, _shape: Any, _numbers: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        arrays = [context.make_array(signature.args[i])(context, builder, arguments[i]) for i in range(5)]
        rounded, panel, units, base, y = (array.data for array in arrays)
        terms, width = cgutils.unpack_tuple(builder, arguments[5])
        for columns in range(LANES, MOST_COLUMNS + 1, LANES):
            with builder.if_then(builder.icmp_signed("==", width, _INT64(columns))):
                for left, total in _emit_sums(builder, rounded, panel, terms, columns).items():
                    floats = ir.VectorType(ir.FloatType(), total.type.count)
                    unit, floor = (spread(builder, x, floats) for x in cgutils.unpack_tuple(builder, arguments[6]))
                    scale = builder.fmul(unit, _load(builder, units, _INT64(left), floats))
                    value = builder.fmul(builder.sitofp(total, floats), scale)
                    value = builder.fadd(value, _load(builder, base, _INT64(left), floats))
                    floored = builder.select(builder.fcmp_ordered("<", value, floor), floor, value)
                    builder.store(floored, _place(builder, y, _INT64(left), floats), align=4)
        return context.get_dummy_value()

    shape = numba.types.UniTuple(numba.int64, 2)
    numbers = numba.types.UniTuple(numba.float32, 2)
    return numba.void(rounded, panel, units, base, y, shape, numbers), emit


add_panel: Any = intrinsic(_panel)
"""`add_panel(rounded, panel, units, base, y, (terms, width), (unit, floor))`, inside a kernel, sets

    y = max(floor, base + unit * units * (rounded @ panel >> 16))
"""


def _round(_typing: Any, x: Any, _size: Any, rounded: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        x, rounded = (context.make_array(signature.args[i])(context, builder, arguments[i]).data for i in (0, 2))
        size = arguments[1]
        largest = ir.FloatType()(LARGEST)
        # Without its sign, a float's bits are in the order of its size.
        tops = cgutils.alloca_once_value(builder, _WORDS([0x20000000] * LANES))  # tiny, and not 0
        with cgutils.for_range_slice(builder, _INT64(0), size, _INT64(LANES)) as (first, _):
            sizes = builder.and_(_load(builder, x, first, _WORDS), _WORDS([0x7FFFFFFF] * LANES))
            builder.store(_call(builder, f"llvm.smax.v{LANES}i32", _WORDS, builder.load(tops), sizes), tops)
        top = _call(builder, f"llvm.vector.reduce.smax.v{LANES}i32", _INT32, builder.load(tops))
        top = builder.bitcast(top, ir.FloatType())
        factor = spread(builder, builder.fdiv(largest, top), _FLOATS)

        magic = _FLOATS([1.5 * 2**23] * LANES)  # a float this large has no fraction, and its low bits are the integer
        with cgutils.for_range_slice(builder, _INT64(0), size, _INT64(LANES)) as (first, _):
            whole = builder.fadd(builder.fmul(_load(builder, x, first, _FLOATS), factor), magic)
            low_bits = builder.trunc(builder.bitcast(whole, _WORDS), _HALVES)
            builder.store(low_bits, _place(builder, rounded, first, _HALVES), align=2)
        return builder.fdiv(top, largest)

    return numba.float32(x, numba.int64, rounded), emit


round_activations: Any = intrinsic(_round)
"""`round_activations(x, size, rounded)`, inside a kernel: `rounded = round(x / unit)`. Returns that unit."""
