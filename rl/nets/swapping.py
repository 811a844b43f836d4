"""Showing a network the second player's positions as if they were the first's, by its `swap`."""

from collections.abc import Callable

import numpy as np

from envs.arrays import Array
from envs.facts import Symmetry
from envs.jit import kernel
from rl.nets.network import Inputs, ScaledRows


def with_swap(
    run: Callable[..., tuple[Array, Array]], swap: Symmetry, inputs: Inputs, table: ScaledRows | None
) -> tuple[Array, Array]:
    """The logits and the raw values that `run` gives for the turned inputs, with the logits turned back."""
    logits, raw = run(turned(inputs, swap), table)
    return swapped(logits, inputs.to_play, swap.actions), raw


def turned(inputs: Inputs, swap: Symmetry) -> Inputs:
    """As a network with that `swap` takes them."""
    legal = swapped(inputs.legal, inputs.to_play, swap.actions) if len(inputs.legal) else inputs.legal
    return inputs._replace(observation=swapped(inputs.observation, inputs.to_play, swap.observation), legal=legal)


def swapped(array: Array, to_play: Array, order: Array) -> Array:
    """`array` `[B, ...]`, with the second player's rows read in an `order` of a `Network.swap`."""
    flat = array.reshape(len(array), -1).copy()
    _reorder(flat, to_play, order)
    return flat.reshape(array.shape)


@kernel
def _reorder(flat: Array, to_play: Array, order: Array) -> None:
    before = np.empty(flat.shape[1], flat.dtype)
    for b in range(len(flat)):
        if to_play[b]:
            row = flat[b]
            for i in range(len(row)):
                before[i] = row[i]
            for i in range(len(row)):
                row[i] = before[np.uint32(order[i])]
