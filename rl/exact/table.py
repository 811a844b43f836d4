"""Every position of a small game, solved backwards from the end."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from envs.batches import random_actions
from envs.game import ONGOING, Array, Game
from envs.walk import PositionGraph, walk
from rl.exact.scoring import a_move_earlier, final_worth, to_scores

DEFAULT_LIMIT = 200_000
MAX_ENTRIES = 2**25
"""The limit on positions times actions, whatever limit on positions is asked for."""

_SAMPLE_FROM = 6000


@dataclass(frozen=True)
class PositionTable:
    """`N` positions in breadth-first order, so row 0 is the start. Values and scores are for the player to move."""

    game: Game
    states: Array
    children: Array
    """`[N, A]` int32: the row that each action leads to, or -1 where it is illegal."""
    ongoing: Array
    """`[N]` bool."""
    values: Array
    """`[N]` int8: 1, 0 or -1."""
    scores: Array
    """`[N]` float: the value's sign, and larger for a sooner end."""
    worth: Array
    """`[N]` int32, as `rl.exact.scoring` defines it."""
    graph: PositionGraph

    def index(self, states: Array) -> Array:
        """`[B]`: the rows of `states`, or -1 for a state that no game reaches."""
        return self.graph.rows_of(self.game.keys(states))


def enumerate_positions(game: Game, limit: int = DEFAULT_LIMIT) -> PositionTable | None:
    """The solved table, or None if the game has more than `limit` positions, finished ones included."""
    limit = min(limit, MAX_ENTRIES // game.num_actions)
    hopeless = cache(lambda: _surely_exceeds(game, limit))
    graph = walk(game, lambda positions, _: positions > limit or (positions > _SAMPLE_FROM and hopeless()))
    if graph is None or (layers := graph.layers()) is None:  # positions that repeat leave no end to work back from
        return None
    states, (parents, actions, reached) = graph.states, graph.moves
    children = np.full((len(states), game.num_actions), -1, np.int32)
    children[parents, actions] = reached
    players, ongoing, worth = game.to_play(states), game.outcome(states) == ONGOING, final_worth(game, states)
    for layer in reversed(layers):
        rows = layer[ongoing[layer]]
        below = children[rows]
        moves = a_move_earlier(worth[below], players[below] == players[rows, None])
        worth[rows] = moves.max(axis=1, where=below >= 0, initial=-game.max_moves - 1)
    values = np.sign(worth).astype(np.int8)
    return PositionTable(game, states, children, ongoing, values, to_scores(game, states, worth), worth, graph)


def _surely_exceeds(game: Game, limit: int) -> bool:
    """A birthday test, which spares a slow game the wait of counting up to `limit`.

    Among `n` draws from at most `limit` positions, however unevenly, `n * n / (2 * limit)` pairs are expected to be
    equal. So this draws enough for 30 such pairs, from the middles of random games, and looks for a lack of them.
    """
    rng = np.random.default_rng(0)
    wanted, games = math.isqrt(60 * limit), 32
    drawn: list[int] = []
    while len(drawn) < wanted:
        states, alive = game.initial(games), np.arange(games)
        histories: list[list[int]] = [[] for _ in range(games)]
        while len(states):
            states = game.step(states, random_actions(game.legal(states), rng))
            for row, key in zip(alive.tolist(), game.keys(states).tolist(), strict=True):
                histories[row].append(key)
            ongoing = game.outcome(states) == ONGOING
            states, alive = states[ongoing], alive[ongoing]
        usual = sorted(map(len, histories))[games // 2]
        for history in histories:
            drawn += history[usual // 2 : usual * 4 // 5 + 1]
        if len(drawn) - len(set(drawn)) > 6:
            return False
    return True
