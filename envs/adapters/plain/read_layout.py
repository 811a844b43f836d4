"""Reading and checking a class's `marks` and `move_cells`."""

from typing import Any

from envs.adapters.board_layout import BoardLayout
from envs.adapters.plain.members import Members, read_marks
from envs.adapters.plain.read_cells import read_cells
from envs.board import DEFAULT_MARKS
from envs.errors import UserError

MOST_SIDE = 64
MOST_LAYERS = 16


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
    return tuple(row * shape[1] + column for row, column in read_cells(user, members, action, shape))
