"""Minimax's verdict on each move, as far as a bounded effort reaches."""

from typing import TypeAlias

import numpy as np

from envs.arrays import Array
from envs.game import Game
from rl.exact.choice import exact_solver
from rl.exact.solver import Solver
from rl.runs.exactness import allows_proofs

Verdicts: TypeAlias = dict[int, float | None]
"""For each legal action: its value for the player who makes it, or None where minimax gave up.

It is the whole number 1, 0 or -1 or, in a game with chance, scores or one player, a float from -1 to 1.
"""

EQUAL = 1e-6
"""Values that differ by less are the same, since value iteration is no more precise."""

EFFORTS = (200_000, 2_000_000, 10_000_000)
"""Budgets in nodes: a glance, a moment, and a second or two. The solver remembers, so each builds on the last."""


class NoSolver:
    """Stands in for a solver where nothing may be proven. It knows no verdict."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def verdicts(self, state: Array, budget: int) -> Verdicts:
        return dict.fromkeys(np.flatnonzero(self.game.legal(state)[0]).tolist())

    def remedy(self, states: Array) -> None:
        return None


def solver_for(game: Game) -> Solver | NoSolver:
    """In a game that hides something, minimax would give its verdicts with the cards face up."""
    return exact_solver(game) if allows_proofs(game) else NoSolver(game)


def move_verdicts(solver: Solver | NoSolver, state: Array, nodes: int) -> Verdicts:
    return solver.verdicts(state, nodes)


def advice(solver: Solver | NoSolver, state: Array, verdicts: Verdicts) -> str | None:
    """Why some verdicts are unknown, if that is something a person can put right: the opening book is missing."""
    return solver.remedy(state) if None in verdicts.values() else None


def known_verdicts(verdicts: Verdicts) -> dict[int, float]:
    return {action: verdict for action, verdict in verdicts.items() if verdict is not None}


def mistakes(verdicts: Verdicts) -> set[int]:
    """The moves that are known to be worse than another."""
    known = known_verdicts(verdicts)
    best = max(known.values(), default=0)
    return {action for action, verdict in known.items() if verdict < best - EQUAL}


def position_verdict(verdicts: Verdicts) -> float | None:
    """The position's own value, if the moves that are known settle it."""
    known = known_verdicts(verdicts).values()
    is_settled = 1 in known or len(known) == len(verdicts)
    return max(known) if is_settled else None
