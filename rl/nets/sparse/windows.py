"""Windows: the sparse network's features for any board. A window is a few cells, whose marks are read as a number.

Each player has their own half of the table. Within it, in order:

    1 row                       always on
    windows x patterns          what each window shows
    marks x (cells + 1)         how many cells have each mark

The board is looked at in several views, which are its symmetries. All of them read the one table, so what is learned
about a corner holds for every corner.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from envs.arrays import Array
from rl.nets.sparse.direct import Wiring
from rl.nets.sparse.marks import MOST_MARKS
from rl.nets.sparse.sums import Summing
from rl.nets.sparse.window_rows import sum_windows

_ROLES = (1, 0, 2)
"""The columns of `move_cells`, in the order of their slots: where a move ends, starts and passes."""


class Windows(NamedTuple):
    """`Features` for a game that `read_marks` can read. Checkpoints hold these arrays, so their meaning is fixed."""

    plain: Array
    playable: Array
    move_cells: Array
    """These three are as in `Marks`."""
    cells: Array
    """`[views, windows, k]`: a cell, for its plain mark, or a cell plus their number, for its playable one."""
    weights: Array
    """`[windows, k]`: what a mark at each place counts in the pattern's number. It is 0 past a short window's end."""
    starts: Array
    """`[windows + 1]`: each window's first row, and then the first of the counts'."""
    shape: Array
    """The board's rows and columns."""

    @property
    def views(self) -> int:
        return len(self.cells)

    @property
    def sees_legal(self) -> bool:
        return bool(self.playable.max() > self.plain.max())

    @property
    def per_player(self) -> int:
        return int(self.starts[-1] + self._marks * (self.shape.prod() + 1))

    @property
    def most_selected(self) -> int:
        return len(self.starts) + self._marks

    @property
    def usually_selected(self) -> float:
        return self.most_selected

    @property
    def _planes(self) -> int:
        return self.plain.shape[1].bit_length() - 1

    @property
    def _marks(self) -> int:
        return int(self.playable.max()) + 1

    def stored(self) -> dict[str, Array]:
        return self._asdict()

    def restored(self, arrays: Mapping[str, Array]) -> "Windows":
        return stored_windows(arrays, (self._planes, *self.shape), len(self.move_cells))

    def sum_rows(self, observation: Array, halves: Array, legal: Array, into: Summing, kept: int) -> Array:
        flat = np.ascontiguousarray(observation).reshape(len(observation), -1)
        return sum_windows(self, flat, halves, legal, into, kept).T

    def select_in_torch(self, observation: Tensor, to_play: Tensor, legal: Tensor | None) -> tuple[Tensor, Tensor]:
        plain = torch.from_numpy(self.plain)
        playable = torch.from_numpy(self.playable)
        cells = torch.from_numpy(self.cells)
        weights = torch.from_numpy(self.weights)
        starts = torch.from_numpy(self.starts)
        planes = self._planes
        count = int(self.shape.prod())
        player = to_play.long()[:, None]
        board = observation.flatten(1)[:, : planes * count].reshape(-1, planes, count)
        bits = ((board != 0).long() * 2 ** torch.arange(planes)[:, None]).sum(1)
        ends = torch.from_numpy(np.float32(self.move_cells[:, 1:2] == np.arange(count)))
        flagged = bits if legal is None else bits + (legal @ ends > 0).long() * 2**planes
        shown = playable.flatten()[player * playable.shape[1] + flagged]
        marks = torch.cat([plain.flatten()[player * plain.shape[1] + bits], shown], dim=1)
        patterns = starts[:-1] + (marks[:, cells] * weights).sum(3)
        kinds = torch.arange(self._marks)
        counts = (starts[-1] + kinds * (count + 1) + (shown[:, :, None] == kinds).long().sum(1))[:, None]
        always = 0 * patterns[:, :, :1]
        rows = torch.cat([always, patterns, counts + always], dim=2)  # adding it repeats the counts for each view
        return rows, torch.ones_like(rows)

    def wiring(self, num_actions: int) -> Wiring | None:
        roles = [role for role in _ROLES if role < self.move_cells.shape[1] and (self.move_cells[:, role] >= 0).any()]
        if not roles:
            return None
        count = self.shape.prod()
        sizes = np.diff(self.starts)
        # A slot for each cell in each role, then one for the value, one that stays 0, and one for places past the end.
        value, zero, spare = len(roles) * count + np.arange(3)
        slots = []
        reads = []
        for index, role in enumerate(roles):
            first = index * count
            slots.append(np.where(self.weights > 0, first + self.cells[0] % count, spare))
            reads.append(np.where(self.move_cells[:, role] >= 0, first + self.move_cells[:, role], zero))
        value_reads = np.full(len(roles), zero)
        value_reads[0] = value
        return Wiring(
            patterns=self._for_every_row(self._shared_patterns()).astype(np.int32),
            windows=self._for_every_row(np.arange(len(sizes)).repeat(sizes)).astype(np.int16),
            slots=np.column_stack([*slots, np.full(len(sizes), value)]).astype(np.uint16),
            reads=np.vstack([np.column_stack(reads), value_reads]).astype(np.uint16),
            slot_count=int(spare) + 1,
        )

    def _shared_patterns(self) -> Array:
        """For each row of the windows, its row of direct weights.

        Windows share those if they have one shape, and touch the same edges of the board.
        """
        firsts: dict[bytes, int] = {}
        patterns = []
        used = 0
        for cells, weights, size in zip(self.cells[0], self.weights, np.diff(self.starts), strict=True):
            places = np.array(np.divmod(cells % self.shape.prod(), self.shape[1]))
            edges = [places.min(axis=1) == 0, places.max(axis=1) == self.shape - 1]
            kind = b"".join(part.tobytes() for part in (places - places[:, :1], weights, *edges))
            first = firsts.setdefault(kind, used)
            patterns.append(first + np.arange(size))
            used = max(used, first + size)
        return np.concatenate(patterns)

    def _for_every_row(self, of_windows: Array) -> Array:
        """From a number for each row of the windows to one for each row of the table, which is -1 for the others."""
        counts = np.full(self.per_player - self.starts[-1], -1)
        return np.tile(np.concatenate([[-1], of_windows, counts]), 2)


