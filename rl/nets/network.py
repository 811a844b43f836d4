"""What the evaluator and the learner may ask of a network.

A network is a *front*, which runs in kernels on the CPU, and then a *dense* part. Most networks are all dense part,
and their front hands on the observation as it is. `forward`, in torch, is the whole, and is what is exported.
"""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from torch import Tensor, nn

from envs.arrays import Array
from envs.errors import UserError
from envs.facts import Symmetry
from envs.game import Game
from rl.settings.games import NetSettings

NO_ROWS = np.empty((0, 0), np.float32)

MAX_PARAMETERS = 200_000_000

MANY_ACTIONS = 1024
"""With more than this, few are legal at once, and working out every logit would be most of a network's cost."""


class ScaledRows(NamedTuple):
    """A table of weights: an entry of `rows` `[n, size]`, times its column's in `units` `[size]`."""

    rows: Array
    units: Array


class Inputs(NamedTuple):
    """`B` positions."""

    observation: Array
    to_play: Array
    legal: Array = np.empty((0, 0), np.bool_)
    """`[B, num_actions]`, for a network that `sees_legal`. Where there are `outputs`, they say the same."""
    outputs: Array | None = None
    """`[B, W + 1]` where the network `picks_outputs`: the legal actions, filled up with `num_actions`, the value's."""


class Front(NamedTuple):
    """What a network's front makes of `B` positions."""

    inputs: Array
    """For the dense part."""
    direct: Array = NO_ROWS
    """`[B, outputs]`, to be added to the logits and the mover's raw value."""
    selected: Array = NO_ROWS
    """`[views x B, 1 + most]`: how many rows of the table each view selects, and which."""
    sums: Array = NO_ROWS
    """`[views x B, size]`: the sum of those rows."""


class Network(nn.Module):
    """Maps float observations and the player to move `[B]` to logits `[B, num_actions]` and a raw value `[B]`.

    The value for the mover is the raw value's tanh.
    """

    num_values = 1
    """With more, it has one for each seat, `[B, num_values]`, counted from the mover."""
    residual = False
    """Whether the `layers` between the first and the last are residual blocks of two."""
    draws_at_random = False
    """Whether it may use torch's generator in training, as dropout does."""
    sees_legal = False
    """Whether it takes the legal moves too. `forward` then has them as a third argument, of zeros and ones."""
    views = 1
    """How many sums of `sparse_table`'s rows a position makes."""
    most_selected = 0
    """The most rows in one of them."""
    swap: Symmetry | None = None
    """How the second player's positions are turned on the way to `front`, and their logits on the way back."""

    @property
    def dense(self) -> nn.Module:
        """The dense part, which maps a front's `inputs` and the player to move to the outputs."""
        return self

    def layers(self) -> list[Any]:
        """The dense part's linear layers in order, if it is just those with ReLU between. Kernels can run that."""
        return []

    @cached_property
    def picks_outputs(self) -> bool:
        """Whether the dense part takes `Inputs.outputs` as a third argument, and gives only those."""
        layers = self.layers()
        return bool(layers) and layers[-1].out_features > MANY_ACTIONS

    def sparse_table(self) -> Array | None:
        """The front's weights, if it has a table. That is trained a row at a time, by its own optimiser."""
        return None

    def halves(self, to_play: Array) -> Array:
        """Which player's half of that table each position reads."""
        return to_play

    def front(self, inputs: Inputs, table: ScaledRows | None = None, sums: Array | None = None) -> Front:
        """`table` stands in for the network's own, and `sums` is where to keep each position's sum."""
        return Front(inputs.observation)

    def front_gradients(self, inputs: Inputs, front: Front) -> dict[Tensor, Tensor]:
        """The gradients of the parameters behind `front.direct`, once that has been overwritten with its own."""
        return {}


def values_for(game: Game) -> int:
    """How many values a network gives. Only the search has a use for the other seats'."""
    return game.num_players if game.scale.several and not game.facts.hidden else 1


def logits_and_value(last: nn.Linear, x: Tensor, outputs: Array | None, values: int) -> tuple[Tensor, Tensor]:
    """Apply a network's `last` layer, or just its rows for `Inputs.outputs`."""
    if outputs is None:
        y = last(x)
    else:
        from rl.nets.kernels.picked import picked_outputs, with_other_seats

        y = picked_outputs(last, x, with_other_seats(outputs, values))
    return y[:, :-values], y[:, -1] if values == 1 else y[:, -values:]


def check_size(game: Game, settings: NetSettings, parameters: int) -> None:
    """Refuse a network that would have about so many `parameters`, before it is made."""
    if parameters > MAX_PARAMETERS:
        raise UserError(
            f"net.width = {settings.width} and net.depth = {settings.depth} make about {parameters:,} parameters for "
            f"{math.prod(game.observation_shape):,} observed numbers and {game.num_actions:,} actions; "
            f"the limit is {MAX_PARAMETERS:,}"
        )
