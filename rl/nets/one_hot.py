"""An MLP for a small game whose observation holds counts. Parity and the like are hard to learn from a raw number."""

import math

import numpy as np
import torch
from torch import Tensor

from envs.game import Array
from rl.nets.mlp import MLP
from rl.nets.network import Network


class OneHotMLP(Network):
    """`levels` is `[K, 2]`: a place in the flat observation, and a value that it takes. Each adds an input."""

    places: Tensor
    values: Tensor
    scales: Tensor

    def __init__(self, observation_shape: tuple[int, ...], num_actions: int, width: int, depth: int, levels: Array):
        super().__init__()
        places, values = levels[:, 0].astype(np.int64), levels[:, 1].astype(np.float32)
        scales = np.ones(math.prod(observation_shape), np.float32)
        np.maximum.at(scales, places, np.abs(values))
        for name, array in {"places": places, "values": values, "scales": scales}.items():
            self.register_buffer(name, torch.from_numpy(array))
        self.mlp = MLP((len(scales) + len(levels),), num_actions, width, depth)

    def forward(self, observation: Tensor, to_play: Tensor) -> tuple[Tensor, Tensor]:
        flat = observation.flatten(1)
        hot = flat.index_select(1, self.places) == self.values
        return self.mlp(torch.cat([flat / self.scales, hot.to(flat.dtype)], dim=1), to_play)
