"""The result of a search, as a person would read it."""

import math
from dataclasses import dataclass

import numpy as np

from envs.arrays import Array
from envs.game import Game
from rl.search.root import Result


@dataclass(frozen=True)
class Option:
    """One legal move. Its value is for the player who makes it."""

    action: int
    prior: float | None
    """None where the look-ahead dealt with the move, so the network was not asked."""
    visits: int
    value: float | None
    """None where the search has not tried it."""


@dataclass(frozen=True)
class Thought:
    """Values are from -1 to 1, for the player to move."""

    options: tuple[Option, ...]
    """Every legal move, in order."""
    action: int
    value: float
    network_value: float | None
    proven: bool
    simulations: int
    line: tuple[int, ...]
    """The play that the search expects, from `action` on. With no search, the network's choices for both sides."""
    seat_values: tuple[float, ...] | None = None
    """Each player's own, in a game for several."""


def options_of(game: Game, state: Array, result: Result, row: int) -> tuple[Option, ...]:
    """Every legal move of `state`, a batch of one, which is that `row` of a search's `result`."""
    legal = np.flatnonzero(game.legal(state)[0]).tolist()
    options = _searched_options(result, row)
    if dropped := [action for action in legal if action not in options]:
        # The look-ahead drops the moves that lose at once or, where it has found a win, all that do not win.
        value = None if game.winning_moves(state).any() else -1.0
        options |= {action: Option(action, None, 0, value) for action in dropped}
    return tuple(options[action] for action in legal)


def _searched_options(result: Result, row: int) -> dict[int, Option]:
    asked_network = not math.isnan(result.network_value[row])
    return {
        action: Option(
            action,
            prior=float(result.prior[row, place]) if asked_network else None,
            visits=int(result.visits[row, place]),
            value=if_known(result.q[row, place]),
        )
        for place, action in enumerate(result.actions[row].tolist())
        if action >= 0  # the rest of the row is padding
    }


def if_known(value: float) -> float | None:
    """The search marks a value that it does not know as NaN. Adding 0 turns -0.0 into 0.0."""
    return None if math.isnan(value) else float(value) + 0.0


def in_units(game: Game, state: Array, value: float) -> float:
    """A value from -1 to 1 for the mover in a batch of one, in the game's own units."""
    return float(game.scale.in_units(value, int(game.to_play(state)[0])))


def in_units_if_known(game: Game, state: Array, value: float | None) -> float | None:
    return None if value is None else in_units(game, state, value)
