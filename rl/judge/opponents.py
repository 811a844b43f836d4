"""The fixed opponents: `minimax`, `minimax:DEPTH`, `random` and `mcts:SIMS`."""

import re
from dataclasses import dataclass

import numpy as np

from envs.batches import random_actions
from envs.chance import random_moves, roll
from envs.errors import UserError
from envs.game import ONGOING, Array, Game, HasRollouts, InARow, for_mover
from rl.exact import Solver, depth_limited_scores
from rl.judge.players import Player, SearchPlayer, once_per_position, random_player
from rl.search.searcher import RootRule, Searcher
from rl.settings.games import SearchSettings
from rl.settings.limits import MAX_SIMULATIONS

KINDS = ("minimax", "random", "mcts")
MAX_DEPTH = 64

ROLLOUT_BYTES = 3 * 2**29
"""For the trees that are searched together. A step of a few large trees would be mostly Python's time."""


@dataclass(frozen=True)
class Opponent:
    name: str
    description: str
    play: Player
    exact: bool = False
    from_start: bool = False
    """Whether its own choices vary the games enough, so that a match needs no openings."""
    alone: Player | None = None
    """A run's network with no search, which is what a network with no search is matched against."""


def is_fixed_opponent(spec: str) -> bool:
    return spec.partition(":")[0].strip().lower() in KINDS


def make_opponent(spec: str, solver: Solver) -> Opponent:
    """`solver` is that of the game to be played."""
    game, name = solver.game, "".join(spec.lower().split())
    if name == "random":
        return Opponent(name, "a random player", random_player(game), from_start=True)
    if name == "minimax":
        solver.require_reach()
        return Opponent(name, "exact minimax", minimax_player(solver), exact=True, from_start=True)
    match = re.fullmatch(r"(minimax|mcts):([0-9]{1,9})", name)
    if match and match[1] == "minimax" and 1 <= (depth := int(match[2])) <= MAX_DEPTH:
        return Opponent(name, f"minimax to depth {depth} (not exact)", depth_limited_player(game, depth))
    if match and match[1] == "mcts" and 1 <= (sims := int(match[2])) <= MAX_SIMULATIONS:
        return Opponent(name, f"MCTS with {sims:,} random rollouts a move (not exact)", rollout_player(game, sims))
    raise UserError(
        f"unknown opponent {spec[:80]!r}. Choose minimax, minimax:DEPTH (1 to {MAX_DEPTH}), random, "
        f"mcts:SIMS (1 to {MAX_SIMULATIONS:,}) or a run"
    )


def minimax_player(solver: Solver) -> Player:
    """Any move that keeps the game's value, at random.

    In lost Connect Four that would give games away at once, so there it picks among its longest defences, give or
    take two moves, which is one point of score.
    """
    game = solver.game
    stubborn = isinstance(game, InARow) and game.gravity

    def optimal(states: Array) -> Array:
        values = solver.move_values(states)
        best = np.nanmax(values, axis=1, keepdims=True)
        allowed, lost = values == best, best[:, 0] < 0
        if stubborn and lost.any():
            scores = solver.move_scores(states[lost])
            allowed[lost] = scores >= np.nanmax(scores, axis=1, keepdims=True) - 1
        return allowed

    return lambda states, random: random_actions(once_per_position(game, optimal, states), random)


def depth_limited_player(game: Game, depth: int) -> Player:
    def best(states: Array) -> Array:
        scores = depth_limited_scores(game, states, depth)
        return scores == np.nanmax(scores, axis=1, keepdims=True)

    return lambda states, random: random_actions(once_per_position(game, best, states), random)


def rollout_player(game: Game, simulations: int) -> Player:
    """The one search, with even priors and one random game as each new position's value."""
    # An even prior divides PUCT's exploration by the number of moves, so this gives it back.
    first_turn, _ = roll(game, game.initial(1), np.random.default_rng(0))
    exploration = max(2.0, int(game.legal(first_turn).sum()) / 3)
    settings = SearchSettings(policy="visits", unvisited="draw", unvisited_penalty=0)
    settings = settings.model_copy(update={"exploration": exploration})  # it may be beyond the range of the setting

    def play(states: Array, random: np.random.Generator) -> Array:
        def evaluate(leaves: Array) -> tuple[Array, Array]:
            ties_broken = 1e-3 * random.random((len(leaves), game.num_actions), np.float32)
            return ties_broken, for_mover(game, leaves, _roll_out(game, leaves, random))

        searcher = Searcher(game, evaluate, settings, share_cache=False)
        return SearchPlayer(searcher, RootRule(simulations), ROLLOUT_BYTES)(states)

    return play


def _roll_out(game: Game, states: Array, random: np.random.Generator) -> Array:
    """`[B]` float32: player 0's outcome after random play."""
    if isinstance(game, HasRollouts):
        return game.rollouts(states, random).astype(np.float32)
    outcomes, rows = np.zeros(len(states), np.float32), np.arange(len(states))
    while len(rows):
        states = game.step(states, random_moves(game, states, random))
        outcomes[rows] = results = game.outcome(states)
        going = np.flatnonzero(results == ONGOING)
        rows, states = rows[going], states.take(going, axis=0)
    return outcomes
