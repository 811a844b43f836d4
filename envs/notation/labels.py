"""One move as text: its number, counted from 1, and its name, which is the game's own or else its cell's.

What chance does is written like a move.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from envs.chance import at_chance, branches
from envs.errors import UserError
from envs.game import Adapted, Array, Board, Game, HasMoveNames

LONGEST_NAME = 40
CELL = r"[A-Za-z][0-9]{1,3}"
"""The pattern of a cell's name: its column's letter and its row's number. `a1` is the top left."""


def written_in_cells(game: Game) -> bool:
    """Whether people write its moves as cells, such as `f5`, and never as numbers. So they do in Othello and Hex."""
    return isinstance(game, HasMoveNames) and isinstance(game, Board) and not isinstance(game, Adapted)


def move_word(game: Game, action: int) -> str:
    """A move as a position's text has it: `f5` in a game that is `written_in_cells`, and otherwise its number."""
    return cell_name(game, action) if isinstance(game, Board) and written_in_cells(game) else str(action + 1)


def move_names(game: Game, state: Array, actions: Iterable[int]) -> dict[int, str]:
    """The name of each of `actions` that has one, as one line of printable text. `state` is a batch of one."""
    if isinstance(game, HasMoveNames):
        return {action: name for action in actions if (name := _tidy(game.move_name(state[0], action)))}
    if isinstance(game, Board) and not game.gravity and not at_chance(game, state)[0]:
        return {action: cell_name(game, action) for action in actions}
    return {}


def possible_moves(game: Game, state: Array) -> list[int]:
    """The legal actions in a batch of one or, where chance moves, its events."""
    return branches(game, state).events.tolist()


def _tidy(name: str) -> str:
    name = " ".join(name.split())
    return (name if name.isprintable() else "".join(filter(str.isprintable, name)))[:LONGEST_NAME]


def names_or_numbers(game: Game, state: Array, actions: Sequence[int]) -> list[str]:
    """What JSON calls each of `actions`: its name, or its number if it has none."""
    names = move_names(game, state, actions)
    return [names.get(action, str(action + 1)) for action in actions]


def side_names(game: Game, state: Array, actions: Iterable[int]) -> dict[int, str]:
    """The names worth showing beside each `move_word`. On a board of nine cells a digit says it all."""
    if written_in_cells(game) or (game.num_actions <= 9 and not isinstance(game, HasMoveNames)):
        return {}
    return move_names(game, state, actions)


def move_label(game: Game, state: Array, action: int) -> str:
    """A move for a person: `5`, `f5`, `113 (h8)` or `585 (a2a3)`."""
    name = side_names(game, state, [action]).get(action)
    return move_word(game, action) + (f" ({name})" if name else "")


def line_text(game: Game, state: Array, actions: Iterable[int]) -> str:
    """The labels of moves that follow one another from `state`."""
    return " ".join(move_label(game, before, action) for before, action in _along(game, state, actions))


def line_names(game: Game, state: Array, actions: Sequence[int]) -> str:
    """The `side_names` of moves that follow one another from `state`, or nothing if none has one."""
    names = [side_names(game, before, [action]).get(action) for before, action in _along(game, state, actions)]
    words = (name or str(action + 1) for name, action in zip(names, actions, strict=True))
    return ", ".join(words) if any(names) else ""


def _along(game: Game, state: Array, actions: Iterable[int]) -> Iterator[tuple[Array, int]]:
    """Each action, with the state that it is played in."""
    for action in actions:
        yield state, action
        state = game.step(state, np.array([action], np.int64))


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
    if at_chance(game, state)[0]:
        return f"chance moves here, and gives {events_text(game, state)}, not {action + 1}"
    if not isinstance(game, Board) or action >= game.num_actions:
        return f"move {action + 1} cannot be played here"
    if game.gravity:
        return f"column {action + 1} is full"
    fault = "is taken" if game.cells(state).flat[action] else "cannot be played here"
    name = side_names(game, state, [action]).get(action)
    return f"cell {move_word(game, action)} {fault}" + (f" ({name})" if name else "")


def events_text(game: Game, state: Array) -> str:
    """What chance may do in `state`, such as `1, 2 or 3`."""
    *others, last = events = possible_moves(game, state)
    listed = [move_label(game, state, event) for event in others[:7]] + ["..."] * (len(others) > 7)
    return ", ".join(listed) + " or " * (len(events) > 1) + move_label(game, state, last)


def read_move(game: Game, state: Array, typed: str) -> int:
    """The legal action that a person means by a number, a name, a cell such as `b2`, or `row,column`.

    Otherwise it raises a `UserError` whose message starts a sentence.
    """
    try:
        action = _meant_action(game, state, typed.strip())
        if not (0 <= action < game.num_actions or at_chance(game, state)[0]):
            raise UserError(f"there is no move {action + 1}")
        if action not in possible_moves(game, state):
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
    return action_named(move_names(game, state, possible_moves(game, state)), " ".join(typed.split()))


def action_named(names: dict[int, str], typed: str) -> int:
    """The one action with this name. Case matters only where it has to, as between chess's Bxc3 and bxc3."""
    for fold in (str, str.lower):
        if len(meant := [action for action, name in names.items() if fold(name) == fold(typed)]) == 1:
            return meant[0]
    raise UserError(f"{typed[:40]!r} could be several moves" if meant else f"{typed[:40]!r} is not a move")
