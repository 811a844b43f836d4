"""A plain multi-layer perceptron, which fits any game."""

import math
from typing import Any

import torch
from torch import Tensor, nn

from rl.nets.network import Network


class MLP(Network):
    def __init__(self, observation_shape: tuple[int, ...], num_actions: int, width: int, depth: int) -> None:
        super().__init__()
        inputs = [math.prod(observation_shape) + 1] + [width] * (depth - 1)
        self.hidden = nn.ModuleList(nn.Linear(size, width) for size in inputs)
        self.out = nn.Linear(width, num_actions + 1)

    def layers(self) -> list[Any]:
        return [*self.hidden, self.out]

    def forward(self, observation: Tensor, to_play: Tensor) -> tuple[Tensor, Tensor]:
        x = torch.cat([observation.flatten(1), to_play[:, None]], dim=1)
        for layer in self.hidden:
            x = layer(x).relu_()
        x = self.out(x)
        return x[:, :-1], x[:, -1]
