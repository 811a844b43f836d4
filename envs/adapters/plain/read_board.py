"""Checking what a class's `board_rows` gives. A cell is a number, a tuple with one for each layer, or None."""

from typing import Any

import numpy as np

from envs.adapters.board_layout import BoardLayout
from envs.adapters.plain.members import brief
from envs.arrays import Array
from envs.board import DEFAULT_MARKS
from envs.errors import UserError


class NotABoard(Exception):
    """Its text ends a sentence that begins with the call."""


class CellsGoMissing(UserError):
    """A board that had every cell at the start has lost one, so it needs another layout."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name}.board_rows gave None for a cell, but no cell was missing in the games that Nought tried at the "
            "start, so the network has no input for that. Give such cells a mark of their own."
        )


def board_numbers(answer: Any) -> tuple[Array, Array | None]:
    """`[rows, columns]` or `[rows, columns, layers]` and, if any cell is None, `[rows, columns]` bool for which."""
    missing = None
    numbers = as_array(answer)
    if numbers.dtype.kind == "O":
        numbers, missing = _with_missing_cells(answer)
    if numbers.dtype.kind not in "biuf" or numbers.ndim not in (2, 3) or not numbers.size:
        raise NotABoard(
            f"gave {brief(answer)}; it should give rows of one length, of whole numbers from 0 to 15. For a board "
            "with layers, every cell is a tuple of as many such numbers. None stands where the board has no cell."
        )
    if numbers.dtype.kind == "f":
        numbers = np.nan_to_num(numbers + 0.0, nan=-1).clip(-1, 255)
    return numbers, missing


def read_board(answer: Any, layout: BoardLayout, name: str) -> bytes:
    """uint8 of `layout.shape`. `name` is the class's."""
    numbers, missing = board_numbers(answer)
    if missing is not None and missing.all():  # no cell shows how many layers there are
        numbers = np.zeros(missing.shape + layout.given_shape[2:], np.uint8)
    if numbers.shape != layout.given_shape:
        raise NotABoard(f"changed shape: it gave {numbers.shape}, and {layout.given_shape} at the start")
    if missing is not None and not layout.has_gaps:
        raise CellsGoMissing(name)
    cells = numbers.astype(np.uint8).tobytes()
    # Bytes are many times quicker to test than a small array. A wider type must not have lost anything in them.
    lost = numbers.itemsize > 1 and np.frombuffer(cells, np.uint8).astype(numbers.dtype).tobytes() != numbers.tobytes()
    layers = layout.layers or (layout.marks,)
    for layer, marks in enumerate(layers):
        if lost or cells[layer :: len(layers)].translate(None, bytes(range(len(marks)))):
            _refuse_marks(numbers, layers)
    if not layout.has_gaps:
        return cells
    gaps = np.zeros(numbers.shape[:2], np.bool_) if missing is None else missing
    return np.dstack([numbers, gaps]).astype(np.uint8).tobytes()


def as_array(answer: Any) -> Array:
    """Of objects, if the answer is no block of numbers."""
    try:
        return np.asarray(answer)
    except (ValueError, TypeError, RuntimeError):
        return np.asarray(None)


def _with_missing_cells(answer: Any) -> tuple[Array, Array | None]:
    try:
        rows = [list(row) for row in answer]
    except TypeError:
        return np.asarray(None), None
    present = next((cell for row in rows for cell in row if cell is not None), 0)
    empty = (0,) * len(present) if isinstance(present, tuple | list | np.ndarray) else 0
    numbers = as_array([[empty if cell is None else cell for cell in row] for row in rows])
    missing = as_array([[cell is None for cell in row] for row in rows])
    return numbers, missing if missing.dtype.kind == "b" and missing.any() else None


def _refuse_marks(numbers: Array, layers: tuple[str, ...]) -> None:
    for cell in numbers.reshape(-1, len(layers)).tolist():
        for layer, (mark, marks) in enumerate(zip(cell, layers, strict=True)):
            if mark not in range(len(marks)):
                where = f" at place {layer} of the cell {tuple(cell)}" if len(layers) > 1 else ""
                limit = "" if marks == DEFAULT_MARKS else f"marks has {len(marks)} characters, so "
                raise NotABoard(f"gave {mark}{where}, but {limit}marks run from 0 to {len(marks) - 1}")
