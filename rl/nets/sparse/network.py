"""The sparse network: a sum of the learned vectors that a position selects, a gate, and a small dense head."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from envs.game import Array
from rl.nets.kernels.vectors import aligned_zeros
from rl.nets.network import NO_ROWS, Front, Network, ScaledRows
from rl.nets.sparse import direct
from rl.nets.sparse.features import Features
from rl.nets.sparse.sums import sum_and_gate
from rl.settings.games import NetSettings


class Head(nn.Module):
    """A layer, `depth` residual blocks, and the outputs."""

    def __init__(self, inputs: int, num_actions: int, width: int, depth: int) -> None:
        super().__init__()
        self.entry = nn.Linear(inputs, width)
        self.inner = nn.ModuleList(nn.Linear(width, width) for _ in range(depth))
        self.outer = nn.ModuleList(nn.Linear(width, width) for _ in range(depth))
        self.out = nn.Linear(width, num_actions + 1)
        self.direct: nn.Parameter | None = None
        """Here, because it is trained and placed as the layers are. The `SparseNet` applies it."""

    def forward(self, gated: Tensor, to_play: Tensor | None = None) -> tuple[Tensor, Tensor]:
        x = self.entry(gated).relu_()
        for inner, outer in zip(self.inner, self.outer, strict=True):
            x = outer(inner(x).relu_()).add_(x).relu_()
        x = self.out(x)
        return x[:, :-1], x[:, -1]


class SparseNet(Network):
    """`forward` is the definition. `front` does its first half in kernels, for search and training."""

    residual = True

    def __init__(self, features: Features, num_actions: int, settings: NetSettings) -> None:
        super().__init__()
        self.features, self.most_selected, self.width = features, features.most_selected, settings.width
        memory = torch.from_numpy(aligned_zeros(2 * features.per_player, 2 * self.width))
        self.table = nn.Parameter(memory.copy_(torch.randn(memory.shape) * (0.2 / np.sqrt(features.usually_selected))))
        self.head = Head(self.width, num_actions, settings.head or self.width, settings.depth)
        self.wiring = features.wiring(num_actions) if settings.direct else None
        if self.wiring is not None:
            self.head.direct = nn.Parameter(torch.zeros(self.wiring.patterns.max() + 1, self.wiring.outputs.shape[1]))
        self._whole_units = np.ones((2, 2 * self.width), np.float32)

    def forward(self, observation: Tensor, to_play: Tensor) -> tuple[Tensor, Tensor]:
        rows, on = self.features.select_in_torch(observation)
        rows = rows * on + to_play.long()[:, None] * self.features.per_player
        first, second = (embedding(rows, self.table) * on[..., None]).sum(1).chunk(2, dim=1)
        logits, raw = self.head(first.relu() * second)
        if self.wiring is None or self.head.direct is None:
            return logits, raw
        added = direct.direct_in_torch(self.wiring, self.head.direct, rows[:, 1:], on[:, 1:])
        return logits + added[:, :-1], raw + added[:, -1]

    @property
    def dense(self) -> nn.Module:
        return self.head

    def layers(self) -> list[Any]:
        head = self.head
        return [head.entry, *(layer for pair in zip(head.inner, head.outer, strict=True) for layer in pair), head.out]

    def sparse_table(self) -> Array:
        return self.table.detach().numpy()

    def front(
        self, observation: Array, to_play: Array, table: ScaledRows | None = None, sums: Array | None = None
    ) -> Front:
        selected = self.features.select(observation, to_play)
        table = table or ScaledRows(self.sparse_table(), self._whole_units)
        sums = np.empty((1, 2 * self.width), np.float32) if sums is None else sums
        gated, added = np.empty((len(selected), self.width), np.float32), NO_ROWS
        sum_and_gate(*table, selected, to_play.argsort(kind="stable"), sums, gated)  # a player's half at a time
        if self.wiring is not None and self.head.direct is not None:
            added = np.zeros((len(selected), self.head.out.out_features), np.float32)
            direct.add_direct(*self.wiring, selected, self.head.direct.detach().cpu().numpy(), added)
        return Front(gated, added, selected, sums)

    def front_gradients(self, front: Front) -> dict[Tensor, Tensor]:
        if self.wiring is None or self.head.direct is None:
            return {}
        gradient = np.zeros(self.head.direct.shape, np.float32)
        direct.add_gradient(*self.wiring, front.selected, front.direct, gradient)
        return {self.head.direct: torch.from_numpy(gradient).to(self.head.direct.device)}
