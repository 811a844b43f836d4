"""The solver of a small game, which looks its answers up."""

import numpy as np

from envs.arrays import Array
from rl.exact.minimax_solver import MinimaxSolver
from rl.exact.table import PositionTable, in_time


class TableSolver(MinimaxSolver):
    table: PositionTable
    within_reach = True

    def __init__(self, table: PositionTable) -> None:
        super().__init__(table.game, table.scoring)
        self.table = table

    def worth(self, states: Array, rows: Array, sign_only: bool, budget: int | None) -> Array:
        places = self.table.index(states)
        worth = in_time(self.table.worth[places], self.game.moves_played(states)).astype(np.float64)
        unlisted = places < 0  # boards that were set up, and that no game reaches
        if unlisted.any():
            from rl.exact.alphabeta import AlphaBetaSolver

            searcher = AlphaBetaSolver(self.game)
            worth[unlisted] = searcher.worth(states[unlisted], rows[unlisted], sign_only, budget)
            worth[np.isin(rows, rows[np.isnan(worth)])] = np.nan
            self._work.spend(searcher.nodes)
        return worth
