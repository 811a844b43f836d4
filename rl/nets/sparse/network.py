"""The sparse network: a sum of the learned vectors that a position selects, a gate, and a small dense head."""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from envs.arrays import Array
from envs.facts import Symmetry
from rl.nets.kernels.vectors import aligned_zeros
from rl.nets.network import NO_ROWS, Front, Inputs, Network, ScaledRows, logits_and_value
from rl.nets.sparse import direct
from rl.nets.sparse.features import Features
from rl.nets.sparse.sums import Summing
from rl.settings.games import NetSettings

STORED = "features_"
"""The names of the `Features.stored` arrays begin with this among the weights."""

_NONE = np.empty(0)


class Head(nn.Module):
    """A layer, `depth` residual blocks, and the outputs."""

    def __init__(self, inputs: int, num_actions: int, width: int, depth: int, values: int) -> None:
        super().__init__()
        self.num_values = values
        self.entry = nn.Linear(inputs, width)
        self.inner = nn.ModuleList(nn.Linear(width, width) for _ in range(depth))
        self.outer = nn.ModuleList(nn.Linear(width, width) for _ in range(depth))
        self.out = nn.Linear(width, num_actions + values)
        self.direct: nn.Parameter | None = None
        """Here, because it is trained and placed as the layers are. The `SparseNet` applies it."""

    @torch.no_grad()
    def start_at(self, value: float) -> None:
        """Give every seat this value in every position."""
        self.out.weight[-self.num_values :] = 0
        self.out.bias[-self.num_values :] = math.atanh(value)

    def forward(self, gated: Tensor, to_play: Tensor, outputs: Array | None = None) -> tuple[Tensor, Tensor]:
        x = self.entry(gated).relu_()
        for inner, outer in zip(self.inner, self.outer, strict=True):
            x = outer(inner(x).relu_()).add_(x).relu_()
        return logits_and_value(self.out, x, outputs, self.num_values)