def stored_windows(arrays: Mapping[str, Array], shape: tuple[int, ...], num_actions: int) -> Windows:
    """The windows that a checkpoint holds, for planes of this `shape`. The kernels check no index, so this does."""
    windows = Windows(*(arrays[name].astype(np.int64) for name in Windows._fields))
    if not (_is_for_board(windows, shape, num_actions) and _is_in_range(windows)):
        raise ValueError("its windows are not for this board")
    return windows


def _is_for_board(windows: Windows, shape: tuple[int, ...], num_actions: int) -> bool:
    planes, rows, columns = shape
    return (
        windows.shape.tolist() == [rows, columns]
        and windows.move_cells.shape in ((num_actions, 2), (num_actions, 3))
        and windows.plain.shape == (2, 2**planes)
        and windows.playable.shape == (2, 2 ** (planes + 1))
    )


def _is_in_range(windows: Windows) -> bool:
    count = windows.shape.prod()
    never_negative = (windows.plain, windows.playable, windows.cells, windows.weights, windows.starts)
    is_plain = windows.cells < count
    highest_marks = np.where(is_plain[0], windows.plain.max(), windows.playable.max())
    highest_patterns = (highest_marks * windows.weights).sum(axis=1)
    return bool(
        all(array.min() >= 0 for array in never_negative)
        and windows.plain.max() <= windows.playable.max() < MOST_MARKS
        and windows.cells.max() < 2 * count
        and -1 <= windows.move_cells.min() <= windows.move_cells.max() < count
        and (is_plain == is_plain[0]).all()
        and (highest_patterns < np.diff(windows.starts)).all()
    )
