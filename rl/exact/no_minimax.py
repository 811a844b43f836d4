"""The `Solver` of a game that minimax does not suit. It gives no figure, and says why."""

import numpy as np

from envs.arrays import Array
from envs.errors import UserError
from envs.game import Game
from rl.exact.solver import Solver

_SEVERAL = "each player has a result of their own, so the best move depends on what the others choose"
_HIDDEN = "minimax would see what the players cannot"


class NoMinimax(Solver):
    """With several players or something hidden, no move is proven right or wrong. `rl.solve` gives an equilibrium."""

    is_general = True

    def __init__(self, game: Game, hidden: bool) -> None:
        super().__init__(game)
        self._reason = _HIDDEN if hidden else _SEVERAL

    def values(self, states: Array, budget: int | None = None) -> Array:
        return np.full(len(states), np.nan)

    def scores(self, states: Array, budget: int | None = None) -> Array:
        return self.values(states)

    def move_values(self, states: Array, budget: int | None = None) -> Array:
        return np.full((len(states), self.game.num_actions), np.nan)

    def move_scores(self, states: Array, budget: int | None = None) -> Array:
        return self.move_values(states)

    def verdicts(self, state: Array, budget: int) -> dict[int, float | None]:
        return dict.fromkeys(np.flatnonzero(self.game.legal(state)[0]).tolist())

    def best_moves(self, state: Array, move_scores: Array) -> list[int]:
        raise UserError(self._out_of_reach())

    def moves_to_play(self, states: Array) -> Array:
        raise UserError(self._out_of_reach())

    def value_and_score(self, score: float) -> tuple[float, float]:
        return score, score

    @property
    def within_reach(self) -> bool:
        return False

    def _out_of_reach(self) -> str:
        return f"{self.game.name} has no minimax player: {self._reason}. Play against random, or against a run."

    def obstacle(self, states: Array) -> str:
        return self._reason

    def advice(self, state: Array) -> str:
        return "python -m rl.solve gives an equilibrium"
