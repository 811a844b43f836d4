"""The solver of a game with chance, scores or one player."""

from functools import cached_property

import numpy as np

from envs.arrays import Array
from envs.errors import UserError
from envs.game import Game, for_mover
from rl.exact.budget import Budget, OutOfBudget
from rl.exact.expected_listing import MOST_DECISIONS, TOO_LARGE, TOO_MANY_COUNTS, Lister, TooManyCounts
from rl.exact.expected_table import ExpectedTable, NotConverged
from rl.exact.listing import TooLarge
from rl.exact.solver import Solver


class ExpectedSolver(Solver):
    """Values and scores are the mover's expected result.

    It does nothing until it is asked. Then it lists and solves all that the states lead to, and keeps that. So a
    `budget` is for the whole batch, and the end of a game that is too large can still be solved. A game that is
    `known_small` is solved from its start, so that one table serves for good.
    """

    is_general = True

    def __init__(self, game: Game, lister: Lister, known_small: bool) -> None:
        super().__init__(game)
        self._lister = lister
        self._known_small = known_small
        self._whole: ExpectedTable | None = None
        self._latest: ExpectedTable | None = None
        self._failures: dict[bytes, TooLarge | NotConverged] = {}
        """By the keys of the starts: what need not be tried again."""

    def table_for(self, states: Array, budget: int | None = None) -> ExpectedTable | None:
        """Values that do not converge are an error or, with a budget, an `obstacle`."""
        if self._known_small and self._whole is None and not self._kept_table(states):
            self._solve(self.game.initial(1), budget)
        return self._kept_table(states) or self._solve(states, budget)

    def whole_game(self, most_decisions: int | None = None) -> ExpectedTable | None:
        most_decisions = MOST_DECISIONS if most_decisions is None else min(most_decisions, MOST_DECISIONS)
        try:
            return self._whole or self._solve(self.game.initial(1), None, most_decisions)
        except NotConverged:
            return None

    def values(self, states: Array, budget: int | None = None) -> Array:
        values = for_mover(self.game, states, self.game.outcome(states).astype(np.float64))
        ongoing = ~self.game.is_over(states)
        if ongoing.any():
            table = self.table_for(states[ongoing], budget)
            values[ongoing] = np.nan if table is None else table.values(states[ongoing])
        return values + 0.0

    def scores(self, states: Array, budget: int | None = None) -> Array:
        return self.game.scale.in_units(self.values(states, budget), self.game.to_play(states))

    def move_values(self, states: Array, budget: int | None = None) -> Array:
        table = self.table_for(states, budget) if len(states) else None
        return np.full((len(states), self.game.num_actions), np.nan) if table is None else table.move_values(states)

    def move_scores(self, states: Array, budget: int | None = None) -> Array:
        return self.game.scale.in_units(self.move_values(states, budget), self.game.to_play(states)[:, None])

    def verdicts(self, state: Array, budget: int) -> dict[int, float | None]:
        """One table answers for every move, or for none."""
        values = self.move_values(state, budget)[0].tolist()
        actions = np.flatnonzero(self.game.legal(state)[0]).tolist()
        return {action: None if np.isnan(values[action]) else values[action] for action in actions}

    def best_moves(self, state: Array, move_scores: Array) -> list[int]:
        """The scores alone do not say which moves go in circles."""
        return np.flatnonzero(self.moves_to_play(state)[0]).tolist()

    def moves_to_play(self, states: Array) -> Array:
        table = self.table_for(states)
        if table is None:
            raise UserError(self._out_of_reach())
        return table.optimal_moves(states)

    def value_and_score(self, score: float) -> tuple[float, float]:
        """Both are in the game's units."""
        return score, score

    @cached_property
    def within_reach(self) -> bool:
        return self.whole_game() is not None

    def _out_of_reach(self) -> str:
        return (
            f"exact play is out of reach for {self.game.name}: {self.obstacle(self.game.initial(1)) or TOO_LARGE}. "
            "Play against random or mcts:SIMS (such as mcts:100), which are not exact."
        )

    def obstacle(self, states: Array) -> str | None:
        match self._failures.get(self._key(states)):
            case NotConverged() as error:
                return str(error).removesuffix(".")
            case TooManyCounts():
                return TOO_MANY_COUNTS
            case TooLarge():
                return TOO_LARGE
        return None

    def _key(self, states: Array) -> bytes:
        return self.game.keys(states).tobytes()

    def _kept_table(self, states: Array) -> ExpectedTable | None:
        for table in (self._whole, self._latest):
            if table is not None and (table.listing.rows_of(states) >= 0).all():
                return table
        return None

    def _solve(self, starts: Array, budget: int | None, most_decisions: int = MOST_DECISIONS) -> ExpectedTable | None:
        key = self._key(starts)
        if key not in self._failures:
            try:
                return self._list_and_solve(starts, Budget(budget, part_of=self._work), most_decisions)
            except OutOfBudget:
                return None
            except TooLarge as error:
                if most_decisions == MOST_DECISIONS:
                    self._failures[key] = type(error)()  # the error itself would keep the whole listing in memory
            except NotConverged as error:
                self._failures[key] = NotConverged(str(error))
        failure = self._failures.get(key)
        if budget is None and isinstance(failure, NotConverged):
            raise failure
        return None

    def _list_and_solve(self, starts: Array, budget: Budget, most_decisions: int) -> ExpectedTable:
        listing = self._lister.list(starts, budget, most_decisions)
        table = self._latest = ExpectedTable(self.game, listing, budget)
        if listing.rows_of(self.game.initial(1))[0] == 0:
            self._whole = table
            self.has_whole_game = True
        return table
