"""A plain multi-layer perceptron, which fits any game."""

import math
from typing import Any

import torch
from torch import Tensor, nn

from envs.arrays import Array
from envs.game import Game
from rl.nets.network import Network, check_size, logits_and_value, values_for
from rl.settings.games import NetSettings


class MLP(Network):
    def __init__(self, shape: tuple[int, ...], num_actions: int, width: int, depth: int, values: int = 1) -> None:
        super().__init__()
        self.num_values = values
        inputs = [math.prod(shape) + 1] + [width] * (depth - 1)  # the 1 is for the player to move
        self.hidden = nn.ModuleList(nn.Linear(size, width) for size in inputs)
        self.out = nn.Linear(width, num_actions + values)  # the logits, and then the values

    def layers(self) -> list[Any]:
        return [*self.hidden, self.out]

    def forward(self, observation: Tensor, to_play: Tensor, outputs: Array | None = None) -> tuple[Tensor, Tensor]:
        x = torch.cat([observation.flatten(1), to_play[:, None]], dim=1)
        for layer in self.hidden:
            x = layer(x).relu_()
        return logits_and_value(self.out, x, outputs, self.num_values)


def build_mlp(game: Game, settings: NetSettings) -> MLP:
    check_mlp_size(game, settings)
    return MLP(game.observation_shape, game.num_actions, settings.width, settings.depth, values_for(game))


def check_mlp_size(game: Game, settings: NetSettings) -> None:
    widest = max(settings.width, settings.head)
    inputs = math.prod(game.observation_shape)
    check_size(game, settings, widest * (inputs + (settings.depth - 1) * widest + game.num_actions))
