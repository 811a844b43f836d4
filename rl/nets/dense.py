"""Dense layers for inference on the CPU, in one kernel call.

A search evaluates small batches on small layers, where calling torch costs as much as the arithmetic and holds the GIL.
Here 16 samples at a time pass through every layer while they sit in the fastest cache. They lie side by side, as
`[features, 16]`, so that torch's `[outputs, inputs]` weights are read where they are.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from envs.game import Array
from envs.jit import kernel

LANES, ROWS = 16, 6
"""A tile of 6 outputs for 16 samples fills AVX2's registers. LLVM fits the same vectors to other CPUs."""


def _tile(_typing: Any, weights: Any, first: Any, x: Any, y: Any) -> Any:
    """Add `weights @ x` to ROWS rows of `y`, from `first` on. Numba alone would not keep the sums in registers."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        w, inputs, outputs = (context.make_array(signature.args[i])(context, builder, arguments[i]) for i in (0, 2, 3))
        height, width = cgutils.unpack_tuple(builder, w.shape)
        vector, lane = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)
        fused = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(vector, [vector] * 3), f"llvm.fmuladd.v{LANES}f32"
        )

        def lanes(array: Any, row: Any) -> Any:
            return builder.gep(builder.bitcast(array.data, vector.as_pointer()), [row])

        rows = [builder.add(arguments[1], height.type(i)) for i in range(ROWS)]
        sums = [cgutils.alloca_once_value(builder, builder.load(lanes(outputs, row), align=4)) for row in rows]
        # Past the last row it reads row 0, into the spare rows of y.
        inside = [builder.select(builder.icmp_signed("<", row, height), row, height.type(0)) for row in rows]
        starts = [builder.gep(w.data, [builder.mul(row, width)]) for row in inside]
        with cgutils.for_range(builder, width) as loop:
            samples = builder.load(lanes(inputs, loop.index), align=4)
            for start, total in zip(starts, sums, strict=True):
                one = builder.insert_element(vector(None), builder.load(builder.gep(start, [loop.index])), lane(0))
                spread = builder.shuffle_vector(one, one, ir.VectorType(lane, LANES)(None))
                builder.store(builder.call(fused, [spread, samples, builder.load(total)]), total)
        for row, total in zip(rows, sums, strict=True):
            builder.store(builder.load(total), lanes(outputs, row), align=4)
        return context.get_dummy_value()

    return numba.void(weights, numba.int64, x, y), emit


_add_tile: Any = intrinsic(_tile)


def scratch(widest: int) -> Array:
    """Room for two layers' activations, `[2, rows * LANES]`, with each row on a cache line of its own."""
    size = 2 * (widest + ROWS) * LANES
    memory = np.zeros(size + LANES, np.float32)
    skip = -memory.ctypes.data // 4 % LANES
    return memory[skip : skip + size].reshape(2, -1)


@kernel(_nrt=False, fastmath=True)
def _layer(weights: Array, bias: Array, x: Array, y: Array, residual: bool, relu: bool) -> None:
    for row in range(len(bias)):
        start = np.uint64(row * LANES)
        for lane in range(LANES):
            y[start + np.uint64(lane)] = bias[row] + (y[start + np.uint64(lane)] if residual else np.float32(0))
    for first in range(0, len(bias), ROWS):
        _add_tile(weights, first, x, y)
    for i in range(len(bias) * LANES if relu else 0):
        y[i] = max(y[i], np.float32(0))


@kernel(_nrt=False)
def run_layers(
    inputs: Array,
    extra: Array,
    weights: tuple[Array, ...],
    biases: tuple[Array, ...],
    residual: bool,
    memory: Array,
    logits: Array,
    raw: Array,
) -> None:
    """ReLU follows every layer but the last, whose outputs are the logits and then the raw value.

    `extra` `[B]` follows `inputs` `[B, n]` if the first layer takes one more. With `residual`, the layers between the
    first and the last are blocks of two.
    """
    count, size, last = len(inputs), inputs.shape[1], len(weights) - 1
    for start in range(0, count, LANES):
        x, y, lanes = memory[0], memory[1], min(LANES, count - start)
        for lane in range(lanes):
            sample = inputs[start + lane]
            for i in range(size):
                x[np.uint64(i * LANES + lane)] = sample[i]
            x[size * LANES + lane] = extra[start + lane]
        for layer in range(last + 1):
            _layer(weights[layer], biases[layer], x, y, residual and 0 < layer < last and layer % 2 == 0, layer < last)
            x, y = y, x
        for lane in range(lanes):
            for action in range(logits.shape[1]):
                logits[start + lane, action] = x[np.uint64(action * LANES + lane)]
            raw[start + lane] = x[logits.shape[1] * LANES + lane]
