"""Line patterns: the sparse network's features for k-in-a-row games.

Each player has their own half of the table. Within it, in order:

    1 row                       always on
    lines x patterns            a winning line with stones of one colour: the mover's, then the opponent's
    and where stones drop, for each column:
      rows + 1                  its height
      3 x pairs(rows + 1)       its height, and its lowest winning cell and whose that is (mover, opponent, both)
      9 x pairs(rows)           its two lowest winning cells, and whose they are

A pattern is which cells of the line are filled or, for lines longer than `LONGEST_PATTERN`, just how many. With
`playable` it also says which of the empty cells a stone would drop into now. Its code is three fields of `shift` bits:

    [ playable | opponent's | mover's ]
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from envs.arrays import Array
from envs.jit import inner, kernel
from rl.nets.sparse.direct import Wiring
from rl.nets.sparse.sums import Summing, sum_selected

BLOCK = 64


class Lines(NamedTuple):
    """`Features` for a k-in-a-row game."""

    lines: Array
    """`[lines, k]` cells."""
    weights: Array
    """`[k]`: what the mover's stone at each place adds to a line's code."""
    bases: Array
    """`[lines]`: the code of an empty line. Lines that can show the same patterns have the same."""
    patterns: Array
    """`[codes, 2]`: a line's code to its row among the line's (or -1), and to its one empty place (or -1)."""
    starts: Array
    """`[lines + 1]`: each line's first row, and then the columns'."""
    rows: int
    columns: int
    per_column: int
    """A column's rows of the table, or 0 without gravity."""
    per_player: int
    shift: int
    playable: int

    @property
    def most_selected(self) -> int:
        return 2 + len(self.lines) + 3 * self.columns

    @property
    def usually_selected(self) -> float:
        return 1 + len(self.lines) / 2

    @property
    def views(self) -> int:
        return 1

    @property
    def sees_legal(self) -> bool:
        return False

    def stored(self) -> dict[str, Array]:
        return {}

    def restored(self, arrays: Mapping[str, Array]) -> "Lines":
        return self

    def sum_rows(self, observation: Array, halves: Array, legal: Array, into: Summing, kept: int) -> Array:
        selected = self.select(observation, halves)
        sum_selected(into, selected, halves)
        return selected

    def select(self, observation: Array, to_play: Array) -> Array:
        selected = np.empty((len(observation), self.most_selected + 1), np.int32)
        _select_rows(self, observation.reshape(len(observation), 2, -1), to_play, selected)
        return selected

    def wiring(self, num_actions: int) -> Wiring | None:
        if self.per_column:
            return None
        # The row that is always on gets line -1.
        per_line = self.starts[1] - self.starts[0]
        lines, patterns = np.divmod(np.arange(-1, self.per_player - 1), per_line)
        patterns = np.where(lines < 0, -1, patterns)
        value_slots = np.full(len(self.lines), num_actions)
        return Wiring(
            patterns=np.tile(patterns, 2).astype(np.int32),
            windows=np.tile(lines, 2).astype(np.int16),
            slots=np.column_stack([self.lines, value_slots]).astype(np.uint16),
            reads=np.arange(num_actions + 1, dtype=np.uint16)[:, None],
            slot_count=num_actions + 1,
        )

    def select_in_torch(self, observation: Tensor, to_play: Tensor, legal: Tensor | None) -> tuple[Tensor, Tensor]:
        lines = _long(self.lines)
        stones = observation.flatten(2).long()[:, :, lines]  # [B, 2, lines, k]
        empty = observation.sum(1) == 0
        height = self.rows - empty.long().sum(1)
        marks = stones[:, 0] + stones[:, 1] * 2**self.shift
        if self.playable:
            landing = (self._levels() == height[:, None]).flatten(1).long()
            marks = marks + landing[:, lines] * 4**self.shift
        codes = _long(self.bases) + (marks * _long(self.weights)).sum(2)
        pattern = _long(self.patterns)[:, 0][codes]
        always = torch.zeros_like(pattern[:, :1])
        picks = [(always, always == 0), (_long(self.starts)[:-1] + pattern, pattern >= 0)]
        if self.per_column:
            picks += self._column_picks(self._winning_cells(stones, empty), height)
        candidates, selected = (torch.cat(parts, dim=1)[:, None].long() for parts in zip(*picks, strict=True))
        return candidates, selected

    def _levels(self) -> Tensor:
        """`[rows, 1]`: how high each row of the board is."""
        return torch.arange(self.rows - 1, -1, -1)[:, None]

    def _winning_cells(self, stones: Tensor, empty: Tensor) -> Tensor:
        """`[B, rows, columns]`: 1 where a stone would win for the mover, 2 for the opponent, and 3 for both."""
        filled = stones.sum(3)
        nearly_full = (filled == self.lines.shape[1] - 1) & (filled.sum(1, keepdim=True) == filled)
        on_line = torch.from_numpy(np.eye(self.rows * self.columns, dtype=np.float32)[self.lines].sum(1))
        on_such_a_line = (nearly_full.float() @ on_line).reshape(-1, 2, self.rows, self.columns) > 0
        wins = on_such_a_line & empty[:, None]
        return wins[:, 0].long() + 2 * wins[:, 1].long()

    def _column_picks(self, owners: Tensor, height: Tensor) -> list[tuple[Tensor, Tensor]]:
        """Each column's three candidate rows, and whether each is selected."""
        rows = self.rows
        levels = self._levels()
        low = torch.where(owners > 0, levels, rows).amin(1)
        high = torch.where((owners > 0) & (levels > low[:, None]), levels, rows).amin(1)
        low_owner, high_owner = ((owners * (levels == at[:, None])).sum(1) - 1 for at in (low, high))
        first = _long(self.starts)[-1] + torch.arange(self.columns) * self.per_column
        singles = first + rows + 1
        pairs = singles + 3 * (rows + 1) * rows // 2
        return [
            (first + height, height >= 0),
            (singles + 3 * (low * (low + 1) // 2 + height) + low_owner, low < rows),
            (pairs + 9 * (high * (high - 1) // 2 + low) + 3 * low_owner + high_owner, high < rows),
        ]


def _long(array: Array) -> Tensor:
    return torch.from_numpy(array.astype(np.int64))


@kernel
def _select_rows(features: Lines, stones: Array, to_play: Array, selected: Array) -> None:
    """`stones` is `[B, 2, cells]`. The lines' codes are worked out for a `BLOCK` of positions at a time."""
    lines = features.lines
    patterns = features.patterns
    starts = features.starts
    cells = stones.shape[2]
    movers = (1 << features.shift) - 1
    marks = np.zeros((cells, BLOCK), np.uint16)
    codes = np.empty((len(lines), BLOCK), np.uint16)
    owners = np.empty(cells, np.uint8)
    nearly = np.empty(len(lines) + 1, np.uint32)
    heights = np.empty((features.columns, BLOCK), np.uint16)
    for b in range(len(stones)):
        lane = b % BLOCK
        if lane == 0:
            _mark_cells(features, stones[b : b + BLOCK], marks, heights)
            _line_codes(marks, lines, features.weights, features.bases, codes)
        base = to_play[b] * features.per_player
        out = selected[b]
        n = np.uint64(2)
        threats = np.uint64(0)
        out[1] = base
        for line in range(len(lines)):  # `if row >= 0: append(row)` with no branch: always write, sometimes keep
            code = codes[line, lane]
            row = patterns[code, 0]
            gap = patterns[code, 1]
            out[n] = base + starts[line] + row
            nearly[threats] = line
            n += np.uint64(row >= 0)
            threats += np.uint64(gap >= 0)
        out[0] = n - np.uint64(1)
        if features.per_column:
            for cell in range(cells):
                owners[cell] = 0
            threatened = 0
            for line in nearly[:threats]:
                code = codes[line, lane]
                cell = lines[line, patterns[code, 1]]
                owners[cell] |= 1 + (code & movers == 0)
                threatened |= 1 << cell % np.uint32(features.columns)
            _select_columns(features, heights[:, lane], threatened, owners, base + starts[-1], out)


@kernel(_nrt=False)
def _mark_cells(features: Lines, stones: Array, marks: Array, heights: Array) -> None:
    """Give each cell its field of the code. With a block's positions side by side, these are vector operations."""
    rows = features.rows
    columns = features.columns
    shift = features.shift
    for lane in range(len(stones)):
        for cell in range(len(marks)):
            marks[cell, lane] = stones[lane, 0, cell] | stones[lane, 1, cell] << shift
    flag = np.uint16(features.playable << 2 * shift)
    if not features.per_column:
        return
    for column in range(columns):
        height = heights[column]
        for lane in range(BLOCK):
            height[lane] = 0
        for level in range(rows):
            mark = marks[(rows - 1 - level) * columns + column]
            for lane in range(BLOCK):
                stone = mark[lane]
                landing = flag * np.uint16(height[lane] == np.uint16(level))
                mark[lane] = stone if stone else landing
                height[lane] += np.uint16(stone != 0)


@inner(forceinline=False)
def _line_codes(marks: Array, lines: Array, weights: Array, bases: Array, codes: Array) -> None:
    for line in range(len(lines)):
        code = codes[line]
        base = bases[line]
        for lane in range(BLOCK):
            code[lane] = base
        for place in range(len(weights)):
            mark = marks[lines[line, place]]
            weight = np.uint16(weights[place])
            for lane in range(BLOCK):
                code[lane] += mark[lane] * weight


@inner
def _select_columns(features: Lines, heights: Array, threatened: int, owners: Array, first: int, out: Array) -> None:
    """Add each column's rows to `out`. `threatened` has a bit for each column with a winning cell."""
    rows = features.rows
    columns = features.columns
    n = out[0] + 1
    for column in range(columns):
        height = np.int64(heights[column])
        out[n] = first + height
        n += 1
        low = -1
        low_owner = -1
        top = rows if threatened >> column & 1 else height
        for level in range(height, top):
            owner = owners[(rows - 1 - level) * columns + column] - 1
            if owner >= 0 and low < 0:
                low = level
                low_owner = owner
                out[n] = first + rows + 1 + 3 * (level * (level + 1) // 2 + height) + owner
                n += 1
            elif owner >= 0:
                pair = 9 * (level * (level - 1) // 2 + low) + 3 * low_owner + owner
                out[n] = first + rows + 1 + 3 * (rows + 1) * rows // 2 + pair
                n += 1
                break
        first += features.per_column
    out[0] = n - 1
