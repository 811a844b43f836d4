"""A sum of a matrix's rows, in which a sparse network spends its time. Its inner loop is LLVM, as in vectors.py."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from envs.arrays import Array
from envs.jit import inner
from rl.nets.kernels.vectors import vector_at


def _strip(_typing: Any, matrix: Any, rows: Any, units: Any, total: Any, _left: Any, columns: Any, adds: Any) -> Any:
    """`sum_rows` for a constant number of `columns`, from `left`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        arrays = (context.make_array(signature.args[i])(context, builder, arguments[i]) for i in range(4))
        matrix, rows, units, total = arrays
        left = arguments[4]
        bits = signature.args[0].dtype.bitwidth
        whole = bits < 32  # then the sum is made in twice as many
        lanes = columns.literal_value
        stored = ir.VectorType(matrix.data.type.pointee, lanes)
        floats = ir.VectorType(ir.FloatType(), lanes)
        summed = ir.VectorType(ir.IntType(2 * bits), lanes) if whole else floats
        running = cgutils.alloca_once_value(builder, summed(None))
        with cgutils.for_range(builder, rows.nitems) as loop:
            place = cgutils.get_item_pointer(context, builder, signature.args[1], rows, [loop.index])
            row = builder.sext(builder.load(place), left.type)
            term = builder.load(vector_at(builder, matrix, row, left, stored), align=1)
            before = builder.load(running)
            after = builder.add(before, builder.sext(term, summed)) if whole else builder.fadd(before, term)
            builder.store(after, running)
        found = builder.sitofp(builder.load(running), floats) if whole else builder.load(running)
        scale, out = (builder.bitcast(builder.gep(each.data, [left]), floats.as_pointer()) for each in (units, total))
        found = builder.fmul(found, builder.load(scale, align=4))
        with builder.if_else(arguments[6]) as (adding, setting):
            with adding:
                builder.store(builder.fadd(builder.load(out, align=4), found), out, align=4)
            with setting:
                builder.store(found, out, align=4)
        return context.get_dummy_value()

    return numba.void(matrix, rows, units, total, numba.int64, columns, numba.boolean), emit


_sum_strip: Any = intrinsic(prefer_literal=True)(_strip)


@inner
def sum_rows(matrix: Array, rows: Array, units: Array, total: Array, adds: bool) -> None:
    """`total = units * matrix[rows].sum(axis=0)`, or `+=` if it `adds`.

    `rows` are int32. `matrix` may be int8 or int16, if the sums fit in twice that.
    """
    done = 0  # columns
    while matrix.itemsize == 1 and done + 128 <= len(total):  # each strip is as wide as the registers allow
        _sum_strip(matrix, rows, units, total, done, 128, adds)
        done += 128
    while done + 64 <= len(total):
        _sum_strip(matrix, rows, units, total, done, 64, adds)
        done += 64
    if done + 32 <= len(total):
        _sum_strip(matrix, rows, units, total, done, 32, adds)
        done += 32
    if done + 16 <= len(total):
        _sum_strip(matrix, rows, units, total, done, 16, adds)
        done += 16
    for column in range(done, len(total)):
        _sum_strip(matrix, rows, units, total, column, 1, adds)
