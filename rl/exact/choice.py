"""Choosing the quickest exact method for a game. Each is imported only when it is chosen."""

from typing import Any

from envs.facts import Facts
from envs.game import Game
from rl.exact.budget import Budget
from rl.exact.solver import Solver
from rl.exact.table import PositionTable, table_if_small
from rl.exact.table_solver import TableSolver


def exact_solver(game: Game, *, use_book: bool = True, budget: Budget | None = None) -> Solver:
    """`budget` bounds the attempt to list someone else's rules, unless they are known to be small."""
    facts = game.facts
    return solver_with(table_if_small(game, facts, budget), game, facts, use_book)


def solver_with(table: PositionTable | None, game: Game, facts: Facts, use_book: bool) -> Solver:
    """`exact_solver`, for a caller that has already asked for the `table_if_small`."""
    if not facts.classic:
        return _listing_solver(game, facts)
    if facts.family in ("hex", "othello"):
        solver = _endgame_solver(game, facts.family)
        solver.table = table
        return solver
    if table is not None:
        return TableSolver(table)
    return _bitboard_solver(game, facts.family, use_book) if facts.family else _alpha_beta_solver(game)


def _listing_solver(game: Game, facts: Facts) -> Solver:
    from rl.exact.expected_listing import Lister

    lister = Lister(game, facts)
    if facts.hidden:
        from rl.exact.hidden.solver import HiddenSolver

        return HiddenSolver(game, lister)
    if facts.several:
        from rl.exact.several.solver import SeveralSolver

        return SeveralSolver(game, lister)
    from rl.exact.expected_solver import ExpectedSolver

    return ExpectedSolver(game, lister, known_small=facts.small)


def _endgame_solver(game: Any, family: str) -> Solver:
    from rl.exact.games.hex import HexSolver
    from rl.exact.games.othello import OthelloSolver

    return HexSolver(game) if family == "hex" else OthelloSolver(game)


def _bitboard_solver(game: Any, family: str, use_book: bool) -> Solver:
    from rl.exact.games.bitboard_solver import ConnectFourSolver, MNKSolver

    if family == "connect4":
        return ConnectFourSolver(game, use_book)
    return MNKSolver(game) if game.max_moves <= MNKSolver.most_cells else _alpha_beta_solver(game)


def _alpha_beta_solver(game: Game) -> Solver:
    from rl.exact.alphabeta import AlphaBetaSolver

    return AlphaBetaSolver(game)
