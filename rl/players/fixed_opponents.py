"""The fixed opponents: `minimax`, `minimax:DEPTH`, `random` and `mcts:SIMS`."""

from functools import partial
from itertools import islice

import numpy as np

from envs.arrays import Array
from envs.chance import roll
from envs.errors import UserError
from envs.game import Game, for_mover
from envs.random_play import random_plies
from rl.exact.alphabeta import depth_limited_scores
from rl.exact.hidden.solver import HiddenSolver
from rl.exact.solver import Solver
from rl.players.once_per_position import once_per_position
from rl.players.opponent import Opponent
from rl.players.opponent_names import Named, read_opponent
from rl.players.player import BatchPlayer, Player, random_among, random_player
from rl.players.search_player import SearchPlayer
from rl.search.searcher import RootRule, Searcher
from rl.search.several import from_the_mover
from rl.settings.games import SearchSettings

ROLLOUT_BYTES = 3 * 2**29
"""For the trees that are searched together. A step of a few large trees would be mostly Python's time."""


def make_opponent(spec: str, solver: Solver) -> Opponent:
    """`fixed_opponent`, by its name."""
    return fixed_opponent(read_opponent(spec), solver)


def fixed_opponent(named: Named, solver: Solver) -> Opponent:
    """`solver` is that of the game to be played."""
    game = solver.game
    kind, number = named
    if kind == "random":
        return Opponent(kind, "a random player", random_player(game), from_start=True)
    if isinstance(solver, HiddenSolver):
        raise UserError(
            f"{kind} would look at what is hidden in {game.name}. "
            "Play against random, exploiter, level:L, FILE.py:function or another run."
        )
    if kind == "minimax" and game.scale.several:
        raise UserError(
            f"minimax is for two opposed players, and in {game.name} each has a result of their own. "
            "Play against random, mcts:SIMS, level:L, FILE.py:function or another run."
        )
    if kind == "minimax" and number is None:
        solver.require_reach()
        return Opponent(kind, "exact minimax", minimax_player(solver), exact=True, from_start=True)
    name = f"{kind}:{number}"
    if kind == "minimax":
        return Opponent(name, f"minimax to depth {number} (not exact)", depth_limited_player(game, number))
    if kind == "mcts":
        return Opponent(name, f"MCTS with {number:,} random rollouts a move (not exact)", rollout_player(game, number))
    raise UserError(f"unknown opponent {number!r:.80}. Choose minimax, minimax:DEPTH, random or mcts:SIMS")


def greedy_player(game: Game) -> Player:
    """At random, but it takes a win in one and, in a game with a look-ahead, avoids losing at once."""
    return random_among(lambda states: game.lookahead(states)[0])


def minimax_player(solver: Solver) -> Player:
    """Any of the moves that the solver would play, at random."""
    return random_among(partial(once_per_position, solver.game, solver.moves_to_play))


def depth_limited_player(game: Game, depth: int) -> Player:
    def best(states: Array) -> Array:
        scores = depth_limited_scores(game, states, depth)
        return scores == np.nanmax(scores, axis=1, keepdims=True)

    return random_among(partial(once_per_position, game, best))


def rollout_player(game: Game, simulations: int) -> Player:
    """The one search, with even priors and one random game as each new position's value."""
    # An even prior divides PUCT's exploration by the number of moves, so this gives it back.
    first_turn, _ = roll(game, game.initial(1), np.random.default_rng(0))
    exploration = max(2.0, int(game.legal(first_turn).sum()) / 3)
    settings = SearchSettings(policy="visits", unvisited="draw", unvisited_penalty=0, chance_events=1)
    settings = settings.model_copy(update={"exploration": exploration})  # it may be beyond the range of the setting

    roll_out = _roll_out_for_seats if game.scale.several else _roll_out_for_mover

    def play(states: Array, random: np.random.Generator) -> Array:
        def evaluate(leaves: Array, _legal: object = None) -> tuple[Array, Array]:
            ties_broken = 1e-3 * random.random((len(leaves), game.num_actions), np.float32)
            return ties_broken, roll_out(game, leaves, random).astype(np.float32)

        searcher = Searcher(game, evaluate, settings, share_cache=False)
        return SearchPlayer(searcher, RootRule(simulations), ROLLOUT_BYTES)(states)

    return BatchPlayer(play)


def _roll_out_for_mover(game: Game, states: Array, random: np.random.Generator) -> Array:
    return for_mover(game, states, game.rollouts(states, random))


def _roll_out_for_seats(game: Game, states: Array, random: np.random.Generator) -> Array:
    """`[B, players]`, counted from the mover. A game that goes on past `max_moves` is worth 0 to all."""
    results = game.results(states)
    for ply in islice(random_plies(game, states, random), game.max_moves):
        results[ply.games] = game.results(ply.after)
    return from_the_mover(results, game.to_play(states))
