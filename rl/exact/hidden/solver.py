"""The solver of a game with something hidden."""

from typing import Any

import numpy as np

from envs.arrays import CHANCE, Array
from envs.errors import UserError
from rl.exact.budget import Budget
from rl.exact.equilibrium_solver import EquilibriumSolver, Mix
from rl.exact.expected_listing import TOO_MANY_COUNTS, TOO_MANY_STATES, TooManyCounts
from rl.exact.hidden.best_reply import HiddenGame
from rl.exact.hidden.cfr import CFRPlus
from rl.exact.hidden.chance_loops import MOST_IN_A_LOOP, LoopTooLarge
from rl.exact.hidden.regrets import expected_results, reach_without
from rl.exact.listing import TooLarge
from rl.exact.moves import moves_of
from rl.exact.seats import unit

AIM = 5e-6
"""It stops once no seat could gain more than this share of the range of results."""

MOST_ITERATIONS = 50_000
MOST_WORK = 2_000_000_000
"""Moves followed in all iterations. That is about half a minute, and then it gives what it has reached."""

_NOBODY = -2
"""A seat that no player has, and that is not chance."""


class HiddenSolver(EquilibriumSolver):
    """It always solves the whole game, since what a player believes in one position depends on all the others.

    The values that it gives are what the mover's view lets one expect, and so give nothing away.
    """

    why_no_minimax = "minimax would see what the players cannot"
    _solution: "_Solution | None" = None

    def _mix(self, state: Array, budget: Budget) -> Mix:
        if self.game.movers(state)[0] == CHANCE and not self._is_start(state):
            raise UserError("chance moves next there, so nobody has a mix. Give a position in which a player moves.")
        if self._solution is None:
            self._solution = _Solution(self._listed(budget), budget)
        solution = self._solution
        listing = solution.listed.listing
        rows = solution.rows_like(state)
        weights = solution.reach[rows] / solution.reach[rows].sum()
        _, moves = moves_of(listing.graph, rows)
        moves = moves.reshape(len(rows), -1)
        return Mix(
            values=self._in_units(weights @ solution.values[rows]),
            moves=listing.moves[moves[0]].tolist(),
            probabilities=solution.probabilities(rows[0]),
            move_values=self._in_units(np.tensordot(weights, solution.values[listing.graph.children[moves]], 1)),
            assurances=solution.assurances() | {"reached_in": float(solution.reach[rows].sum())},
        )

    def _is_start(self, state: Array) -> bool:
        return bool(self.game.keys(state)[0] == self.game.keys(self.game.initial(1))[0])

    def _listed(self, budget: Budget) -> HiddenGame:
        try:
            return HiddenGame(self.game, self._lister, budget)
        except LoopTooLarge:
            limit = f"chance may go in circles among at most {MOST_IN_A_LOOP:,} states"
        except TooLarge as error:
            limit = TOO_MANY_COUNTS if isinstance(error, TooManyCounts) else TOO_MANY_STATES
        raise UserError(
            f"solving {self.game.name} is out of reach: {limit}. "
            "It can still be trained, and then judged with rl.eval --vs exploiter."
        )


class _Solution:
    """The average policy of CFR+, and what comes of it in every position."""

    def __init__(self, listed: HiddenGame, budget: Budget) -> None:
        self.listed = listed
        cfr = CFRPlus(listed)
        most_iterations = int(min(MOST_ITERATIONS, min(MOST_WORK, budget.left) / cfr.work_per_iteration))
        self.reached = cfr.solve(AIM * 2 * unit(listed.game.scale), max(most_iterations, 1))
        self.iterations = cfr.iterations
        budget.spend(cfr.iterations * cfr.work_per_iteration)
        self.policy = cfr.average_policy()
        seats = range(listed.game.num_players)
        self.values = np.column_stack([expected_results(listed.steps, self.policy, seat) for seat in seats])
        self.reach = reach_without(listed.steps, self.policy, _NOBODY)

    def rows_like(self, state: Array) -> Array:
        """The rows that the mover of a batch of one cannot tell from it."""
        rows = self.listed.listing.rows_of(state)
        if rows[0] < 0:
            raise UserError(f"no game of {self.listed.game.name} comes to that state")
        if self.listed.listing.graph.movers[rows[0]] == CHANCE:
            return rows
        of_row = self.listed.views.of_row
        return np.flatnonzero(of_row == of_row[rows[0]])

    def probabilities(self, row: int) -> Array:
        graph = self.listed.listing.graph
        if graph.movers[row] == CHANCE:
            return graph.probabilities[graph.first[row] : graph.end[row]]
        views = self.listed.views
        return self.policy[views.choices_of(views.of_row[[row]])]

    def assurances(self) -> dict[str, Any]:
        """Of two opposed players, neither is worth more than its best reply gets. That bounds the game's value."""
        return {
            "decisions": self.listed.decisions,
            "iterations": self.iterations,
            "exploitability": self.reached.exploitability,
            "seat_gains": self.reached.gains.tolist(),
            "precision": float(self.reached.gains.max()) if self._is_opposed() else None,
        }

    def _is_opposed(self) -> bool:
        """Whether there is one player, or two whose results add up to a constant. Only then is anything promised."""
        steps = self.listed.steps
        last_rows = np.setdiff1d(steps.children, steps.parents)
        totals = steps.endings[:, last_rows].sum(axis=0)
        players = self.listed.game.num_players
        return players == 1 or (players == 2 and np.allclose(totals, totals[:1], rtol=0, atol=1e-9))
