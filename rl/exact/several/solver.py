"""The solver of a game for several players with all in sight."""

from typing import NamedTuple

import numpy as np

from envs.arrays import Array
from envs.errors import UserError
from envs.progress import part
from rl.exact.budget import Budget
from rl.exact.equilibrium_solver import EquilibriumSolver, Mix
from rl.exact.expected_listing import TOO_MANY_COUNTS, TOO_MANY_STATES, TooManyCounts
from rl.exact.expected_table import EXACT
from rl.exact.listing import Listing, TooLarge
from rl.exact.moves import moves_of
from rl.exact.seats import unit
from rl.exact.several.best_reply import SeveralGame
from rl.exact.several.equilibrium import Equilibrium, depends_on_ties


class _Solution(NamedTuple):
    listing: Listing
    equilibrium: Equilibrium
    depends_on_ties: Array


class SeveralSolver(EquilibriumSolver):
    """It lists only what a position leads to, so the end of a game that is too large can still be solved."""

    why_no_minimax = "each player has a result of their own, so the best move depends on what the others choose"
    _latest: _Solution | None = None

    def _mix(self, state: Array, budget: Budget) -> Mix:
        if self._latest is None or self._latest.listing.rows_of(state)[0] < 0:
            self._latest = self._solve_from(state, budget)
        listing, equilibrium, depends = self._latest
        rows = listing.rows_of(state)
        _, moves = moves_of(listing.graph, rows)
        return Mix(
            values=self._in_units(equilibrium.values[rows[0]]),
            moves=listing.moves[moves].tolist(),
            probabilities=equilibrium.probabilities[moves],
            move_values=self._in_units(equilibrium.values[listing.graph.children[moves]]),
            assurances={
                "decisions": equilibrium.listed.decisions,
                "precision": EXACT * unit(self.game.scale),
                "depends_on_ties": bool(depends[rows[0]]),
            },
        )

    def _solve_from(self, state: Array, budget: Budget) -> _Solution:
        try:
            listing = self._lister.list_states(state, budget)
        except TooLarge as error:
            limit = TOO_MANY_COUNTS if isinstance(error, TooManyCounts) else TOO_MANY_STATES
            raise UserError(
                f"solving {self.game.name} from here is out of reach: {limit}. Give a position nearer the end."
            ) from None
        with part(0, 1, "working out their values"):
            even = Equilibrium(SeveralGame(self.game, listing), np.zeros(self.game.num_players), budget)
        with part(0, 1, "breaking ties in other ways"):
            return _Solution(listing, even, depends_on_ties(even, budget))
