"""Choosing a board's windows: blocks all over it, and strips in the directions in which moves change rows of cells."""

import math
from typing import NamedTuple

import numpy as np

from envs.game import Array

_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))
_OFTEN = 0.01
"""The share of moves that have to change three cells in a row for that direction to get strips."""


class Window(NamedTuple):
    cells: tuple[int, ...]
    playable: bool
    """Whether its marks also show where the legal moves end."""


def choose_windows(changes: Array, marks: int, playable_marks: int, most_patterns: int) -> list[Window]:
    """Windows of as many cells as `most_patterns` allows. `changes` is `[moves, rows, columns]`, from random play."""
    grid: Array = np.arange(changes[0].size).reshape(changes.shape[1:])
    length = _most_cells(marks, most_patterns)
    strips = [
        Window(tuple(line[start : start + length]), False)
        for direction in _DIRECTIONS
        if _changes_in_threes(changes, _lines(grid, *direction)) > _OFTEN
        for line in _lines(grid, *direction)
        if len(line) >= min(4, *grid.shape)
        for start in _starts(len(line), length, length)
    ]
    # Strips already join neighbouring blocks. Without them the blocks have to overlap.
    size = _most_cells(playable_marks, most_patterns)
    short = math.isqrt(size)
    shapes = {(short, size // short), (size // short, short)}
    blocks = [
        Window(tuple(grid[top : top + height, left : left + width].ravel().tolist()), True)
        for height, width in sorted(shapes)
        for top in _starts(grid.shape[0], height, height - (not strips))
        for left in _starts(grid.shape[1], width, width - (not strips))
    ]
    return list(dict.fromkeys(blocks + strips))


def _most_cells(marks: int, most_patterns: int) -> int:
    return max(2, int(math.log(most_patterns + 0.5, marks)))


def _starts(side: int, length: int, stride: int) -> list[int]:
    """Where pieces of `length` begin so that they cover `side` evenly, at most `stride` apart."""
    room = max(side - length, 0)
    return np.linspace(0, room, -(-room // max(stride, 1)) + 1).round().astype(int).tolist()


def _lines(grid: Array, down: int, right: int) -> list[list[int]]:
    """Every row, column or diagonal of `grid`."""
    if not (down and right):
        return (grid.T if down else grid).tolist()
    return [grid[:, ::right].diagonal(offset).tolist() for offset in range(1 - len(grid), grid.shape[1])]


def _changes_in_threes(changes: Array, lines: list[list[int]]) -> float:
    threes = [line[start : start + 3] for line in lines for start in range(len(line) - 2)]
    together = changes.reshape(len(changes), -1)[:, np.array(threes, np.int64).reshape(-1, 3)].all(axis=2)
    return float(np.any(together, axis=1).mean())
