"""Which match to play when a run has ended: the best judge of it that answers in good time, as flags of `rl.eval`."""

from collections.abc import Mapping
from typing import NamedTuple

from envs.facts import Facts
from envs.game import Game
from rl.exact.choice import exact_solver
from rl.exact.solver import Solver
from rl.runs.exactness import allows_proofs
from rl.settings.games import Config


class Cost(NamedTuple):
    """What a run has shown of the time that a match would take."""

    config: Config
    simulations_a_second: float
    positions_searched: int = 0
    """For an exact figure, beside the games."""


def cost_of(config: Config, simulations: int, seconds: Mapping[str, float], positions_searched: int) -> Cost | None:
    """From a run's `simulations`, if it has made any, and the `seconds` of its phases."""
    if not simulations:
        return None
    selfplay_seconds = max(sum(seconds.values()) - seconds["learning"], 1e-9)
    return Cost(config, simulations / config.threads / selfplay_seconds, positions_searched)


def suggested_match(game: Game, solver: Solver | None = None, cost: Cost | None = None) -> list[str]:
    """`solver` is the one that judged the run, if any. Given the `cost`, the match is cut to about a minute."""
    facts = game.facts
    opponent = _best_opponent(game, facts, solver) if allows_proofs(game) else "random"
    if facts.hidden and cost is not None and not cost.positions_searched:  # nothing exact judged the run
        opponent = "exploiter"
    against = ["--vs", opponent] if facts.players > 1 else []
    is_cheap = facts.hidden or facts.family == "connect4" or (facts.classic and not opponent.startswith("mcts"))
    if cost is None or is_cheap:
        return against
    from rl.runs.match_size import rollout_match, search_flags

    if facts.classic:
        return rollout_match(game, cost.config, cost.simulations_a_second, is_compiled=not facts.in_python)
    return against + search_flags(game, *cost, plies_a_turn=2 if facts.chance else 1)


def _best_opponent(game: Game, facts: Facts, solver: Solver | None) -> str:
    """Found without a search."""
    if facts.several or facts.hidden:
        return "random"
    if not facts.classic:  # every roll multiplies the rollouts that `mcts` needs
        is_solvable = solver.has_whole_game if solver else facts.small and not facts.ends_by_count
        return "minimax" if is_solvable else "random"
    if facts.adapted:
        is_solvable = _is_quick(solver) if solver else facts.small
        return "minimax" if is_solvable else "mcts:200"
    is_solvable = _is_quick(solver or exact_solver(game, use_book=False)) or _has_book(game)
    return "minimax" if is_solvable else "mcts:1000"


def _is_quick(solver: Solver) -> bool:
    return not solver.is_general and solver.within_reach


def _has_book(game: Game) -> bool:
    from rl.exact.games import book

    return game.name == book.GAME and book.installed()
