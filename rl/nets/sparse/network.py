"""The line-pattern network, for k-in-a-row games: a sum of learned vectors, a gate, and a small dense head."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, linear

from envs.game import Array, InARow
from rl.nets.kernels.vectors import aligned_zeros
from rl.nets.sparse import direct
from rl.nets.sparse import lines as patterns
from rl.nets.sparse.sums import ScaledRows, sum_and_gate
from rl.settings.games import NetSettings


class Front(NamedTuple):
    selected: Array
    """`[B, 1 + most]`: how many rows of the table each position selects, and which."""
    sums: Array
    """`[B, 2 * width]`, if they were kept."""
    gated: Array
    """`[B, width]`: the head's input."""
    direct: Array
    """`[B, num_actions + 1]`: what the direct path adds to the head's outputs. It has no rows without that path."""


def add_direct_outputs(front: Front | None, logits: Array, raw: Array) -> None:
    if front is not None and len(front.direct):
        logits += front.direct[:, :-1]
        raw += front.direct[:, -1]


class Head(nn.Module):
    def __init__(self, inputs: int, num_actions: int, width: int, depth: int) -> None:
        super().__init__()
        self.entry = nn.Linear(inputs, width)
        self.inner = nn.ModuleList(nn.Linear(width, width) for _ in range(depth))
        self.outer = nn.ModuleList(nn.Linear(width, width) for _ in range(depth))
        self.out = nn.Linear(width, num_actions + 1)
        self.direct: nn.Parameter | None = None
        """Here, because it is trained and placed as the layers are. The `LineNet` applies it."""

    def forward(self, gated: Tensor) -> tuple[Tensor, Tensor]:
        x = _apply(self.entry, gated).relu_()
        for inner, outer in zip(self.inner, self.outer, strict=True):
            x = _apply(outer, _apply(inner, x).relu_()).add_(x).relu_()
        x = _apply(self.out, x)
        return x[:, :-1], x[:, -1]


def _apply(layer: nn.Module, x: Tensor) -> Tensor:
    """Calling the module costs as much again as a small batch does."""
    return linear(x, layer.weight, layer.bias)  # type: ignore[arg-type]


