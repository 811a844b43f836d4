"""Exact minimax: the judge of everything that is learned. Nothing here imports torch."""

from rl.exact.alphabeta import depth_limited_scores
from rl.exact.solver import Solver, exact_solver
from rl.exact.table import PositionTable, enumerate_positions

__all__ = ["Solver", "PositionTable", "depth_limited_scores", "enumerate_positions", "exact_solver"]
