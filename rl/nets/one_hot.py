"""An MLP for a small game whose observation holds counts. Parity and the like are hard to learn from a raw number."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor

from envs.arrays import Array
from envs.facts import Survey
from envs.game import Game
from rl.nets.mlp import MLP
from rl.nets.network import Network
from rl.nets.positions import sample_plies
from rl.nets.stored_weights import as_array

_MOST_LEVELS = 1024
_FEW_VALUES = 16
"""In a large game, a number that takes more values than this is only scaled, so that what is learned is smooth."""


class OneHotMLP(Network):
    """`levels` is `[K, 2]`: a place in the flat observation, and a value that it takes. Each adds an input."""

    places: Tensor
    values: Tensor
    scales: Tensor

    def __init__(
        self,
        observation_shape: tuple[int, ...],
        num_actions: int,
        width: int,
        depth: int,
        levels: Array,
        values: int = 1,
    ) -> None:
        super().__init__()
        places = levels[:, 0].astype(np.int64)
        numbers = levels[:, 1].astype(np.float32)
        scales = np.ones(math.prod(observation_shape), np.float32)
        np.maximum.at(scales, places, np.abs(numbers))
        for name, array in {"places": places, "values": numbers, "scales": scales}.items():
            self.register_buffer(name, torch.from_numpy(array))
        self.mlp = MLP((len(scales) + len(levels),), num_actions, width, depth, values)

    def forward(self, observation: Tensor, to_play: Tensor) -> tuple[Tensor, Tensor]:
        flat = observation.flatten(1)
        hot = flat.index_select(1, self.places) == self.values
        return self.mlp(torch.cat([flat / self.scales, hot.to(flat.dtype)], dim=1), to_play)


def levels_of(game: Game, survey: Survey) -> Array:
    """The survey's levels or, for a game that was too large to survey, those that random play shows."""
    if survey.positions is not None or math.prod(game.observation_shape) > _MOST_LEVELS:
        return survey.levels
    seen = np.concatenate([game.observe(ply.states).reshape(len(ply.states), -1) for ply in sample_plies(game)])
    largest = []  # these levels give each count its scale
    levels: set[tuple[int, float]] = set()
    for place, column in enumerate(seen.T):
        values = np.union1d(column, (0, 1)).tolist()
        if len(values) > 2:
            largest.append((place, max(values, key=abs)))
        if 2 < len(values) <= _FEW_VALUES:
            levels.update((place, value) for value in values)
    levels.update(largest)
    return np.array(sorted(levels) if len(levels) <= _MOST_LEVELS else largest).reshape(-1, 2)


def stored_levels(game: Game, weights: Mapping[str, Any]) -> Array:
    """Those of a checkpoint. Any that do not fit the game are left out, and loading its weights will report that."""
    columns = [as_array(weights[name]) for name in ("places", "values") if name in weights]
    levels = np.array(columns).reshape(2, -1).T
    return levels[levels[:, 0] < math.prod(game.observation_shape)]