class SparseNet(Network):
    """`forward` is the definition. `front` does its first half in kernels, for search and training.

    An observation may end in numbers that are not on the board. They join the head's input, divided by their `scales`.

    Two `players` each have a half of the table. With `settings.shared`, or more players, the first player's rows serve
    them all, and each of the others has just a row that is always on. A game's `colour_swap` makes their boards alike.
    """

    residual = True
    scales: Tensor

    def __init__(
        self,
        features: Features,
        num_actions: int,
        settings: NetSettings,
        scales: Array = _NONE,
        colour_swap: Symmetry | None = None,
        players: int = 2,
        values: int = 1,
    ) -> None:
        super().__init__()
        self.players = max(players, 2)
        self.num_values = values
        self.shared = settings.shared or players > 2
        if colour_swap is not None and (colour_swap.actions != np.arange(num_actions)).any():
            self.swap = colour_swap
        self.extras = len(scales)
        self.register_buffer("scales", torch.from_numpy(scales.astype(np.float32)), persistent=self.extras > 0)
        self.num_actions = num_actions
        self._every_output = np.arange(num_actions + 1)[None]
        self.settings = settings
        self._lay_out(features)
        self.register_load_state_dict_pre_hook(SparseNet._take_stored_features)

    def forward(self, observation: Tensor, to_play: Tensor, legal: Tensor | None = None) -> tuple[Tensor, Tensor]:
        if self.swap is None:
            return self._forward(observation, to_play, legal)
        cells, actions = map(torch.from_numpy, self.swap)

        def turned(rows: Tensor, order: Tensor) -> Tensor:
            return torch.where(to_play[:, None] > 0, rows[:, order], rows)

        observation = turned(observation.flatten(1), cells).reshape(observation.shape)
        logits, raw = self._forward(observation, to_play, None if legal is None else turned(legal, actions))
        return turned(logits, actions), raw

    def _forward(self, observation: Tensor, to_play: Tensor, legal: Tensor | None) -> tuple[Tensor, Tensor]:
        halves = 0 * to_play if self.shared else to_play
        rows, on = self.features.select_in_torch(observation, halves, legal)
        is_own = (torch.arange(rows.shape[2]) == 0).long() if self.shared else 1
        rows = rows * on + is_own * self._first_row(to_play.long())[:, None, None]
        sums = (embedding(rows, self.table) * on[..., None]).sum(2)
        first, second = sums.chunk(2, dim=2)
        gated = (first.relu() * second).flatten(1)
        if self.extras:
            gated = torch.cat([gated, observation.flatten(1)[:, -self.extras :] / self.scales], dim=1)
        logits, raw = self.head(gated, to_play)
        if self.wiring is None or self.head.direct is None:
            return logits, raw
        windows = slice(1, 1 + len(self.wiring.slots))
        added = direct.direct_in_torch(self.wiring, self.head.direct, rows[:, 0, windows], on[:, 0, windows])
        if self.num_values > 1:
            return logits + added[:, :-1], torch.cat([raw[:, :1] + added[:, -1:], raw[:, 1:]], dim=1)
        return logits + added[:, :-1], raw + added[:, -1]

    @property
    def dense(self) -> nn.Module:
        return self.head

    def layers(self) -> list[Any]:
        head = self.head
        blocks = [layer for pair in zip(head.inner, head.outer, strict=True) for layer in pair]
        return [head.entry, *blocks, head.out]

    def sparse_table(self) -> Array:
        return self.table.detach().numpy()

    def halves(self, to_play: Array) -> Array:
        return np.zeros(len(to_play), to_play.dtype) if self.shared else to_play

    def front(self, inputs: Inputs, table: ScaledRows | None = None, sums: Array | None = None) -> Front:
        count = len(inputs.to_play)
        legal = inputs.legal if inputs.outputs is None else inputs.outputs
        table = table or ScaledRows(self.sparse_table(), self._whole_units)
        gated: Array = np.empty((count, self.views, self.width), np.float32)
        kept = self.views  # learning needs the rows of every view, and the direct path those of the first
        if sums is None:
            kept = int(self.wiring is not None)
            sums = np.empty((1, 2 * self.width), np.float32)
        into = Summing(*table, self._first_rows.take(inputs.to_play), sums, gated)
        selected = self.features.sum_rows(inputs.observation, self.halves(inputs.to_play), legal, into, kept)
        added = NO_ROWS
        if self.wiring is not None and (weights := self.head.direct) is not None:
            added = direct.direct_outputs(self.wiring, selected[:count], self._picks(inputs), weights.numpy(force=True))
        gated = gated.reshape(count, -1)
        if self.extras:
            extras = inputs.observation.reshape(count, -1)[:, -self.extras :]
            gated = np.hstack([gated, extras / self.scales.numpy()])
        return Front(gated, added, selected, sums)

    def front_gradients(self, inputs: Inputs, front: Front) -> dict[Tensor, Tensor]:
        if self.wiring is None or self.head.direct is None:
            return {}
        rows = front.selected[: len(inputs.to_play)]  # the first view's
        shape = tuple(self.head.direct.shape)
        gradient = direct.direct_gradient(self.wiring, rows, self._picks(inputs), front.direct, shape)
        return {self.head.direct: torch.from_numpy(gradient).to(self.head.direct.device)}

    def _first_row(self, to_play: Any) -> Any:
        """Where each player's own rows begin. `to_play` is an array or a tensor."""
        return (to_play > 0) * (self.features.per_player - 1) + to_play

    def _picks(self, inputs: Inputs) -> Array:
        return self._every_output if inputs.outputs is None else inputs.outputs

    def _lay_out(self, features: Features) -> None:
        """Make random weights for `features`. The views divide the settings' width among them."""
        settings = self.settings
        self.features = features
        self.views = features.views
        self._first_rows = self._first_row(np.arange(self.players))
        self.most_selected = features.most_selected
        self.sees_legal = features.sees_legal
        self.width = math.ceil(settings.width / self.views)
        rows = features.per_player + (self.players - 1 if self.shared else features.per_player)
        memory = torch.from_numpy(aligned_zeros(rows, 2 * self.width))
        spread = 0.2 / np.sqrt(features.usually_selected)
        self.table = nn.Parameter(memory.copy_(torch.randn(memory.shape) * spread))
        inputs = self.views * self.width + self.extras
        self.head = Head(inputs, self.num_actions, settings.head or settings.width, settings.depth, self.num_values)
        self.wiring = features.wiring(self.num_actions) if settings.direct else None
        if self.wiring is not None:
            self.head.direct = nn.Parameter(torch.zeros(self.wiring.patterns.max() + 1, self.wiring.slots.shape[1]))
        self._whole_units = np.ones(2 * self.width, np.float32)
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
