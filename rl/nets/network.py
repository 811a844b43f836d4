"""What the evaluator and the learner may ask of a network.

A network is a *front*, which runs in kernels on the CPU, and then a *dense* part. Most networks are all dense part,
and their front hands on the observation as it is. `forward`, in torch, is the whole, and is what is exported.
"""

from typing import Any, NamedTuple

import numpy as np
from torch import Tensor, nn

from envs.game import Array

NO_ROWS = np.empty((0, 0), np.float32)


class ScaledRows(NamedTuple):
    """A table of weights: an entry of `rows` `[n, size]`, times its player's and column's in `units` `[2, size]`."""

    rows: Array
    units: Array


class Front(NamedTuple):
    """What a network's front makes of `B` positions."""

    inputs: Array
    """For the dense part."""
    direct: Array = NO_ROWS
    """`[B, num_actions + 1]`, to be added to the logits and the raw value."""
    selected: Array = NO_ROWS
    """`[B, 1 + most]`: how many rows of the table each position selects, and which."""
    sums: Array = NO_ROWS
    """`[B, size]`: the sum of those rows."""

    def add_direct(self, logits: Array, raw: Array) -> None:
        if len(self.direct):
            logits += self.direct[:, :-1]
            raw += self.direct[:, -1]


class Network(nn.Module):
    """Maps float observations and the player to move `[B]` to logits `[B, num_actions]` and a raw value `[B]`.

    The value for the mover is the raw value's tanh.
    """

    residual = False
    """Whether the `layers` between the first and the last are residual blocks of two."""
    draws_at_random = False
    """Whether it may use torch's generator in training, as dropout does."""
    most_selected = 0
    """The most rows of `sparse_table` that one position selects."""

    @property
    def dense(self) -> nn.Module:
        """The dense part, which maps a front's `inputs` and the player to move to the outputs."""
        return self

    def layers(self) -> list[Any]:
        """The dense part's linear layers in order, if it is just those with ReLU between. Kernels can run that."""
        return []

    def sparse_table(self) -> Array | None:
        """The front's weights, if it has a table. That is trained a row at a time, by its own optimiser."""
        return None

    def front(
        self, observation: Array, to_play: Array, table: ScaledRows | None = None, sums: Array | None = None
    ) -> Front:
        """`table` stands in for the network's own, and `sums` is where to keep each position's sum."""
        return Front(observation)

    def front_gradients(self, front: Front) -> dict[Tensor, Tensor]:
        """The gradients of the parameters behind `front.direct`, once that has been overwritten with its own."""
        return {}
