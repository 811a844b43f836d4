"""Dense layers for inference on the CPU, in one kernel call.

A search evaluates small batches on small layers, where calling torch costs as much as the arithmetic and holds the GIL.
Here four samples at a time pass through every layer, and an input that is zero in all four, as empty cells and resting
ReLUs often are, is skipped. A sample's result does not depend on the others in its batch.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from envs.game import Array
from envs.jit import kernel

SAMPLES, LANES = 4, 16
"""A tile of 16 outputs for 4 samples stays in AVX2's registers. LLVM fits the same vectors to other CPUs."""


class Packed(NamedTuple):
    panels: Array
    """`[n, LANES]`. For each layer and each 16 of its outputs: their biases, then their weights for each input."""
    sizes: Array
    """`[layers + 1]`: the inputs, then each layer's outputs."""


def pack(layers: Sequence[tuple[Array, Array]]) -> Packed:
    """From each layer's weights `[outputs, inputs]` and biases."""
    parts = []
    for weights, bias in layers:
        padded = np.zeros((len(bias) + -len(bias) % LANES, 1 + weights.shape[1]), np.float32)
        padded[: len(bias), 0], padded[: len(bias), 1:] = bias, weights
        parts.append(padded.reshape(-1, LANES, padded.shape[1]).swapaxes(1, 2).reshape(-1, LANES))
    size = sum(part.size for part in parts)
    memory = np.empty(size + LANES, np.float32)
    skip = -memory.ctypes.data // 4 % LANES  # a row to a cache line
    panels = np.concatenate(parts, out=memory[skip : skip + size].reshape(-1, LANES))
    return Packed(panels, np.array([layers[0][0].shape[1], *(len(bias) for _, bias in layers)], np.int64))


def _tile(_typing: Any, panel: Any, active: Any, x: Any, y: Any, _column: Any, _residual: Any, _floor: Any) -> Any:
    """y[:, column:][:LANES] = max(floor, bias + x[:, active] @ weights), plus what it held if `residual`.

    Numba alone would not keep the sums in registers.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        panel, active, x, y = (context.make_array(signature.args[i])(context, builder, arguments[i]) for i in range(4))
        column, residual, floor = arguments[4:]
        vector, lane = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)
        kind = ir.FunctionType(vector, [vector] * 3)
        fused = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f32")

        def spread(number: Any) -> Any:
            one = builder.insert_element(vector(None), number, lane(0))
            return builder.shuffle_vector(one, one, ir.VectorType(lane, LANES)(None))

        def rows(array: Any) -> list[Any]:
            width = builder.extract_value(array.shape, 1)
            return [builder.gep(array.data, [builder.mul(width, width.type(row))]) for row in range(SAMPLES)]

        biases, inputs = builder.bitcast(panel.data, vector.as_pointer()), rows(x)
        outputs = [builder.bitcast(builder.gep(row, [column]), vector.as_pointer()) for row in rows(y)]
        bias = builder.load(biases, align=4)
        starts = [builder.select(residual, builder.fadd(bias, builder.load(out, align=4)), bias) for out in outputs]
        sums = [cgutils.alloca_once_value(builder, start) for start in starts]
        with cgutils.for_range(builder, active.nitems) as loop:
            i = builder.load(builder.gep(active.data, [loop.index]))
            weights = builder.load(builder.gep(builder.gep(biases, [i.type(1)]), [i]), align=4)
            for row, total in zip(inputs, sums, strict=True):
                sample = spread(builder.load(builder.gep(row, [i])))
                builder.store(builder.call(fused, [sample, weights, builder.load(total)]), total)
        floors = spread(floor)
        for out, total in zip(outputs, sums, strict=True):
            value = builder.load(total)
            builder.store(builder.select(builder.fcmp_ordered("<", value, floors), floors, value), out, align=4)
        return context.get_dummy_value()

    return numba.void(panel, active, x, y, numba.int64, numba.boolean, numba.float32), emit


_apply_tile: Any = intrinsic(_tile)


@kernel(_nrt=False)
def _find_active(x: Array, size: int, used: Array, active: Array) -> int:
    """List the inputs that are not zero in every sample."""
    for i in range(size):
        anywhere = False
        for row in range(SAMPLES):
            anywhere |= x[row, i] != 0
        used[i] = anywhere
    count = np.uint64(0)
    for i in range(size):
        active[count] = i
        count += used[i]
    return int(count)


@kernel
def run_layers(
    inputs: Array, extra: Array, panels: Array, sizes: Array, residual: bool, logits: Array, raw: Array
) -> None:
    """ReLU follows every layer but the last, whose outputs are the logits and then the raw value.

    `extra` `[B]` follows `inputs` `[B, n]` if the first layer takes one more. With `residual`, the layers between the
    first and the last are blocks of two.
    """
    count, size, last, room = len(inputs), inputs.shape[1], len(sizes) - 2, 0
    for width in sizes:
        room = max(room, (width // LANES + 1) * LANES)
    memory, used, active = np.empty((2, SAMPLES, room), np.float32), np.empty(room, np.uint32), np.empty(room, np.int64)
    for start in range(0, count, SAMPLES):
        for row in range(SAMPLES):
            b = min(start + row, count - 1)
            for i in range(size):
                memory[0, row, i] = inputs[b, i]
            memory[0, row, size] = extra[b]
        panel = 0
        for layer in range(last + 1):
            x, y = memory[layer % 2], memory[1 - layer % 2]
            needed = active[: _find_active(x, sizes[layer], used, active)]
            adds, floor = residual and 0 < layer < last and layer % 2 == 0, np.float32(0 if layer < last else -np.inf)
            for column in range(0, sizes[layer + 1], LANES):
                _apply_tile(panels[panel], needed, x, y, column, adds, floor)
                panel += 1 + sizes[layer]
        for row in range(min(SAMPLES, count - start)):
            for action in range(logits.shape[1]):
                logits[start + row, action] = memory[1 - last % 2, row, action]
            raw[start + row] = memory[1 - last % 2, row, logits.shape[1]]
