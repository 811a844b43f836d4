"""A user's `board_rows`, `marks` and `move_cells`, and what follows from them: planes, a drawing and names."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from envs.arrays import Array
from envs.board import Grid

_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_GAP = ". "
"""The marks of the layer that says where the board has no cell."""


class BoardLayout(NamedTuple):
    """A `Grid`, but for its `cells`. Where cells may be missing, a board has one more layer, on top, to say which."""

    rows: int
    columns: int
    marks: str
    """With layers or gaps: an empty cell's, and then one for each plane."""
    move_cells: tuple[tuple[int, ...], ...]
    layers: tuple[str, ...] = ()
    """The marks of each layer that the class gives. Empty for a plain board."""
    given_as_tuples: bool = False
    has_gaps: bool = False

    def with_layers(self, layers: tuple[str, ...], given_as_tuples: bool, has_gaps: bool) -> "BoardLayout":
        layout = self._replace(layers=layers, given_as_tuples=given_as_tuples, has_gaps=has_gaps)
        return layout._replace(marks=layers[0][0] + "".join(marks[1:] for marks in layout._all_layers))

    @property
    def given_shape(self) -> tuple[int, ...]:
        """Of what the class gives."""
        return (self.rows, self.columns, len(self.layers)) if self.given_as_tuples else (self.rows, self.columns)

    @property
    def shape(self) -> tuple[int, ...]:
        """Of a board once it has been read, which the methods below call `cells`."""
        return (self.rows, self.columns, len(self._all_layers)) if self.layers else (self.rows, self.columns)

    @property
    def planes_shape(self) -> tuple[int, int, int]:
        return len(self.marks) - 1, self.rows, self.columns

    def planes(self, cells: Array) -> Array:
        """From `[B, *shape]` to uint8 `[B, *planes_shape]`: for each layer, a plane for each mark from 1 up."""
        if not self.layers:
            return _planes(cells, self.marks)
        return np.hstack([_planes(cells[..., layer], marks) for layer, marks in enumerate(self._all_layers)])

    def grid(self, board_cells: Callable[[Array], Array]) -> Grid:
        """`board_cells` gives `[B, *shape]` for states."""
        if not self.layers:
            return Grid(self.rows, self.columns, self.marks, board_cells, self.move_cells)
        plane_marks = np.arange(1, len(self.marks), dtype=np.uint8)[:, None, None]

        def top_marks(states: Array) -> Array:
            return (self.planes(board_cells(states)) * plane_marks).max(axis=1)

        def stacks(states: Array) -> Array:
            return board_cells(states)[..., : len(self.layers)]

        missing = len(self.marks) - 1 if self.has_gaps else None
        return Grid(self.rows, self.columns, self.marks, top_marks, self.move_cells, self.layers, stacks, missing)

    def draw(self, cells: Array) -> str:
        """One board. A cell has a character for each layer."""
        width = len(str(self.rows))
        lines = [f"{n:>{width}} " + " ".join(map(self._cell_text, row)) for n, row in enumerate(cells.tolist(), 1)]
        if self.columns <= len(_LETTERS):
            letters = [letter.ljust(len(self.layers)) for letter in _LETTERS[: self.columns]]
            lines.insert(0, f"{'':{width}} " + " ".join(letters).rstrip())
        return "\n".join(lines)

    def move_names(self) -> list[str]:
        """Such as `a2b3`. Empty for a move that its cells do not tell from every other."""
        if self.columns > len(_LETTERS):
            return [""] * len(self.move_cells)
        times = Counter(self.move_cells)
        return ["".join(map(self._cell_name, cells)) if times[cells] == 1 else "" for cells in self.move_cells]

    def _cell_name(self, cell: int) -> str:
        row, column = divmod(cell, self.columns)
        return f"{_LETTERS[column]}{row + 1}"

    @property
    def _all_layers(self) -> tuple[str, ...]:
        return (*self.layers, _GAP) if self.has_gaps else self.layers

    def _cell_text(self, cell: Any) -> str:
        if not self.layers:
            return self.marks[cell]
        if self.has_gaps and cell[-1]:
            return " " * len(self.layers)
        return "".join(marks[cell[layer]] for layer, marks in enumerate(self.layers))


def _planes(cells: Array, marks: str) -> Array:
    return (cells[:, None] == np.arange(1, len(marks), dtype=np.uint8)[:, None, None]).view(np.uint8)
