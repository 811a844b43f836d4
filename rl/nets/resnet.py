"""A residual convolutional network, for games whose observation is planes of a board."""

import torch
from torch import Tensor, nn

from rl.nets.network import Network

HEAD_PLANES, VALUE_WIDTH = 8, 64


class ResNet(Network):
    """Each block starts as the identity, in place of batch norm, so a batch can be split between threads."""

    def __init__(self, shape: tuple[int, ...], num_actions: int, width: int, depth: int, values: int = 1) -> None:
        super().__init__()
        self.num_values = values
        planes, rows, columns = shape
        self.stem = nn.Conv2d(planes + 2, width, 3, padding=1)
        self.blocks = nn.ModuleList(_block(width) for _ in range(depth))
        self.squeeze = nn.Conv2d(width, HEAD_PLANES, 1)
        # Where the actions are the cells, one filter serves them all.
        self.per_cell = nn.Conv2d(width, 1, 1) if num_actions == rows * columns else None
        features = HEAD_PLANES * rows * columns
        self.policy = nn.Linear(features, num_actions)
        self.value = nn.Sequential(nn.Linear(features, VALUE_WIDTH), nn.ReLU(), nn.Linear(VALUE_WIDTH, values))

    def forward(self, observation: Tensor, to_play: Tensor) -> tuple[Tensor, Tensor]:
        board = torch.ones_like(observation[:, :1])  # tells the padding from an empty cell
        x = torch.cat([observation, board, board * to_play[:, None, None, None]], dim=1)
        x = self.stem(x.contiguous(memory_format=torch.channels_last)).relu()
        for block in self.blocks:
            x = (x + block(x)).relu()
        features = self.squeeze(x).relu().flatten(1)
        logits = self.policy(features)
        if self.per_cell is not None:
            logits = logits + self.per_cell(x).flatten(1)
        raw = self.value(features)
        return logits, raw[:, 0] if self.num_values == 1 else raw


def _block(width: int) -> nn.Module:
    last = nn.Conv2d(width, width, 3, padding=1, bias=False)
    nn.init.zeros_(last.weight)
    return nn.Sequential(nn.Conv2d(width, width, 3, padding=1), nn.ReLU(), last)
