"""The product of matrices, in which a dense network spends its time on the CPU.

Numba alone would not keep its sums in registers, so the innermost loop is written as LLVM vectors. They are sized for
AVX2 or AVX-512, and LLVM fits them to other CPUs. Every matrix is C-contiguous float32.
"""

import math
from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba.core import cgutils
from numba.extending import intrinsic

from envs.arrays import Array
from envs.jit import inner, kernel

ROWS, LANES = 4, 16
"""The product is made in tiles of this shape."""

CPU_FEATURES = binding.get_host_cpu_features().flatten()

TILES_AT_ONCE = 4 if "+avx512f" in CPU_FEATURES else 1
"""Side by side. Their sums have to fit in the registers, and be enough to keep the multipliers busy."""

_HUGE_PAGE = 2**21


def _tiles(_typing: Any, a: Any, _steps: Any, active: Any, b: Any, base: Any, c: Any, _at: Any, _floor: Any) -> Any:
    """Tiles of `multiply_add`. `at` is their row and first column in `c`, and how many they are.

    `steps` lead in `a` to the next row and to the next term, and in `b` to the next column and to the next term.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        arrays = [context.make_array(signature.args[i])(context, builder, arguments[i]) for i in (0, 2, 3, 4, 5)]
        steps = cgutils.unpack_tuple(builder, arguments[1])
        top, left, count = cgutils.unpack_tuple(builder, arguments[6])
        for tiles in range(1, TILES_AT_ONCE + 1):
            with builder.if_then(builder.icmp_signed("==", count, count.type(tiles))):
                rows = [builder.add(top, top.type(row)) for row in range(ROWS)]
                columns = [builder.add(left, left.type(tile * LANES)) for tile in range(tiles)]
                _emit_product(builder, arrays, steps, rows, columns, arguments[7])
        return context.get_dummy_value()

    steps = numba.types.UniTuple(numba.int64, 4)
    at = numba.types.UniTuple(numba.int64, 3)
    return numba.void(a, steps, active, b, base, c, at, numba.float32), emit


def _emit_product(builder: Any, arrays: Any, steps: Any, rows: Any, columns: Any, floor: Any) -> None:
    """The loop over the terms, with a sum in a register for each of the `rows` and each vector of `columns`."""
    a, active, b, base, c = arrays
    down, along, across, onward = steps
    vector = ir.VectorType(ir.FloatType(), LANES)
    index = down.type
    kind = ir.FunctionType(vector, [vector] * 3)
    fused = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f32")

    def first_sum(row: Any, column: Any) -> Any:
        start = vector_at(builder, base, builder.select(one_row, index(0), row), column, vector)
        return cgutils.alloca_once_value(builder, builder.load(start, align=4))

    one_row = builder.icmp_signed("==", builder.extract_value(base.shape, 0), index(1))
    inputs = [builder.gep(a.data, [builder.mul(row, down)]) for row in rows]
    panels = [builder.gep(b.data, [builder.mul(column, across)]) for column in columns]
    sums = [[first_sum(row, column) for column in columns] for row in rows]
    with cgutils.for_range(builder, active.nitems) as loop:
        term = builder.zext(builder.load(builder.gep(active.data, [loop.index])), index)
        places = [builder.gep(panel, [builder.mul(term, onward)]) for panel in panels]
        weights = [builder.load(builder.bitcast(place, vector.as_pointer()), align=4) for place in places]
        for row, totals in zip(inputs, sums, strict=True):
            factor = spread(builder, builder.load(builder.gep(row, [builder.mul(term, along)])), vector)
            for weight, total in zip(weights, totals, strict=True):
                builder.store(builder.call(fused, [factor, weight, builder.load(total)]), total)
    floors = spread(builder, floor, vector)
    for row, totals in zip(rows, sums, strict=True):
        for column, total in zip(columns, totals, strict=True):
            value = builder.load(total)
            floored = builder.select(builder.fcmp_ordered("<", value, floors), floors, value)
            builder.store(floored, vector_at(builder, c, row, column, vector), align=4)


def spread(builder: Any, number: Any, vector: Any) -> Any:
    """A `vector` with this number in every lane. An integer is cut down to the lanes' size."""
    lane = ir.IntType(32)
    one = builder.insert_element(vector(None), builder.trunc(number, vector.element), lane(0))
    return builder.shuffle_vector(one, one, ir.VectorType(lane, vector.count)(None))


def vector_at(builder: Any, matrix: Any, row: Any, column: Any, vector: Any) -> Any:
    start = builder.mul(row, builder.extract_value(matrix.shape, 1))
    return builder.bitcast(builder.gep(builder.gep(matrix.data, [column]), [start]), vector.as_pointer())


_add_tiles: Any = intrinsic(_tiles)


@inner(forceinline=False)
def multiply_add(
    a: Array, turned: bool, b: Array, base: Array, c: Array, shape: tuple[int, int, int], floor: float, scratch: Array
) -> None:
    """`c = max(floor, base + a @ b)`, where `base` may be `c` or a single row.

    If `turned`, it is `a.T @ b`. If not, `b` has been through `to_panels`.

    `shape` is the rows, terms and columns to use, and the arrays have room to round it up to whole tiles. A term that
    is zero in all of a tile's rows, as empty cells and resting ReLUs often are, is skipped. `scratch` is `[2, terms]`
    uint32 or longer.
    """
    rows, terms, columns = shape
    used, active = scratch[0], scratch[1]
    steps = (1, a.shape[1], 1, b.shape[1]) if turned else (a.shape[1], 1, terms, LANES)
    for top in range(0, rows, ROWS):
        if turned:
            for i in range(terms):
                four = a[i, top:]
                used[i] = (four[0] != 0) | (four[1] != 0) | (four[2] != 0) | (four[3] != 0)
        else:
            p, q, r, s = a[top], a[top + 1], a[top + 2], a[top + 3]
            for i in range(terms):
                used[i] = (p[i] != 0) | (q[i] != 0) | (r[i] != 0) | (s[i] != 0)
        count = np.uint64(0)
        for i in range(terms):
            active[count] = i
            count += np.uint64(used[i])
        needed = active[: np.int64(count)]
        for left in range(0, columns, TILES_AT_ONCE * LANES):
            tiles = min(TILES_AT_ONCE, (columns - left + LANES - 1) // LANES)
            _add_tiles(a, steps, needed, b, base, c, (top, left, tiles), floor)


@kernel(_nrt=False)
def to_panels(matrix: Array, flat: Array) -> None:
    """Store `LANES` columns after `LANES` columns, so that a tile reads straight through memory."""
    terms, columns = matrix.shape
    for left in range(0, columns, LANES):
        for term in range(terms):
            panel = flat[left * terms + term * LANES :]
            for lane in range(min(LANES, columns - left)):
                panel[lane] = matrix[term, left:][lane]


@inner
def rounded_up(count: int, multiple: int) -> int:
    return count + -count % multiple


def aligned_zeros(*shape: int, dtype: type = np.float32) -> Array:
    """Starting on a cache line, since a vector across two costs two loads. A large one starts on a huge page."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    boundary = _HUGE_PAGE if size >= _HUGE_PAGE // 2 else 64
    memory = np.empty(size + 2 * boundary, np.uint8)  # NumPy asks for huge pages from 4 MiB up
    start = -memory.ctypes.data % boundary
    part = memory[start : start + size]
    part.fill(0)
    return part.view(dtype).reshape(shape)
