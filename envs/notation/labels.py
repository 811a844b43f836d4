"""What to call a move: its number and, in a game that `HasMoveNames`, its name too."""

from collections.abc import Iterable

import numpy as np

from envs.game import Array, Game, HasMoveNames

LONGEST_NAME = 40


def move_name(game: Game, state: Array, action: int) -> str:
    """One line of printable text, or nothing. `state` is a batch of one."""
    name = game.move_name(state[0], action) if isinstance(game, HasMoveNames) else ""
    return "".join(filter(str.isprintable, " ".join(name.split())))[:LONGEST_NAME]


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
