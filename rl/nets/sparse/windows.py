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

from envs.game import Array, Game
from envs.jit import inner, kernel
from rl.nets.sparse.direct import Wiring
from rl.nets.sparse.marks import MOST_MARKS, Marks
from rl.nets.sparse.shapes import choose_windows

BLOCK = 64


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

    def select(self, observation: Array, to_play: Array, legal: Array) -> Array:
        count, cells = len(observation), int(self.shape.prod())
        planes = observation.reshape(count, -1)[:, : self._planes * cells].reshape(count, self._planes, cells)
        ends = np.append(np.where(self.move_cells[:, 1] < 0, cells, self.move_cells[:, 1]), cells)  # one is spare
        if legal.dtype != np.bool_:  # as if there were one move for each cell
            listed, legal = ends[legal], np.zeros((count, cells + 1), np.bool_)
            np.put_along_axis(legal, listed, True, axis=1)
            ends = np.arange(cells + 1)
        selected = np.empty((count * self.views, self.most_selected + 1), np.int32)
        _select_rows(self, np.ascontiguousarray(planes), to_play, legal, ends, selected)
        return selected

    def select_in_torch(self, observation: Tensor, to_play: Tensor, legal: Tensor | None) -> tuple[Tensor, Tensor]:
        plain, playable, _, cells, weights, starts, _ = map(torch.from_numpy, self)
        planes, count, player = self._planes, int(self.shape.prod()), to_play.long()[:, None]
        board = observation.flatten(1)[:, : planes * count].reshape(-1, planes, count)
        bits = ((board != 0).long() * 2 ** torch.arange(planes)[:, None]).sum(1)
        ends = torch.from_numpy(np.float32(self.move_cells[:, 1:2] == np.arange(count)))
        flagged = bits if legal is None else bits + (legal @ ends > 0).long() * 2**planes
        shown = playable.flatten()[player * playable.shape[1] + flagged]
        marks = torch.cat([plain.flatten()[player * plain.shape[1] + bits], shown], dim=1)
        patterns = starts[:-1] + (marks[:, cells] * weights).sum(3)
        kinds = torch.arange(self._marks)
        counts = (starts[-1] + kinds * (count + 1) + (shown[:, :, None] == kinds).long().sum(1))[:, None]
        rows = torch.cat([0 * patterns[:, :, :1], patterns, counts + 0 * patterns[:, :, :1]], dim=2)
        return rows, torch.ones_like(rows)

    def wiring(self, num_actions: int) -> Wiring | None:
        """Windows share their weights if they have one shape, and touch the same edges of the board."""
        roles = [role for role in (1, 0, 2)[: self.move_cells.shape[1]] if (self.move_cells[:, role] >= 0).any()]
        if not roles:
            return None
        count, sizes, firsts, patterns = self.shape.prod(), np.diff(self.starts), dict[bytes, int](), list[Array]()
        for cells, weights, size in zip(self.cells[0], self.weights, sizes, strict=True):
            places = np.array(np.divmod(cells % count, self.shape[1]))
            edges = [places.min(axis=1) == 0, places.max(axis=1) == self.shape - 1]
            kind = b"".join(part.tobytes() for part in (places - places[:, :1], weights, *edges))
            patterns.append(
                firsts.setdefault(kind, max((used[-1] + 1 for used in patterns), default=0)) + np.arange(size)
            )
        # A slot for each cell in each role, then one for the value, one that stays 0, and one for places past the end.
        value, zero, spare = len(roles) * count + np.arange(3)
        slots = [np.where(self.weights > 0, n * count + self.cells[0] % count, spare) for n in range(len(roles))]
        reads = [
            np.where(self.move_cells[:, r] >= 0, n * count + self.move_cells[:, r], zero) for n, r in enumerate(roles)
        ]
        rest = np.full(self.per_player - self.starts[-1], -1)
        return Wiring(
            np.tile(np.concatenate([[-1], *patterns, rest]), 2).astype(np.int32),
            np.tile(np.concatenate([[-1], np.arange(len(sizes)).repeat(sizes), rest]), 2).astype(np.int16),
            np.column_stack([*slots, np.full(len(sizes), value)]).astype(np.uint16),
            np.vstack([np.column_stack(reads), [value, zero, zero][: len(roles)]]).astype(np.uint16),
            int(spare) + 1,
        )


def window_features(game: Game, marks: Marks, most_patterns: int, most_views: int) -> Windows:
    """Lay out the table for windows of up to `most_patterns` rows each."""
    bases, count = (int(marks.plain.max()) + 1, int(marks.playable.max()) + 1), marks.changes[0].size
    windows = choose_windows(marks.changes, marks.ends, *bases, most_patterns)
    longest = max(len(window.cells) for window in windows)
    cells = np.array([np.pad(window.cells, (0, longest - len(window.cells)), "edge") for window in windows])
    lengths = np.array([len(window.cells) for window in windows])
    playable = np.array([window.playable for window in windows])
    base, places = np.where(playable, bases[1], bases[0]), np.arange(longest)
    weights = base[:, None] ** places * (places < lengths[:, None])
    planes = marks.plain.shape[1].bit_length() - 1
    # A view has to move the cells of every plane alike.
    images = [symmetry.observation[: count * planes].reshape(-1, count) for symmetry in game.symmetries]
    images = [image[0] for image in images if (image == image[0] + count * np.arange(len(image))[:, None]).all()]
    seen = np.array([image[cells] + count * playable[:, None] for image in images[:most_views]])
    return Windows(*marks[:3], seen, weights, np.cumsum([1, *base**lengths]), np.array(marks.changes.shape[1:]))


