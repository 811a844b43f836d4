"""Reading what a class's `move_cells` gives."""

import operator
from typing import Any

from envs.adapters.plain.members import Members, brief
from envs.errors import UserError
from envs.user_code import users_code

MOST_CLICKS = 16


def read_cells(user: Any, members: Members, action: int, size: tuple[int, ...] | None) -> list[tuple[int, int]]:
    """The row and column of each. `size` is the board's, or None where the cells are only those of a drawing."""
    if "move_cells" not in members.optional:
        return []
    label = f"{members.name}.move_cells({brief(members.move(action))})"
    with users_code(label):
        answer = user.move_cells(members.move(action))
        if answer is None:
            return []
        answer = list(answer) if hasattr(answer, "__iter__") else [answer]
    try:
        is_one_cell = len(answer) == 2 and not hasattr(answer[0], "__iter__")  # with no list around it
        cells = [(operator.index(row), operator.index(column)) for row, column in ([answer] if is_one_cell else answer)]
    except (TypeError, ValueError):
        raise UserError(f"{label} gave {brief(answer)}; it should give a list of (row, column)") from None
    on_board = size is None or all(0 <= row < size[0] and 0 <= column < size[1] for row, column in cells)
    if len(cells) > MOST_CLICKS or not on_board:
        which = f" of the board, from (0, 0) to {size[0] - 1, size[1] - 1}" if size else ""
        raise UserError(f"{label} gave {brief(answer)}; it should give up to {MOST_CLICKS} cells{which}")
    return cells
