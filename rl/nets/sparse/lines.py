"""Which rows of the line-pattern network's table a position selects.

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

from typing import NamedTuple

import numpy as np

from envs.game import Array, InARow
from envs.jit import kernel

LONGEST_PATTERN = 6
BLOCK = 64


class Layout(NamedTuple):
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
    sizes: Array
    """The board's rows and columns, then `per_column` (0 without gravity), `per_player`, `shift` and `playable`."""

    @property
    def table_rows(self) -> int:
        return 2 * int(self.sizes[3])

    @property
    def most_selected(self) -> int:
        return 2 + len(self.lines) + 3 * int(self.sizes[1])


def make_layout(game: InARow, playable: bool) -> Layout:
    k, rows, columns, playable = game.k, game.rows, game.columns, playable and game.gravity
    weights = 2 ** np.arange(k) if k <= LONGEST_PATTERN else np.ones(k, np.int64)
    full = int(weights.sum())
    shift = full.bit_length()
    codes = np.arange(1 << (2 + playable) * shift)
    mover, opponent, ready = (codes >> field * shift & (1 << shift) - 1 for field in range(3))
    filled = mover | opponent
    shown = ((mover == 0) != (opponent == 0)) & (filled < full) & (filled & ready == 0)
    missing = weights == full - filled[:, None]
    gaps = np.where(shown & (missing.sum(axis=1) == 1), missing.argmax(axis=1), -1)
    kinds, kind_of = shown[None], np.zeros(len(game.lines), np.int64)
    if playable:
        kinds, kind_of = _distinct([shown & _under_gravity(game, line, filled, ready) for line in game.lines.tolist()])
    patterns = np.stack([np.where(kinds, kinds.cumsum(axis=1) - 1, -1), np.where(kinds, gaps, -1)], axis=-1)
    starts = np.cumsum([1, *kinds.sum(axis=1)[kind_of]])
    per_column = (rows + 1 + 3 * (rows + 1) * rows // 2 + 9 * rows * (rows - 1) // 2) * game.gravity
    return Layout(
        np.ascontiguousarray(game.lines, np.uint32),
        weights,
        (kind_of * len(codes)).astype(np.uint16),
        patterns.reshape(-1, 2).astype(np.int16),
        starts,
        np.array([rows, columns, per_column, starts[-1] + columns * per_column, shift, playable], np.int64),
    )


def _under_gravity(game: InARow, line: list[int], filled: Array, ready: Array) -> Array:
    """Which patterns can occur: a cell is filled or playable just when it has the floor or a stone under it."""
    possible = np.ones(len(filled), bool)
    for place, cell in enumerate(line):
        supported, below = (filled | ready) >> place & 1, cell + game.columns
        if below >= game.rows * game.columns:
            possible &= supported == 1
        elif below in line:
            possible &= supported == filled >> line.index(below) & 1
    return possible


def _distinct(masks: list[Array]) -> tuple[Array, Array]:
    """The different ones, and which of those each is."""
    different = {mask.tobytes(): mask for mask in masks}
    return np.stack(list(different.values())), np.array([list(different).index(mask.tobytes()) for mask in masks])


@kernel
def select_rows(
    stones: Array,
    to_play: Array,
    lines: Array,
    weights: Array,
    bases: Array,
    patterns: Array,
    starts: Array,
    sizes: Array,
    selected: Array,
) -> None:
    """`stones` is `[B, 2, cells]`. `selected[b]` gets the number of rows, and then the rows."""
    cells, per_column, per_player, movers = stones.shape[2], sizes[2], sizes[3], (1 << sizes[4]) - 1
    marks, codes = np.zeros((cells, BLOCK), np.uint16), np.empty((len(lines), BLOCK), np.uint16)
    owners, nearly = np.empty(cells, np.uint8), np.empty(len(lines) + 1, np.uint32)
    heights = np.empty((sizes[1], BLOCK), np.uint16)
    for b in range(len(stones)):
        lane = b % BLOCK
        if lane == 0:
            _mark_cells(stones[b : b + BLOCK], sizes, marks, heights)
            _line_codes(marks, lines, weights, bases, codes)
        base, out, n, threats = to_play[b] * per_player, selected[b], np.uint64(2), np.uint64(0)
        out[1] = base
        for line in range(len(lines)):  # always written and sometimes kept, which spares the branches
            code = codes[line, lane]
            row, gap = patterns[code, 0], patterns[code, 1]
            out[n], nearly[threats] = base + starts[line] + row, line
            n += np.uint64(row >= 0)
            threats += np.uint64(gap >= 0)
        out[0] = n - np.uint64(1)
        if per_column:
            for cell in range(cells):
                owners[cell] = 0
            threatened = 0
            for line in nearly[:threats]:
                code = codes[line, lane]
                cell = lines[line, patterns[code, 1]]
                owners[cell] |= 1 + (code & movers == 0)
                threatened |= 1 << cell % np.uint32(sizes[1])
            _select_columns(heights[:, lane], threatened, owners, sizes, base + starts[-1], out)


@kernel(_nrt=False)
def _mark_cells(stones: Array, sizes: Array, marks: Array, heights: Array) -> None:
    """With the positions of a block side by side, a step is a few vector operations for them all."""
    columns, shift = sizes[1], sizes[4]
    for lane in range(len(stones)):
        for cell in range(len(marks)):
            marks[cell, lane] = stones[lane, 0, cell] | stones[lane, 1, cell] << shift
    flag = np.uint16(sizes[5] << 2 * shift)
    for column in range(columns if sizes[2] else 0):
        height = heights[column]
        for lane in range(BLOCK):
            height[lane] = 0
        for level in range(sizes[0]):
            mark = marks[(sizes[0] - 1 - level) * columns + column]
            for lane in range(BLOCK):
                stone, landing = mark[lane], flag * np.uint16(height[lane] == np.uint16(level))
                mark[lane] = stone if stone else landing
                height[lane] += np.uint16(stone != 0)


@kernel(_nrt=False)
def _line_codes(marks: Array, lines: Array, weights: Array, bases: Array, codes: Array) -> None:
    for line in range(len(lines)):
        code, base = codes[line], bases[line]
        for lane in range(BLOCK):
            code[lane] = base
        for place in range(len(weights)):
            mark, weight = marks[lines[line, place]], np.uint16(weights[place])
            for lane in range(BLOCK):
                code[lane] += mark[lane] * weight


@kernel(_nrt=False, forceinline=True)
def _select_columns(heights: Array, threatened: int, owners: Array, sizes: Array, first: int, out: Array) -> None:
    """`threatened` has a bit for each column with a winning cell."""
    rows, columns, n = sizes[0], sizes[1], out[0] + 1
    for column in range(columns):
        height = np.int64(heights[column])
        out[n] = first + height
        n += 1
        low = low_owner = -1
        for level in range(height, rows if threatened >> column & 1 else 0):
            owner = owners[(rows - 1 - level) * columns + column] - 1
            if owner >= 0 and low < 0:
                low, low_owner = level, owner
                out[n] = first + rows + 1 + 3 * (level * (level + 1) // 2 + height) + owner
                n += 1
            elif owner >= 0:
                pair = 9 * (level * (level - 1) // 2 + low) + 3 * low_owner + owner
                out[n] = first + rows + 1 + 3 * (rows + 1) * rows // 2 + pair
                n += 1
                break
        first += sizes[2]
    out[0] = n - 1
