"""Reading and checking a class's `marks` and `move_cells`."""

import operator
from typing import Any

import numpy as np

from envs.adapters.board_layout import BoardLayout
from envs.adapters.plain.members import Members, brief, read_marks
from envs.board import DEFAULT_MARKS
from envs.errors import UserError
from envs.user_code import users_code

MOST_SIDE = 64
MOST_LAYERS = 16
MOST_CLICKS = 16


def read_layout(user: Any, members: Members, shape: tuple[int, ...], has_gaps: bool) -> BoardLayout:
    """`shape` is that of the first board: its rows, its columns and, if its cells are tuples, its layers."""
    name = members.name
    given_as_tuples = len(shape) == 3
    layers = _marks_of_layers(user, name, shape[2] if given_as_tuples else 1)
    if max(shape[:2]) > MOST_SIDE:
        raise UserError(f"{name}.board_rows gave {shape[0]:,} rows of {shape[1]:,}; the limit is {MOST_SIDE} of each")
    clicks = [_clicks(user, members, action, shape) for action in range(members.num_actions)]
    layout = BoardLayout(shape[0], shape[1], layers[0], tuple(clicks))
    return layout.with_layers(layers, given_as_tuples, has_gaps) if given_as_tuples or has_gaps else layout


def _marks_of_layers(user: Any, name: str, count: int) -> tuple[str, ...]:
    if count > MOST_LAYERS:
        raise UserError(f"{name}.board_rows gave cells of {count:,} numbers; the limit is {MOST_LAYERS} layers")
    layers = read_marks(user) or (DEFAULT_MARKS,)
    if len(layers) not in (1, count):
        raise UserError(f"{name}.marks has a text for each of {len(layers)} layers, but board_rows gave {count}")
    return layers * count if len(layers) == 1 else layers


def _clicks(user: Any, members: Members, action: int, shape: tuple[int, ...]) -> tuple[int, ...]:
    if "move_cells" not in members.optional:
        return ()
    label = f"{members.name}.move_cells({brief(members.move(action))})"
    with users_code(label):
        answer = user.move_cells(members.move(action))
        if answer is None:
            return ()
        answer = list(answer) if hasattr(answer, "__iter__") else [answer]
    try:
        pairs = [answer] if len(answer) == 2 and np.ndim(answer[0]) == 0 else answer  # one cell, with no list around it
        cells = [(operator.index(row), operator.index(column)) for row, column in pairs]
    except (TypeError, ValueError):
        raise UserError(f"{label} gave {brief(answer)}; it should give a list of (row, column)") from None
    if len(cells) > MOST_CLICKS or not all(0 <= row < shape[0] and 0 <= column < shape[1] for row, column in cells):
        raise UserError(
            f"{label} gave {brief(answer)}; it should give up to {MOST_CLICKS} cells of the board, "
            f"from (0, 0) to {shape[0] - 1, shape[1] - 1}"
        )
    return tuple(row * shape[1] + column for row, column in cells)
