"""What the solvers of wins, draws and losses share: they find a state's worth, and everything else follows from it."""

from abc import abstractmethod

import numpy as np

from envs.arrays import Array
from envs.game import Game
from rl.exact.scoring import Scoring
from rl.exact.solver import Solver

INEXACT_OPPONENTS = "minimax:DEPTH (such as minimax:4) or mcts:SIMS (such as mcts:1000), which are not exact"


class MinimaxSolver(Solver):
    """Values are 1, 0 or -1. Scores have the value's sign, follow `scoring`, and take more work."""

    def __init__(self, game: Game, scoring: Scoring) -> None:
        super().__init__(game)
        self.scoring = scoring

    @abstractmethod
    def worth(self, states: Array, rows: Array, sign_only: bool, budget: int | None) -> Array:
        """`[B]` float: each state's worth, or with `sign_only` any number of the same sign.

        States with the same number in `rows` share a budget, and are all NaN if it runs out.
        """

    def values(self, states: Array, budget: int | None = None) -> Array:
        return np.sign(self.worth(states, np.arange(len(states)), True, budget)) + 0.0

    def scores(self, states: Array, budget: int | None = None) -> Array:
        return self.scoring.to_scores(states, self.worth(states, np.arange(len(states)), False, budget))

    def move_values(self, states: Array, budget: int | None = None) -> Array:
        return np.sign(self._move_worth(states, True, budget)) + 0.0

    def move_scores(self, states: Array, budget: int | None = None) -> Array:
        return self.scoring.to_scores(states, self._move_worth(states, False, budget))

    def verdicts(self, state: Array, budget: int) -> dict[int, float | None]:
        """Each move has its own share of the budget, so one that is hard to solve does not hide those that are easy."""
        game = self.game
        actions = np.flatnonzero(game.legal(state)[0])
        children = game.step(state.repeat(len(actions), axis=0), actions)
        values = np.full(len(actions), np.nan)
        for nodes in (budget // 4, budget - budget // 4):
            unknown = np.flatnonzero(np.isnan(values))
            if len(unknown):
                values[unknown] = self.values(children[unknown], nodes // len(unknown))
        values[game.to_play(children) != game.to_play(state)] *= -1
        return {int(a): None if np.isnan(value) else int(value) for a, value in zip(actions, values, strict=True)}

    def best_moves(self, state: Array, move_scores: Array) -> list[int]:
        values = np.sign(move_scores)
        return np.flatnonzero(values == np.nanmax(values)).tolist()

    def moves_to_play(self, states: Array) -> Array:
        values = self.move_values(states)
        best = np.nanmax(values, axis=1)
        allowed = values == best[:, None]
        for value, slack in self.scoring.slack.items():
            rows = best == value
            if rows.any():
                scores = self.move_scores(states[rows])
                allowed[rows] = scores >= np.nanmax(scores, axis=1, keepdims=True) - slack
        return allowed

    def value_and_score(self, score: float) -> tuple[float, float]:
        """Whole numbers, but for the score of a result that is very far away."""
        return int(np.sign(score)), int(score) if float(score).is_integer() else float(score)

    def _out_of_reach(self) -> str:
        return f"exact minimax is out of reach for {self.game.name}. Play against {INEXACT_OPPONENTS}."

    def _move_worth(self, states: Array, sign_only: bool, budget: int | None) -> Array:
        game = self.game
        rows, actions = np.nonzero(game.legal(states))
        children = game.step(states[rows], np.ascontiguousarray(actions))
        same_player = game.to_play(children) == game.to_play(states)[rows]
        worth = np.full((len(states), game.num_actions), np.nan)
        worth[rows, actions] = self.scoring.a_move_earlier(self.worth(children, rows, sign_only, budget), same_player)
        return worth
