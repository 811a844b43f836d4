"""The sparse network: a sum of the learned vectors that a position selects, a gate, and a small dense head."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from envs.game import Array
from rl.nets.kernels.vectors import aligned_zeros
from rl.nets.network import NO_ROWS, Front, Inputs, Network, ScaledRows, logits_and_value
from rl.nets.sparse import direct
from rl.nets.sparse.features import Features
from rl.nets.sparse.sums import sum_and_gate
from rl.settings.games import NetSettings

_STORED = "features_"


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

    def forward(self, gated: Tensor, to_play: Tensor, outputs: Array | None = None) -> tuple[Tensor, Tensor]:
        x = self.entry(gated).relu_()
        for inner, outer in zip(self.inner, self.outer, strict=True):
            x = outer(inner(x).relu_()).add_(x).relu_()
        return logits_and_value(self.out, x, outputs)


class SparseNet(Network):
    """`forward` is the definition. `front` does its first half in kernels, for search and training."""

    residual = True

    def __init__(self, features: Features, num_actions: int, settings: NetSettings) -> None:
        super().__init__()
        self.num_actions, self.settings = num_actions, settings
        self._lay_out(features)
        self.register_load_state_dict_pre_hook(SparseNet._take_stored_features)

    def forward(self, observation: Tensor, to_play: Tensor, legal: Tensor | None = None) -> tuple[Tensor, Tensor]:
        rows, on = self.features.select_in_torch(observation, to_play, legal)
        rows = rows * on + to_play.long()[:, None, None] * self.features.per_player
        first, second = (embedding(rows, self.table) * on[..., None]).sum(2).chunk(2, dim=2)
        logits, raw = self.head((first.relu() * second).flatten(1), to_play)
        if self.wiring is None or self.head.direct is None:
            return logits, raw
        windows = slice(1, 1 + len(self.wiring.slots))
        added = direct.direct_in_torch(self.wiring, self.head.direct, rows[:, 0, windows], on[:, 0, windows])
        return logits + added[:, :-1], raw + added[:, -1]

    @property
    def dense(self) -> nn.Module:
        return self.head

    def layers(self) -> list[Any]:
        head = self.head
        return [head.entry, *(layer for pair in zip(head.inner, head.outer, strict=True) for layer in pair), head.out]

    def sparse_table(self) -> Array:
        return self.table.detach().numpy()

    def front(self, inputs: Inputs, table: ScaledRows | None = None, sums: Array | None = None) -> Front:
        selected = self.features.select(inputs.observation, inputs.to_play, inputs.legal)
        table = table or ScaledRows(self.sparse_table(), self._whole_units)
        sums = np.empty((1, 2 * self.width), np.float32) if sums is None else sums
        gated, added = np.empty((len(selected), self.width), np.float32), NO_ROWS
        order = inputs.to_play.repeat(self.views).argsort(kind="stable")  # a player's half at a time
        sum_and_gate(*table, selected, order, sums, gated)
        if self.wiring is not None and self.head.direct is not None:
            weights, totals = self.head.direct.detach().cpu().numpy(), np.empty(self._slot_count, np.float32)
            wiring = self.wiring.reading(inputs.outputs)
            added = np.empty((len(inputs.to_play), len(wiring.reads)), np.float32)
            direct.add_direct(wiring, selected, self.views, weights, totals, added)
        return Front(gated.reshape(len(inputs.to_play), -1), added, selected, sums)

    def front_gradients(self, inputs: Inputs, front: Front) -> dict[Tensor, Tensor]:
        if self.wiring is None or self.head.direct is None:
            return {}
        gradient, totals = np.zeros(self.head.direct.shape, np.float32), np.empty(self._slot_count, np.float32)
        direct.add_gradient(
            self.wiring.reading(inputs.outputs), front.selected, self.views, front.direct, totals, gradient
        )
        return {self.head.direct: torch.from_numpy(gradient).to(self.head.direct.device)}

    def _lay_out(self, features: Features) -> None:
        """Make random weights for `features`. The views divide the settings' width among them."""
        settings, self.features = self.settings, features
        self.views, self.most_selected, self.sees_legal = features.views, features.most_selected, features.sees_legal
        self.width = -(-settings.width // self.views)
        memory = torch.from_numpy(aligned_zeros(2 * features.per_player, 2 * self.width))
        self.table = nn.Parameter(memory.copy_(torch.randn(memory.shape) * (0.2 / np.sqrt(features.usually_selected))))
        self.head = Head(self.views * self.width, self.num_actions, settings.head or settings.width, settings.depth)
        self.wiring = features.wiring(self.num_actions) if settings.direct else None
        if self.wiring is not None:
            self.head.direct = nn.Parameter(torch.zeros(self.wiring.patterns.max() + 1, self.wiring.slots.shape[1]))
            self._slot_count = self.wiring.slot_count
        self._whole_units = np.ones((2, 2 * self.width), np.float32)
        for name, array in features.stored().items():
            self.register_buffer(_STORED + name, torch.from_numpy(array))

    def _take_stored_features(self, weights: dict[str, Tensor], *_: Any) -> None:
        """A checkpoint keeps the features that it was trained with, whatever would be chosen today."""
        own = self.features.stored()
        try:
            stored = {name: weights[_STORED + name].numpy() for name in own}
            if not all(np.array_equal(stored[name], own[name]) for name in own):
                self._lay_out(self.features.restored(stored))
        except (KeyError, ValueError, IndexError) as error:
            raise RuntimeError(f"its features cannot be read: {error}") from None