class LineNet(nn.Module):
    """`forward` is the definition, in plain torch, and what is exported. Search and training use `front` and `head`."""

    def __init__(self, game: InARow, num_actions: int, settings: NetSettings) -> None:
        super().__init__()
        width = settings.width
        self.layout = patterns.make_layout(game, settings.playable)
        spread = 0.2 / np.sqrt(1 + len(game.lines) / 2)
        memory = torch.from_numpy(aligned_zeros(self.layout.table_rows, 2 * width))
        self.table = nn.Parameter(memory.copy_(torch.randn(memory.shape) * spread))
        self.head = Head(width, num_actions, settings.head or width, settings.depth)
        self.wiring = direct.make_wiring(self.layout, num_actions) if settings.direct and not game.gravity else None
        if self.wiring is not None:
            self.head.direct = nn.Parameter(torch.zeros(self.wiring.patterns.max() + 1, game.k + 1))
        self.width = width
        self._whole_units = np.ones((2, 2 * width), np.float32)

    def layers(self) -> list[Any]:
        """The head's, in the order in which they are applied."""
        head = self.head
        return [head.entry, *(layer for pair in zip(head.inner, head.outer, strict=True) for layer in pair), head.out]

    def front(
        self, observation: Array, to_play: Array, sums: Array | None = None, table: ScaledRows | None = None
    ) -> Front:
        """`sums`, if given, gets each position's sum of rows. `table` stands in for the network's own."""
        count = len(observation)
        table = table or ScaledRows(self.table.detach().numpy(), self._whole_units)
        selected = np.empty((count, self.layout.most_selected + 1), np.int32)
        patterns.select_rows(observation.reshape(count, 2, -1), to_play, *self.layout, selected)
        sums = np.empty((1, 2 * self.width), np.float32) if sums is None else sums
        gated = np.empty((count, self.width), np.float32)
        sum_and_gate(*table, selected, to_play.argsort(kind="stable"), sums, gated)  # a player's half at a time
        added = np.zeros((0 if self.wiring is None else count, self.head.out.out_features), np.float32)
        if self.wiring is not None and self.head.direct is not None:
            direct.add_direct(*self.wiring, selected, self.head.direct.detach().cpu().numpy(), added)
        return Front(selected, sums, gated, added)

    def direct_gradient(self, front: Front) -> Tensor:
        """`front.direct` has been overwritten with the outputs' gradient."""
        assert self.wiring is not None and self.head.direct is not None
        gradient = np.zeros(self.head.direct.shape, np.float32)
        direct.add_gradient(*self.wiring, front.selected, front.direct, gradient)
        return torch.from_numpy(gradient).to(self.head.direct.device)

    def forward(self, observation: Tensor, to_play: Tensor) -> tuple[Tensor, Tensor]:
        rows, on = self._select(observation)
        rows = rows * on + to_play.long()[:, None] * (self.layout.table_rows // 2)
        first, second = (embedding(rows, self.table) * on[..., None]).sum(1).chunk(2, dim=1)
        logits, raw = self.head(first.relu() * second)
        if self.wiring is None or self.head.direct is None:
            return logits, raw
        added = direct.direct_in_torch(self.wiring, self.head.direct, rows[:, 1:], on[:, 1:])
        return logits + added[:, :-1], raw + added[:, -1]

    def _select(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        """Every candidate row within the player's half, `[B, n]`, and 1 where it is selected."""
        layout = self.layout
        rows, columns, per_column, _, shift, playable = layout.sizes.tolist()
        lines, weights, bases, table, starts = (torch.from_numpy(array.astype(np.int64)) for array in layout[:5])
        stones = observation.flatten(2).long()[:, :, lines]  # [B, 2, lines, k]
        marks, empty = stones[:, 0] + stones[:, 1] * 2**shift, observation.sum(1) == 0
        levels, height = torch.arange(rows - 1, -1, -1)[:, None], rows - empty.long().sum(1)
        if playable:
            marks = marks + (levels == height[:, None]).flatten(1).long()[:, lines] * 4**shift
        pattern = table[:, 0][bases + (marks * weights).sum(2)]
        always = torch.zeros_like(pattern[:, :1])
        picks = [(always, always == 0), (starts[:-1] + pattern, pattern >= 0)]
        if per_column:
            filled = stones.sum(3)
            nearly = (filled == lines.shape[1] - 1) & (filled.sum(1, keepdim=True) == filled)
            on_line = torch.from_numpy(np.eye(rows * columns, dtype=np.float32)[layout.lines].sum(1))
            wins = ((nearly.float() @ on_line).reshape(-1, 2, rows, columns) > 0) & empty[:, None]
            owners = wins[:, 0].long() + 2 * wins[:, 1].long()  # [B, rows, columns]
            low = torch.where(owners > 0, levels, rows).amin(1)
            high = torch.where((owners > 0) & (levels > low[:, None]), levels, rows).amin(1)
            low_owner, high_owner = ((owners * (levels == at[:, None])).sum(1) - 1 for at in (low, high))
            first = starts[-1] + torch.arange(columns) * per_column
            singles, pairs = first + rows + 1, first + rows + 1 + 3 * (rows + 1) * rows // 2
            picks += [
                (first + height, height >= 0),
                (singles + 3 * (low * (low + 1) // 2 + height) + low_owner, low < rows),
                (pairs + 9 * (high * (high - 1) // 2 + low) + 3 * low_owner + high_owner, high < rows),
            ]
        return torch.cat([row for row, _ in picks], dim=1), torch.cat([on for _, on in picks], dim=1).long()
