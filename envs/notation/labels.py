"""One move as text: its number, its cell, and in a game that `HasMoveNames` its name."""

import re
from collections.abc import Iterable

import numpy as np

from envs.errors import UserError
from envs.game import Array, Board, Game, HasMoveNames

LONGEST_NAME = 40
CELL = r"[A-Za-z][0-9]{1,3}"
"""The pattern of a cell's name: its column's letter and its row's number. `a1` is the top left."""


def move_name(game: Game, state: Array, action: int) -> str:
    """One line of printable text, or nothing. `state` is a batch of one."""
    return _tidy(game.move_name(state[0], action)) if isinstance(game, HasMoveNames) else ""


def move_names(game: HasMoveNames, state: Array, actions: Iterable[int]) -> dict[int, str]:
    """`move_name` for each of `actions` that has a name."""
    row = state[0]
    return {action: name for action in actions if (name := _tidy(game.move_name(row, action)))}


def _tidy(name: str) -> str:
    name = " ".join(name.split())
    return (name if name.isprintable() else "".join(filter(str.isprintable, name)))[:LONGEST_NAME]


def move_label(game: Game, state: Array, action: int) -> str:
    """Such as `5` or `585 (a2a3)`."""
    name = move_name(game, state, action)
    return f"{action + 1} ({name})" if name else str(action + 1)


def line_text(game: Game, state: Array, actions: Iterable[int]) -> str:
    """Moves that follow one another from `state`."""
    labels = []
    for action in actions:
        labels.append(move_label(game, state, action))
        state = game.step(state, np.array([action], np.int64))
    return " ".join(labels)


def cell_name(board: Board, cell: int) -> str:
    """Such as `f5`, for a cell counted row by row from 0."""
    row, column = divmod(cell, board.columns)
    return f"{chr(ord('a') + column)}{row + 1}"


def named_cell(board: Board, name: str) -> int:
    """The inverse of `cell_name`, for a name that matches `CELL`."""
    row, column = int(name[1:]) - 1, ord(name[0].lower()) - ord("a")
    if not (0 <= row < board.rows and column < board.columns):
        last = cell_name(board, board.rows * board.columns - 1)
        raise UserError(f"there is no cell {name}: cells run from a1 to {last}")
    return row * board.columns + column


def why_illegal(game: Game, state: Array, action: int) -> str:
    """Why `action` cannot be played in an unfinished `state`, such as `column 4 is full`."""
    if not isinstance(game, Board):
        return f"move {action + 1} cannot be played here"
    if game.gravity:
        return f"column {action + 1} is full"
    cell = move_name(game, state, action) or action + 1
    return f"cell {cell} is taken" if game.cells(state).flat[action] else f"cell {cell} cannot be played here"


def read_move(game: Game, state: Array, typed: str) -> int:
    """The legal action that a person means by a number, a name, a cell such as `b2`, or `row,column`.

    Otherwise it raises a `UserError` whose message starts a sentence.
    """
    try:
        action = _meant_action(game, state, typed.strip())
        if not 0 <= action < game.num_actions:
            raise UserError(f"there is no move {action + 1}")
        if not game.legal(state)[0, action]:
            raise UserError(why_illegal(game, state, action))
    except UserError as error:
        raise UserError(str(error)[:1].upper() + str(error)[1:]) from None
    return action


def _meant_action(game: Game, state: Array, typed: str) -> int:
    if re.fullmatch(r"[0-9]{1,9}", typed):
        return int(typed) - 1
    if isinstance(game, Board) and not game.gravity:
        if re.fullmatch(CELL, typed):
            return named_cell(game, typed)
        if pair := re.fullmatch(r"([0-9]{1,9})\s*[,\s]\s*([0-9]{1,9})", typed):
            row, column = int(pair[1]), int(pair[2])
            if not (1 <= row <= game.rows and 1 <= column <= game.columns):
                raise UserError(f"the board has {game.rows} rows and {game.columns} columns")
            return (row - 1) * game.columns + column - 1
    legal = np.flatnonzero(game.legal(state)[0]).tolist()
    names = move_names(game, state, legal) if isinstance(game, HasMoveNames) else {}
    return action_named(names, " ".join(typed.split()))


def action_named(names: dict[int, str], typed: str) -> int:
    """The one action with this name. Case matters only where it has to, as between chess's Bxc3 and bxc3."""
    for fold in (str, str.lower):
        if len(meant := [action for action, name in names.items() if fold(name) == fold(typed)]) == 1:
            return meant[0]
    raise UserError(f"{typed[:40]!r} could be several moves" if meant else f"{typed[:40]!r} is not a move")
