"""The `Solver` of a game that minimax does not suit. It gives an equilibrium, and none of minimax's figures."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from envs.arrays import Array
from envs.errors import UserError
from envs.game import Game
from rl.exact.budget import Budget, OutOfBudget
from rl.exact.expected_listing import Lister
from rl.exact.solver import Solver

_TRACE = 1e-3
"""Of the likeliest move's probability."""


@dataclass(frozen=True)
class Mix:
    """What an equilibrium does in one position, and what comes of it. Results are in the game's units."""

    values: Array
    """`[players]`."""
    moves: list[int]
    """The legal actions, or the events where chance moves."""
    probabilities: Array
    """`[moves]`."""
    move_values: Array
    """`[moves, players]`."""
    assurances: dict[str, Any]
    """How far all that can be trusted, under the keys of `rl.solve --json`."""

    def played(self) -> list[int]:
        """The moves that are part of the mix. An average over iterations keeps a trace of every other move too."""
        least = _TRACE * self.probabilities.max()
        return [move for move, share in zip(self.moves, self.probabilities, strict=True) if share >= least]


class EquilibriumSolver(Solver):
    """With several players or something hidden, no move is proven right or wrong. So every verdict is unknown."""

    is_general = True
    why_no_minimax: str

    def __init__(self, game: Game, lister: Lister) -> None:
        super().__init__(game)
        self._lister = lister

    def mix(self, state: Array, most_nodes: int | None = None) -> Mix:
        """For an unfinished batch of one. Where there is none to give, a `UserError` says why."""
        try:
            return self._mix(state, Budget(most_nodes, part_of=self._work))
        except OutOfBudget:
            raise UserError(
                f"solving {self.game.name} is out of reach within {most_nodes:,} nodes. Raise --max-nodes."
            ) from None

    @abstractmethod
    def _mix(self, state: Array, budget: Budget) -> Mix: ...

    def _in_units(self, results: Array) -> Array:
        """For `[..., players]`."""
        return self.game.scale.in_units(results, np.arange(self.game.num_players))

    # What minimax would say.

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
        return f"{self.game.name} has no minimax player: {self.why_no_minimax}. Play against random, or against a run."

    def obstacle(self, states: Array) -> str:
        return self.why_no_minimax

    def advice(self, state: Array) -> str:
        return "python -m rl.solve gives an equilibrium"
