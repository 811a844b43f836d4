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

STORED = "features_"
"""The names of the `Features.stored` arrays begin with this among the weights."""

_NONE = np.empty(0)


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
    """`forward` is the definition. `front` does its first half in kernels, for search and training.

    An observation may end in numbers that are not on the board. They join the head's input, divided by their `scales`.
    """

    residual = True
    scales: Tensor

    def __init__(self, features: Features, num_actions: int, settings: NetSettings, scales: Array = _NONE) -> None:
        super().__init__()
        self.extras = len(scales)
        self.register_buffer("scales", torch.from_numpy(scales.astype(np.float32)), persistent=self.extras > 0)
        self.num_actions, self.settings = num_actions, settings
        self._lay_out(features)
        self.register_load_state_dict_pre_hook(SparseNet._take_stored_features)

    def forward(self, observation: Tensor, to_play: Tensor, legal: Tensor | None = None) -> tuple[Tensor, Tensor]:
        rows, on = self.features.select_in_torch(observation, to_play, legal)
        rows = rows * on + to_play.long()[:, None, None] * self.features.per_player
        first, second = (embedding(rows, self.table) * on[..., None]).sum(2).chunk(2, dim=2)
        gated = (first.relu() * second).flatten(1)
        if self.extras:
            gated = torch.cat([gated, observation[:, -self.extras :] / self.scales], dim=1)
        logits, raw = self.head(gated, to_play)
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
        legal = inputs.legal if inputs.outputs is None else inputs.outputs
        selected = self.features.select(inputs.observation, inputs.to_play, legal)
        table = table or ScaledRows(self.sparse_table(), self._whole_units)
        sums = np.empty((1, 2 * self.width), np.float32) if sums is None else sums
        gated, added = np.empty((len(selected), self.width), np.float32), NO_ROWS
        order = inputs.to_play.repeat(self.views).argsort(kind="stable")  # a player's half at a time
        sum_and_gate(*table, selected, order, sums, gated)
        if self.wiring is not None and self.head.direct is not None:
            weights, totals = self.head.direct.detach().cpu().numpy(), np.empty(self._slot_count, np.float32)
            picks = self._picks(inputs)
            added = np.empty((len(inputs.to_play), picks.shape[1]), np.float32)
            direct.add_direct(self.wiring, selected, self.views, picks, weights, totals, added)
        gated = gated.reshape(len(inputs.to_play), -1)
        if self.extras:
            gated = np.hstack([gated, inputs.observation[:, -self.extras :] / self.scales.numpy()])
        return Front(gated, added, selected, sums)

    def front_gradients(self, inputs: Inputs, front: Front) -> dict[Tensor, Tensor]:
        if self.wiring is None or self.head.direct is None:
            return {}
        gradient, totals = np.zeros(self.head.direct.shape, np.float32), np.empty(self._slot_count, np.float32)
        picks = self._picks(inputs)
        direct.add_gradient(self.wiring, front.selected, self.views, picks, front.direct, totals, gradient)
        return {self.head.direct: torch.from_numpy(gradient).to(self.head.direct.device)}

    def _picks(self, inputs: Inputs) -> Array:
        return np.arange(self.num_actions + 1)[None] if inputs.outputs is None else inputs.outputs

    def _lay_out(self, features: Features) -> None:
        """Make random weights for `features`. The views divide the settings' width among them."""
        settings, self.features = self.settings, features
        self.views, self.most_selected, self.sees_legal = features.views, features.most_selected, features.sees_legal
        self.width = -(-settings.width // self.views)
        memory = torch.from_numpy(aligned_zeros(2 * features.per_player, 2 * self.width))
        self.table = nn.Parameter(memory.copy_(torch.randn(memory.shape) * (0.2 / np.sqrt(features.usually_selected))))
        inputs = self.views * self.width + self.extras
        self.head = Head(inputs, self.num_actions, settings.head or settings.width, settings.depth)
        self.wiring = features.wiring(self.num_actions) if settings.direct else None
        if self.wiring is not None:
            self.head.direct = nn.Parameter(torch.zeros(self.wiring.patterns.max() + 1, self.wiring.slots.shape[1]))
            self._slot_count = self.wiring.slot_count
        self._whole_units = np.ones((2, 2 * self.width), np.float32)
        for name, array in features.stored().items():
            self.register_buffer(STORED + name, torch.from_numpy(array))

    def _take_stored_features(self, weights: dict[str, Tensor], *_: Any) -> None:
        """A checkpoint keeps the features that it was trained with, whatever would be chosen today."""
        own = self.features.stored()
        try:
            stored = {name: weights[STORED + name].numpy() for name in own}
            if not all(np.array_equal(stored[name], own[name]) for name in own):
                self._lay_out(self.features.restored(stored))
        except (KeyError, ValueError, IndexError) as error:
            raise RuntimeError(f"its features cannot be read: {error}") from None
