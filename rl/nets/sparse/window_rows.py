"""Finding the rows that a batch of boards selects through their windows, and summing them while they are at hand.

The positions of a `BLOCK` lie side by side in every array here, so the work on them is vector operations.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from envs.arrays import Array
from envs.jit import inner, kernel
from rl.nets.kernels.vectors import spread, vector_at
from rl.nets.sparse.sums import Summing, sum_and_gate

BLOCK = 32


@kernel
def sum_windows(features: Any, observation: Array, halves: Array, legal: Array, into: Summing, kept: int) -> Array:
    """`Features.sum_rows` for `Windows`. `observation` is flat. The list is turned: a window's rows lie together."""
    count = len(observation)
    cells = features.shape[0] * features.shape[1]
    views, windows, _ = features.cells.shape
    kinds = features.playable.max() + 1
    firsts = np.concatenate((features.starts[:-1], features.starts[-1] + np.arange(kinds + 1) * (cells + 1)))
    ends = np.where(features.move_cells[:, 1] < 0, cells, features.move_cells[:, 1])  # a spare cell stands for none
    bits = np.empty(cells + 1, np.uint16)
    marks = np.zeros((2 * cells, BLOCK), np.uint16)
    bases = np.zeros(BLOCK, np.int32)
    rows = np.full((2 + windows + kinds, BLOCK), 1 + windows + kinds, np.int32)
    selected = np.empty((len(rows), kept * count), np.int32)
    for first in range(0, count, BLOCK):
        lanes = min(BLOCK, count - first)
        for lane in range(lanes):
            half = halves[first + lane]
            bases[lane] = half * firsts[-1]
            rows[1, lane] = into.first_rows[first + lane]
            _read_bits(observation[first + lane], features.plain.shape[1], ends, legal, first + lane, bits)
            _mark_cells(bits[:cells], features.plain[half], features.playable[half], marks, lane)
        for kind in range(kinds):
            _count_rows(marks[cells:], kind, bases, firsts[windows + kind], rows[2 + windows + kind])
        for view in range(views):
            for window in range(windows):
                seen = features.cells[view, window]
                _pattern_rows(marks, seen, features.weights[window], bases, firsts[window], rows[2 + window])
            _sum_block(into, rows, first, lanes, view)
            if view < kept:
                _keep(rows, lanes, selected, view * count + first)
    return selected


@inner(forceinline=False, fastmath=True)
def _sum_block(into: Summing, rows: Array, first: int, lanes: int, view: int) -> None:
    for lane in range(lanes):
        sum_and_gate(into, rows[1:, lane], first + lane, view)


@inner
def _keep(rows: Array, lanes: int, selected: Array, left: int) -> None:
    for i in range(len(rows)):
        kept = selected[i, left:]
        for lane in range(lanes):
            kept[lane] = rows[i, lane]


@inner
def _read_bits(observation: Array, flag: int, ends: Array, legal: Array, b: int, bits: Array) -> None:
    """A position's bits for each cell: its planes, and then the `flag` if a legal move `ends` there."""
    cells = len(bits) - 1
    for cell in range(cells):
        bits[cell] = 0
    plane = 0
    while 1 << plane < flag:
        values = observation[plane * cells :]
        for cell in range(cells):
            bits[cell] |= np.uint16(values[cell] != 0) << plane
        plane += 1
    for i in range(legal.shape[1]):
        if legal.itemsize == 1:  # a mask
            bits[np.uint32(ends[i])] |= np.uint16(legal[b, i]) * flag
        elif legal[b, i] < len(ends):
            bits[np.uint32(ends[np.uint32(legal[b, i])])] |= flag


@inner
def _mark_cells(bits: Array, plain: Array, playable: Array, marks: Array, lane: int) -> None:
    shown = marks[len(bits) :]
    at = np.uint32(lane)
    for cell in range(len(bits)):
        marks[cell, at] = plain[np.uint32(bits[cell] & len(plain) - 1)]
        shown[cell, at] = playable[bits[cell]]


_MARKS = ir.VectorType(ir.IntType(16), BLOCK)
_ROWS = ir.VectorType(ir.IntType(32), BLOCK)


def _emit_rows(builder: Any, codes: Any, bases: Any, first: Any, out: Any) -> None:
    """`out[:] = bases + first + codes`"""
    rows = builder.add(builder.zext(codes, _ROWS), spread(builder, first, _ROWS))
    rows = builder.add(rows, builder.load(builder.bitcast(bases.data, _ROWS.as_pointer()), align=4))
    builder.store(rows, builder.bitcast(out.data, _ROWS.as_pointer()), align=4)


def _patterns(_typing: Any, marks: Any, cells: Any, weights: Any, bases: Any, _first: Any, out: Any) -> Any:
    """`out[:] = bases + first + weights @ marks[cells]`"""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        arrays = (context.make_array(signature.args[i])(context, builder, arguments[i]) for i in (0, 1, 2, 3, 5))
        marks, cells, weights, bases, out = arrays
        code = cgutils.alloca_once_value(builder, _MARKS(None))
        with cgutils.for_range(builder, cells.nitems) as loop:
            cell, weight = (builder.load(builder.gep(array.data, [loop.index])) for array in (cells, weights))
            mark = builder.load(vector_at(builder, marks, cell, cell.type(0), _MARKS), align=2)
            builder.store(builder.add(builder.load(code), builder.mul(mark, spread(builder, weight, _MARKS))), code)
        _emit_rows(builder, builder.load(code), bases, arguments[4], out)
        return context.get_dummy_value()

    return numba.void(marks, cells, weights, bases, numba.int64, out), emit


def _counts(_typing: Any, marks: Any, _kind: Any, bases: Any, _first: Any, out: Any) -> Any:
    """`out[:] = bases + first + (marks == kind).sum(axis=0)`"""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        marks, bases, out = (context.make_array(signature.args[i])(context, builder, arguments[i]) for i in (0, 2, 4))
        kind = spread(builder, arguments[1], _MARKS)
        count = cgutils.alloca_once_value(builder, _MARKS(None))
        with cgutils.for_range(builder, builder.extract_value(marks.shape, 0)) as loop:
            mark = builder.load(vector_at(builder, marks, loop.index, loop.index.type(0), _MARKS), align=2)
            is_equal = builder.zext(builder.icmp_unsigned("==", mark, kind), _MARKS)
            builder.store(builder.add(builder.load(count), is_equal), count)
        _emit_rows(builder, builder.load(count), bases, arguments[3], out)
        return context.get_dummy_value()

    return numba.void(marks, numba.int64, bases, numba.int64, out), emit


_pattern_rows: Any = intrinsic(_patterns)
_count_rows: Any = intrinsic(_counts)
