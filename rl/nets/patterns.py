"""Which rows of the line-pattern network's table a position selects, and the kernels that sum them.

Each player has their own half of the table. Within it, in order:

    1 row                       always on
    lines x 2 x patterns        a winning line with stones of one colour: the mover's, then the opponent's
    and where stones drop, for each column:
      rows + 1                  its height
      3 x pairs(rows + 1)       its height, and its lowest winning cell and whose that is (mover, opponent, both)
      9 x pairs(rows)           its two lowest winning cells, and whose they are

A pattern is which cells of the line are filled or, for lines longer than `LONGEST_PATTERN`, just how many.
"""

from dataclasses import dataclass

import numpy as np

from envs.game import Array, InARow
from envs.jit import kernel

LONGEST_PATTERN = 6
BLOCK = 64


@dataclass(frozen=True)
class Layout:
    lines: Array
    """`[lines, k]` cells."""
    patterns: Array
    """`[codes, 2]`: a line's code to its row among the line's (or -1), and to its one empty place (or -1)."""
    sizes: Array
    """The board's rows and columns, then `per_line`, `per_column` (0 without gravity), `per_player` and `shift`."""
    weights: Array
    """`[k]`: what the mover's stone at each place adds to a line's code. The opponent's adds that `<< shift`."""

    @property
    def table_rows(self) -> int:
        return 2 * int(self.sizes[4])

    @property
    def most_selected(self) -> int:
        return 2 + len(self.lines) + 3 * int(self.sizes[1])

    @property
    def arrays(self) -> tuple[Array, ...]:
        return self.lines, self.weights, self.patterns, self.sizes


def make_layout(game: InARow) -> Layout:
    k, rows, columns = game.k, game.rows, game.columns
    weights = 2 ** np.arange(k) if k <= LONGEST_PATTERN else np.ones(k, np.int64)
    full = int(weights.sum())
    shift = full.bit_length()
    patterns = np.full((1 << 2 * shift, 2), -1, np.int32)
    for code in range(1, full):
        missing = np.flatnonzero(weights == full - code)
        gap = missing[0] if len(missing) == 1 else -1
        patterns[code], patterns[code << shift] = (code - 1, gap), (full - 1 + code - 1, gap)
    per_line = 2 * (full - 1)
    per_column = (rows + 1 + 3 * (rows + 1) * rows // 2 + 9 * rows * (rows - 1) // 2) * game.gravity
    per_player = 1 + len(game.lines) * per_line + columns * per_column
    sizes = np.array([rows, columns, per_line, per_column, per_player, shift], np.int64)
    return Layout(np.ascontiguousarray(game.lines, np.uint32), patterns, sizes, weights)


@kernel
def select_rows(
    stones: Array, to_play: Array, lines: Array, weights: Array, patterns: Array, sizes: Array, selected: Array
) -> None:
    """`stones` is `[B, 2, cells]`. `selected[b]` gets the number of rows, and then the rows."""
    cells, per_line, per_column, per_player, shift = stones.shape[2], sizes[2], sizes[3], sizes[4], sizes[5]
    marks, codes = np.empty((cells, BLOCK), np.uint16), np.empty((len(lines), BLOCK), np.uint16)
    owners, nearly = np.empty(cells, np.uint8), np.empty(len(lines) + 1, np.uint32)
    for b in range(len(stones)):
        lane = b % BLOCK
        if lane == 0:
            _line_codes(stones[b : b + BLOCK], lines, weights, shift, marks, codes)
        base, out, n, threats = to_play[b] * per_player, selected[b], np.uint64(2), np.uint64(0)
        out[1] = base
        for line in range(len(lines)):  # always written and sometimes kept, which spares the branches
            code = codes[line, lane]
            out[n], nearly[threats] = base + 1 + line * per_line + patterns[code, 0], line
            n += np.uint64(patterns[code, 0] >= 0)
            threats += np.uint64(patterns[code, 1] >= 0)
        out[0] = n - np.uint64(1)
        if per_column:
            for cell in range(cells):
                owners[cell] = 0
            for line in nearly[:threats]:
                code = codes[line, lane]
                owners[lines[line, patterns[code, 1]]] |= 1 + (code >> shift > 0)
            _select_columns(marks[:, lane], owners, sizes, base + 1 + len(lines) * per_line, out)


@kernel(_nrt=False)
def _line_codes(stones: Array, lines: Array, weights: Array, shift: int, marks: Array, codes: Array) -> None:
    """With the positions of a block side by side, a line's code is a few vector operations for them all."""
    for lane in range(len(stones)):
        for cell in range(len(marks)):
            marks[cell, lane] = stones[lane, 0, cell] | stones[lane, 1, cell] << shift
    for line in range(len(lines)):
        code = codes[line]
        for lane in range(len(stones)):
            code[lane] = 0
        for place in range(len(weights)):
            mark, weight = marks[lines[line, place]], np.uint16(weights[place])
            for lane in range(len(stones)):
                code[lane] += mark[lane] * weight


@kernel(_nrt=False, forceinline=True)
def _select_columns(marks: Array, owners: Array, sizes: Array, first: int, out: Array) -> None:
    rows, columns, n = sizes[0], sizes[1], out[0] + 1
    for column in range(columns):
        height = threatened = 0
        for row in range(rows):
            height += marks[np.uint64(row * columns + column)] != 0
            threatened |= owners[np.uint64(row * columns + column)]
        out[n] = first + height
        n += 1
        low = low_owner = -1
        for level in range(height, rows if threatened else 0):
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
        first += sizes[3]
    out[0] = n - 1


@kernel(_nrt=False, fastmath=True)
def sum_and_gate(table: Array, selected: Array, sums: Array, gated: Array) -> None:
    """Sum each position's rows, and give relu(first half) x second half. `sums` may be one row, used over again."""
    width = gated.shape[1]
    for b in range(len(selected)):
        total, rows, end = sums[min(b, len(sums) - 1)], selected[b], selected[b, 0] + 1
        always = table[rows[1]]
        for j in range(2 * width):
            total[j] = always[j]
        i = 2
        while i + 4 <= end:  # four at a time saves loads and stores of the total
            p, q, r, s = table[rows[i]], table[rows[i + 1]], table[rows[i + 2]], table[rows[i + 3]]
            for j in range(2 * width):
                total[j] += (p[j] + q[j]) + (r[j] + s[j])
            i += 4
        for rest in range(i, end):
            p = table[rows[rest]]
            for j in range(2 * width):
                total[j] += p[j]
        first, second, out = total[:width], total[width:], gated[b]
        for j in range(width):
            out[j] = max(first[j], np.float32(0)) * second[j]


@kernel(_nrt=False, fastmath=True)
def spread_gradient(selected: Array, sums: Array, upstream: Array, gradient: Array, used: Array) -> None:
    """Back through `sum_and_gate`, overwriting `sums`. Only rows of `gradient` marked `used` mean anything."""
    width = upstream.shape[1]
    for b in range(len(selected)):
        first, second, up = sums[b, :width], sums[b, width:], upstream[b]
        for j in range(width):
            opening, passing = first[j], second[j]
            first[j] = up[j] * passing if opening > 0 else np.float32(0)
            second[j] = up[j] * max(opening, np.float32(0))
        both = sums[b]
        for i in range(1, selected[b, 0] + 1):
            row = gradient[selected[b, i]]
            if used[selected[b, i]]:
                for j in range(2 * width):
                    row[j] += both[j]
            else:
                used[selected[b, i]] = True
                for j in range(2 * width):
                    row[j] = both[j]
