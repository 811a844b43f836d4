"""OpenSpiel's `quoridor` for three or four, which needs three faults put right.

Its players move in the order 0, 2, 1, 3, but it lists their returns in the order in which they move. A pawn that is
shut in has to pass, but the action that is offered for it crashes or jumps. And for three, the tensor shows no walls.
"""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np

from envs.adapters.openspiel.rules import OpenSpielRules
from envs.adapters.rules import Outcome, first_result, random_move
from envs.arrays import Array
from envs.errors import UserError

_TURN_ORDER = (0, 2, 1, 3)
_PAWNS = "0@#%"
"""How OpenSpiel draws the pawn of each of its players."""
_FREE = "."
_NO_WALL = " "
_EDGE = "+"
_MARGIN = 4
"""As far as a jump reaches: cells are two apart, with the places for walls between them."""
_DIRECTIONS = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])


class QuoridorRules(OpenSpielRules):
    """Seats are numbered in the order in which they move."""

    def __init__(self, game: Any, with_legal: bool = True) -> None:
        super().__init__(game, with_legal)
        if game.get_parameters()["ansi_color_output"]:
            raise UserError("openspiel:quoridor for three or four players cannot be used with ansi_color_output=True")
        self.seated = _TURN_ORDER[: self.num_players]
        self._listed = tuple(range(self.num_players))
        self._side = 2 * game.get_parameters()["board_size"] - 1
        self._stay = 2 * self._side + 2  # a pawn's action is where it would land if it stood at (2, 2)

    def describe(self, state: Any) -> tuple[int, Outcome, Sequence[int]]:
        seat, outcome, legal = super().describe(state)
        if len(legal) == 1 and legal[0] % 2 == 0 and self._is_shut_in(state):  # the action of a wall is odd
            return seat, outcome, [self._stay]
        return seat, outcome, legal

    def roll_out(self, state: Any, moves_left: int, random: Random) -> float:
        while (move := random_move(self, state, random)) is not None:  # OpenSpiel ends a long game in a draw
            state = self.step(state, move)
        return first_result(self.describe(state)[1])

    def _fill_tensor(self, state: Any, seat: int) -> None:
        super()._fill_tensor(state, seat)
        if self.num_players == 3:
            missing_pawn = self._observer.tensor.reshape(-1, self._side, self._side)[3]
            missing_pawn[:] = np.isin(self._board(state), ["-", "|", "+"])

    def _board(self, state: Any) -> Array:
        """`[side, side]` characters, from the middle of each place in OpenSpiel's drawing."""
        lines = str(state).splitlines()[2 : 2 + self._side]
        return np.array([list(line[3::2][: self._side]) for line in lines])

    def _is_shut_in(self, state: Any) -> bool:
        board = np.pad(self._board(state), _MARGIN, constant_values=_EDGE)
        pawn = np.argwhere(board == _PAWNS[state.current_player()])[0]
        return not any(_can_go(board, pawn, direction) for direction in _DIRECTIONS)


def _can_go(board: Array, pawn: Array, direction: Array) -> bool:
    """By a step, by a jump over a pawn or, where there is a wall behind that pawn, to one of its sides."""

    def is_open(cell: Array, way: Array) -> bool:
        return bool(board[*(cell + way)] == _NO_WALL)

    def can_step(cell: Array, way: Array) -> bool:
        return is_open(cell, way) and bool(board[*(cell + 2 * way)] == _FREE)

    if not is_open(pawn, direction):
        return False
    if can_step(pawn, direction):
        return True
    neighbour = pawn + 2 * direction
    if is_open(neighbour, direction):
        return can_step(neighbour, direction)
    sideways = direction[::-1]
    return can_step(neighbour, sideways) or can_step(neighbour, -sideways)