def stored_windows(arrays: Mapping[str, Array], shape: tuple[int, ...], num_actions: int) -> Windows:
    """The windows that a checkpoint holds, for planes of this `shape`. The kernels check no index, so this does."""
    new, cells = Windows(*(arrays[name].astype(np.int64) for name in Windows._fields)), shape[1] * shape[2]
    same_board = new.shape.tolist() == list(shape[1:]) and new.move_cells.shape in ((num_actions, 2), (num_actions, 3))
    same_board &= (new.plain.shape, new.playable.shape) == ((2, 2 ** shape[0]), (2, 2 ** (shape[0] + 1)))
    tops = np.where(new.cells[0] < cells, new.plain.max(), new.playable.max())
    in_range = min(array.min() for array in (*new[:2], *new[3:])) >= 0 and new.plain.max() <= new.playable.max()
    in_range &= new.cells.max() < 2 * cells and new.move_cells.min() >= -1 and new.move_cells.max() < cells
    in_range &= ((new.cells < cells) == (new.cells[0] < cells)).all() and new.playable.max() < MOST_MARKS
    if not (same_board and in_range and ((tops * new.weights).sum(axis=1) < np.diff(new.starts)).all()):
        raise ValueError("its windows are not for this board")
    return new


@kernel
def _select_rows(features: Windows, planes: Array, to_play: Array, legal: Array, ends: Array, selected: Array) -> None:
    """`planes` is `[B, planes, cells]`. With a `BLOCK` of positions side by side, the sums are vector operations."""
    cells, (views, windows, _), width = planes.shape[2], features.cells.shape, selected.shape[1]
    kinds = width - windows - 2
    firsts = np.concatenate((features.starts[:-1], features.starts[-1] + np.arange(kinds + 1) * (cells + 1)))
    marks, codes = np.zeros((2 * cells, BLOCK), np.uint16), np.empty((windows + kinds, BLOCK), np.uint16)
    bits, starts = np.empty(cells + 1, np.uint16), firsts.astype(np.int32)
    for first in range(0, len(planes), BLOCK):
        lanes = min(BLOCK, len(planes) - first)
        for b in range(first, first + lanes):
            _read_bits(planes[b], ends, legal, b, bits)
            _mark_cells(bits[:cells], features.plain[to_play[b]], features.playable[to_play[b]], marks, b - first)
        _count_marks(marks[cells:], codes[windows:])
        for view in range(views):
            _number_patterns(marks, features.cells[view], features.weights, codes)
            for lane in range(lanes):
                _write_rows(
                    codes, lane, starts, to_play[first + lane] * starts[-1], selected[(first + lane) * views + view]
                )


@inner
def _read_bits(planes: Array, ends: Array, legal: Array, b: int, bits: Array) -> None:
    """A position's bits for each cell: its planes, and then whether a legal move `ends` there."""
    for cell in range(planes.shape[1]):
        bits[cell] = 0
    for plane in range(len(planes)):
        values = planes[plane]
        for cell in range(len(values)):
            bits[cell] |= np.uint16(values[cell] != 0) << plane
    for action in range(legal.shape[1]):
        bits[np.uint32(ends[action])] |= np.uint16(legal[b, action]) << len(planes)


@inner
def _mark_cells(bits: Array, plain: Array, playable: Array, marks: Array, lane: int) -> None:
    shown, at = marks[len(bits) :], np.uint32(lane)
    for cell in range(len(bits)):
        marks[cell, at], shown[cell, at] = plain[np.uint32(bits[cell] & len(plain) - 1)], playable[bits[cell]]


@inner(forceinline=False)
def _count_marks(marks: Array, counts: Array) -> None:
    for kind in range(len(counts)):
        count = counts[kind]
        for lane in range(BLOCK):
            count[lane] = 0
        for cell in range(len(marks)):
            mark = marks[cell]
            for lane in range(BLOCK):
                count[lane] += np.uint16(mark[lane] == np.uint16(kind))


@inner(forceinline=False)
def _number_patterns(marks: Array, cells: Array, weights: Array, codes: Array) -> None:
    for window in range(len(cells)):
        code = codes[window]
        for lane in range(BLOCK):
            code[lane] = 0
        for place in range(cells.shape[1]):
            mark, weight = marks[cells[window, place]], np.uint16(weights[window, place])
            for lane in range(BLOCK):
                code[lane] += mark[lane] * weight


@inner
def _write_rows(codes: Array, lane: int, starts: Array, base: int, out: Array) -> None:
    out[0], out[1], rows = len(out) - 1, base, out[2:]
    for i in range(len(rows)):
        rows[i] = np.int32(base) + starts[i] + codes[i, np.uint32(lane)]
